"""A single tree as text and in Graphviz's DOT, in two layouts.

CORElearn's lays a binary tree on its side, with tests f0, f1, ... from the top and leaves l0, l1, ... from the left.
Weka's indents a line for each branch, and suits any tree.
"""

import math
import re
from collections.abc import Callable, Hashable, Sequence

import numpy as np

from pycorelearn.data.table import Attribute, Schema
from pycorelearn.splitting.constructs import Construct, Operator, Term
from pycorelearn.trees.flat import LEAF, FlatTrees, left_levels
from pycorelearn.trees.labels import construct_name, interval_text, tested_name
from pycorelearn.trees.splits import Node, Splits

TOO_SMALL_FOR_DECIMALS = 5e-6

_INDENT = " " * 5
_TRUTH_VALUES = bool | np.bool_
_AS_GOOD_AS_ZERO = 1e-300
_DOT_ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\0": " ", "&": "&amp;"}
_DOT_SPECIAL = re.compile(r'\\|"|\n|\r|\0|&(?=#?\w+;)')


def r_label(label: Hashable) -> str:
    """A level or a class as R writes it."""
    if isinstance(label, _TRUTH_VALUES):
        return str(label).upper()
    return f"{label:.15g}" if isinstance(label, float) else str(label)


class Sideways:
    """A binary tree in CORElearn's layout. `leaves` has their node numbers, from left to right."""

    def __init__(self, tree: FlatTrees, constructs: Sequence[Construct], schema: Schema) -> None:
        self.leaves: list[int] = []
        self._steps: list[tuple[str, int, str, bool]] = []  # parents first: name, depth, parent's name, is on the right
        attributes, links = tree.attribute.tolist(), tree.link.tolist()
        inner, waiting = list[int](), [(0, 0, "", False)]
        while waiting:
            node, depth, parent, is_right = waiting.pop()
            while attributes[node] != LEAF:
                self._steps.append((name := f"f{len(inner)}", depth, parent, is_right))
                inner.append(node)
                node, depth, parent, is_right = links[node], depth + 1, name, False
                waiting.append((node + 1, depth, parent, True))
            self._steps.append((f"l{len(self.leaves)}", depth, parent, is_right))
            self.leaves.append(node)
        self._tests = _r_tests(tree, constructs, schema, inner)

    def text(self) -> str:
        """The tree on its side, a blank line, and the tests. Each kind of tree adds its own table of leaves."""
        lines = []
        for name, depth, parent, is_right in self._steps:
            if is_right:  # a test stands between its two sides
                lines.append(f"{_INDENT * (depth - 1) or ' '}{parent}\n")
            if name[0] == "l":
                lines.append(f"{_INDENT * depth or ' '}{name}\n")
        return "".join([*lines, "\n", *[f"f{i}: {test}\n" for i, test in enumerate(self._tests)]])

    def dot(self, graph_name: str, leaf_labels: Sequence[str]) -> str:
        edges = [
            f'\t{parent} -> {name} [label = "{"no" if is_right else "yes"}"]\n'
            for name, _, parent, is_right in self._steps[1:]
        ]
        tests = [f"\tf{i} [label = {_quoted(test)}]\n" for i, test in enumerate(self._tests)]
        quoted = {label: _quoted(label) for label in set(leaf_labels)}
        leaves = [f"\tl{i} [shape = box, label = {quoted[label]}]\n" for i, label in enumerate(leaf_labels)]
        return "".join([f"digraph {_quoted(graph_name)} {{\n", *edges, "\n", *tests, "\n", *leaves, "}\n"])


def _no_note(node: int) -> str:
    return ""


