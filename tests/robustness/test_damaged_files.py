"""A valid file with a few edits is read, or refused in one short line."""

from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import pycorelearn as cl
from pycorelearn.io.disk import content_of
from pycorelearn.io.ord_eval_files import read_profiles
from pycorelearn.io.weka_costs import read_costs

pytestmark = [
    pytest.mark.filterwarnings("error::RuntimeWarning"),
    pytest.mark.filterwarnings("ignore::pycorelearn.CoreLearnWarning"),
]

CASES = Path(__file__).parents[1] / "cases"
SCORES = b"AttrValue, reinfPos, reinfNeg, anchor, noAV\nc, 0.3, 0.4, 0, 60\np, 0, 0.4, 0, 20\nq, 0.3, 0, 0, 40\n"
READERS = {
    "keel.dat": cl.read_table,
    "time_zone.arff": cl.read_table,
    "infinite_date.rds": cl.read_table,
    "workspace_with_raw.RData": cl.read_table,
    b"% costs\n2 2\n0 1\n5 0\n": lambda path: read_costs(path, 2),
    b"0 1 5\n1 0 2.5\n": lambda path: read_costs(path, 2),
    SCORES: lambda path: read_profiles(path, None),
}
PIECES = [*(bytes([each]) for each in b"{}[],' \n\"%?0-e@\0\1\xfe\xff"), b"", b"9" * 30, b"1e999", b"nan", "²".encode()]


@pytest.mark.parametrize("source", READERS, ids=lambda source: str(source)[:24])
@given(st.lists(st.tuples(st.integers(0, 999), st.integers(0, 4), st.sampled_from(PIECES)), min_size=1, max_size=3))
@example([(len(SCORES) - 1, 0, b"9" * 30)])  # a count beyond any integer
@example([(22, 1, b"\xfe")])  # in an R workspace, a failure that quotes the bytes
def test_any_edit_gives_a_result_or_our_own_error(tmp_path_factory, source, edits):
    content, path = source, tmp_path_factory.getbasetemp() / f"damaged-{source if isinstance(source, str) else 'text'}"
    if isinstance(source, str):
        with (CASES / source).open("rb") as file:
            content = content_of(file)
    for start, length, piece in edits:
        start %= len(content)
        content = content[:start] + piece + content[start + length :]
    path.write_bytes(content)
    try:
        READERS[source](path)
    except cl.CoreLearnError as error:
        message = str(error).removeprefix(str(path))
        assert "\n" not in message
        assert len(message) < 400
