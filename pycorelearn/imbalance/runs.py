"""One run of a study: a fresh sample, and the whole grid scored on test rows and on out-of-bag rows."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from pycorelearn._jobs import Cancellation
from pycorelearn.data.costs import uniform_costs
from pycorelearn.imbalance.criteria import Criterion
from pycorelearn.imbalance.design import Design
from pycorelearn.imbalance.populations import Population, TrainAndTest
from pycorelearn.imbalance.scores import held_out_measures, out_of_bag_measures
from pycorelearn.models.forest import Forest
from pycorelearn.models.training import Training


class RunKey(NamedTuple):
    set: str
    subset: int  # of the columns, from 1
    size: str
    repeat: int  # from 1

    def __str__(self) -> str:
        return f"{self.set} at {self.size}, subset {self.subset}, repeat {self.repeat}"


@dataclass(frozen=True, eq=False)
class Run:
    key: RunKey
    design: Design
    population: Population
    columns: list[int]

    @property
    def forest_seed(self) -> int:
        return self.design.seed_for(*self.key, "forest")

    def sample(self) -> TrainAndTest:
        return self.population.sample(self.design, self.key.size, self.key.repeat, self.columns)

    def perform(self, threads: int, cancellation: Cancellation) -> dict[str, list[Any]]:
        """The grid's points as columns, with `AUC` on the test rows and `oob_AUC`, by which `tune` would choose."""
        (schema, train, test), grid = self.sample(), self.design.grid
        training, forests = Training(train, schema, uniform_costs(2), self.forest_seed), grid.forests(train.n_rows)
        held_out: list[float] = []
        out_of_bag: list[float] = []
        for point in forests:
            if cancellation.requested:
                return {}
            forest = Forest.fit(training, grid.forest_settings(*point, threads))
            held_out += held_out_measures(forest, grid.smoothings, Criterion(), test)[:, 0].tolist()
            out_of_bag += out_of_bag_measures(forest, grid.smoothings, Criterion())[:, 0].tolist()
        return grid.points(forests).to_dict("list") | {"AUC": held_out, "oob_AUC": out_of_bag}
