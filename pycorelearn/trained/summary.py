"""A model in a few labelled lines, as text and as HTML."""

import html
import math
from collections.abc import Iterable

import numpy as np

from pycorelearn.evaluation.assessment import RuleFigures
from pycorelearn.trained.model import TrainedModel
from pycorelearn.trained.operating_point import leading_class, threshold_on

_MOST_CLASSES = 8
_WIDEST_LABEL = 24
_FEW_ROWS = 20  # of a class, below which its figures are mostly noise


def summary_text(model: TrainedModel) -> str:
    parts = [section_text(_heading(model), _fit_lines(model))]
    if figures := _figure_lines(model):
        parts.append(section_text(_figures_heading(model), figures))
    return "\n".join(parts)


def section_text(heading: str, lines: dict[str, str]) -> str:
    width = min(max(map(len, lines)) + 1, _WIDEST_LABEL)
    return "\n".join([heading, *(f"  {label + ':':{width}} {text}" for label, text in lines.items())])


def summary_html(model: TrainedModel) -> str | None:
    """None for a model without figures, whose text says it all."""
    if not (figures := _figure_lines(model)):
        return None

    def section(heading: str, lines: dict[str, str]) -> str:
        rows = (
            f"<tr><th {_LEFT}>{_escaped(label)}</th><td {_LEFT}>{_escaped(text)}</td></tr>"
            for label, text in lines.items()
        )
        return f'<tr><th colspan="2" {_LEFT}>{_escaped(heading)}</th></tr>{"".join(rows)}'

    return f"<table>{section(_heading(model), _fit_lines(model))}{section(_figures_heading(model), figures)}</table>"


_LEFT = 'style="text-align: left"'


def _escaped(text: str) -> str:
    """A notebook reads what stands between dollar signs as mathematics, unless they are in different elements."""
    return html.escape(text).replace("$", "<span>$</span>")


def _heading(model: TrainedModel) -> str:
    return ", ".join(filter(None, [f"CoreModel {model.model!r}: {model.fitted.title}", model.fitted.summary()]))


def _listed(parts: list[str]) -> str:
    return ", ".join(parts[:_MOST_CLASSES]) + ", ..." * (len(parts) > _MOST_CLASSES)


def _named(model: TrainedModel, place: int) -> str:
    """So that a label cannot be taken for one of the figures or the words around it."""
    label = model.classes[place]
    return f"class {label!r}" if isinstance(label, str) else f"class {label}"


def _in_classes(model: TrainedModel, amounts: Iterable[float], style: str) -> str:
    return _listed([f"{amount:{style}} in {_named(model, place)}" for place, amount in enumerate(amounts)])


def _fit_lines(model: TrainedModel) -> dict[str, str]:
    schema, n_nominal = model.schema, sum(attribute.nominal for attribute in model.schema.attributes)
    counts = _in_classes(model, model.class_counts, ",")
    lines = {
        "target": f"{schema.target.name}",
        "rows": f"{model.n_rows:,}" + (f" ({counts})" if counts else ""),
        "predictors": f"{len(schema.attributes) - n_nominal:,} numeric, {n_nominal:,} nominal",
        "options": ", ".join(f"{name}={value!r}" for name, value in model.options.items()) or "the defaults",
    }
    if model.n_groups:
        lines["groups"] = f"{model.n_groups:,}" + f", by {model.group_column}" * (model.group_column is not None)
    if model.weighted:
        shares = _in_classes(model, model.totals / model.totals.sum(), ".1%")
        source = "given" if model.weight_column is None else str(model.weight_column)
        lines["weights"] = source + (f" ({shares})" if shares else "")
    if model.has_decision_rule:
        by_threshold = model.rule_figures is not None and model.rule_figures.threshold is not None
        choice = "classes by a threshold" if by_threshold else "classes by least cost"
        parts = {"calibrated probabilities": model.calibration, choice: model.decision_costs}
        lines["predicts"] = ", ".join(text for text, part in parts.items() if part is not None)
    return lines


def _figures_heading(model: TrainedModel) -> str:
    figures = model.assessment
    assert figures is not None
    by_weight = ", by weight" * figures.weighted
    if not figures.out_of_bag:
        return f"On {sum(figures.counts):,} held-out rows{by_weight}"
    unseen = "its group" if model.n_groups else "it"
    return f"Out of bag{by_weight}, each row judged by the trees that did not see {unseen}"


