"""When a node of a classification tree is too small or too pure to split."""

from typing import NamedTuple

from pycorelearn._jit import inlined


class StopRules(NamedTuple):
    min_weight: float
    min_share_of_root: float
    root_weight: float
    majority_share: float
    min_minority_weight: float


@inlined
def must_stop(rules: StopRules, weight: float, majority_weight: float) -> bool:
    return (
        weight < rules.min_weight
        or weight / rules.root_weight < rules.min_share_of_root
        or majority_weight / weight >= rules.majority_share
        or weight - majority_weight < rules.min_minority_weight
    )
