import dataclasses

import numpy as np
import pytest

import pycorelearn as cl
from pycorelearn.errors import DataError


@pytest.mark.parametrize(
    ("field", "value"),
    [("roots", 1), ("attribute", 99), ("attribute", -2), ("link", 0), ("link", 10**6), ("level_start", 10**6)],
)
def test_damaged_trees_are_refused(mixed_table, field, value):
    model = cl.CoreModel("y", mixed_table, rfNoTrees=3, seed=1)
    model.fitted.check(model.schema)
    array = getattr(model.fitted.trees, field).copy()
    array[0] = value
    damaged = dataclasses.replace(model.fitted, trees=model.fitted.trees._replace(**{field: array}))
    with pytest.raises(DataError, match="damaged"):
        damaged.check(model.schema)


def test_a_numeric_column_cannot_pose_as_nominal(mixed_table):
    model = cl.CoreModel("y ~ size", mixed_table, rfNoTrees=1, seed=1)
    trees = model.fitted.trees._replace(threshold=np.full_like(model.fitted.trees.threshold, np.nan))
    with pytest.raises(DataError, match="thresholds"):
        dataclasses.replace(model.fitted, trees=trees).check(model.schema)
