"""A small real data set, for the demo and the manual. README.md in this folder credits it."""

from importlib import resources

import pandas as pd


def example_data() -> pd.DataFrame:
    """4,028 children of the National Wilms Tumor Study. The target, `outcome`, is a relapse for 14% of them."""
    with (resources.files(__name__) / "wilms_tumour.csv").open(encoding="utf-8") as file:
        return pd.read_csv(file)
