"""Two runs of a script, compared call by call and object by object."""

import dataclasses
import math
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from pycorelearn.parity.calls import Call
from pycorelearn.parity.listed import listed_for, texts_listed_for
from pycorelearn.parity.report import Quantity, Report, cautions_about, gaps_between
from pycorelearn.parity.runs import ATTR_EVAL, TOLERANCES
from pycorelearn.parity.script.records import MadeCall, Parts, ScriptRun

_CALLS_SHOWN = 10


@dataclass(frozen=True)
class DifferingCall:
    number: int  # from 1, among the script's calls of CORElearn
    call: str
    within: str
    detail: str
    inherited: bool  # whether its arguments, its model or the random stream differed already
    listed_differences: list[str]


@dataclass(frozen=True, repr=False)
class ScriptReport(Report):
    """The outcome of `compare_script`: a `Report` whose quantities are the script's calls, ending and objects.

    Attributes
    ----------
    quantities, seconds, versions, listed_differences, cautions
        As in `Report`.
    differing_calls : list
        In the script's order. Each has its `number`, the text of the `call`, the `detail` of how it differs, whether
        that is `inherited` from earlier ones, and the `listed_differences` that can explain it.
    n_calls : int
        How often the script called the real CORElearn.
    folder : str
        The folder in a copy of which the script ran.

    Examples
    --------
    >>> from pycorelearn import parity
    >>> issubclass(parity.ScriptReport, parity.Report)
    True
    """

    differing_calls: list[DifferingCall] = field(default_factory=list)
    n_calls: int = 0
    folder: str = ""

    def _findings(self) -> list[str]:
        lines = [f"The script ran in a copy of {self.folder}. Calls of CORElearn: {self.n_calls}."]
        lines += super()._findings()
        by_cause: dict[object, DifferingCall] = {}
        for each in self.differing_calls:
            if not by_cause or not each.inherited:
                by_cause.setdefault((each.call, *each.listed_differences), each)
        for place, each in enumerate(shown := list(by_cause.values())[:_CALLS_SHOWN]):
            lines.append(f"{'Another' if place else 'The first'} call that differs is no. {each.number}: {each.call}")
            lines += [f"  {line}" for line in _account_of(each)]
        if rest := len(self.differing_calls) - len(shown):
            lines.append(f"Further calls that differ, mostly alike or as a result: {rest}. The JSON has them all.")
        if not self.same and all(each.same for each in self.quantities[:2]):  # the calls and the ending
            lines.append("No call of CORElearn differs. The script may read the clock, or draw in parallel workers.")
        return lines

    def _verdict(self) -> str:
        if self.same and self.listed_differences:
            return "The script's results agree, but the listed differences above may show on other data or threads."
        return super()._verdict()


def _account_of(differing: DifferingCall) -> Iterator[str]:
    if differing.call.partition("(")[2] not in differing.within:
        yield f"within {differing.within}"
    yield differing.detail
    yield from (f"A listed difference can explain it: {text}." for text in differing.listed_differences)
    if differing.inherited:
        yield "Its input or the random stream differed already."
    elif not differing.listed_differences:
        yield "No listed difference explains it."


def compare_runs(ours: ScriptRun, theirs: ScriptRun) -> ScriptReport:
    calls = _with_history(theirs.calls, ours.calls)
    tolerance = TOLERANCES["regTree" if any(call.model == "regTree" for call in calls) else ATTR_EVAL]
    differing = list(_differing_calls(ours.calls, theirs.calls, calls, tolerance))
    quantities = [
        Quantity("(calls)", len(differing), 0, f"first in no. {differing[0].number}" if differing else ""),
        _compare_endings(ours, theirs),
    ]
    if ours.failure is None and theirs.failure is None:  # or the objects are from different places in the script
        quantities.append(Quantity("(random stream)", float(ours.stream != theirs.stream), 0))
        quantities += _compare_objects(ours.objects, theirs.objects, tolerance)
    cautions = cautions_about(theirs.versions)
    if theirs.forked:
        cautions.append("calls in parallel workers are compared only by the objects that they leave")
    elif not theirs.calls:
        cautions.append("the script made no call of CORElearn in its own process")
    seconds = {"pycorelearn": {"script": ours.seconds}, "CORElearn": {"script": theirs.seconds}}
    listed = texts_listed_for(calls)
    return ScriptReport(quantities, seconds, theirs.versions, listed, cautions, differing, len(theirs.calls))


def _with_history(theirs: list[MadeCall], ours: list[MadeCall]) -> list[Call]:
    """CORElearn's calls, each with the fit of its model and what earlier calls did to that."""
    calls: list[Call] = []
    options: dict[int | None, set[str]] = {}
    destroyed: set[int | None] = set()
    for place, made in enumerate(theirs):
        own = set(made.call.arguments) - {"type"} if made.call.function == "predict" else set()
        facts = {
            "foreign_model": made.fit == 0,
            "destroyed": made.fit is not None and made.fit in destroyed,
            "earlier_options": bool(options.get(made.fit, set()) - own),
            "undefined": place < len(ours) and _has_more_gaps(ours[place].result, made.result),
        }
        fit = calls[made.fit - 1] if made.fit else None
        calls.append(dataclasses.replace(made.call, facts={**made.call.facts, **facts}, fit=fit))
        options.setdefault(made.fit, set()).update(own)
        if made.call.function == "destroyModels":
            destroyed.update(range(1, place + 1) if made.fit is None else [made.fit])
    return calls


