from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import pycorelearn as cl
from pycorelearn.errors import DataError

CLEAN = """@relation r
@attribute Size real [0.1, 1.0]
@attribute Count integer [0, 9]
@attribute Class {very positive, negative, unused}
@inputs Size, Count
@outputs Class
@data
0.5, 2, negative
?, 3, very positive
1.0E-1, ?, ?
"""


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        (tmp_path / "set.dat").write_bytes(text.encode())
        return cl.read_table(tmp_path / "set.dat", **options)

    return read


def test_the_smallest_file():
    table = cl.read_table(Path(__file__).parents[1] / "cases" / "keel.dat")
    assert table.to_dict("list") == {"a": [1.5], "k": ["negative"]}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        *[("", ""), (", ", ","), (", ", " ,\t"), (" [", "["), (" {", "{"), ("\n", " \r\n\r\n"), ("puts", "put")],
        *[("?", "<null>"), ("@attribute", "@ATTRIBUTE"), ("real [0.1, 1.0]", "REAL"), ("@relation r\n", "\ufeff")],
        *[("very positive", "'very positive'"), ("@inputs Size, Count\n", "% none\n"), ("?\n", "unlabeled\n")],
    ],
)
def test_every_spelling_gives_the_same_table(read, old, new):
    labels = pd.Categorical(["negative", "very positive", None], ["very positive", "negative", "unused"])
    expected = pd.DataFrame({"Size": [0.5, np.nan, 0.1], "Count": [2, 3, np.nan], "Class": labels})
    pd.testing.assert_frame_equal(read(CLEAN.replace(old, new)), expected)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("2, negative", "2, other", "KEEL line 8: 'other' in 'Class'"),
        ("0.5, 2,", "0.5,", "KEEL line 8: expected 3 values"),
        ("0.5,", "half,", "KEEL line 8: 'half' in 'Size' is not a number"),
        ("Count integer", "Size integer", "line 3: the attribute 'Size' is declared twice"),
        ("integer", "whole", "line 3"),
        ("@data\n", "", "line 7: expected @attribute"),
    ],
)
def test_a_malformed_file_is_refused_with_its_line(read, old, new, message):
    with pytest.raises(DataError, match=message):
        read(CLEAN.replace(old, new))


def test_an_attribute_without_a_role_is_pointed_out(read):
    with pytest.warns(cl.CoreLearnWarning, match="'Count'"):
        assert read(CLEAN.replace("Size, Count", "Size")).shape == (3, 3)


def test_delimited_text_may_have_the_same_ending(read):
    assert read("a;b\n1;x\n", sep=";").to_dict("list") == {"a": [1], "b": ["x"]}
    with pytest.warns(cl.CoreLearnWarning, match="sep has no effect on a KEEL file"):
        assert read(CLEAN, sep=";").equals(read(CLEAN))
