import pytest

import pycorelearn as cl
from pycorelearn.io.weka_costs import read_costs


@pytest.mark.parametrize(
    "content",
    [
        b"2 2\n0 1\n5 0",
        b"\xef\xbb\xbf% Rows\tColumns\r\n2\t2\r\n\r\n 0.0\t1.0 % good\r\n5e0 0 bad\r\n",
        "2 2\n0 1\n5 0\n".encode("utf-16"),
        b"1 0 5\n",
        b"% true, predicted, cost\n0 1 1 1 0 5.0\n",
    ],
)
def test_both_formats_as_people_save_them(tmp_path, content):
    (tmp_path / "costs").write_bytes(content)
    assert read_costs(tmp_path / "costs", 2).tolist() == [[0, 1], [5, 0]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("% nothing", "no costs"),
        ("0 1\n5 0", "size is given as 0 by 1"),
        ("3 3\n0 1 1\n1 0 1\n1 1 0", "there are 2 classes"),
        ("2 2\n0 1", "need 2 rows"),
        ("2 2\n0 1 1\n5 0", "Line 2 needs 2 numbers, but has 3"),
        ("2 2\n0 1,5\n5 0", "'1,5', which is not a number"),
        ("2 2\n0 NaN\n5 0", "not a number"),
        ("1 2 5", "from 0 to 1"),
        ("1 0 -5", "above 0"),
    ],
)
def test_a_fault_is_named(tmp_path, text, cause):
    (tmp_path / "costs").write_text(text)
    with pytest.raises(cl.CoreLearnError, match=cause):
        read_costs(tmp_path / "costs", 2)
