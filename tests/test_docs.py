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
LINK = re.compile(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)")
HEADING = re.compile(r"^#+ (.*)", re.MULTILINE)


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


def anchors_of(page):
    """As GitHub makes them from the headings."""
    return {re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in HEADING.findall(page.read_text("utf-8"))}


@pytest.mark.parametrize("page", [*PAGES.values(), ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = {(page.parent / (path or page.name), anchor) for path, anchor in LINK.findall(page.read_text("utf-8"))}
    assert [path for path, _ in links if not path.exists()] == []
    assert [(path.name, anchor) for path, anchor in links if anchor and anchor not in anchors_of(path)] == []


def test_generated_pages_are_current():
    stale = [path.name for path, text in generated_pages().items() if path.read_text("utf-8") != text]
    assert not stale, "run python -m docs.generate"
