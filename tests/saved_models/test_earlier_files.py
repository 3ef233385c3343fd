import json

import numpy as np
import pytest

import pycorelearn as cl
from pycorelearn.io.model_file.archive import VERSION
from tests.saved_models.generate import FOLDER, MODELS, outputs_of, small_table

FILES = {f"{path.parent.name}/{path.stem}": path for path in sorted(FOLDER.glob("version*/*.pcl"))}


@pytest.mark.parametrize("name", FILES)
def test_a_committed_model_still_predicts_the_same(name):
    ours = outputs_of(cl.load(FILES[name]), small_table())
    recorded = json.loads(FILES[name].with_suffix(".json").read_text())
    # Only exp and the like may differ, in their last bits, between processors.
    np.testing.assert_allclose(ours.pop("numbers"), recorded.pop("numbers"), rtol=1e-12, atol=1e-14)
    assert ours == recorded


def test_every_kind_of_model_has_a_committed_file():
    missing = [name for name in (*MODELS, "tuned", "loadRF") if f"version{VERSION}/{name}" not in FILES]
    assert not missing, "Run: python -m tests.saved_models.generate"
