"""A single tree in CORElearn's words: tests are f0, f1, ... from the top, and leaves l0, l1, ... from the left.

Wherever a function takes `leaf_labels`, they are in that order of the leaves.
"""

import itertools
import re
from collections.abc import Hashable, Sequence

import numpy as np

from pycorelearn._jit import Floats
from pycorelearn.data.columns import Kind
from pycorelearn.data.table import Attribute, Schema
from pycorelearn.trees.flat import LEAF, FlatTrees, left_levels
from pycorelearn.trees.outline import OutlineNode
from pycorelearn.trees.single import preorder

TOO_SMALL_FOR_DECIMALS = 5e-6

_INDENT = 5
_AS_GOOD_AS_ZERO = 1e-300
_DOT_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\0": " "})
_ENTITY_START = re.compile(r"&(?=#?\w+;)")


def r_label(label: Hashable) -> str:
    """A level or a class as R writes it."""
    if isinstance(label, bool | np.bool_):
        return str(label).upper()
    return f"{label:.15g}" if isinstance(label, float) else str(label)


def tree_text(tree: FlatTrees, schema: Schema) -> str:
    """The tree on its side, a blank line, and the tests. Each kind of tree adds its own table of leaves."""
    names, lines, above = _names(tree), [], []
    for node, _, depth in preorder(tree):
        line = f"{' ' * max(_INDENT * depth, 1)}{names[node]}\n"
        if tree.attribute[node] != LEAF:
            above.append(line)  # a test stands between the last leaf of its left side and the first of its right
        else:
            lines += [line, above.pop()] if above else [line]
    tests = (f"{names[node]}: {_test(tree, node, schema)}\n" for node in names if tree.attribute[node] != LEAF)
    return "".join([*lines, "\n", *tests])


def tree_dot(tree: FlatTrees, schema: Schema, graph_name: str, leaf_labels: Sequence[str]) -> str:
    names = _names(tree)
    edges = (
        f'\t{names[parent]} -> {names[node]} [label = "{"yes" if tree.link[parent] == node else "no"}"]\n'
        for node, parent, _ in preorder(tree)
        if parent >= 0
    )
    tests = (
        f"\t{name} [label = {_quoted(_test(tree, node, schema))}]\n"
        for node, name in names.items()
        if tree.attribute[node] != LEAF
    )
    leaves = (f"\tl{i} [shape = box, label = {_quoted(label)}]\n" for i, label in enumerate(leaf_labels))
    return "".join([f"digraph {_quoted(graph_name)} {{\n", *edges, "\n", *tests, "\n", *leaves, "}\n"])


def tree_outline(
    tree: FlatTrees, schema: Schema, leaf_labels: Sequence[str], weights: Floats, class_shares: Floats | None = None
) -> list[OutlineNode]:
    """`weights` is [node], and `class_shares` is [node, class]."""
    labels, places, outline = iter(leaf_labels), {-1: -1}, list[OutlineNode]()
    for node, parent, _ in preorder(tree):
        places[node] = len(outline)
        branch = _answer(tree, parent, tree.link[parent] == node, schema) if parent >= 0 else ""
        label = next(labels) if tree.attribute[node] == LEAF else str(schema.attributes[tree.attribute[node]].name)
        shares = () if class_shares is None else tuple(class_shares[node].tolist())
        outline.append(OutlineNode(places[parent], branch, label, float(weights[node]), shares))
    return outline


def _names(tree: FlatTrees) -> dict[int, str]:
    """Each node's name, in preorder."""
    tests, leaves = itertools.count(), itertools.count()
    return {
        node: f"l{next(leaves)}" if tree.attribute[node] == LEAF else f"f{next(tests)}" for node, _, _ in preorder(tree)
    }


def _test(tree: FlatTrees, node: int, schema: Schema) -> str:
    attribute = schema.attributes[tree.attribute[node]]
    if not attribute.nominal:
        return f"{attribute.name} <= {tree.threshold[node]:{'.6g' if in_small_units(tree, node) else 'f'}}"
    codes = left_levels(tree, node, len(attribute.levels))
    return f"{attribute.name}= ({' | '.join(r_label(attribute.levels[code]) for code in codes)})"


def in_small_units(tree: FlatTrees, node: int) -> bool:
    """Whether CORElearn's six decimals would leave next to nothing of this threshold, and of its column's others."""
    if not _AS_GOOD_AS_ZERO < abs(tree.threshold[node]) < TOO_SMALL_FOR_DECIMALS:
        return False
    return bool(np.abs(tree.threshold[tree.attribute == tree.attribute[node]]).max() < TOO_SMALL_FOR_DECIMALS)


def _answer(tree: FlatTrees, node: int, left: bool, schema: Schema) -> str:
    attribute = schema.attributes[tree.attribute[node]]
    if not attribute.levels:
        return f"{'<=' if left else '>'} {tree.threshold[node]:.6g}"
    going_left = _codes_going_left(tree, node, attribute)
    return ", ".join(str(level) for code, level in enumerate(attribute.levels) if (code in going_left) == left)


def _codes_going_left(tree: FlatTrees, node: int, attribute: Attribute) -> set[int]:
    if attribute.nominal:
        return set(left_levels(tree, node, len(attribute.levels)).tolist())
    first_number = 0 if attribute.kind is Kind.LOGICAL else 1
    return {code for code in range(len(attribute.levels)) if code + first_number <= tree.threshold[node]}


def _quoted(text: str) -> str:
    """Graphviz reads backslashes and, in labels, entities such as `&lt;`. A lone ampersand is safe as it is."""
    return '"' + _ENTITY_START.sub("&amp;", text).translate(_DOT_ESCAPES) + '"'
