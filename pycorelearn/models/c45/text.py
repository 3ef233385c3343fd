"""A tree in Weka's words: its printed form, its heading, and the same for Graphviz and for pictures."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pycorelearn.data.table import Schema
from pycorelearn.models.c45.java_text import decimal_text, java_number, weight_text
from pycorelearn.models.c45.sampling.plan import LEAST_SAMPLES, Plan
from pycorelearn.models.c45.settings import BALANCED, FREE, LARGEST, MINORITY, STRATIFIED, Sampling, percent
from pycorelearn.models.c45.tree import EACH_LEVEL, LEAF, SMALL, THRESHOLD, TOTAL, Counts, Tests, largest_class
from pycorelearn.trees.outline import OutlineNode
from pycorelearn.trees.printing import _quoted as dot_quoted


class Place(NamedTuple):
    node: int
    parent: int  # -1 for the root
    depth: int


def preorder(tests: Tests) -> Iterator[Place]:
    first_child, n_children, waiting = tests.first_child.tolist(), tests.n_children.tolist(), [Place(0, -1, 0)]
    while waiting:
        node, _, depth = place = waiting.pop()
        yield place
        waiting += [Place(first_child[node] + branch, node, depth + 1) for branch in reversed(range(n_children[node]))]


class Wording(NamedTuple):
    """A tree with the names that go with it."""

    tests: Tests
    counts: Counts
    schema: Schema
    full_thresholds: bool  # Weka rounds them to 6 decimals, except with binary splits
    shifts: tuple[int, ...]  # [attribute]: the further decimals of columns in small units; empty for none

    def threshold(self, node: int) -> str:
        cut, shift = float(self.tests.cut[node]), self.shifts[self.tests.attribute[node]] if self.shifts else 0
        if self.full_thresholds:
            return java_number(cut)
        rounded = decimal_text(cut, 6 + shift)
        return java_number(float(rounded)) if shift else rounded

    def attribute(self, node: int) -> str:
        return str(self.schema.attributes[self.tests.attribute[node]].name)

    def answer(self, node: int, parent: int) -> str:
        """Such as `<= 2.45` or `= red`."""
        kind, cut, branch = (
            self.tests.kind[parent],
            float(self.tests.cut[parent]),
            node - self.tests.first_child[parent],
        )
        if kind == THRESHOLD:
            return f"{'>' if branch else '<='} {self.threshold(parent)}"
        levels = self.schema.attributes[self.tests.attribute[parent]].levels
        return f"= {levels[branch]}" if kind == EACH_LEVEL else f"{'!=' if branch else '='} {levels[int(cut)]}"

    def leaf(self, node: int, parent: int) -> str:
        """Such as `good (8.0/1.5)`: the class, the weight, and the weight of other classes."""
        weights = self.counts.branch[node].tolist()
        label = largest_class(weights if weights[TOTAL] > SMALL else self.counts.own[max(parent, 0)])
        errors = weights[TOTAL] - weights[label]
        shown = [weights[TOTAL], errors] if errors > SMALL else [weights[TOTAL]]
        return f"{self.schema.classes[label]} ({'/'.join(map(weight_text, shown))})"

    def is_leaf(self, node: int) -> bool:
        return bool(self.tests.kind[node] == LEAF)


def tree_text(tree: Wording) -> str:
    parts = []
    for node, parent, depth in preorder(tree.tests):
        if parent >= 0:
            parts.append(f"\n{'|   ' * (depth - 1)}{tree.attribute(parent)} {tree.answer(node, parent)}")
        if tree.is_leaf(node):
            parts.append(f": {tree.leaf(node, parent)}")
    n_leaves = np.count_nonzero(tree.tests.kind == LEAF)
    return f"{''.join(parts)}\n\nNumber of Leaves  : \t{n_leaves}\n\nSize of the tree : \t{len(tree.tests.kind)}\n"


def tree_dot(tree: Wording) -> str:
    """Laid out as Weka's `graph`."""
    lines, numbers = ["digraph J48Tree {"], dict[int, int]()
    for node, parent, _ in preorder(tree.tests):
        numbers[node] = number = len(numbers)
        if parent >= 0:
            lines.append(f"N{numbers[parent]}->N{number} [label={dot_quoted(tree.answer(node, parent))}]")
        if tree.is_leaf(node):
            lines.append(f"N{number} [label={dot_quoted(tree.leaf(node, parent))} shape=box style=filled ]")
        else:
            lines.append(f"N{number} [label={dot_quoted(tree.attribute(node))} ]")
    return "\n".join([*lines, "}\n"])


def tree_outline(tree: Wording, probabilities: np.ndarray, classes: np.ndarray) -> list[OutlineNode]:
    """`probabilities` and `classes` are what each node predicts."""
    outline, places = list[OutlineNode](), {-1: -1}
    for node, parent, _ in preorder(tree.tests):
        places[node] = len(outline)
        answer = tree.answer(node, parent).removeprefix("= ") if parent >= 0 else ""
        label = str(tree.schema.classes[classes[node]]) if tree.is_leaf(node) else tree.attribute(node)
        weight = float(tree.counts.branch[node, TOTAL])
        outline.append(OutlineNode(places[parent], answer, label, weight, tuple(probabilities[node].tolist())))
    return outline


def c45_heading(unpruned: bool) -> str:
    return f"J48 {'un' * unpruned}pruned tree\n{'-' * 18}\n"


def consolidated_heading(unpruned: bool, sampling: str, true_coverage: float) -> str:
    lines = f"[RM] {sampling}\nTrue coverage achieved: {java_number(true_coverage)}\n"
    return f"J48Consolidated {'un' * unpruned}pruned tree\n{lines}{'-' * len(lines)}\n"


def sample_count_text(sampling: Sampling, by_coverage: int | None) -> str:
    if sampling.fixed_samples:
        return f"N_S={sampling.fixed_samples}"
    asked = f"N_S=f({decimal_text(float(sampling.coverage_percent), 2)}% of coverage)"
    return f"{asked}={by_coverage}" if by_coverage else asked


def plan_text(plan: Plan, sampling: Sampling) -> str:
    """The sampling that was asked for, and a line for each exception that had to be made."""
    distribution, size = sampling.distribution, sampling.size
    if isinstance(distribution, str):
        shares = {BALANCED: "%Min=balanced", STRATIFIED: "stratified", FREE: "free distribution"}[distribution]
    elif isinstance(distribution, float) and len(plan.classes) == 2:
        shares = f"%Min={'balanced' if distribution == 0.5 else java_number(np.float32(percent(distribution)))}"
    else:
        shares = f"Quotas={':'.join(map(str, plan.quotas or ()))}"
    size = {LARGEST: "maxSize", MINORITY: "sizeOfMinClass"}[size] if isinstance(size, str) else f"{percent(size):g}%"
    notes = [f"the {plan.classes.index(label)}-th class to be oversampled" for label in plan.oversampled]
    if plan.reduced and len(plan.classes) == 2 and distribution not in (STRATIFIED, FREE):
        notes.append("to reduce the size of the generated samples")
    if plan.samples_by_coverage is not None and plan.samples_by_coverage < LEAST_SAMPLES:
        notes.append(f"the number of samples to be {LEAST_SAMPLES}")
    replacement = f"({'with' if sampling.with_replacement else 'without'} replacement)"
    first_line = f"{sample_count_text(sampling, plan.samples_by_coverage)} {shares} Size={size} {replacement}"
    return "\n".join([first_line, *(f" (*) Forced {note}!!!" for note in notes)])
