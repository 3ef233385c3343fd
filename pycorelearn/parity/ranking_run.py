"""One call of `attrEval`, as a question for both implementations."""

import time
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from pycorelearn.api.attributes import attrEval
from pycorelearn.checks import SEED
from pycorelearn.data.columns import labels_of
from pycorelearn.data.costs import encode_costs
from pycorelearn.data.encode import target_of
from pycorelearn.data.frames import as_frame
from pycorelearn.estimators.counts import NO_SPLIT
from pycorelearn.options.corelearn import REGRESSION_ESTIMATORS
from pycorelearn.parity.frames import frames_for_r
from pycorelearn.parity.model_run import Answers, options_for_r
from pycorelearn.random.r_stream import drawing_from, seeded_stream, uniforms


@dataclass(frozen=True, eq=False)
class RankingRun:
    formula: Any
    data: Any
    estimator: str
    seed: int = 1
    options: dict[str, Any] = field(default_factory=dict)
    costs: Any = None

    def ours(self) -> Answers:
        with drawing_from(stream := seeded_stream(SEED("seed", self.seed))):
            started = time.perf_counter()
            scores = attrEval(self.formula, self.data, self.estimator, self.costs, **self.options)
        seconds = np.array([time.perf_counter() - started])
        return {"scores": scores.to_numpy(), "next_draw": uniforms(stream, 1), "seconds": seconds}

    def question_for_r(self) -> dict[str, Any]:
        """The arguments of `rank_attributes` in reference.R."""
        regression = self.estimator in REGRESSION_ESTIMATORS
        return {
            "data": frames_for_r(self.formula, self.data, self.data, regression)[0],
            "estimator": self.estimator,
            "seed": self.seed,
            "options": options_for_r(self.options),
            "costs": None if regression or self.costs is None else encode_costs(self.costs, self._classes()),
        }

    def _classes(self) -> list[Any]:
        return labels_of(target_of(self.formula, as_frame(self.data)))[1]


def read_scores(from_r: Answers) -> Answers:
    """R reports a column without a valid split as the lowest double, and we as NaN."""
    return from_r | {"scores": np.where(from_r["scores"] == NO_SPLIT, np.nan, from_r["scores"])}
