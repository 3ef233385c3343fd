from pathlib import Path

import pandas as pd
import pytest

import pycorelearn as cl
from pycorelearn.data.positive import positive_class


@pytest.mark.parametrize(
    ("classes", "counts", "declared", "expected"),
    [
        (["no", "yes"], [95, 5], True, "no"),
        (["unused", "no", "yes"], [0, 95, 5], True, "no"),
        (["fraud", "ok"], [0, 9], True, "fraud"),
        ([0, 1], [95, 5], True, 0),
        ([0, 1], [5, 95], False, 1),
        ([False, True], [5, 95], False, True),
        (["fraud", "ok"], [5, 95], False, "fraud"),
        (["fraud", "ok"], [0, 95], False, "fraud"),
        (["no", "yes"], [50, 50], False, "yes"),
        ([1, 2], [95, 5], False, 2),
        ([0, 1, 2], [9, 50, 20], False, 0),
        (["only"], [3], False, "only"),
    ],
)
def test_the_rule(classes, counts, declared, expected):
    assert classes[positive_class(classes, counts, declared)] == expected


@pytest.mark.parametrize(
    ("classes", "wanted"), [([1, 2], 1), ([1, 2], "1"), (["1", "2"], 1), ([False, True], "FALSE"), ([False, True], "0")]
)
def test_a_label_overrides_it(classes, wanted):
    assert positive_class(classes, [9, 1], False, wanted) == 0


@pytest.mark.parametrize("wanted", ["Yes", 1, ["yes"], pd.NA])
def test_an_unknown_label(wanted):
    with pytest.raises(cl.CoreLearnError, match="one of the classes 'no', 'yes'"):
        positive_class(["no", "yes"], [9, 1], False, wanted)


@pytest.mark.parametrize(("dtype", "expected"), [(object, 1), ("category", 0)])
def test_a_model_remembers_whether_the_order_was_chosen(tmp_path, dtype, expected):
    data = pd.DataFrame({"x": range(10), "y": pd.Series(["no"] * 8 + ["yes"] * 2, dtype=dtype)})
    cl.CoreModel("y", data, "c45").save(tmp_path / "m.pcl")
    assert cl.load(tmp_path / "m.pcl").trained.positive_position() == expected


def test_a_model_of_format_1_with_sorted_classes_counts_as_plain():
    model = cl.load(Path(__file__).parents[1] / "saved_models/version1/rf.pcl")
    assert cl.modelEval(model, ["no", "yes", "yes"], ["no"] * 3).positive == "yes"
