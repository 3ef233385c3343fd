"""Show what tuning a forest gains on a real imbalanced data set."""

import argparse
from importlib import resources
from typing import Any

import numpy as np
import pandas as pd

from pycorelearn.api.core_model import CoreModel
from pycorelearn.api.model_eval import modelEval
from pycorelearn.api.random_numbers import sample

_FORMULA = "outcome ~ ."
_TUNED = {"selectionEstimator": "UniformInf", "minNodeWeight": 50, "smoothingType": 4, "smoothingValue": 1}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seed", type=int, default=1, help="for the split and the models (default: 1)")


def run(args: argparse.Namespace) -> None:
    with (resources.files("pycorelearn") / "datasets" / "wilms_tumour.csv").open() as file:
        data = pd.read_csv(file)
    in_training = np.isin(np.arange(len(data)), sample(range(len(data)), 0.7 * len(data), seed=args.seed))
    train, test = data[in_training], data[~in_training]
    print(f"National Wilms Tumor Study: {len(data):,} children; {(data.outcome == 'relapse').mean():.0%} relapsed.")
    print(f"Training on {len(train):,} of them, testing on the other {len(test):,}.\n")
    settings: dict[str, Any]
    for name, settings in (("default", {}), ("tuned", _TUNED)):
        model = CoreModel(_FORMULA, train, model="rf", seed=args.seed, **settings)
        described = ", ".join(f"{option}={value!r}" for option, value in settings.items())
        print(f"{name + ' forest':<18} held-out AUC {_auc(model, test):.3f}   {described}".rstrip(), flush=True)


def _auc(model: CoreModel, test: pd.DataFrame) -> float:
    predicted = model.predict(test)
    return modelEval(model, test["outcome"], predicted["class"], predicted["probabilities"])["AUC"]
