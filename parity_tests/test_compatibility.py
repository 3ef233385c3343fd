"""The table in docs/compatibility.md, against what CORElearn exports, what we do, and the list of differences."""

import collections
import inspect
import re
from pathlib import Path

import pytest

import pycorelearn as cl
from pycorelearn.errors import NotSupportedError
from pycorelearn.options.table import OPTIONS

DOCS = Path(__file__).parents[1] / "docs"
ROWS = re.findall(r"^\| `(\S+)` \| (\w+) \| ([\w ]+) \|", (DOCS / "compatibility.md").read_text("utf-8"), re.MULTILINE)
FUNCTIONS, OPTION_ROWS = ({name: status for name, kind, status in ROWS if kind == k} for k in ("function", "option"))
UNSUPPORTED = "not supported"


def test_every_function_is_listed_and_has_the_arguments_of_r(ask_r):
    exported = ask_r("exported_functions")
    assert FUNCTIONS.keys() == exported.keys()
    for name in (name for name, status in FUNCTIONS.items() if status != UNSUPPORTED):
        if name == "plot.ordEval":  # `plot` has the arguments of plot.CoreModel, and takes graphType second too
            continue
        parameters = inspect.signature(getattr(cl, name.removesuffix(".CoreModel"))).parameters
        theirs = [argument for argument in exported[name] if argument != "..."]
        assert list(parameters)[: len(theirs)] == theirs, name


def test_every_option_is_listed_and_has_the_default_of_r(ask_r):
    theirs = {name: value[0] for name, value in ask_r("option_defaults").items()}
    # R's table has two slips: it gives maxValues4Greedy its neighbour's name, and a default that it never passes on.
    theirs |= {"maxValues4Greedy": theirs["maxValues4Exhaustive"], "maxValues4Exhaustive": 7, "minNonMajorityWeight": 0}
    assert OPTION_ROWS.keys() == theirs.keys()
    for name, default in theirs.items():
        assert OPTIONS[name].default == ("none" if (name, default) == ("smoothingType", 0) else default), name


@pytest.mark.parametrize("name", [name for name, status in FUNCTIONS.items() if status == UNSUPPORTED])
def test_an_unsupported_function_says_so(name):
    if name.startswith(("test", "allTests")):
        assert not hasattr(cl, name)
    else:
        with pytest.raises(NotSupportedError, match=f"{name} is not supported"):
            getattr(cl, name)()


def test_the_unsupported_options_are_those_that_are_refused():
    refused = {name for name in OPTION_ROWS if OPTIONS[name].supported is not None}
    assert {name for name, status in OPTION_ROWS.items() if status == UNSUPPORTED} == refused
    with pytest.raises(NotSupportedError, match=r"probabilities under it were 1\.51 and -0\.51"):
        cl.CoreModel("outcome", cl.example_data(), rfRegType=1)


def test_what_is_marked_different_is_what_has_a_listed_difference():
    fixes = (DOCS / "differences.md").read_text("utf-8").partition("## Reproduced")[0]
    listed = set(re.findall(r"`(\w+)`", " ".join(re.findall(r"^\|([^|]*)", fixes, re.MULTILINE))))
    assert {status for *_, status in ROWS} == {"identical", "deliberately different", UNSUPPORTED}
    assert {name.partition(".")[0] for name, _, status in ROWS if status.endswith("different")} == listed


def test_each_difference_is_linked_from_its_row():
    page, fixes = ((DOCS / name).read_text("utf-8") for name in ("compatibility.md", "differences.md"))
    notes = collections.defaultdict(str)
    for name, note in re.findall(r"^\| `(\w+)\S*` \| \w+ \| deliberately different \|(.*)", page, re.MULTILINE):
        notes[name] += note
    for section in fixes.partition("## Reproduced")[0].split("\n### ")[1:]:
        anchor = section.partition("\n")[0].lower().replace(" ", "-")
        for name in re.findall(r"`(\w+)`", " ".join(re.findall(r"^\|([^|]*)", section, re.MULTILINE))):
            assert f"(differences.md#{anchor})" in notes[name], name
