"""Show on a real imbalanced data set what tuning a forest gains, and a consolidated tree."""

import argparse
from typing import Any

import pandas as pd

from pycorelearn.api.core_model import CoreModel, display
from pycorelearn.api.model_eval import modelEval
from pycorelearn.api.random_numbers import sample
from pycorelearn.cli import arguments
from pycorelearn.datasets import example_data

_FORMULA = "outcome ~ ."
_TUNED: dict[str, Any] = {
    "selectionEstimator": "UniformInf",
    "minNodeWeight": 50,
    "smoothingType": 4,
    "smoothingValue": 1,
}
_READABLE: dict[str, Any] = {"model": "ctc", "minNumObj": 20}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_seed(parser, default=1)


def run(args: argparse.Namespace) -> None:
    data = example_data()
    in_training = data.index.isin(sample(range(len(data)), 0.7 * len(data), seed=args.seed))
    train, test = data[in_training], data[~in_training]
    print(f"National Wilms Tumor Study: {len(data):,} children; {(data.outcome == 'relapse').mean():.0%} relapsed.")
    print(f"Training on {len(train):,} of them, testing on the other {len(test):,}.\n", flush=True)
    for name, settings in (("default forest", {}), ("tuned forest", _TUNED), ("consolidated tree", _READABLE)):
        model = CoreModel(_FORMULA, train, seed=args.seed, **settings)
        described = ", ".join(f"{option}={value!r}" for option, value in settings.items())
        print(f"{name:<18} held-out AUC {_auc(model, test):.3f}   {described}".rstrip(), flush=True)
    print(f"\n{display(model)}", end="")


def _auc(model: CoreModel, test: pd.DataFrame) -> float:
    predicted = model.predict(test)
    return modelEval(model, test["outcome"], predicted["class"], predicted["probabilities"])["AUC"]
