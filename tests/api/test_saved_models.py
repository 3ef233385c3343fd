import contextlib
import copy
import enum
import errno
import json
import os
import pickle
import random
import resource
import sys
import warnings
import zipfile
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest
from numpy.typing import NDArray

import pycorelearn as cl
from pycorelearn import plugins
from pycorelearn.errors import CoreLearnError, DataError, PluginError
from pycorelearn.io.model_file import archive
from pycorelearn.models.contract import Model
from tests.saved_models.generate import MODELS, fit_small, outputs_of, small_table

pytestmark = pytest.mark.filterwarnings("ignore::pycorelearn.CoreLearnWarning")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.pcl"


@pytest.fixture
def forest(path):
    model = fit_small("rf")
    model.save(path)
    return model


@pytest.fixture
def own_registries(monkeypatch):
    for registry in (plugins.models, plugins.smoothers, plugins.estimators):
        monkeypatch.setattr(registry, "_entries", dict(registry._entries))


def members_of(path):
    with zipfile.ZipFile(path) as file:
        members = {name: file.read(name) for name in file.namelist()}
    return json.loads(members.pop("model.json")), members


def write_members(path, document, members):
    with zipfile.ZipFile(path, "w") as file:
        for name, content in {"model.json": json.dumps(document), **members}.items():
            file.writestr(name, content)


def edit(path, change):
    document, members = members_of(path)
    change(document)
    write_members(path, document, members)


def assert_same_model(ours, original):
    data = small_table()
    assert outputs_of(ours, data) == outputs_of(original, data)
    assert (repr(ours), ours.schema, ours.options) == (repr(original), original.schema, original.options)
    assert vars(ours).keys() == vars(original).keys()
    assert (ours.avgTrainPrediction, type(ours.fitted)) == (original.avgTrainPrediction, type(original.fitted))


@pytest.mark.parametrize("name", MODELS)
def test_every_model_comes_back_exactly(path, name):
    model = fit_small(name)
    model.save(path)
    saved, loaded = path.read_bytes(), cl.load(path)
    assert_same_model(loaded, model)
    assert_same_model(pickle.loads(pickle.dumps(model)), model)
    assert_same_model(copy.deepcopy(loaded), model)
    # Equal bytes also show that the file holds no time, no path and no memory that was never written.
    for other in (loaded, fit_small(name)):
        other.save(path)
        assert path.read_bytes() == saved


def test_a_loaded_forest_has_its_out_of_bag_figures(path, forest):
    assert cl.rfOOB(cl.load(path)) == cl.rfOOB(forest)


def test_defaults_for_prediction_are_kept(path, forest):
    tuned = forest.with_defaults(smoothingType=4, smoothingValue=1 / 3, decision_costs=[[0, 1], [19.1, 0]])
    tuned.save(path)
    assert_same_model(cl.load(path), tuned)
    assert cl.load(path).decision_costs.tolist() == [[0, 1], [19.1, 0]]


def test_labels_and_terms_of_every_type_are_kept(path):
    labels = pd.Categorical([1, "1", 2.5, np.inf, "\ud800\0é"] * 4)
    days = pd.date_range("2024-01-01", periods=20)
    data = pd.DataFrame({0: labels, ("a", 1): days, 2.5: days - days[3], None: np.arange(20) % 2 == 0})
    model = cl.CoreModel(0, data, seed=1, rfNoTrees=2, minNodeWeightRF=np.inf)
    model.save(path)
    assert (repr(cl.load(path).schema), cl.load(path).options) == (repr(model.schema), model.options)


@pytest.mark.parametrize("name", MODELS)
def test_nothing_but_the_training_rows_is_in_the_file(path, name):
    data, secret = small_table(), 123456.789
    data = data.assign(private="secret column").set_axis([f"secret row {i}" for i in range(len(data))])
    data.attrs["note"] = "secret note"
    data.loc["secret row 0", ["size", "colour", "y", "amount"]] = [secret, "secret label", np.nan, np.nan]
    fit_small(name, data).save(path)
    document, members = members_of(path)
    content = json.dumps(document).encode() + b"".join(members.values())
    for leak in (b"secret", b"private", b"123456.7", np.float64(secret).tobytes(), b"pycorelearn.", os.getcwdb()):
        assert leak not in content


def test_pickling_forgets_the_smoother_that_was_last_used(forest, own_registries):
    plugins.smoother("flat")(lambda counts, priors, value: counts + 1)
    forest.predict(small_table(), smoothingType="flat")
    assert_same_model(pickle.loads(pickle.dumps(forest)), forest)


