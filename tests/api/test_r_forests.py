import contextlib
import gzip
import random
import re

import numpy as np
import pandas as pd
import pytest

import pycorelearn as cl
from pycorelearn.errors import CoreLearnError, CoreLearnWarning, DataError, OptionError
from tests.saved_models.generate import fit_small, outputs_of, small_table

pytestmark = pytest.mark.filterwarnings("ignore::pycorelearn.CoreLearnWarning")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "forest.txt"


@pytest.fixture
def forest(path):
    model = fit_small("rf").with_defaults(smoothingType=3, smoothingValue=5, decision_costs=[[0, 1], [9, 0]])
    cl.saveRF(model, path)
    return model


def test_our_own_files_lose_only_the_training_rows(path, forest):
    loaded, data = cl.loadRF(path), small_table()
    assert (outputs_of(loaded, data), repr(loaded)) == (outputs_of(forest, data), repr(forest))
    assert cl.getRFsizes(loaded).tolist() == cl.getRFsizes(forest).tolist()
    loaded.save(path)
    assert outputs_of(cl.load(path), data) == outputs_of(forest, data)
    with pytest.raises(OptionError, match="needs the training rows"):
        cl.rfOOB(cl.load(path))


def test_a_forest_that_r_cannot_read_draws_a_warning(path):
    data = small_table().astype({"count": "category", "flag": "category"})
    model = cl.CoreModel("flag ~ count + colour", data, rfNoTrees=2, seed=1)
    with pytest.warns(CoreLearnWarning, match="R's loadRF cannot read"):
        cl.saveRF(model, path)
    assert outputs_of(cl.loadRF(path), data) == outputs_of(model, data)


def test_a_tree_may_be_deeper_than_python_recurses(path):
    data = pd.DataFrame({"x": [0.0, 1.0, 4999.5], "y": ["a", "b", "a"]})
    cl.saveRF(cl.CoreModel("y", data, rfNoTrees=1, seed=1), path)
    leaf = 'nodeId="leaf", classify=c({}), weight=1'.format
    split = 'nodeId="numericSplit", attr=1, split={}, NAdefault="left", leftTree=list({}), rightTree=list('.format
    chain = "".join(split(i, leaf("1,0")) for i in range(3000)) + leaf("0,1") + ")" * 3000
    path.write_text(path.read_text().split("structure=list(")[0] + f"structure=list({chain}))))")
    cl.saveRF(cl.loadRF(path), path)
    assert cl.loadRF(path).predict(data, type="class").tolist() == ["a", "a", "b"]


@pytest.mark.parametrize(
    ("pattern", "replacement", "message"),
    [
        (r"list\(modelType", "x,y", "not a forest that saveRF wrote"),
        ("rfNoTrees=3", "rfNoTrees=999999999", "another tree"),
        ("rfNoTrees=3", "rfNoTrees=2", "the end of the forest"),
        (r"discNoValues=c\(3", "discNoValues=c(2000000000", "2000000000 levels, but the .Rda file gives"),
        (r"attr=\d", "attr=9", "line [34] should have an attribute that exists"),
        (r"leftValues=c\(", "leftValues=c(4,", "levels from 1 to 3"),
        (r"classify=c\(", "classify=c(1,", "each of the 2 classes"),
        (r",\s*rightTree", "), rightTree", "the rest of a split"),
        (r"\)\),\s*rightTree", "), rightTree", "the rest of a split"),
        (r"leftTree=list\(", "leftTree=list(list(", "line 4 should have a node"),
        (r"\Z", 'nodeId="leaf", classify=c(1,0), weight=1)', "the end of the forest"),
        (r"(?s)(?<=leftTree=list\().*", "", "line 4 should have a node"),
        (r"split=[^,]+", "split=nan", "its thresholds"),
        (r"split=[^,]+", 'split=system("date")', "a node"),
    ],
)
def test_damage_is_named(path, forest, pattern, replacement, message):
    path.write_text(re.sub(pattern, replacement, path.read_text(), count=1))
    with pytest.raises(DataError, match=message):
        cl.loadRF(path)


def test_any_damage_to_the_trees_gives_a_forest_or_our_own_error(path, forest):
    tokens, dice, data = re.findall(r"\w+|\W", path.read_text()), random.Random(0), small_table().head(5)
    for _ in range(200):
        damaged = tokens.copy()
        damaged[dice.randrange(len(tokens))] = dice.choice(["", "0", "1", "7", "-1", "1e99", "inf", *tokens[:300:9]])
        path.write_text("".join(damaged[: dice.choice([None, None, None, dice.randrange(len(tokens))])]))
        with contextlib.suppress(CoreLearnError):
            assert np.allclose(cl.loadRF(path).predict(data, type="prob").sum(axis=1), 1)


@pytest.mark.parametrize("own_field", [b"pycorelearn", b"passed over"])
def test_any_damage_to_the_companion_gives_a_forest_or_our_own_error(path, forest, own_field):
    companion, dice, data = path.with_suffix(".txt.Rda"), random.Random(0), small_table().head(5)
    whole = gzip.decompress(companion.read_bytes()).replace(b"pycorelearn", own_field)
    for _ in range(150):
        place = dice.randrange(len(whole) if own_field == b"pycorelearn" else whole.index(b'{"format"'))
        companion.write_bytes(whole[:place] + bytes([dice.choice(b"\0\1\2\r\x10\x13\xfe09")]) + whole[place + 1 :])
        with contextlib.suppress(CoreLearnError):
            assert np.allclose(cl.loadRF(path).predict(data, type="prob").sum(axis=1), 1)
