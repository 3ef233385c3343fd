"""How the fields of a plugin's settings become options."""

import dataclasses
from typing import Annotated

import numpy as np
import pytest

import pycorelearn as cl
from pycorelearn import extending, plugins
from pycorelearn.errors import OptionError, PluginError
from pycorelearn.extending import FromOption
from pycorelearn.sklearn import CoreClassifier

DATA = {"x": [1.0, 2.0, 3.0, 4.0], "y": list("aabb")}


@pytest.fixture
def fit(monkeypatch):
    """Registers the model "probe" with these fields as its settings, and gives the settings that its fit gets."""
    monkeypatch.setattr(plugins.models, "_entries", dict(plugins.models._entries))

    def settings_seen(*fields, **options):
        @plugins.model("probe")
        @dataclasses.dataclass(frozen=True)
        class Probe(extending.Model):
            title = "probe"
            Settings = dataclasses.make_dataclass("ProbeSettings", fields, frozen=True)
            seen: dict

            @classmethod
            def fit(cls, training, settings):
                return cls(dataclasses.asdict(settings))

            def predict(self, values, settings):
                return np.full((values.shape[1], 2), 0.5)

        return cl.CoreModel("y", DATA, "probe", **options).fitted.seen

    return settings_seen


@pytest.mark.parametrize(
    ("field", "option"),
    [("n_trees", "nTrees"), ("threads", "threads"), ("coverage", "coverage"), ("min_node_weight", "minNodeWeight")],
)
def test_a_field_is_the_plugins_own_option_whatever_its_name(fit, field, option):
    assert fit((field, int, 7)) == {field: 7}
    assert fit((field, int, 7), **{option: -3}) == {field: -3}


def test_our_option_does_not_reach_a_field_of_the_same_name(fit):
    with pytest.warns(cl.CoreLearnWarning, match="rfNoTrees has no effect"):
        assert fit(("n_trees", int, 7), rfNoTrees=3) == {"n_trees": 7}

    class Mine(CoreClassifier, model="probe"):
        pass

    assert Mine(n_trees=3).fit(np.arange(4.0)[:, None], DATA["y"]).model_.fitted.seen == {"n_trees": 3}


def test_a_field_takes_our_option_by_naming_it(fit):
    size = ("size", Annotated[int, FromOption("rfNoTrees")])
    assert (fit(size), fit((*size, 5)), fit(size, rfNoTrees=3)) == ({"size": 100}, {"size": 5}, {"size": 3})
    with pytest.raises(OptionError, match="rfNoTrees must be a whole number from 1"):
        fit(size, rfNoTrees=0)


@pytest.mark.parametrize(
    ("annotation", "message"),
    [(int, "needs a default, or FromOption"), (Annotated[int, FromOption("rfNoTree")], "Did you mean 'rfNoTrees'")],
)
def test_a_field_without_a_source_is_refused(fit, annotation, message):
    with pytest.raises(PluginError, match=message):
        fit(("n_trees", annotation))


@pytest.mark.parametrize("name", ["n_estimators", "class_weight", "nodesize", "maxFeatures", "criterion", "beamSise"])
def test_an_unknown_option_draws_no_far_fetched_suggestion(name):
    with pytest.raises(OptionError, match=rf"^There is no option '{name}'\.$"):
        cl.CoreModel("y", DATA, **{name: 1})
