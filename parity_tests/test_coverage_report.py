"""Tables 2 to 6 of the report on coverage, from class counts alone. Where Weka departs from them, so do we."""

from pathlib import Path

import pandas as pd
import pytest

from pycorelearn import ctc

FOLDER = Path(__file__).parent / "weka" / "coverage_report"
COUNTS = {name: list(map(int, text.split())) for name, text in pd.read_csv(FOLDER / "class_counts.csv").to_numpy()}


def expected(number, name):
    cells = pd.read_csv(FOLDER / f"table{number}.csv", dtype=str, index_col="data").loc[name].to_dict()
    differences = pd.read_csv(FOLDER / "differences.csv", dtype=str)
    own = differences[(differences["table"] == str(number)) & (differences["data"] == name)]
    return cells | dict(zip(own["column"], own["program"], strict=True))


def samples_by_coverage(columns, counts, **options):
    coverages = {column: float(column.removeprefix("coverage_")) / 100 for column in columns}
    return {column: str(ctc.plan(counts, coverage=share, **options).n_samples) for column, share in coverages.items()}


@pytest.mark.parametrize(("number", "size"), [(2, "max"), (4, "minority")])
@pytest.mark.parametrize("name", COUNTS)
def test_sizes_and_numbers_of_samples(name, number, size):
    counts, sizes, numbers = COUNTS[name], expected(number, name), expected(number + 1, name)
    plan = ctc.plan(counts, sampleSize=size)
    assert set(plan.quotas) - {0} == set(map(int, sizes["size_of_classes"].split("/")))
    assert plan.sample_size == int(sizes["size"])
    assert 100 * plan.sample_size / sum(counts) == pytest.approx(float(sizes["size_percent"]), abs=0.00501)
    least_share = min(quota / rows for quota, rows in zip(plan.quotas, plan.available, strict=True) if rows)
    assert 100 * least_share == pytest.approx(float(numbers.pop("r_lfc_percent")), abs=0.00501)
    assert samples_by_coverage(numbers, counts, sampleSize=size) == numbers


@pytest.mark.parametrize("row", pd.read_csv(FOLDER / "table6.csv", dtype=str).to_dict("records"), ids=str)
def test_bootstrap_and_stratified_samples(row):
    cells = dict(row)
    is_bootstrap = cells.pop("sampling") == "bootstrap"
    options = {
        "classDistribution": "free" if is_bootstrap else "stratified",
        "replacement": is_bootstrap,
        "sampleSize": int(cells.pop("size_percent")) / 100,
    }
    three = ctc.plan(COUNTS["credit-g"], noSamples=3, **options).true_coverage
    assert three == pytest.approx(float(cells.pop("coverage_with_3_samples")), abs=0.0000501)
    assert samples_by_coverage(cells, COUNTS["credit-g"], **options) == cells
