"""Any single tree in the user's words, as much as a picture of it needs."""

from typing import NamedTuple


class OutlineNode(NamedTuple):
    parent: int  # its place in the list of nodes; -1 for the root. Siblings come left to right
    branch: str  # the answer that leads here, such as "<= 2.45" or "red, green"; empty for the root
    label: str  # the attribute that an inner node tests, or what a leaf predicts
    weight: float  # of the training rows that reach it
    class_shares: tuple[float, ...] = ()  # empty in regression