def _has_more_gaps(ours: Parts, theirs: Parts) -> bool:
    numbers = (path for path in ours.keys() & theirs.keys() if ours[path].dtype == theirs[path].dtype == np.float64)
    return any(np.isnan(ours[path]).sum() > np.isnan(theirs[path]).sum() for path in numbers)


def _differing_calls(
    ours: list[MadeCall], theirs: list[MadeCall], calls: list[Call], tolerance: float
) -> Iterator[DifferingCall]:
    differing: set[int | None] = set()
    for number, (here, there, call) in enumerate(zip(ours, theirs, calls, strict=False), start=1):
        if here.call.function != there.call.function:
            detail = f"the script took another course, and called {here.text} here"
            yield DifferingCall(number, there.text, there.within, detail, True, [])
            return
        if here.failure is None and there.failure is None:
            found = _differing_parts(here.result, there.result, tolerance)
            paths, detail = [each.name for each in found], _summary(found)
        else:
            paths, detail = [], "" if here.failure and there.failure else _failures(here.failure, there.failure)
        if detail:
            differing.add(number)
            inherited = there.fit in differing or bool(_differing_parts(here.inputs, there.inputs, tolerance))
            yield DifferingCall(number, there.text, there.within, detail, inherited, _explanations(call, paths))


def _explanations(call: Call, paths: list[str]) -> list[str]:
    """Threads explain nothing, since CORElearn was held to one."""
    return [
        each.text
        for each in listed_for(call)
        if each.where != "`maxThreads`"
        and (not each.fields or any(f"${name}" in path for name in each.fields for path in paths))
    ]


def _failures(here: str | None, there: str | None) -> str:
    return "; ".join(f"it failed {side}: {why}" for side, why in (("here", here), ("on CORElearn", there)) if why)


def _compare_endings(ours: ScriptRun, theirs: ScriptRun) -> Quantity:
    detail = _failures(ours.failure, theirs.failure)
    if not detail and ours.status != theirs.status:
        detail = f"the exit status is {ours.status} here, {theirs.status} in R"
    elif not detail and len(ours.calls) != len(theirs.calls):
        detail = f"after {len(ours.calls)} calls here, {len(theirs.calls)} in R"
    return Quantity("(ending)", float(bool(detail)), 0, detail)


def _compare_objects(ours: dict[str, Parts], theirs: dict[str, Parts], tolerance: float) -> Iterator[Quantity]:
    for name in theirs | ours:
        if name not in ours or name not in theirs:
            yield Quantity(name, math.inf, tolerance, f"exists only {'here' if name in ours else 'in R'}")
        elif parts := _compare_parts(ours[name], theirs[name], tolerance):
            largest = max(part.largest_difference for part in parts)
            yield Quantity(name, largest, tolerance, _summary([part for part in parts if not part.same]))


def _summary(differing: list[Quantity]) -> str:
    if not differing:
        return ""
    others = [each.name.strip() for each in differing[1:]]
    also = f"; also {', '.join(others[:4])}{f' and {len(others) - 4} more' if others[4:] else ''}" if others else ""
    return f"{differing[0].name} {differing[0].detail}{also}".strip()


def _differing_parts(ours: Parts, theirs: Parts, tolerance: float) -> list[Quantity]:
    return [part for part in _compare_parts(ours, theirs, tolerance) if not part.same]


def _compare_parts(ours: Parts, theirs: Parts, tolerance: float) -> list[Quantity]:
    return [_compare_part(path, ours.get(path), theirs.get(path), tolerance) for path in theirs | ours]


def _compare_part(path: str, here: np.ndarray | None, there: np.ndarray | None, tolerance: float) -> Quantity:
    if here is None or there is None:
        return Quantity(path, math.inf, tolerance, f"exists only {'in R' if here is None else 'here'}")
    if len(here) != len(there):
        return Quantity(path, math.inf, tolerance, f"has the length {len(here):,} here, {len(there):,} in R")
    gaps, detail = gaps_between(here, there, relative=True), ""
    if (places := np.flatnonzero(gaps > tolerance)).size:
        one, other = (f"{side[places[:1]].tolist()[0]!r:.80}" for side in (here, there))
        where = f"in {len(places):,} of {len(gaps):,}, first at [{places[0] + 1}]: " if len(gaps) > 1 else ""
        detail = f"{where}{one} here, {other} in R"
    return Quantity(path, float(gaps.max(initial=0)), tolerance, detail)
