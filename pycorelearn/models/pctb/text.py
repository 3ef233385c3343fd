"""PCTBagging in the words of J48PartiallyConsolidated."""

from collections.abc import Sequence

import numpy as np

from pycorelearn._jit import Floats, Ints
from pycorelearn.data.table import Schema
from pycorelearn.models.c45.java_text import decimal_text, weight_text
from pycorelearn.models.c45.models import WekaTree
from pycorelearn.models.pctb.measures import TreeMeasures
from pycorelearn.models.pctb.settings import BY_PRIORITY, CRITERIA, LEVELS, TopSettings
from pycorelearn.trees.printing import indented_dot, indented_text
from pycorelearn.trees.splits import Node

_TITLE = "J48PartiallyConsolidated-Bagging classifier\n"
_LINE, _LONG_LINE = "-" * len(_TITLE) + "\n", "-" * 51
_CRITERION_NAMES = (
    "Original (recursive)",
    "Level by level",
    "Node by node - Preorder",
    "Node by node - Size",
    *(f"Node by node - Gain ratio ({rows})" for rows in ("Whole data", "Set of samples")),
    *(f"Node by node - Gain ratio ({rows}) weighted * Size" for rows in ("Whole data", "Set of samples")),
)
_MEASURE_NAMES = ("NumLeaves", "NumInnerNodes", "ExplanationLength", "WeightedExplanationLength")


def heading(top: TopSettings, limit: int) -> str:
    name, by_levels = _CRITERION_NAMES[CRITERIA.index(top.criterion)], top.criterion == LEVELS
    lines = [f"Priority criteria to grow the partial consolidated tree: {name}"]
    if top.criterion in BY_PRIORITY:
        lines.append(f" using {'Hill Climbing' if top.hill_climbing else 'Best-first'} as heuristic search algorithm")
    if top.share is None:
        unit = "levels" if by_levels else "inner nodes"
        lines.append(f"Number of {unit} of the partial consolidated tree to grow = {limit}")
    else:
        lines.append(
            f"Consolidation percent{' (in terms of number of levels of the tree)' * by_levels} = "
            f"{decimal_text(float(top.percent), 2)}% => "
            f"{'Number of levels' if by_levels else 'Internal nodes'} to grow: {limit}"
        )
    keeping = "Preserving" if top.kept else "Without preserving"
    lines.append(f"·{keeping} the structure of the partially consolidated tree in the base trees")
    return _TITLE + "\n".join([*lines, _LINE])


def top_text(top: WekaTree, schema: Schema, turns: Ints | None, agreement: Floats | None, dot: bool) -> str:
    """A test has its turn and, as `Str`, the share of base trees that have kept it. A leaf has its turn."""
    splits, _, branch, leaf = top.printed_parts(schema)

    def test_note(node: int) -> str:
        kept = "" if agreement is None else f"[Str: {decimal_text(100 * agreement[node], 2)}%]"
        return "" if turns is None else f"[{turns[node]}]{kept}"

    def noted_leaf(node: Node) -> str:
        return leaf(node) if turns is None or not node.depth else f"[{turns[node.number]}] {leaf(node)}"

    if dot:
        return indented_dot(splits, schema, branch, noted_leaf, "J48Tree", test_note)
    return top.heading + indented_text(splits, schema, branch, noted_leaf, test_note) + _lengths_text(top)


def base_trees_text(shown: Sequence[WekaTree], n_trees: int, unpruned: bool, schema: Schema) -> str:
    title = (
        f"Set of {n_trees} base {'unpruned ' * unpruned}trees{' (*Only the first ten!)' * (len(shown) < n_trees)}:\n"
    )
    trees = (f"{i}-th base tree:\n{tree.display(schema, False)}{_lengths_text(tree)}" for i, tree in enumerate(shown))
    return _LINE + _LINE.join([title, *trees]) if shown else ""


def measures_text(measures: Sequence[TreeMeasures]) -> str:
    lines = [
        "",
        "--- Complexity/Explanation aggregated measures  ---",
        f"{'---  of the whole multiple classifier':48}---",
    ]
    lines.append(_LONG_LINE)
    for name, values in zip(_MEASURE_NAMES, np.transpose(measures), strict=True):
        lines.append(f"{name}: " + "".join(f"{label} = {figure} " for label, figure in _figures(values).items()))
    return "\n".join([*lines, ""])


def agreement_text(agreement: Floats) -> str:
    percentages = 100 * agreement[~np.isnan(agreement)]
    figures = _figures(percentages if len(percentages) else np.zeros(1))
    names = {"Avg": "Mean", "Min": "Minimum", "Max": "Maximum", "Mdn": "Median", "Dev": "Std.Dev."}
    lines = [
        "Measures to evaluate the effect of pruning base trees",
        "without preserving the structure of the partial consolidated tree:",
        "Given, at each node of the partial consolidated tree, the percentage",
        "of base trees containing the same split division [Str: dd.dd%], we obtain:",
        *(f"· {name}: {figures[label]}%" for label, name in names.items()),
    ]
    return "\n".join(["", _LONG_LINE, *lines, _LONG_LINE])


def _lengths_text(tree: WekaTree) -> str:
    measures = TreeMeasures.of(tree)
    return (
        f"=> Number of inner nodes : \t{measures.n_tests}\n"
        f"\nAverage length of branches : \t{weight_text(measures.explanation_length)}\n"
        f"\nAverage length of Branches weighted by leaves size : \t"
        f"{weight_text(measures.weighted_explanation_length)}\n"
    )


def _figures(values: Floats) -> dict[str, str]:
    """The median of an even number of values is the lower one. Sums go from left to right, as in Weka."""
    figures = {
        "Avg": values.cumsum()[-1] / len(values),
        "Min": values.min(),
        "Max": values.max(),
        "Sum": values.cumsum()[-1],
        "Mdn": np.sort(values)[(len(values) - 1) // 2],
        "Dev": values.std(ddof=1) if len(values) > 1 else 0.0,
    }
    return {label: weight_text(figure) for label, figure in figures.items()}
