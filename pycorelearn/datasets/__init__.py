"""A small real data set, for the demo and the manual. README.md in this folder credits it."""

from importlib import resources

import pandas as pd


def example_data() -> pd.DataFrame:
    """A small real table to try things on: 4,028 children of the National Wilms Tumor Study.

    Returns
    -------
    DataFrame
        Five predictors and the target, `outcome`, which is a relapse for 14% of the children.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> cl.example_data()["outcome"].value_counts().to_dict()
    {'remission': 3457, 'relapse': 571}
    """
    with (resources.files(__name__) / "wilms_tumour.csv").open(encoding="utf-8") as file:
        return pd.read_csv(file)
