from dataclasses import dataclass, replace

import numpy as np
import pytest

import pycorelearn as cl
from pycorelearn import extending, plugins
from pycorelearn.errors import PluginError
from pycorelearn.extending.trials import plain_table
from tests.explanations import naive


@dataclass(frozen=True, eq=False)
class Stump(extending.TreeModel):
    title = "stump"

    attribute: int
    counts: np.ndarray

    @classmethod
    def fit(cls, training, settings):
        table, attribute = training.table, [each.name for each in training.schema.attributes].index("signal")
        counts = np.ones((2, table.n_classes))
        np.add.at(counts, (1 * (table.values[attribute] > 0.5), table.target), 1)
        return cls(attribute, np.vstack([counts.sum(axis=0), counts]))

    def predict(self, values, settings):
        return Stump.view(self).value[1 + (values[self.attribute] > 0.5)]

    def view(self, settings=None):
        splits = extending.Splits(
            kind=np.array([extending.SplitKind.THRESHOLD, 0, 0]),
            attribute=np.full(3, self.attribute),
            cut=np.full(3, 0.5),
            first_child=np.ones(3, int),
            n_children=np.array([2, 0, 0]),
            missing_branch=np.zeros(3, int),
        )
        weight = self.counts.sum(axis=1)
        return extending.TreeView(
            splits=splits, weight=weight, value=self.counts / weight[:, None], class_weights=self.counts
        )


@dataclass(frozen=True, eq=False)
class WrongAboutGaps(Stump):
    def view(self, settings=None):
        view = super().view(settings)
        return replace(view, splits=replace(view.splits, missing_branch=np.ones(3, int)))


@dataclass(frozen=True, eq=False)
class WithOutline(Stump):
    def outline(self, schema):
        return []


@pytest.fixture(autouse=True)
def _own_registry(monkeypatch):
    monkeypatch.setattr(plugins.models, "_entries", dict(plugins.models._entries))


def test_a_view_gives_a_plugin_text_rules_and_a_picture():
    plugins.model("stump")(Stump)
    extending.check_model("stump")
    model = cl.CoreModel("y", plain_table(), "stump")
    assert model.rules().rule.tolist() == ["(signal <= 0.5 or missing)", "signal > 0.5"]
    assert model.n_leaves == 2
    assert "signal > 0.5: rare" in cl.display(model)
    assert "signal" in model._repr_svg_()


@pytest.mark.parametrize(("recipe", "rule"), [(WrongAboutGaps, "what its view says"), (WithOutline, "its outline")])
def test_a_wrong_view_is_caught(recipe, rule):
    plugins.model("stump")(recipe)
    with pytest.raises(PluginError, match=rule):
        extending.check_model("stump")


def test_a_view_gives_a_plugin_the_contributions_of_the_definition():
    plugins.model("stump")(Stump)
    model, rows = cl.CoreModel("y", plain_table(), "stump"), plain_table()[:20]
    parts, place = model.contributions(rows, positive="rare"), model.classes.index("rare")
    values, base = naive.by_training_weights(model, rows, [[name] for name in model.predictors])
    assert parts["values"]["signal"].abs().min() > 0
    np.testing.assert_allclose(parts["values"], values[:, :, place], rtol=0, atol=1e-12)
    assert parts["base"] == pytest.approx(base[place])
