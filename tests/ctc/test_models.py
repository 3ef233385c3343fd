import contextlib
import functools
import re
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pycorelearn as cl
from pycorelearn import ctc
from pycorelearn.models.c45 import flags
from pycorelearn.models.c45.growth import grower


@pytest.mark.parametrize(
    ("readable", "written"),
    [
        (
            {"coverage": 0.9, "seed": 4, "confidenceFactor": 0.1},
            "-C 0.1 -M 2 -Q 4 -RM-C -RM-N 90.0 -RM-B -2 -RM-D 50.0",
        ),
        ({"noSamples": 7, "sampleSize": "minority", "unpruned": True}, "-U -M 2 -Q 1 -RM-N 7.0 -RM-B -1 -RM-D 50.0"),
        ({"noSamples": 3, "classDistribution": 0.3}, "-C 0.25 -M 2 -Q 1 -RM-N 3.0 -RM-B -2 -RM-D 30.0"),
        (
            {"classDistribution": "free", "replacement": True, "useLaplace": True},
            "-A -C 0.25 -M 2 -Q 1 -RM-C -RM-N 99.0 -RM-R -RM-B 100 -RM-D -1.0",
        ),
    ],
)
def test_readable_options_and_flags_are_two_ways_to_one_tree(mixed_table, readable, written):
    tree = cl.CoreModel("y", mixed_table, "ctc", **readable)
    assert tree.weka_options == written
    assert cl.display(cl.CoreModel("y", mixed_table, "ctc", weka=written)) == cl.display(tree)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"coverage": 1}, r"cover all of the class 'no'. Use coverage=0.999"),
        ({"sampleSize": 0.01}, r"0 rows of the class 'no'.*It would work with"),
        ({"sampleSize": 0.9}, r"54 rows of the class 'yes', which has 41. It would work with sampleSize='max'"),
        ({"noSamples": 0}, "noSamples must be"),
        ({"weka": "-RM-N 0"}, "noSamples must be"),
        ({"noSamples": 3, "coverage": 0.9}, "not both"),
        ({"weka": "-RM-X"}, "not an option of J48Consolidated"),
        ({"weka": "-M 3", "minNumObj": 4}, "both set minNumObj"),
        ({"weka": "-Q 3", "seed": 4}, "only one of them"),
        ({"unpruned": True, "confidenceFactor": 0.1}, "cannot be changed together"),
    ],
)
def test_impossible_options_name_the_cause(mixed_table, options, cause):
    with pytest.raises(cl.CoreLearnError, match=cause):
        cl.CoreModel("y", mixed_table, "ctc", **options)


def test_the_plan_is_what_a_fit_draws(mixed_table):
    plan, tree = ctc.plan({"no": 79, "yes": 41}), cl.CoreModel("y", mixed_table, "ctc")
    assert plan.quotas == (41, 41)
    assert (plan.n_samples, plan.true_coverage) == (tree.n_samples, tree.true_coverage)


@pytest.mark.parametrize("kind", ["c45", "ctc"])
def test_threads_and_batches_change_nothing(mixed_table, monkeypatch, kind):
    data = pd.concat([mixed_table] * 5, ignore_index=True)
    data["noise"] = np.random.default_rng(1).normal(size=len(data))
    expected = cl.display(cl.CoreModel("y", data, kind, unpruned=True, maxThreads=1))
    monkeypatch.setattr(grower, "_LEAST_TASK", 1)
    monkeypatch.setattr(grower, "_BATCH_BYTES", 500)
    assert cl.display(cl.CoreModel("y", data, kind, unpruned=True, maxThreads=2)) == expected


def test_a_tree_deeper_than_the_recursion_limit(request):
    def depths(n_columns):
        data = pd.DataFrame(np.eye(2 * n_columns, n_columns, dtype=bool))
        data["y"] = np.arange(len(data)) < n_columns
        tree = cl.CoreModel("y", data, "c45", minNumObj=1, unpruned=True)
        assert (tree.predict(data, type="class") == data.y).all()
        return tree.rules().depth.max(), max(line.count("|") + 1 for line in cl.display(tree).splitlines())

    assert depths(3) == (3, 3)  # compiling needs the usual limit
    request.addfinalizer(functools.partial(sys.setrecursionlimit, sys.getrecursionlimit()))
    sys.setrecursionlimit(200)
    assert depths(250) == (250, 250)


@pytest.mark.parametrize("kind", ["c45", "ctc"])
def test_an_explanation_adds_up_to_the_prediction(mixed_table, kind):
    tree = cl.CoreModel("y", mixed_table, kind, unpruned=True)
    rules = tree.rules()
    assert len(rules) == tree.n_leaves
    for position in range(0, len(mixed_table), 4):
        row = mixed_table[position : position + 1]
        leaves = tree.explain(row).dropna(subset="rule")
        combined = leaves.share.to_numpy() @ rules.loc[leaves.rule, ["P(no)", "P(yes)"]].to_numpy()
        assert combined == pytest.approx(tree.predict(row, type="prob").iloc[0].tolist())


def test_a_rule_selects_the_rows_of_its_leaf(mixed_table):
    data = mixed_table[["size", "count", "y"]].dropna()
    for _, leaf in cl.CoreModel("y", data, "c45", unpruned=True).rules().iterrows():
        rows = data.query(leaf["rule"])
        assert (len(rows), (rows.y != leaf["class"]).sum()) == (leaf["weight"], leaf["errors"])


def test_labels_stay_text_in_dot():
    data = pd.DataFrame({'x"]; evil [a="': ["\\", 'b"\n'] * 10, "y": ["<p>", '"'] * 10})
    dot = cl.display(cl.CoreModel("y", data, "c45"), "dot")
    outside_of_strings = re.sub(r'"(?:[^"\\\n]|\\.)*"', "", dot)
    assert not re.search(r'evil|"|<p>', outside_of_strings)
    assert len(dot.splitlines()) == 7


FLAGS = [*flags.TREE_SWITCHES, *flags.TREE_VALUES, *flags.SAMPLING_SWITCHES, *flags.SAMPLING_VALUES, "-batch-size"]
VALUES = ["-2", "-1", "0", "1", "3", "50", "99.9", "100", "0.25", "1e-9", "9e9", "2147483648", "nan", "٣", ""]


@pytest.mark.filterwarnings("ignore::pycorelearn.CoreLearnWarning")
@given(
    st.lists(
        st.tuples(st.sampled_from(FLAGS), st.sampled_from([*VALUES, *[""] * 9]) | st.text(max_size=3)), max_size=4
    ),
    st.sampled_from(["c45", "ctc"]),
)
def test_any_option_string_gives_a_tree_or_our_own_error(pairs, kind):
    data = pd.DataFrame({"x": np.arange(30) % 7, "y": np.arange(30) % 3 == 0})
    with contextlib.suppress(cl.CoreLearnError):
        tree = cl.CoreModel("y", data, kind, weka=" ".join(map(" ".join, pairs)))
        assert cl.display(cl.CoreModel("y", data, kind, weka=tree.weka_options)) == cl.display(tree)
