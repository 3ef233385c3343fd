"""R's formulas, as far as they choose and transform columns: `y ~ . - id + log(x)`."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, NoReturn

from pycorelearn.data.expression import COMPARISONS, FUNCTIONS, NEGATION, NUMBER, Expression, column_named
from pycorelearn.data.frames import ROW_WEIGHTS
from pycorelearn.errors import FormulaError, listing, suggestion

MAX_FORMULA_LENGTH = 1_000_000
MAX_NESTING = 50

_TOKEN = re.compile(
    r"""\s*(?:
        (?P<number>(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?)(?![\w.])
      | `(?P<quoted>(?:[^`\\]|\\.)+)`
      | (?P<symbol><=|>=|==|!=|[~+\-*/^:()<>]|\.(?![\w.]))
      | (?P<name>(?:[\w.]|[^\x00-\x7f\s])+)
      | (?P<stray>\S)
    )""",
    re.VERBOSE,
)
_BINDING = {**dict.fromkeys(COMPARISONS, 1), "+": 2, "-": 2, "*": 3, "/": 3, "^": 5}
_NEGATION_BINDING = 4


@dataclass(frozen=True)
class Formula:
    target: Expression
    predictors: tuple[Expression, ...]
    removes: bool = False  # whether it takes a predictor out with -


def resolve_formula(formula: object, labels: Sequence[Hashable], aside: Sequence[Hashable] = ()) -> Formula:
    """The terms meant by a formula, or by the label of the target column, in a table with these labels.

    The columns that are set `aside`, and a file's row weights, are predictors only where a formula names them.
    """
    set_aside = (*aside, ROW_WEIGHTS)
    others = [label for label in labels if label not in set_aside]
    if isinstance(formula, Hashable) and not isinstance(formula, bool) and formula in set(labels):
        resolved = Formula(column_named(formula), tuple(column_named(label) for label in others if label != formula))
    elif isinstance(formula, str) and "~" in formula:
        resolved = _Parser(formula, labels).formula(set(others))
    elif isinstance(formula, str):
        raise FormulaError(_no_such_column(formula, labels))
    else:
        shown = repr(formula) if isinstance(formula, int | float | None) else f"a {type(formula).__name__}"
        raise FormulaError(
            f"The target must be a formula or a column label, never a position (R counts from 1 and Python from 0), "
            f"but it is {shown}. The columns are {listing(labels)}."
        )
    if not resolved.predictors:
        raise FormulaError(f"There is no column to predict {resolved.target.name!r} from.")
    return resolved


def _no_such_column(name: str, labels: Sequence[Hashable]) -> str:
    return f"The data have no column {name!r}.{suggestion(name, labels) or f' The columns are {listing(labels)}.'}"


class _Token(NamedTuple):
    kind: str
    text: str
    position: int


class _Parser:
    """Recursive descent. Outside a function's brackets `+` and `-` add and remove terms; inside, they calculate."""

    def __init__(self, text: str, labels: Sequence[Hashable]) -> None:
        if len(text) > MAX_FORMULA_LENGTH:
            raise FormulaError(f"The formula has {len(text):,} characters; the limit is {MAX_FORMULA_LENGTH:,}.")
        matches = [(str(match.lastgroup), match) for match in _TOKEN.finditer(text.rstrip())]
        tokens = [_Token(kind, match[kind], match.start(kind)) for kind, match in matches]
        self._unread = [_Token("end", "", len(text)), *reversed(tokens)]
        self._labels = {str(label): label for label in labels} | {s: s for s in labels if isinstance(s, str)}
        self._dot: list[Expression] = []
        # R orders predictors by their first mention, even if that one is then removed.
        self._mentioned: dict[Expression, None] = {}

    def formula(self, under_dot: set[Hashable]) -> Formula:
        target = self._variable(depth=0)
        self._expect("~")
        under_dot = under_dot - set(target.sources())
        self._dot = [column_named(label) for label in self._labels.values() if label in under_dot]
        chosen = self._terms(depth=0)
        if self._unread[-1].kind != "end":
            self._fail("+ or -", " Put a name with spaces or signs in `backticks`, and arithmetic in I().")
        if target in chosen:
            raise FormulaError(f"The target {target.name!r} is also among the predictors.")
        predictors = tuple(term for term in self._mentioned if term in chosen)
        return Formula(target, predictors, removes=bool(self._mentioned.keys() - chosen - {target}))

    def _terms(self, depth: int) -> set[Expression]:
        chosen: set[Expression] = set()
        sign: str | None = self._accept("+", "-") or "+"
        while sign:
            group = self._term(depth)
            while self._accept("*", ":"):  # a tree finds interactions itself, so these only name their columns
                if sign == "-":
                    raise FormulaError("An interaction cannot be removed from a formula: only columns are modelled.")
                group |= self._term(depth)
            (chosen.update if sign == "+" else chosen.difference_update)(group)
            sign = self._accept("+", "-")
        return chosen

    def _term(self, depth: int) -> set[Expression]:
        self._check_depth(depth)
        if self._accept("("):
            group = self._terms(depth + 1)
            self._expect(")")
            return group
        if self._unread[-1][:2] in (("number", "0"), ("number", "1")):
            if self._unread[-1].text in self._labels:
                self._fail("a column", " Put a column that is named by a number in `backticks`.")
            self._unread.pop()  # the intercept, which no model here has
            return set()
        terms = self._dot if self._accept(".") else [self._variable(depth)]
        self._mentioned |= dict.fromkeys(terms)
        return set(terms)

    def _variable(self, depth: int) -> Expression:
        """A column, or a function call."""
        if self._unread[-1].kind not in ("name", "quoted"):
            self._fail("a column", " Put an unusual name in `backticks`.")
        token = self._unread.pop()
        if token.kind == "name" and self._accept("("):
            return self._call(token.text, depth)
        name = re.sub(r"\\([`\\])", r"\1", token.text)
        if name not in self._labels:
            raise FormulaError(_no_such_column(name, list(self._labels.values())))
        return column_named(self._labels[name])

    def _call(self, function: str, depth: int) -> Expression:
        if function not in FUNCTIONS:
            raise FormulaError(f"A formula cannot call {function}(). It knows {', '.join(FUNCTIONS)}.")
        argument = self._arithmetic(0, depth + 1)
        self._expect(")")
        return Expression(function, (argument,))

    def _arithmetic(self, binding: int, depth: int) -> Expression:
        """An expression whose operators all bind tighter than `binding`."""
        left = self._operand(depth)
        while operator := self._accept(*(symbol for symbol, own in _BINDING.items() if own > binding)):
            depth += 1  # a chain of operators deepens the tree as brackets do
            right = self._arithmetic(_BINDING[operator] - (operator == "^"), depth)
            left = Expression(operator, (left, right))
        return left

    def _operand(self, depth: int) -> Expression:
        self._check_depth(depth)
        if self._accept("-"):
            return Expression(NEGATION, (self._arithmetic(_NEGATION_BINDING, depth + 1),))
        if self._accept("("):
            inner = self._arithmetic(0, depth + 1)
            self._expect(")")
            return inner
        if self._unread[-1].kind == "number":
            return Expression(NUMBER, value=float(self._unread.pop().text))
        return self._variable(depth)

    def _accept(self, *symbols: str) -> str | None:
        token = self._unread[-1]
        return self._unread.pop().text if token.kind == "symbol" and token.text in symbols else None

    def _expect(self, symbol: str) -> None:
        if not self._accept(symbol):
            self._fail(repr(symbol), " Put a name with spaces or signs in `backticks`." if symbol == "~" else "")

    def _check_depth(self, depth: int) -> None:
        if depth > MAX_NESTING:
            raise FormulaError(f"A term of the formula is nested more than {MAX_NESTING} deep.")

    def _fail(self, expected: str, hint: str = "") -> NoReturn:
        token = self._unread[-1]
        found = "it ends" if token.kind == "end" else f"it has {token.text[:40]!r}"
        raise FormulaError(f"The formula needs {expected} at character {token.position + 1}, but {found}.{hint}")
