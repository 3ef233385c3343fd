"""Every public callable names its parameters and its result in NumPy's style, and has an example that runs."""

import doctest
import inspect
import re
import typing

import matplotlib
import pytest
from matplotlib import pyplot

from docs.api_reference import entries, public_callables
from pycorelearn import parity, plugins

PUBLIC = public_callables()
each_callable = pytest.mark.parametrize("item", PUBLIC, ids=[f"{each.module}.{each.name}" for each in PUBLIC])


def described_in(item, heading):
    headings = [name.partition(" : ")[0] for name, text in entries(item.sections.get(heading, "")) if text]
    return set(re.findall(r"\w+", " ".join(headings)))


def test_functions_classes_methods_and_properties_are_all_found():
    found = {each.name for each in PUBLIC}
    assert {"modelEval", "tune", "CoreModel.predict", "CoreModel.classes", "Study.summary", "Model.fit"} < found
    assert {"plan", "compare", "smoother", "CoreForestClassifier", "CoreClassifier.predict_proba"} < found


@each_callable
def test_the_docstring_is_whole(item):
    assert item.sections[""].strip(), "no summary"
    names, described = {each.name for each in item.parameters}, described_in(item, "Parameters")
    assert not described - names, "no such parameter"
    if inspect.isclass(item.subject):
        described |= described_in(item, "Attributes")
    elif inspect.signature(item.subject).return_annotation not in (None, typing.NoReturn):
        assert described_in(item, "Returns") or described_in(item, "Yields"), "no Returns section"
    assert not names - described, "not described"
    assert ">>> " in item.sections.get("Examples", ""), "no example"


@each_callable
def test_the_example_runs(item, tmp_path, monkeypatch):
    matplotlib.use("Agg")
    monkeypatch.chdir(tmp_path)
    for registry in (plugins.estimators, plugins.smoothers, plugins.samplers, plugins.models):
        monkeypatch.setattr(registry, "_entries", dict(registry._entries))
    example = doctest.DocTestParser().get_doctest(item.doc, {"__name__": "__main__"}, item.name, None, None)
    try:
        doctest.DebugRunner(verbose=False, optionflags=doctest.NORMALIZE_WHITESPACE | doctest.ELLIPSIS).run(example)
    except doctest.DocTestFailure as failure:
        pytest.fail(f"{failure.example.source}should give\n{failure.example.want}but gives\n{failure.got}")
    except doctest.UnexpectedException as failure:
        if isinstance(failure.exc_info[1], parity.RUnavailableError):
            pytest.skip("The example needs R and CORElearn.")
        raise failure.exc_info[1] from None
    finally:
        pyplot.close("all")
