"""The ways in which row weights reach Weka's trees. What they do there is in parity_tests/test_pctb.py."""

import numpy as np
import pytest

import pycorelearn as cl
from pycorelearn import imbalance
from pycorelearn.data.frames import ROW_WEIGHTS
from pycorelearn.errors import DataError, NotSupportedError
from pycorelearn.io.tables.arff.reader import parse_arff
from pycorelearn.sklearn import C45Classifier

all_models = pytest.mark.parametrize("kind", ["c45", "ctc", "pctb"])


@pytest.fixture
def weighted():
    rows = (f"{i * 7 % 31},{'pq'[i * 7 % 31 + i % 9 > 22]},{{{1 + i % 4 / 2}}}\n" for i in range(60))
    return parse_arff("@relation r\n@attribute x numeric\n@attribute y {p,q}\n@data\n" + "".join(rows))


def unweighted(data):
    plain = data.drop(columns=ROW_WEIGHTS)
    plain.attrs = {}
    return plain


@all_models
def test_a_files_weights_stay_with_their_rows_and_are_no_predictor(weighted, kind):
    rows = weighted.sample(frac=0.8, random_state=1).reset_index(drop=True)
    model, plain = cl.CoreModel("y ~ .", rows, kind), unweighted(rows)
    assert model.predictors == ["x"]
    assert cl.display(model) == cl.display(cl.CoreModel("y", plain, kind, weights=rows[ROW_WEIGHTS]))
    assert cl.display(model) != cl.display(cl.CoreModel("y", plain, kind))


@all_models
def test_weights_of_one_change_nothing(mixed_table, kind):
    ones = cl.CoreModel("y", mixed_table, kind, weights=np.ones(len(mixed_table)))
    assert cl.display(ones) == cl.display(cl.CoreModel("y", mixed_table, kind))


def test_scikit_learn_takes_them_from_sample_weight_or_from_the_table(weighted):
    expected = cl.display(cl.CoreModel("y", weighted, "c45")).replace("\n", "")
    given = C45Classifier().fit(unweighted(weighted)[["x"]], weighted.y, sample_weight=weighted[ROW_WEIGHTS])
    in_table = C45Classifier().fit(weighted.drop(columns="y"), weighted.y)
    assert [cl.display(each.model_).replace("\n", "") for each in (given, in_table)] == [expected] * 2


def test_cross_validation_keeps_them(weighted):
    assert cl.display(cl.cvCoreModel("y", weighted, "c45", folds=2)) == cl.display(cl.CoreModel("y", weighted, "c45"))


def test_a_selection_of_columns_that_loses_them_is_noticed(weighted):
    with pytest.warns(cl.CoreLearnWarning, match="had row weights"):
        cl.CoreModel("y", weighted[["x", "y"]], "c45")


@pytest.mark.parametrize(
    "call",
    [
        lambda data: cl.CoreModel("y", data, "bayes"),
        lambda data: cl.attrEval("y", data, "InfGain"),
        lambda data: cl.discretize("y", data, "greedy", estimator="InfGain"),
        lambda data: imbalance.PRBF("y", data),
    ],
)
def test_what_cannot_weigh_rows_refuses_them(weighted, call):
    with pytest.raises(NotSupportedError, match="weigh"):
        call(weighted)


@all_models
def test_weights_on_a_useless_scale_are_explained(mixed_table, kind):
    n_rows = len(mixed_table)
    if kind != "pctb":  # whose bootstrap takes them as chances
        with pytest.warns(cl.CoreLearnWarning, match="mean of 1"):
            cl.CoreModel("y", mixed_table, kind, weights=np.full(n_rows, 1 / n_rows))
    with pytest.raises(DataError, match="add up to more than"):
        cl.CoreModel("y", mixed_table, kind, weights=np.full(n_rows, 1e20))