def indented_text(
    splits: Splits,
    schema: Schema,
    branch: Callable[[Node], str],
    leaf: Callable[[Node], str],
    note: Callable[[int], str] = _no_note,
) -> str:
    """`branch` labels the way to a node, and `leaf` a leaf. A test's `note` stands before its attribute."""
    parts = []
    for node in splits.walk():
        if node.depth:
            test = note(node.parent) + tested_name(splits, schema, node.parent)
            parts.append(f"\n{'|   ' * (node.depth - 1)}{test} {branch(node)}")
        if not node.children:
            parts.append(f": {leaf(node)}")
    n_leaves = splits.leaves_per_tree()[0]
    return f"{''.join(parts)}\n\nNumber of Leaves  : \t{n_leaves}\n\nSize of the tree : \t{len(splits.kind)}\n"


def indented_dot(
    splits: Splits,
    schema: Schema,
    branch: Callable[[Node], str],
    leaf: Callable[[Node], str],
    graph_name: str,
    note: Callable[[int], str] = _no_note,
) -> str:
    lines, numbers = [f"digraph {graph_name} {{"], {}
    for number, node in enumerate(splits.walk()):
        numbers[node.number] = number
        if node.depth:
            lines.append(f"N{numbers[node.parent]}->N{number} [label={_quoted(branch(node))}]")
        if node.children:
            test = note(node.number) + tested_name(splits, schema, node.number)
            lines.append(f"N{number} [label={_quoted(test)} ]")
        else:
            lines.append(f"N{number} [label={_quoted(leaf(node))} shape=box style=filled ]")
    return "\n".join([*lines, "}\n"])


def in_small_units(tree: FlatTrees) -> set[int]:
    """The nodes whose threshold, like all of its column's, is next to nothing in CORElearn's six decimals."""
    sizes = np.abs(tree.threshold)
    if not np.count_nonzero(small := sizes < TOO_SMALL_FOR_DECIMALS):
        return set()
    small &= ~np.isin(tree.attribute, tree.attribute[sizes >= TOO_SMALL_FOR_DECIMALS])
    return set(np.flatnonzero(small & (sizes > _AS_GOOD_AS_ZERO) & (tree.attribute != LEAF)).tolist())


def _r_tests(tree: FlatTrees, constructs: Sequence[Construct], schema: Schema, nodes: list[int]) -> list[str]:
    attributes, cuts, small = tree.attribute.tolist(), tree.threshold.tolist(), in_small_units(tree)
    names = {each: _r_name(each, constructs, schema) for each in set(attributes) - {LEAF}}
    labels = {i: [*map(r_label, schema.attributes[i].levels)] for i in names if i < len(schema.attributes)}
    levels = left_levels(tree, slice(None), labels)
    conjunctions = {
        place for place, each in enumerate(constructs, len(schema.attributes)) if each.operator is Operator.CONJUNCTION
    }
    tests = []
    for node in nodes:
        name = names[attributes[node]]
        if node in levels:
            tests.append(f"{name}= ({' | '.join(levels[node])})")
        elif attributes[node] in conjunctions:
            tests.append(name)
        else:
            tests.append(f"{name} <= {cuts[node]:{'.6g' if node in small else 'f'}}")
    return tests


def _r_name(column: int, constructs: Sequence[Construct], schema: Schema) -> str:
    if column < len(schema.attributes):
        return str(schema.attributes[column].name)
    return construct_name(constructs[column - len(schema.attributes)], schema, _r_condition)


def _r_condition(attribute: Attribute, term: Term) -> str:
    if attribute.nominal:
        return f"{attribute.name} = {r_label(attribute.levels[int(term.up_to)])}"
    above, up_to = (
        f"{end:{'.6g' if 0 < abs(end) < TOO_SMALL_FOR_DECIMALS else '.3f'}}" if math.isfinite(end) else None
        for end in term[1:]
    )
    return interval_text(str(attribute.name), above, up_to)


def _quoted(text: str) -> str:
    """Graphviz reads backslashes and, in labels, entities such as `&lt;`. A lone ampersand is safe as it is."""
    return f'"{_DOT_SPECIAL.sub(_dot_escape, text)}"'


def _dot_escape(special: re.Match[str]) -> str:
    return _DOT_ESCAPES[special[0]]
