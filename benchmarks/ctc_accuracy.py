"""Cross-validated AUC and size of CTC, C4.5 and scikit-learn's class-weighted tree, on a folder of ARFF files.

    python -m benchmarks.ctc_accuracy FOLDER

The class is the last column. All three run at their defaults on the same 10 folds, which are Weka's for the seed 1.
"""

import argparse
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeClassifier

import pycorelearn as cl
from benchmarks.timing import print_row
from pycorelearn.evaluation.classification import auc
from pycorelearn.models.c45.folds import cross_validation

METHODS = {"ctc": "CTC", "c45": "C4.5", "sklearn": "scikit-learn"}
N_FOLDS = 10


def probabilities_and_leaves(
    method: str, data: pd.DataFrame, train: np.ndarray, test: np.ndarray
) -> tuple[np.ndarray, int]:
    target = data.columns[-1]
    if method != "sklearn":
        tree = cl.CoreModel(target, data.iloc[train], method)
        return tree.predict(data.iloc[test], type="prob").to_numpy(), tree.n_leaves
    x, y = pd.get_dummies(data.drop(columns=target)).to_numpy(float), data[target].cat.codes.to_numpy()
    peer = DecisionTreeClassifier(criterion="entropy", class_weight="balanced", random_state=1).fit(x[train], y[train])
    probabilities = np.zeros((len(test), len(data[target].cat.categories)))
    probabilities[:, peer.classes_] = peer.predict_proba(x[test])
    return probabilities, peer.get_n_leaves()


def measure(method: str, data: pd.DataFrame) -> dict[str, float]:
    """The means over the folds. With more than two classes the AUC is Hand and Till's."""
    classes, folds = data.iloc[:, -1].cat.codes.to_numpy(), []
    for train, test in cross_validation(classes, N_FOLDS, seed=1):
        probabilities, n_leaves = probabilities_and_leaves(method, data, train, test)
        folds.append((auc(classes[test], probabilities), n_leaves))
    return dict(zip(("AUC", "leaves"), np.mean(folds, axis=0), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    warnings.simplefilter("ignore", cl.CoreLearnWarning)
    print_row(["Data", *(f"{what}, {title}" for what in ("AUC", "Leaves") for title in METHODS.values())], heading=True)
    rows = []
    for path in sorted(parser.parse_args().folder.glob("*.arff*")):
        data = cl.read_table(path)
        rows.append(pd.DataFrame({method: measure(method, data) for method in METHODS}))
        _print_figures(path.name.split(".arff")[0], rows[-1])
    by_measure = pd.concat(rows).groupby(level=0)
    _print_figures("**Mean**", by_measure.mean())
    _print_figures("**Median**", by_measure.median())
    areas = by_measure.get_group("AUC")
    print_row(["Sets where CTC has the higher AUC", "", *areas.lt(areas["ctc"], axis=0).sum().iloc[1:], "", "", ""])


def _print_figures(name: str, figures: pd.DataFrame) -> None:
    print_row([name, *map("{:.3f}".format, figures.loc["AUC"]), *map("{:,.0f}".format, figures.loc["leaves"])])


if __name__ == "__main__":
    main()
