"""A tree in Weka's words: the labels of its branches and leaves, and its heading."""

import numpy as np

from pycorelearn.data.table import Schema
from pycorelearn.models.c45.java_text import decimal_text, java_number, weight_text
from pycorelearn.models.c45.sampling.plan import LEAST_SAMPLES, Plan
from pycorelearn.models.c45.settings import BALANCED, FREE, LARGEST, MINORITY, STRATIFIED, Sampling, percent
from pycorelearn.models.c45.tree import SMALL, TOTAL, Counts, largest_class
from pycorelearn.trees.labels import branch_label
from pycorelearn.trees.splits import Node, SplitKind, Splits


def branch_text(splits: Splits, schema: Schema, full_thresholds: bool, shifts: tuple[int, ...], node: Node) -> str:
    """Such as `<= 2.45` or `= red`.

    Unless thresholds are full, they have 6 decimals, and `shifts[attribute]` more in a column of small units.
    """
    if int(splits.kind[node.parent]) != SplitKind.THRESHOLD:
        return branch_label(splits, schema, node.parent, node.branch)
    cut, shift = float(splits.cut[node.parent]), shifts[splits.attribute[node.parent]] if shifts else 0
    threshold = java_number(cut) if full_thresholds else decimal_text(cut, 6 + shift)
    return f"{'>' if node.branch else '<='} {java_number(float(threshold)) if shift else threshold}"


def leaf_text(counts: Counts, schema: Schema, node: Node) -> str:
    """Such as `good (8.0/1.5)`: the class, the weight, and the weight of other classes."""
    weights = counts.branch[node.number].tolist()
    label = largest_class((weights if weights[TOTAL] > SMALL else counts.own[max(node.parent, 0)])[:TOTAL])
    errors = weights[TOTAL] - weights[label]
    shown = [weights[TOTAL], errors] if errors > SMALL else [weights[TOTAL]]
    return f"{schema.classes[label]} ({'/'.join(map(weight_text, shown))})"


def c45_heading(unpruned: bool) -> str:
    return f"J48 {'un' * unpruned}pruned tree\n{'-' * 18}\n"


def consolidated_heading(pruning: str, sampling: str, true_coverage: float) -> str:
    lines = f"[RM] {sampling}\nTrue coverage achieved: {java_number(true_coverage)}\n"
    return f"J48Consolidated {pruning}tree\n{lines}{'-' * len(lines)}\n"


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
