"""A model trained on one format predicts the same from every other, on a table with gaps, codes, logicals and dates."""

import numpy as np
import pandas as pd
import pytest

import pycorelearn as cl
from pycorelearn.cli import main

pytestmark = pytest.mark.filterwarnings("error::pycorelearn.CoreLearnWarning")

ROW = np.arange(120)
ARFF_HEADER = """@relation claims
@attribute amount numeric
@attribute code {1,2,3}
@attribute zip {01067,20095,80331}
@attribute member {FALSE,TRUE}
@attribute day date yyyy-MM-dd
@attribute region {north,south}
@attribute y {no,yes}
@data
"""


def written_table():
    """Text, but for the amount and the code. Every column bears on y."""
    digits = [(ROW * step + ROW // period) % 6 for step, period in [(1, 7), (5, 4), (1, 3), (1, 11), (5, 9), (1, 2)]]
    table = pd.DataFrame(
        {
            "amount": digits[0] + 0.125,
            "code": digits[1] // 2 + 1.0,
            "zip": np.array(["01067", "20095", "80331"])[digits[2] // 2],
            "member": np.where(digits[3] > 2, "TRUE", "FALSE"),
            "day": [f"2024-0{digit + 1}-07" for digit in digits[4]],
            "region": np.where(digits[5] > 2, "south", "north"),
        }
    )
    gaps = np.add.outer(ROW, 3 * np.arange(6)) % 19 == 18
    return table.mask(gaps).assign(y=np.where(sum(digits) > 15, "yes", "no"))


@pytest.fixture
def files(ask_r, tmp_path):
    text = written_table()
    typed = text.assign(member=text.member.map({"TRUE": True, "FALSE": False}), day=pd.to_datetime(text.day))
    paths = {ending: tmp_path / f"claims.{ending}" for ending in ("csv", "arff", "rds", "parquet", "xlsx")}
    text.to_csv(paths["csv"], index=False)
    rows = text.astype({"code": "Int64"}).to_csv(index=False, header=False, na_rep="?")
    paths["arff"].write_text(ARFF_HEADER + rows)
    factors = text.astype(dict.fromkeys(["zip", "member", "day", "region", "y"], "category"))
    paths["rds"].write_bytes(bytes.fromhex(ask_r("as_rds", table=factors)["file"][0]))
    typed.to_parquet(paths["parquet"])
    typed.to_excel(paths["xlsx"], index=False)
    return paths


def test_in_python(files):
    for trained_on, training_file in files.items():
        model = cl.CoreModel("y", train := cl.read_table(training_file), rfNoTrees=20, seed=1)
        expected = model.predict(train, type="prob")
        for name in train.columns[:-1]:  # or a misread column would go unnoticed
            shifted = train.assign(**{name: train[name].shift()})
            assert not model.predict(shifted, type="prob").equals(expected), name
        for ending, path in files.items():
            for new in (cl.read_table(path), cl.read_table(path, like=model)):
                assert model.predict(new, type="prob").equals(expected), (trained_on, ending)


def test_on_the_command_line(files, tmp_path, capsys):
    model = str(tmp_path / "model.pcl")
    for trained_on, training_file in files.items():
        assert main(["fit", str(training_file), "--target", "y", "-O", "rfNoTrees=20", "--seed", "1", "-o", model]) == 0
        capsys.readouterr()
        printed = set()
        for path in files.values():
            assert main(["predict", model, str(path)]) == 0
            printed.add(capsys.readouterr())
        assert len(printed) == 1, trained_on
        out, err = printed.pop()
        assert (out.count("\n"), err) == (len(ROW) + 1, "")


def test_wekas_commands_take_every_format(files, capsys):
    for path in files.values():
        assert main(["j48", "-t", str(path), "-T", str(files["parquet"]), "-no-cv"]) == 0, capsys.readouterr().err
        assert "Number of Leaves" in capsys.readouterr().out