class Side(enum.Enum):
    LEFT = 1


class Pair(NamedTuple):
    side: Side
    weights: NDArray[np.float32]


@dataclass(frozen=True)
class Part:
    size: float


@dataclass(frozen=True)
class SpecialPart(Part):
    pass


@dataclass(frozen=True, eq=False)
class Kitchen(Model):
    title = "model with every kind of field"

    parts: tuple[Part, ...]
    either: Part | Pair | None
    fixed: tuple[int, str, bool]
    added_later: float = 0.5

    @classmethod
    def fit(cls, training, settings):
        weights = np.asfortranarray(np.arange(6, dtype=">f4").reshape(2, 3))
        return cls((Part(-np.inf), SpecialPart(np.float64(0.1))), Pair(Side.LEFT, weights), (np.int64(3), "é", True))

    def predict(self, values, settings):
        return np.full((values.shape[1], 2), 0.5)


def test_a_plugin_needs_no_code_for_saving(path, own_registries):
    plugins.model("kitchen")(Kitchen)
    cl.CoreModel("y", small_table(), "kitchen").save(path)
    edit(path, lambda document: document["fitted"]["fields"].pop("added_later"))
    loaded = cl.load(path).fitted
    assert (loaded.parts, loaded.fixed) == ((Part(-np.inf), SpecialPart(0.1)), (3, "é", True))
    assert (loaded.either.side, loaded.either.weights.tolist()) == (Side.LEFT, [[0, 1, 2], [3, 4, 5]])
    assert loaded.added_later == 0.5
    del plugins.models._entries["kitchen"]
    with pytest.raises(PluginError, match="'kitchen', which is not registered"):
        cl.load(path)


@pytest.mark.parametrize(("either", "message"), [({1, 2}, "holds a set"), ("text", "either is not what it should be")])
def test_a_model_that_could_not_be_loaded_is_not_saved(path, own_registries, either, message):
    plugins.model("kitchen")(Kitchen)
    model = cl.CoreModel("y", small_table(), "kitchen")
    model = cl.CoreModel.from_trained(model.trained.with_fitted(Kitchen((), either, (1, "", True))))
    with pytest.raises(DataError, match=f"cannot be saved: .*{message}"):
        model.save(path)
    assert not path.exists()


def test_the_estimator_of_a_fit_need_not_be_installed(path, forest):
    edit(path, lambda file: file["description"]["fields"]["options"]["pairs"].append(["selectionEstimator", "Gone"]))
    assert outputs_of(cl.load(path), small_table()) == outputs_of(forest, small_table())


class Trap:
    def __reduce__(self):
        return pytest.fail, ("The file was run.",)


@pytest.mark.parametrize("content", [b"", b"x,y\n1,2\n", pickle.dumps(Trap())])
def test_a_foreign_file_is_refused(path, content):
    path.write_bytes(content)
    with pytest.raises(DataError, match=r"model\.pcl: This is not a model that pycorelearn saved"):
        cl.load(path)


def test_a_foreign_zip_file_is_refused(tmp_path):
    np.savez(tmp_path / "arrays.npz", a=[1])
    with pytest.raises(DataError, match="not a model that pycorelearn saved"):
        cl.load(tmp_path / "arrays.npz")


def test_a_newer_file_is_refused(path, forest):
    edit(path, lambda document: document.update(version=archive.VERSION + 1, arrays="something new"))
    with pytest.raises(DataError, match=r"A newer pycorelearn .* Upgrade"):
        cl.load(path)


def test_names_in_the_file_import_nothing(path, forest):
    edit(path, lambda document: document["fitted"].update(record="this.s"))
    assert type(cl.load(path).fitted) is type(forest.fitted)
    edit(path, lambda document: document["description"]["fields"].update(model="this:s"))
    with pytest.raises(PluginError, match="not registered"):
        cl.load(path)
    assert "this" not in sys.modules


def test_a_file_beyond_the_limit_is_refused_unread(path, forest, monkeypatch):
    monkeypatch.setattr(archive, "MAX_MODEL_BYTES", 1000)
    monkeypatch.delattr(archive, "_member")
    with pytest.raises(DataError, match="the limit is 1,000"):
        cl.load(path)


def test_a_link_that_loops_is_refused(path, forest):
    document, members = members_of(path)
    name = f"arrays/{document['fitted']['fields']['trees']['fields']['link']['array']}"
    write_members(path, document, members | {name: bytes(4) + members[name][4:]})
    with pytest.raises(DataError, match="damaged: its links"):
        cl.load(path)


