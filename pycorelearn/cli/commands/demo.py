"""Show on a real imbalanced data set what rfAuto gains over a default forest, and a consolidated tree."""

import argparse
from typing import Any

import pandas as pd

from pycorelearn.api.core_model import CoreModel
from pycorelearn.api.model_eval import modelEval
from pycorelearn.api.model_functions import display
from pycorelearn.api.random_numbers import sample
from pycorelearn.cli import arguments
from pycorelearn.datasets import example_data

_FORMULA, _RARE = "outcome ~ .", "relapse"
_MODELS: dict[str, dict[str, Any]] = {"rfAuto": {}, "rf": {}, "ctc": {"minNumObj": 20}}
_ADVICE = """\
Start with rfAuto when a class is rare. Prefer rf for CORElearn's very forest, imbalance.tune for that forest tuned to a
rare class, and ctc for one tree that people can read, such as this:"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_seed(parser, default=1)


def run(args: argparse.Namespace) -> None:
    data = example_data()
    in_training = data.index.isin(sample(range(len(data)), 0.7 * len(data), seed=args.seed))
    train, test = data[in_training], data[~in_training]
    print(f"National Wilms Tumor Study: {len(data):,} children; {(data.outcome == _RARE).mean():.0%} relapsed.")
    print(f"Training on {len(train):,} of them, testing on the other {len(test):,}.\n", flush=True)
    for kind, options in _MODELS.items():
        model = CoreModel(_FORMULA, train, kind, seed=args.seed, **options)
        if kind == "rfAuto":
            print(f"{model}\n\n{'On the test rows':<18}AUC    recall  precision")
        print(f"  {kind:<16}{_figures(model, test)}", flush=True)
    print(f"\n{_ADVICE}\n\n{display(model)}", end="")


def _figures(model: CoreModel, test: pd.DataFrame) -> str:
    predicted = model.predict(test)
    quality = modelEval(model, test["outcome"], predicted["class"], predicted["probabilities"], positive=_RARE)
    return f"{quality['AUC']:.3f}  {quality['recall']:.3f}   {quality['precision']:.3f}"
