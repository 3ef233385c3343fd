"""Every `python` block of the README and the manual runs, each page in a namespace and an empty folder of its own."""

import re
from pathlib import Path

import matplotlib
import pytest
from matplotlib import pyplot

from docs.generate import generated_pages
from pycorelearn import plugins

ROOT = Path(__file__).parents[1]
PAGES = {page.name: page for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]}
BLOCK = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)
LINK = re.compile(r"\]\((?!https?:|#)([^)#]+)")


@pytest.mark.parametrize("name", [name for name, page in PAGES.items() if BLOCK.search(page.read_text("utf-8"))])
def test_examples_run(name, tmp_path, monkeypatch):
    matplotlib.use("Agg")
    monkeypatch.chdir(tmp_path)
    for registry in (plugins.estimators, plugins.smoothers, plugins.samplers, plugins.models):
        monkeypatch.setattr(registry, "_entries", dict(registry._entries))
    text, namespace = PAGES[name].read_text("utf-8"), {"__name__": "__main__"}
    for block in BLOCK.finditer(text):
        on_its_own_lines = "\n" * text.count("\n", 0, block.start(1)) + block[1]
        exec(compile(on_its_own_lines, str(PAGES[name]), "exec"), namespace)
    pyplot.close("all")


@pytest.mark.parametrize("name", PAGES)
def test_links_lead_somewhere(name):
    page = PAGES[name]
    assert [link for link in LINK.findall(page.read_text("utf-8")) if not (page.parent / link).exists()] == []


def test_generated_pages_are_current():
    stale = [path.name for path, text in generated_pages().items() if path.read_text("utf-8") != text]
    assert not stale, "run python -m docs.generate"
