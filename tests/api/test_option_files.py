import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pycorelearn as cl
from pycorelearn.errors import CoreLearnError, CoreLearnWarning, DataError, NotSupportedError, OptionError
from pycorelearn.options.corelearn import OPTIONS, UNSUPPORTED
from tests.saved_models.generate import fit_small, outputs_of, small_table

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "options.par"


def test_the_written_options_fit_the_same_model_again(path):
    model = fit_small("rf", selectionEstimator="Gini", rfSampleProp=2 / 3, rfPredictClass=True)
    assert cl.paramCoreIO(model, path, "write") == model.options
    assert "\nselectionEstimator=8  #" in path.read_text()
    again = fit_small("rf", **cl.paramCoreIO("rf", path))
    assert outputs_of(again, small_table()) == outputs_of(model, small_table())


def test_reading_sets_the_prediction_options_of_a_model(path):
    model, data = fit_small("rf", rfPredictClass=True), small_table()
    expected = model.predict(data, type="prob", rfPredictClass=False, smoothingType=2)
    path.write_bytes("\ufeff# é\r\n smoothingType = 2 % Laplace\r\nrfPredictClass=N\r\nkInNN=3\r\n".encode())
    assert cl.paramCoreIO(model, path) == {"smoothingType": "laplace"}
    assert model.predict(data, type="prob").equals(expected)


def test_options_that_come_too_late_draw_a_warning(path):
    model = fit_small("rf", minNodeWeightRF=10 / 3)
    path.write_text("rfNoTrees=7\nminNodeWeightRF=3.33\n")
    with pytest.warns(CoreLearnWarning, match="^rfNoTrees cannot change a fitted model"):
        assert cl.paramCoreIO(model, path) == {"rfNoTrees": 7, "minNodeWeightRF": 3.33}
    assert model.options["rfNoTrees"] == 3


@pytest.mark.parametrize(
    ("line", "error", "message"),
    [
        ("rfNoTree=5", OptionError, "Did you mean 'rfNoTrees'"),
        ("rfNoTrees=many", OptionError, "rfNoTrees must be a whole number"),
        ("selectionEstimator=99", OptionError, "selectionEstimator must be"),
        ("rfNoTrees 5", DataError, "should be name=value"),
        ("rfRegType=1", NotSupportedError, "not supported"),
        ("optionFile=other.par", NotSupportedError, "cannot include another"),
    ],
)
def test_a_bad_line_is_named_and_changes_nothing(path, line, error, message):
    model = fit_small("rf")
    path.write_text(f"smoothingType=2\n{line}\n")
    with pytest.raises(error, match=f"Line 2 .*{message}"):
        cl.paramCoreIO(model, path)
    assert "smoothingType" not in model.options


NAMES = st.sampled_from([option.name for option in (*OPTIONS, *UNSUPPORTED)]) | st.text(max_size=3)
VALUES = st.sampled_from(["", "0", "1", "-1", "0.5", "1e999", "nan", "9" * 5000, "Y", "true", "Gini", "=", "#"])


@settings(max_examples=4 * settings().max_examples)
@given(st.lists(st.tuples(NAMES, st.sampled_from(["=", "=", " = ", ""]), VALUES | st.text(max_size=3)), max_size=2))
def test_any_file_gives_options_or_our_own_error(tmp_path_factory, lines):
    path = tmp_path_factory.getbasetemp() / "fuzz.par"
    path.write_bytes("\n".join(map("".join, lines)).encode())
    try:
        options = cl.paramCoreIO("rf", path)
    except CoreLearnError:
        return
    assert options.keys() <= {option.name for option in OPTIONS}
