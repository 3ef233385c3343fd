"""Saves one small model of each kind with its predictions. Every later release must load them and predict the same.

    python -m tests.saved_models.generate

adds the kinds that have no file yet in the current format version. Files from a release are never made again.
"""

import contextlib
import json
from pathlib import Path

import numpy as np
import pandas as pd

import pycorelearn as cl
from pycorelearn import imbalance, plugins
from pycorelearn.errors import NotSupportedError
from pycorelearn.io.model_file.archive import VERSION
from pycorelearn.options.table import options_of

FOLDER = Path(__file__).parent
MODELS = [name for name in plugins.models.names() if plugins.is_built_in(plugins.models._entries.get(name))]
PREDICTORS = "size + sqrt(count) + colour + grade + flag"
_SMALL = {"rfNoTrees": 3, "maxThreads": 1}


def small_table():
    """60 rows with every kind of column and some gaps, made by arithmetic so that they never change."""
    row = np.arange(60)
    size, colour = (row * 37 % 61 - 30) / 8, np.array(["red", "green", "blue"])[row * row % 7 % 3]
    amount = size + 2 * (colour == "red") + row * 11 % 7 / 4
    return pd.DataFrame(
        {
            "size": np.where(row % 13 == 5, np.nan, size),
            "count": row * 5 % 9,
            "colour": pd.Series(colour).mask(row % 17 == 3),
            "grade": pd.Categorical.from_codes(row % 4 // 2 * 2, ["low", "mid", "high"], ordered=True),
            "flag": row % 5 < 2,
            "amount": amount,
            "y": np.where(amount > 2.5, "yes", "no"),
        }
    )


def fit_small(name, data=None, **options):
    recipe = plugins.models.get(name)
    options |= {option: value for option, value in _SMALL.items() if option in options_of(recipe.Settings)}
    options = {"noSamples": 3} | options if name == "pctb" else options
    formula = f"{'amount' if recipe.regression else 'y'} ~ {PREDICTORS}"
    return cl.CoreModel(formula, small_table() if data is None else data, name, seed=1, **options)


def outputs_of(model, data):
    """All that a model says about these rows, and its text if it has one."""
    predicted = model.predict(data)
    if model.fitted.regression:
        outputs = {"numbers": predicted.tolist()}
    else:
        outputs = {"numbers": predicted["probabilities"].to_numpy().tolist(), "classes": predicted["class"].tolist()}
    with contextlib.suppress(NotSupportedError):
        outputs["text"] = cl.display(model)
    return outputs


def _tuned_forest():
    return imbalance.tune(f"y ~ {PREDICTORS}", small_table(), rfNoTrees=5, seed=1).model


def _forest_from_r_files(folder):
    scratch = folder / "forest.txt"
    cl.saveRF(fit_small("rf"), scratch)
    model = cl.loadRF(scratch)
    for path in folder.glob("forest.txt*"):
        path.unlink()
    return model


def main():
    folder = FOLDER / f"version{VERSION}"
    folder.mkdir(exist_ok=True)
    models = {name: fit_small(name) for name in MODELS}
    for name, model in (models | {"tuned": _tuned_forest(), "loadRF": _forest_from_r_files(folder)}).items():
        if not (folder / f"{name}.pcl").exists():
            model.save(folder / f"{name}.pcl")
            (folder / f"{name}.json").write_text(json.dumps(outputs_of(model, small_table())) + "\n")
            print(f"Saved {name}.")


if __name__ == "__main__":
    main()
