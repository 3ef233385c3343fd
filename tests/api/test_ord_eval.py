"""ordEval's input, threads, files and pictures. Its numbers are checked in parity_tests/."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from matplotlib.colors import to_hex

import pycorelearn as cl
from pycorelearn.api.ord_eval_result import profiles_in
from pycorelearn.estimators.ordinal import chance, profiles
from pycorelearn.io.ord_eval_files import read_profiles
from pycorelearn.neighbours import index
from pycorelearn.plots.reinforcement import COLOURS

SURVEY = cl.ordDataGen(300, seed=1)[["Pstrong", "Bstrong", "Iuniform", "class"]]
RANDOM = {"ordEvalNoRandomNormalizers": 20, "seed": 1}


@pytest.fixture(scope="module")
def result():
    yield cl.ordEval("class", SURVEY, **RANDOM)
    pyplot.close("all")


def assert_equal(one, other):
    assert all(field.equals(other[name]) for name, field in one.items() if isinstance(field, pd.DataFrame))


@pytest.mark.parametrize("bootstrap", [False, True])
@pytest.mark.parametrize("variant", ["allNear", "attrDist1", "classDist1"])
def test_threads_blocks_and_the_rough_filter_change_nothing(monkeypatch, variant, bootstrap):
    data = SURVEY.mask(np.random.default_rng(1).random(SURVEY.shape) < [0.4, 0.4, 0.4, 0])
    options = RANDOM | {"variant": variant, "ordEvalBootstrapNormalize": bootstrap}
    whole = cl.ordEval("class", data, maxThreads=1, **options)
    monkeypatch.setattr(profiles, "_VERSIONS_PER_JOB", 6)
    monkeypatch.setattr(profiles, "_PAIRS_AT_ONCE", 2000)
    monkeypatch.setattr(index, "_DIFFERENCES_PER_JOB", 2_000_000)
    monkeypatch.setattr("pycorelearn.neighbours.rough._FEWEST_ROWS_TO_ROUND", 10**9)
    assert_equal(cl.ordEval("class", data, maxThreads=2, **options), whole)


def test_a_seed_leaves_the_shared_stream_alone(result):
    cl.set_seed(1)
    cl.ordEval("class", SURVEY, ordEvalNoRandomNormalizers=3, seed=5)
    assert_equal(cl.ordEval("class", SURVEY, ordEvalNoRandomNormalizers=20), result)


@pytest.mark.parametrize(
    "weights", ["3 1, 0.5;1", np.array([1, 0.5, 1]), {"Bstrong": 0.5}, pd.Series({"Bstrong": 0.5})]
)
def test_weights_in_every_form(weights):
    assert_equal(cl.ordEval("class", SURVEY, attrWeights=weights), cl.ordEval("class", SURVEY, attrWeights=[1, 0.5, 1]))


def test_an_answer_in_which_no_neighbours_differ_is_pointed_out():
    data = SURVEY.assign(member=np.arange(300) % 2 == 0)
    data["class"] = data["class"].astype(int) + 3 * data["member"]
    with pytest.warns(cl.CoreLearnWarning, match="No similar rows differ in 'member'"):
        assert cl.ordEval("class", data)["reinfPosAttr"].loc["member", "all"] == 0
    assert cl.ordEval("class", data, attrWeights={"member": 0.1})["reinfPosAttr"].loc["member", "all"] > 0.9


def test_the_order_of_text_is_pointed_out_and_dates_keep_their_names():
    words = np.array(["poor", "fair", "good", "great", "perfect"])[SURVEY["Pstrong"].astype(int) - 1]
    days = pd.Timestamp("2020-01-01") + pd.to_timedelta(SURVEY["Bstrong"].astype(int), unit="D")
    with pytest.warns(cl.CoreLearnWarning, match="'Pstrong' is text, so its values rise alphabetically: 'fair'"):
        assert cl.ordEval("class", SURVEY.assign(Pstrong=words, Bstrong=days))["valueNames"][1][0] == "2020-01-02"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"attrWeights": [1, 2]}, "2 weights for 3 predictors"),
        ({"attrWeights": {"price": 2}}, "names 'price'"),
        ({"attrWeights": "1 2 3"}, "count first"),
        ({"attrWeights": [1, -1, 1]}, "numbers from 0"),
        ({"attrWeights": [0, 0, 0]}, "above 0 for at least one"),
        ({"ordEvalNormalizingPercentile": 0.5}, "above 0 and below 0.5"),
        ({"ordEvalNormalizingPercentile": 0}, "above 0 and below 0.5"),
        ({"variant": "near"}, "variant must be one of"),
        ({"file": "same", "rndFile": "./same"}, "two different files"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(cl.CoreLearnError, match=message):
        cl.ordEval("class", SURVEY, **options)


def test_idle_options_are_named():
    with pytest.warns(cl.CoreLearnWarning, match="kNearestExpRank, ordEvalBootstrapNormalize have no effect"):
        cl.ordEval("class", SURVEY, kNearestExpRank=5, ordEvalBootstrapNormalize=True)


def test_labels_stay_text_in_the_files(tmp_path):
    labels = ["=1+1", "a, b", ' "c"', "two\nlines", "it's č", "unused"]
    answers = pd.Categorical.from_codes(SURVEY["Pstrong"].astype(int) - 1, labels)
    data, paths = SURVEY.assign(**{"@cmd": answers}), (tmp_path / "a", tmp_path / "b")
    written = profiles_in(cl.ordEval("class ~ `@cmd` + Bstrong", data, *paths, **RANDOM))
    assert all("'=1+1" in path.read_text("utf-8") and "'@cmd" in path.read_text("utf-8") for path in paths)
    for read, own in zip(read_profiles(*paths), written, strict=True):
        assert (read.name, read.values) == (own.name, [str(value) for value in own.values])
        assert read.scores == pytest.approx(own.scores, abs=5.1e-5)
        assert read.chance == pytest.approx(own.chance, abs=5.1e-5)


def test_wrong_files_are_named(tmp_path):
    scores, chance, other = (tmp_path / name for name in "abc")
    cl.ordEval("class", SURVEY, scores, chance)
    cl.ordEval("class ~ Pstrong + Bstrong", SURVEY, rndFile=other)
    with pytest.raises(cl.CoreLearnError, match="not the file of ordEval"):
        cl.plotOrdEval(chance, scores)
    with pytest.raises(cl.CoreLearnError, match="not from one ordEval"):
        cl.plotOrdEval(scores, other)
    scores.write_text("\n".join(scores.read_text().splitlines()[:4]))
    with pytest.raises(cl.CoreLearnError, match="'Pstrong' do not add up"):
        cl.plotOrdEval(scores)


def test_a_long_name_is_printed_on_its_own_line(capsys):
    cl.printOrdEval(cl.ordEval("class", SURVEY.rename(columns={"Pstrong": "How was it? " * 5})))
    heading, question, first, *_ = capsys.readouterr().out.splitlines()
    assert (question, first.split()[0], len(first)) == ("How was it? " * 5, "all", len(heading))


def test_each_bar_is_held_against_its_own_range(result):
    down, down_pale, up, up_pale = cl.plot(result, "attrBar", ciDisplay="color").containers
    table = result["byValue"].xs("all", level="Value")[::-1]
    for bars, pale, name, sign in ((down, down_pale, "Down", -1), (up, up_pale, "Up", 1)):
        assert (sign * bars.datavalues).tolist() == table[name].tolist()
        assert (sign * pale.datavalues).tolist() == table[[name, f"{name}_h"]].min(axis=1).tolist()


def test_bars_within_chance_are_pale_and_the_others_ringed(result):
    ax, table = cl.plot(result, attrIdx="Bstrong", ciDecorate="red"), result["byValue"].iloc[7:12]
    beyond = table["Down"] > table["Down_h"]
    assert [to_hex(bar.get_facecolor()) for bar in ax.containers[0]] == [COLOURS[not each] for each in beyond]
    rings = [patch for patch in ax.patches if not patch.get_fill()]
    assert len(rings) == beyond.sum() + (table["Up"] > table["Up_h"]).sum() > 0


def test_steps_and_slopes(result):
    ax = cl.plot(result, attrIdx=1, equalUpDown=True, ciType="none")
    assert ax.get_yticklabels()[0].get_text() == "1 ↔ 2"
    assert (-ax.containers[0].datavalues).tolist() == result["reinfPosAV"].iloc[0, 1:].tolist()
    assert ax.containers[1].datavalues.tolist() == result["reinfNegAV"].iloc[0, :-1].tolist()
    rising = cl.plot(result, graphType="avSlope").lines[0].get_ydata()
    assert rising == pytest.approx(result["reinfPosAV"].iloc[0].cumsum())


@pytest.mark.parametrize(("kind", "ends"), [("avBar", "upper"), ("attrBar", "lower"), ("avSlope", "two.sided")])
def test_pictures_from_files_with_awkward_names(tmp_path, kind, ends):
    data = SURVEY.rename(columns={"Pstrong": r"$\bad{ and$ " * 9})
    cl.ordEval("class", data, tmp_path / "a", tmp_path / "b", **RANDOM)
    figure = cl.plotOrdEval(tmp_path / "a", tmp_path / "b", kind, ciType=ends, colors=None, graphTitle="$_$").figure
    figure.savefig(tmp_path / "picture.png", dpi=30)
    assert len(figure.axes) == (1 if kind == "attrBar" else 3)


def test_one_axes_holds_one_panel(result):
    ax = pyplot.subplots()[1]
    assert cl.plot(result, attrIdx=2, ax=ax) is ax
    with pytest.raises(cl.CoreLearnError, match="Choose one with attrIdx"):
        cl.plot(result, ax=ax)


@pytest.mark.parametrize("cells_at_once", [1, 16, 1000])
def test_expected_scores_are_those_of_all_pairs_of_rows(monkeypatch, cells_at_once):
    monkeypatch.setattr(chance, "_CELLS_AT_ONCE", cells_at_once)
    rng = np.random.default_rng(1)
    codes, target = rng.choice([-1, 0, 1, 3, 4], 60), rng.choice([0, 1, 3], 60)
    expected = np.zeros((6, 3))
    for value in range(6):
        for score, relation in enumerate([np.greater, np.less, np.equal]):
            others = target[(codes >= 0) & relation(value, codes)]
            agree = relation(target[codes == value, None], others)
            expected[value, score] = agree.mean() if agree.size else 0
    assert np.array_equal(chance.expected_scores(codes, 6, target), expected)


def test_many_values_and_classes_need_no_table_of_both():
    distinct = np.arange(3000)
    tracemalloc.start()
    chance.expected_scores(distinct, len(distinct), distinct)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(distinct) ** 2
