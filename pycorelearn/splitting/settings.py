"""The options that say how attributes are scored and split in classification."""

from dataclasses import dataclass, fields
from typing import Annotated

from pycorelearn import plugins
from pycorelearn.binding import FromOption
from pycorelearn.data.table import Schema
from pycorelearn.errors import OptionError
from pycorelearn.estimators.relief.recipes import ReliefRecipe, ReliefSettings
from pycorelearn.estimators.sampled_mdl import SAMPLED_MDL
from pycorelearn.estimators.scoring import ScoringSettings, weighs_costs
from pycorelearn.splitting.candidates import check_exhaustive_search
from pycorelearn.splitting.compiled.nominal import DivisionRules

_MAX_CELLS = 50_000_000  # divisions times levels


@dataclass(frozen=True)
class EstimationSettings(ScoringSettings):
    estimator: Annotated[str, FromOption("selectionEstimator")]
    multiclass: Annotated[int, FromOption("multiclassEvaluation")]
    lookahead: Annotated[int, FromOption("discretizationLookahead")]
    max_greedy_levels: Annotated[int, FromOption("maxValues4Greedy")]
    relief: ReliefSettings

    @property
    def recipe(self) -> ReliefRecipe | None:
        """None for an estimator that scores a table of counts."""
        estimator = plugins.estimators.get(self.estimator)
        return estimator if isinstance(estimator, ReliefRecipe) else None

    def finds_cuts_while_scoring(self) -> bool:
        return self.recipe is None and self.binary_numeric

    def is_plain(self, n_rows: int) -> bool:
        """Whether a score is just the estimator on the counts of all the rows, with a number cut once."""
        sampled = self.estimator == SAMPLED_MDL or 0 < self.n_evaluation_rows < n_rows
        return self.finds_cuts_while_scoring() and not (sampled or self.binary_evaluation)

    def uses_costs(self) -> bool:
        return self.recipe.uses_costs if self.recipe else self.estimator == SAMPLED_MDL or weighs_costs(self.estimator)

    def heeds_min_relief_estimate(self) -> bool:
        return self.recipe is not None and not self.recipe.uses_costs

    def idle_fields(self) -> set[str]:
        if self.recipe:
            return self.recipe.idle_fields() | {"lookahead"}
        idle = {field.name for field in fields(ReliefSettings)}
        if self.binary_numeric or self.binary_evaluation:
            idle.add("lookahead")
        if self.binary_numeric and not self.binary_evaluation:
            idle.add("n_sampled_cuts")
        return idle

    def division_rules(self, n_rows: int) -> DivisionRules:
        # No cut is valid beyond the number of rows, and the kernels turn this limit into an integer.
        return DivisionRules(min(self.min_side, n_rows + 1.0), self.max_exhaustive_levels, self.max_greedy_levels)

    def check_levels(self, schema: Schema) -> None:
        """Refuse at once, and by the attribute's name, a search through its divisions that would never end."""
        for attribute, n_levels in zip(schema.attributes, schema.n_levels.tolist(), strict=True):
            if n_levels <= min(self.max_exhaustive_levels, self.max_greedy_levels):
                check_exhaustive_search(n_levels, repr(attribute.name))
        self.check_binary_evaluation(schema)

    def check_binary_evaluation(self, schema: Schema) -> None:
        for attribute, n_levels in zip(schema.attributes, schema.n_levels.tolist(), strict=True):
            if self.binary_evaluation and min(self.n_sampled_cuts, 2**n_levels // 2) * n_levels > _MAX_CELLS:
                raise OptionError(
                    f"With binaryEvaluation, discretizationSample={self.n_sampled_cuts} asks for too many divisions "
                    f"of the {n_levels:,} levels of {attribute.name!r}. Set it to {_MAX_CELLS // n_levels:,} or less."
                )
