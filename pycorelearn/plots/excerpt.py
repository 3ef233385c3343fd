"""As much of a tree as fits a picture: its heaviest parts, with a note wherever something is left out."""

import heapq
from dataclasses import dataclass, field

import numpy as np

from pycorelearn.trees.outline import OutlineNode


@dataclass(eq=False)
class Part:
    """A node that is shown. One that stands in for a subtree, or for several, says how many leaves it hides."""

    node: OutlineNode
    depth: int
    hidden_leaves: int = 0
    children: list["Part"] = field(default_factory=list)


def excerpt(nodes: list[OutlineNode], max_depth: int, max_leaves: int) -> list[Part]:
    """The parts, parents first. Nodes are opened heaviest first, while the picture has room for their branches."""
    children, n_leaves = _children_and_leaf_counts(nodes)

    def closed(index: int, depth: int) -> Part:
        return Part(nodes[index], depth, n_leaves[index] if children[index] else 0)

    parts, room = [closed(0, 0)], max_leaves - 1
    waiting = [(0.0, 0, parts[0])]
    while waiting and room:
        _, index, part = heapq.heappop(waiting)
        branches = children[index]
        if not branches or part.depth == max_depth:
            continue
        shown = branches if len(branches) <= room + 1 else _heaviest(nodes, branches, room)
        part.hidden_leaves, part.children = 0, [closed(child, part.depth + 1) for child in shown]
        for child, child_part in zip(shown, part.children, strict=True):
            heapq.heappush(waiting, (-nodes[child].weight, child, child_part))
        if others := sorted(set(branches) - set(shown)):
            hidden = sum(n_leaves[other] for other in others)
            part.children.append(Part(_together([nodes[other] for other in others]), part.depth + 1, hidden))
        parts += part.children
        room -= len(part.children) - 1
    return parts


def _children_and_leaf_counts(nodes: list[OutlineNode]) -> tuple[list[list[int]], list[int]]:
    children: list[list[int]] = [[] for _ in nodes]
    for index, node in enumerate(nodes[1:], start=1):
        children[node.parent].append(index)
    n_leaves = [1] * len(nodes)
    for index in reversed(range(len(nodes))):
        n_leaves[index] = sum(n_leaves[child] for child in children[index]) or 1
    return children, n_leaves


def _heaviest(nodes: list[OutlineNode], among: list[int], count: int) -> list[int]:
    return sorted(heapq.nlargest(count, among, key=lambda index: nodes[index].weight))


def _together(siblings: list[OutlineNode]) -> OutlineNode:
    weight = sum(node.weight for node in siblings)
    counts = [np.multiply(node.class_shares, node.weight) for node in siblings if node.weight]
    shares = tuple(np.sum(counts, axis=0) / weight) if weight else ()
    return OutlineNode(siblings[0].parent, f"{len(siblings):,} other branches", "", weight, shares)
