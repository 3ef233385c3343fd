"""A saved model whose plugin has since given a setting another option's name."""

import dataclasses
from typing import Annotated

import numpy as np
import pytest

import pycorelearn as cl
from pycorelearn import extending, plugins
from pycorelearn.errors import PluginError

DATA = {"x": [1.0, 2.0, 3.0, 4.0], "y": list("aabb")}
OURS, ITS_OWN = Annotated[int, extending.FromOption("kInNN")], int


@pytest.fixture
def register(monkeypatch):
    monkeypatch.setattr(plugins.models, "_entries", dict(plugins.models._entries))

    def with_setting(part, hint):
        @plugins.model("probe")
        @dataclasses.dataclass(frozen=True)
        class Probe(extending.Model):
            title = "probe"

            @classmethod
            def fit(cls, training, settings):
                return cls()

            def predict(self, values, settings):
                share = 1 / getattr(settings, "k", 2)
                return np.tile([share, 1 - share], (values.shape[1], 1))

        setattr(Probe, part, dataclasses.make_dataclass(part, [("k", hint, 10)], frozen=True))

    return with_setting


def test_a_lost_prediction_option_is_refused_until_the_plugin_names_it(register, tmp_path):
    register("PredictionSettings", OURS)
    cl.CoreModel("y", DATA, "probe", kInNN=4).save(tmp_path / "m.pcl")
    register("PredictionSettings", ITS_OWN)
    with pytest.raises(PluginError, match=r"saved with 'kInNN'.*default of 'k'.*FromOption"):
        cl.load(tmp_path / "m.pcl")
    register("PredictionSettings", OURS)
    assert cl.load(tmp_path / "m.pcl").predict(DATA, type="probability")["a"].tolist() == [0.25] * 4


def test_a_lost_option_that_cannot_change_a_prediction_stays_as_a_record(register, tmp_path):
    register("Settings", OURS)
    cl.CoreModel("y", DATA, "probe", kInNN=4).save(tmp_path / "m.pcl")
    register("Settings", ITS_OWN)
    assert cl.load(tmp_path / "m.pcl").options == {"kInNN": 4}
