from dataclasses import dataclass

import numpy as np
import pytest

import pycorelearn as cl
from pycorelearn import extending, plugins
from pycorelearn.errors import PluginError

REGISTRIES = (plugins.estimators, plugins.smoothers, plugins.samplers, plugins.models)
ENTRIES = [(each.kind, name) for each in REGISTRIES for name in each.names()]


@pytest.mark.parametrize(("kind", "name"), [entry for entry in ENTRIES if entry[1] not in cl.infoCore("attrEvalReg")])
def test_every_built_in_keeps_the_contract(kind, name):
    assert getattr(extending, f"check_{kind}")(name) is None


@dataclass(frozen=True, eq=False)
class Even(extending.Model):
    title = "even guess"
    n_classes: int

    @classmethod
    def fit(cls, training, settings):
        return cls(training.table.n_classes)

    def predict(self, values, settings):
        return np.full((values.shape[1], self.n_classes), 1 / self.n_classes)


class Votes(Even):
    def predict(self, values, settings):
        return super().predict(values, settings) * 2


class BlindToGaps(Even):
    def predict(self, values, settings):
        return super().predict(values, settings) + 0 * values[:1].T


class Nosy(Even):
    def predict(self, values, settings):
        return np.eye(self.n_classes)[np.arange(values.shape[1]) % 2]


class Forgetful(Even):
    @classmethod
    def fit(cls, training, settings):
        model = super().fit(training, settings)
        vars(model)["shares"] = training.table.class_counts() / training.table.n_rows
        return model

    def predict(self, values, settings):
        return np.tile(self.shares, (values.shape[1], 1))


@pytest.mark.parametrize(
    ("kind", "plugin", "rule"),
    [
        (
            "estimator",
            lambda counts: -abs(counts[0, 0] / counts[0].sum() - counts[1, 0] / counts[1].sum()),
            "higher than a random",
        ),
        ("estimator", lambda counts: counts[0, 9], "IndexError"),
        ("estimator", lambda counts: open(counts), "Numba compiles"),  # noqa: SIM115
        ("smoother", lambda counts, priors, value: counts + 1, "add up to 1"),
        ("smoother", lambda counts, priors, value: counts[0], "shaped like its counts"),
        ("smoother", lambda counts: counts, "TypeError"),
        ("smoother", lambda counts, priors, value: 0 * counts + counts.sum(axis=0) / counts.sum(), "other leaves"),
        ("sampler", lambda X, y, rng: np.random.default_rng().permutation(len(y))[:100], "all its randomness"),
        ("sampler", lambda X, y, rng: np.arange(len(y) + 1), ""),
        ("model", Votes, "predict probabilities"),
        ("model", BlindToGaps, "also for missing values"),
        ("model", Nosy, "whichever rows come with it"),
        ("model", Forgetful, "when it is saved"),
        ("model", dict, "subclass of"),
    ],
)
def test_a_breach_names_the_plugin_and_the_rule(monkeypatch, kind, plugin, rule):
    monkeypatch.setitem(getattr(plugins, f"{kind}s")._entries, "Faulty", plugin)
    with pytest.raises(PluginError, match=f"{kind} 'Faulty'.*{rule}"):
        getattr(extending, f"check_{kind}")("Faulty")


def test_an_unknown_name():
    with pytest.raises(cl.CoreLearnError, match="Did you mean 'laplace'"):
        extending.check_smoother("Laplase")
