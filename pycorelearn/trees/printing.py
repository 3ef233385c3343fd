"""A single tree as text and in Graphviz's DOT, in two layouts.

CORElearn's lays a binary tree on its side, with tests f0, f1, ... from the top and leaves l0, l1, ... from the left.
Weka's indents a line for each branch, and suits any tree.
"""

import itertools
import math
import re
from collections.abc import Callable, Hashable, Sequence

import numpy as np

from pycorelearn.data.table import Attribute, Schema
from pycorelearn.splitting.constructs import Operator, Term
from pycorelearn.trees.labels import SIGNS, interval_text, tested_name
from pycorelearn.trees.splits import Node, SplitKind, Splits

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


def sideways_text(splits: Splits, schema: Schema) -> str:
    """The tree on its side, a blank line, and the tests. Each kind of tree adds its own table of leaves."""
    lines, above, tests = [], [], []
    for node, name in _named_nodes(splits):
        line = f"{' ' * max(_INDENT * node.depth, 1)}{name}\n"
        if node.children:
            above.append(line)  # a test stands between the last leaf of its left side and the first of its right
            tests.append(f"{name}: {_r_test(splits, schema, node)}\n")
        else:
            lines += [line, above.pop()] if above else [line]
    return "".join([*lines, "\n", *tests])


def sideways_dot(splits: Splits, schema: Schema, graph_name: str, leaf_labels: Sequence[str]) -> str:
    """`leaf_labels` go from left to right."""
    names, edges, tests = {}, [], []
    for node, name in _named_nodes(splits):
        names[node.number] = name
        if node.depth:
            edges.append(f'\t{names[node.parent]} -> {name} [label = "{"no" if node.branch else "yes"}"]\n')
        if node.children:
            tests.append(f"\t{name} [label = {_quoted(_r_test(splits, schema, node))}]\n")
    leaves = (f"\tl{i} [shape = box, label = {_quoted(label)}]\n" for i, label in enumerate(leaf_labels))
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


def in_small_units(splits: Splits, node: int) -> bool:
    """Whether CORElearn's six decimals would leave next to nothing of this threshold, and of its column's others."""
    if not _AS_GOOD_AS_ZERO < abs(splits.cut[node]) < TOO_SMALL_FOR_DECIMALS:
        return False
    alike = (splits.attribute == splits.attribute[node]) & (splits.kind == SplitKind.THRESHOLD)
    return bool(alike[node] and np.abs(splits.cut[alike]).max() < TOO_SMALL_FOR_DECIMALS)


def _named_nodes(splits: Splits) -> list[tuple[Node, str]]:
    tests, leaves = itertools.count(), itertools.count()
    return [(node, f"f{next(tests)}" if node.children else f"l{next(leaves)}") for node in splits.walk()]


def _r_test(splits: Splits, schema: Schema, node: Node) -> str:
    construct = splits.construct_at(node.number, len(schema.attributes))
    if construct and construct.operator is Operator.CONJUNCTION:
        conditions = (_r_condition(schema.attributes[term.attribute], term) for term in construct.terms)
        return SIGNS[construct.operator].join(f"({condition})" for condition in conditions)
    if int(splits.kind[node.number]) == SplitKind.THRESHOLD:
        style = ".6g" if in_small_units(splits, node.number) else "f"
        return f"{tested_name(splits, schema, node.number)} <= {node.cut:{style}}"
    attribute = schema.attributes[node.attribute]
    codes = splits.level_set(node.number, len(attribute.levels)).nonzero()[0].tolist()
    return f"{attribute.name}= ({' | '.join(r_label(attribute.levels[code]) for code in codes)})"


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
    return '"' + _ENTITY_START.sub("&amp;", text).translate(_DOT_ESCAPES) + '"'