def test_numbers_cannot_be_passed_off_as_levels(path, forest):
    def call_it_numeric(document):
        schema = document["description"]["fields"]["schema"]["fields"]
        schema["attributes"][0]["fields"]["kind"] = {"member": "NUMERIC"}

    edit(path, call_it_numeric)
    with pytest.raises(DataError, match="damaged: its predictors"):
        cl.load(path)


def test_a_file_cut_short_or_with_a_changed_byte_is_refused_or_unharmed(path, forest):
    whole, dice = path.read_bytes(), random.Random(0)
    for end in [*range(4, len(whole), 211), len(whole) - 1]:
        path.write_bytes(whole[:end])
        with pytest.raises(DataError, match="cut short or damaged"):
            cl.load(path)
    for place in dice.sample(range(len(whole)), 300):
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 1 << dice.randrange(8)]) + whole[place + 1 :])
        with contextlib.suppress(DataError):
            assert_same_model(cl.load(path), forest)


ODD_VALUES = [None, True, -1, 0, 1, 3, 2**31, 2**70, 0.5, "", "log", [], [[]], {}, {"array": 0}, {"float": "nan"}]


def places_in(data):
    for key, item in enumerate(data) if isinstance(data, list) else data.items() if isinstance(data, dict) else ():
        yield data, key
        yield from places_in(item)


def damage_document(dice, document, members):
    holder, key = dice.choice(list(places_in(document[dice.choice(["description", "fitted", "fitted"])])))
    if dice.random() < 0.2:
        del holder[key]
    else:
        holder[key] = dice.choice(ODD_VALUES)


def damage_array(dice, document, members):
    number = dice.randrange(len(members))
    listed = document["arrays"][number]
    array = np.frombuffer(members[f"arrays/{number}"], listed["dtype"]).reshape(listed["shape"]).copy()
    if array.size and array.ndim and dice.random() < 0.6:
        odd = [-1, 0, 1, 2, 10**6] + [np.nan, np.inf] * (array.dtype.kind == "f")
        array.flat[dice.randrange(array.size)] = np.array(dice.choice(odd)).astype(array.dtype)
    else:
        flat = array.ravel()
        array = dice.choice([flat, flat[1:], flat[:0], array[None], array.T, array > 0, array * 1.0, array.sum()])
    listed.update(dtype=array.dtype.str, shape=array.shape)
    members[f"arrays/{number}"] = array.tobytes()


@pytest.mark.parametrize("damage", [damage_document, damage_array])
@pytest.mark.parametrize("name", MODELS)
def test_a_file_that_lies_gives_a_result_or_our_own_error(path, name, damage):
    data, dice = small_table().head(12), random.Random(0)
    fit_small(name).save(path)
    intact, refused = members_of(path), 0
    for _ in range(60):
        document, members = copy.deepcopy(intact)
        damage(dice, document, members)
        write_members(path, document, members)
        try:
            with warnings.catch_warnings(action="ignore"):
                loaded = cl.load(path)
                outputs_of(loaded, data), repr(loaded)
        except CoreLearnError:
            refused += 1
    assert refused


WRITERS = {
    "save": lambda model, path: model.save(path),
    "saveRF": cl.saveRF,
    "paramCoreIO": lambda model, path: cl.paramCoreIO(model, path, "write"),
}


def files_in(folder):
    return {each.name: each.read_bytes() for each in folder.iterdir()}


@pytest.mark.parametrize("writer", WRITERS)
def test_a_write_that_runs_out_of_room_leaves_the_old_files(path, forest, writer):
    WRITERS[writer](forest, path)
    before, other = files_in(path.parent), forest.with_defaults(smoothingType=2)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (500, limits[1]))
    try:
        with pytest.raises(OSError, match=r"model\.pcl") as raised:
            WRITERS[writer](other, path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (raised.value.errno, files_in(path.parent)) == (errno.EFBIG, before)


@pytest.mark.parametrize("writer", WRITERS)
def test_ctrl_c_during_a_write_leaves_the_old_files(path, forest, monkeypatch, writer):
    def interrupt(*_):
        raise KeyboardInterrupt

    WRITERS[writer](forest, path)
    before = files_in(path.parent)
    monkeypatch.setattr(os, "replace", interrupt)
    with pytest.raises(KeyboardInterrupt):
        WRITERS[writer](forest.with_defaults(smoothingType=2), path)
    assert files_in(path.parent) == before
