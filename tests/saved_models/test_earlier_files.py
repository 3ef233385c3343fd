import json

import numpy as np
import pytest

import pycorelearn as cl
from pycorelearn.io.model_file.archive import VERSION
from tests.saved_models.generate import FOLDER, MODELS, outputs_of, small_table

FILES = {f"{path.parent.name}/{path.stem}": path for path in sorted(FOLDER.glob("version*/*.pcl"))}
# What a released file predicts after the fixes that the changelog lists.
CHANGED = json.loads((FOLDER / "changed_predictions.json").read_text())


@pytest.mark.parametrize("name", FILES)
def test_a_committed_model_still_predicts_the_same(name):
    ours = outputs_of(cl.load(FILES[name]), small_table())
    recorded = json.loads(FILES[name].with_suffix(".json").read_text()) | CHANGED.get(name, {})
    # Only exp and the like may differ, in their last bits, between processors.
    np.testing.assert_allclose(ours.pop("numbers"), recorded.pop("numbers"), rtol=1e-12, atol=1e-14)
    assert ours == recorded


@pytest.mark.parametrize("name", ["version1/tree", "version1/bayes"])
def test_only_rows_with_a_gap_or_an_empty_cell_changed(name):
    before = np.array(json.loads(FILES[name].with_suffix(".json").read_text())["numbers"])
    changed = ~np.isclose(CHANGED[name]["numbers"], before, rtol=1e-12, atol=0).all(axis=1)
    may_change = (before == 0).any(axis=1) if name.endswith("bayes") else small_table().isna().any(axis=1)
    assert changed.any()
    assert not (changed & ~may_change).any()


def test_every_kind_of_model_has_a_committed_file():
    missing = [name for name in (*MODELS, "tuned", "loadRF") if f"version{VERSION}/{name}" not in FILES]
    assert not missing, "Run: python -m tests.saved_models.generate"
