import numpy as np
import pandas as pd
import pytest

import pycorelearn as cl


def errors(true, predicted, baseline=2, **keywords):
    return cl.modelEval(None, true, predicted, avgTrainPrediction=baseline, **keywords)


def test_the_four_errors():
    expected = {"MSE": np.sqrt(5 / 3), "RMSE": 5 / 10, "MAE": 1, "RMAE": 3 / 4}
    assert errors([1, 2, 5], [1.0, 3.0, 3.0]) == pytest.approx(expected)


def test_relative_errors_are_undefined_when_the_baseline_is_perfect():
    assert errors([2, 2], [1, 3]) == pytest.approx({"MSE": 1, "RMSE": np.nan, "MAE": 1, "RMAE": np.nan}, nan_ok=True)


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_extreme_units(unit):
    result = errors([unit, -unit], [0, 0], baseline=0)
    assert [result.MSE / unit, result.RMSE, result.MAE / unit, result.RMAE] == pytest.approx([1, 1, 1, 1])


def test_rows_without_a_target_are_left_out():
    with pytest.warns(cl.CoreLearnWarning, match="1 of 4 rows"):
        assert errors(pd.Series([1, None, 2, 5], dtype="Int64"), [1, 9, 3, 3]) == errors([1, 2, 5], [1, 3, 3])


def test_arguments_for_classes_draw_a_warning():
    with pytest.warns(cl.CoreLearnWarning, match="costMatrix, beta have no effect on regression"):
        errors([1, 2], [1, 2], costMatrix=np.eye(2), beta=2)


@pytest.mark.parametrize(
    ("true", "predicted", "baseline", "cause"),
    [
        ([1, 2, 3], [1, 2], 0, "3 rows"),
        ([], [], 0, "empty"),
        ([1, 2], None, 0, "predictedClass"),
        ([1, 2], [1, np.nan], 0, "predictedClass is missing"),
        ([np.nan, np.nan], [1, 2], 0, "every row"),
        (["a", "b"], [1, 2], 0, "numeric"),
        ([1, np.inf], [1, 2], 0, "infinite"),
        ([1, 2], [1, 2], np.nan, "avgTrainPrediction"),
        (pd.Series([1, 2]), pd.Series([2, 1], index=[1, 0]), 0, "different orders"),
    ],
)
def test_bad_input(true, predicted, baseline, cause):
    with pytest.raises(cl.CoreLearnError, match=cause):
        errors(true, predicted, baseline)
