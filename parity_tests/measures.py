"""Our measures in the form in which CORElearn reports them."""

import numpy as np

ONE_CLASS_MEASURES = ("sensitivity", "specificity", "precision", "recall", "Fmeasure", "Gmean", "KS", "TPR", "FPR")


def with_placeholders(measures, n_classes):
    """CORElearn gives 0 for a measure that is undefined (1 for kappa), or that it has only for two classes."""
    return {
        name: np.nan_to_num(values, nan=float(name == "kappa")) * (n_classes == 2 or name not in ONE_CLASS_MEASURES)
        for name, values in measures.items()
        if name not in ("positive", "byClass", "predictionMatrix")
    }
