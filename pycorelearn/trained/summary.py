"""A model in a few labelled lines, as text and as HTML."""

import html
import math

import numpy as np

from pycorelearn.evaluation.assessment import Assessment, RuleFigures
from pycorelearn.evaluation.decision import threshold_of
from pycorelearn.trained.model import TrainedModel

_MOST_CLASSES = 8
_FEW_ROWS = 20  # of a class, below which its figures are mostly noise


def summary_text(model: TrainedModel) -> str:
    lines = [f"  {label + ':':12}{text}" for label, text in _fit_lines(model).items()]
    if figures := _figure_lines(model):
        lines += [_FIGURES_HEADING, *(f"  {label + ':':19}{text}" for label, text in figures.items())]
    return "\n".join([_heading(model), *lines])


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

    return f"<table>{section(_heading(model), _fit_lines(model))}{section(_FIGURES_HEADING, figures)}</table>"


_FIGURES_HEADING = "Out of bag, each row judged by the trees that did not see it"
_LEFT = 'style="text-align: left"'


def _escaped(text: str) -> str:
    """A notebook reads what stands between dollar signs as mathematics, unless they are in different elements."""
    return html.escape(text).replace("$", "<span>$</span>")


def _heading(model: TrainedModel) -> str:
    return ", ".join(filter(None, [f"CoreModel {model.model!r}: {model.fitted.title}", model.fitted.summary()]))


def _listed(parts: list[str]) -> str:
    return ", ".join(parts[:_MOST_CLASSES]) + ", ..." * (len(parts) > _MOST_CLASSES)


def _fit_lines(model: TrainedModel) -> dict[str, str]:
    schema, n_nominal = model.schema, sum(attribute.nominal for attribute in model.schema.attributes)
    counts = [f"{label} {count:,}" for label, count in zip(model.classes, model.class_counts, strict=True)]
    lines = {
        "target": f"{schema.target.name}",
        "rows": f"{model.n_rows:,}" + (f" ({_listed(counts)})" if counts else ""),
        "predictors": f"{len(schema.attributes) - n_nominal:,} numeric, {n_nominal:,} nominal",
        "options": ", ".join(f"{name}={value!r}" for name, value in model.options.items()) or "the defaults",
    }
    if model.has_decision_rule:
        parts = {"calibrated probabilities": model.calibration, "classes by least cost": model.decision_costs}
        lines["predicts"] = ", ".join(text for text, part in parts.items() if part is not None)
    return lines


def _figure_lines(model: TrainedModel) -> dict[str, str]:
    if (figures := model.assessment) is None:
        return {}
    shares, shown = model.counts / model.n_rows, _shown_classes(model)
    base_loss = 0.0 - sum(share * math.log(share) for share in shares if share)
    precisions = [
        f"{model.classes[each]} {figures.average_precision[each]:.3f} (by chance {shares[each]:.3g})" for each in shown
    ]
    lines = {
        "AUC": f"{figures.auc:.3f} (by chance 0.5)",
        "average precision": _listed(precisions),
        "log loss": f"{figures.log_loss:.4g} (from the class shares alone {base_loss:.4g})",
    }
    if figures.rule.costs == model.decision_costs:
        lines |= _rule_lines(model, figures.rule, shown)
    return lines | _caveats(model, figures)


def _shown_classes(model: TrainedModel) -> list[int]:
    """The positive one of two classes; of more, all from the rarest."""
    present = sorted(np.flatnonzero(model.counts).tolist(), key=lambda each: model.class_counts[each])
    return [model.positive_position()] if len(present) == 2 and model.positive_position() in present else present


def _rule_lines(model: TrainedModel, rule: RuleFigures, shown: list[int]) -> dict[str, str]:
    def by_class(figures: tuple[float, ...], style: str) -> str:
        texts = ("none flagged" if math.isnan(figures[each]) else format(figures[each], style) for each in shown)
        return _listed([f"{model.classes[each]} {text}" for each, text in zip(shown, texts, strict=True)])

    others = [each for each in np.flatnonzero(model.counts).tolist() if each != shown[0]]
    threshold = threshold_of(np.array(rule.costs), shown[0], others[0]) if len(others) == 1 else None
    return {
        "rule": "the class of least expected cost, by model.decision_costs"
        if threshold is None
        else f"{model.classes[shown[0]]} when its probability is above {threshold:.4g}",
        "recall": by_class(rule.recall, ".3f"),
        "precision": by_class(rule.precision, ".3f"),
        "flagged": f"{by_class(rule.flagged, '.1%')} of the rows",
    }


def _caveats(model: TrainedModel, figures: Assessment) -> dict[str, str]:
    lines = {}
    if figures.n_copies:
        lines["copies"] = f"{figures.n_copies:,} rows are copies of others, and were held out with them"
    if few := [
        f"{label} ({n})" for label, n in zip(model.classes, model.class_counts, strict=True) if 0 < n < _FEW_ROWS
    ]:
        lines["caution"] = f"too few rows for these figures to be reliable: {_listed(few)}"
    return lines
