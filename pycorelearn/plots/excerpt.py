"""As much of a tree as fits a picture: its heaviest parts, with a note wherever something is left out."""

import heapq
import re
from dataclasses import dataclass, field

import numpy as np

from pycorelearn._jit import Floats
from pycorelearn.data.table import Schema
from pycorelearn.trees.labels import branch_label
from pycorelearn.trees.view import TreeView


@dataclass(eq=False)
class Part:
    """A box of the picture. One that stands in for a subtree, or for several, says how many leaves it hides."""

    node: int
    branch: str  # the label of the way here; empty for the root
    depth: int
    weight: float
    class_shares: Floats  # empty in regression
    hidden_leaves: int
    children: list["Part"] = field(default_factory=list)


def excerpt(view: TreeView, schema: Schema, max_depth: int, max_leaves: int) -> list[Part]:
    """The parts, parents first. Nodes are opened heaviest first, while the picture has room for their branches."""
    splits, weight, n_leaves = view.splits, view.weight, [1] * len(view.weight)
    shares = view.value if schema.classes else np.empty((len(weight), 0))
    for node in reversed(range(len(weight))):
        n_leaves[node] = sum(n_leaves[child] for child in splits.children(node)) or 1

    def closed(node: int, branch: str, depth: int) -> Part:
        return Part(node, branch, depth, weight[node], shares[node], n_leaves[node] if splits.children(node) else 0)

    parts, room = [closed(0, "", 0)], max_leaves - 1
    waiting = [(0.0, 0, parts[0])]
    while waiting and room:
        _, node, part = heapq.heappop(waiting)
        if not (children := splits.children(node)) or part.depth == max_depth:
            continue
        shown = children if len(children) <= room + 1 else sorted(heapq.nlargest(room, children, weight.__getitem__))
        part.hidden_leaves, depth = 0, part.depth + 1
        for child in shown:
            label = branch_label(splits, schema, node, child - children.start, rounded=True)
            label = re.sub(r"^= |^in \{(.*)\}", r"\1", label, flags=re.DOTALL)  # levels speak for themselves
            part.children.append(closed(child, label, depth))
            heapq.heappush(waiting, (-weight[child], child, part.children[-1]))
        if others := sorted(set(children) - set(shown)):
            total, hidden = weight[others].sum(), sum(n_leaves[other] for other in others)
            pooled = weight[others] @ shares[others] / (total or 1.0)
            part.children.append(Part(node, f"{len(others):,} other branches", depth, total, pooled, hidden))
        parts += part.children
        room -= len(part.children) - 1
    return parts