def _figure_lines(model: TrainedModel) -> dict[str, str]:
    if (figures := model.assessment) is None or figures.rule is None:
        return {}
    base_loss = 0.0 - sum(share * math.log(share) for share in figures.shares if share)
    precisions = {
        each: f"{figures.average_precision[each]:.3f} (by chance {figures.shares[each]:.3g})"
        for each in _shown_classes(model)
    }
    lines = {
        "AUC": f"{figures.auc:.3f} (by chance 0.5)",
        "log loss": f"{figures.log_loss:.4g} (from the class shares alone {base_loss:.4g})",
    }
    return lines | rule_lines(model, precisions) | caveats(model)


def rule_lines(model: TrainedModel, average_precisions: dict[int, str] | None = None) -> dict[str, str]:
    """The rule, and what it does. One class is named once above its figures, and several get a line each."""
    rule, shown = model.rule_figures, _shown_classes(model)
    by_class = {each: {} if rule is None else _rule_figures(rule, each) for each in shown[:_MOST_CLASSES]}
    if average_precisions:
        by_class = {each: own | {"average precision": average_precisions[each]} for each, own in by_class.items()}
    lines = {} if rule is None else {"rule": _rule_text(model, shown[0])}
    if rule is not None and rule.goal is not None and not (rule.unfavoured and np.count_nonzero(model.counts) == 2):
        lines["chosen for"] = str(rule.goal)
    if len(shown) == 1:
        return {"positive": _named(model, shown[0])} | lines | by_class[shown[0]]
    for each, own in by_class.items():
        lines[_named(model, each)] = ", ".join(f"{name} {text}" for name, text in own.items())
    return lines | ({"not shown": f"{n_more:,} more"} if (n_more := len(shown) - len(by_class)) else {})


def _shown_classes(model: TrainedModel) -> list[int]:
    """The one that a threshold is for, or the positive one of two classes; else all from the rarest.

    A positive class that is the commoner one only by default, as a factor's first level, must not hide the rare one.
    """
    present = sorted(np.flatnonzero(model.counts).tolist(), key=lambda each: model.class_counts[each])
    rule, leading = model.rule_figures, leading_class(model)
    if rule and rule.threshold is not None:
        return [leading]
    asked = rule is not None and rule.positive is not None
    rarest = model.class_counts[leading] == model.class_counts[present[0]]
    return [leading] if len(present) == 2 and leading in present and (asked or rarest) else present


def _rule_figures(rule: RuleFigures, place: int) -> dict[str, str]:
    precision, flagged = rule.precision[place], rule.flagged[place]
    return {
        "recall": f"{rule.recall[place]:.3f}",
        "precision": "undefined" if math.isnan(precision) else f"{precision:.3f}",
        "flagged": f"{flagged:{'.2%' if 0 < flagged < 0.01 else '.1%'}} of the rows",
    }


def _rule_text(model: TrainedModel, positive: int) -> str:
    label, threshold = _named(model, positive), threshold_on(model, positive)
    if model.decision_costs is None:
        return "the most probable class; with_rule chooses another"
    if threshold is None:
        return "the class of least expected cost, by model.decision_costs"
    if not 0 <= threshold <= 1:
        return f"{'always' if threshold < 0 else 'never'} {label}"
    otherwise = ", else the most probable other class" * bool(np.count_nonzero(model.counts) > 2)
    return f"{label} when its probability is above {threshold:.4g}{otherwise}"


def caveats(model: TrainedModel) -> dict[str, str]:
    """What a reader of the model's held-out figures should know."""
    figures, rule, lines = model.assessment, model.rule_figures, {}
    assert figures is not None
    if figures.n_copies:
        lines["copies"] = f"{figures.n_copies:,} rows are copies of others, and were held out with them"
    unit = "group" if model.n_groups and figures.out_of_bag else "distinct row" if figures.n_copies else "row"
    cases = enumerate(figures.cases or figures.counts)
    few = [f"{n} {unit}{'s' * (n > 1)} in {_named(model, each)}" for each, n in cases if 0 < n < _FEW_ROWS]
    if rule and rule.positive is not None and rule.threshold is not None:
        n_found = round(rule.recall[rule.positive] * figures.counts[rule.positive])
        few = few or [f"the rule finds only {n_found:,}"] * (0 < n_found < _FEW_ROWS)
    if few:
        lines["caution"] = f"too few rows for these figures to be reliable: {_listed(few)}"
    if rule and rule.unfavoured:
        named = _listed([_named(model, each) for each in rule.unfavoured])
        lines["note"] = f"the rule does not favour {named}, found no better than by chance; see with_rule"
    return lines
