"""Write the pages and types that are made from the code: `python -m docs.generate`. A test keeps them current."""

import re
from pathlib import Path

from docs.api_reference import api_page
from docs.static_types import built_in_models, typed_sources
from pycorelearn.estimators.ordinal.settings import OrdinalSettings
from pycorelearn.options import corelearn, weka
from pycorelearn.options.option import Option
from pycorelearn.options.table import options_of

DOCS = Path(__file__).parent
_INCLUDED = re.compile(r"(<!-- (\S+) -->\n```\w+\n).*?(^```)", re.DOTALL | re.MULTILINE)

_OPTIONS_INTRODUCTION = """# Options

<!-- Made from the table of options by `python -m docs.generate`. -->

Options are keywords of `CoreModel`. Those marked * are also keywords of `predict`, where they last for one call.
`attrEval` and `discretize` take those that concern their estimator: see [Attributes](attributes.md).
[`ordEval`](ordeval.md) takes those that name it. The options of CORElearn
that are not here are listed in [Compatibility](compatibility.md).
"""


def _row(option: Option) -> str:
    built_in = built_in_models()
    predicting = [name for name, recipe in built_in.items() if option.name in options_of(recipe.PredictionSettings)]
    users = [
        name for name, recipe in built_in.items() if name in predicting or option.name in options_of(recipe.Settings)
    ]
    users += ["ordEval"] * (option.name in options_of(OrdinalSettings))
    values = " or ".join(map(str, option.supported)) if option.supported else option.check.describe
    name = f"`{option.name}`{' *' * bool(predicting)}"
    return f"| {name} | `{option.default!r}` | {values} | {', '.join(sorted(users)) or 'none'} | {option.summary} |"


def options_page() -> str:
    lines = [_OPTIONS_INTRODUCTION]
    for heading, table in (("CORElearn's models", corelearn), ("C4.5 and CTC", weka)):
        lines += [f"## {heading}", "", "| Option | Default | Values | Models | Meaning |", "|---|---|---|---|---|"]
        lines += [_row(option) for option in table.OPTIONS]
        lines += [f"| `{shorthand.name}` | | | | {shorthand.summary} |" for shorthand in table.SHORTHANDS]
        lines.append("")
    return "\n".join(lines)


def with_scripts_included(page: Path) -> str:
    """The page, with each code block that follows a comment naming a file replaced by that file."""
    return _INCLUDED.sub(lambda m: m[1] + (DOCS.parent / m[2]).read_text("utf-8") + m[3], page.read_text("utf-8"))


def generated_pages() -> dict[Path, str]:
    return typed_sources() | {
        DOCS / "api.md": api_page(),
        DOCS / "options.md": options_page(),
        DOCS / "from-r.md": with_scripts_included(DOCS / "from-r.md"),
    }


if __name__ == "__main__":
    for path, text in generated_pages().items():
        path.write_text(text, "utf-8")
