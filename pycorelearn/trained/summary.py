"""A model in a few labelled lines, as text and as HTML."""

import html
import math

import numpy as np

from pycorelearn.evaluation.assessment import Assessment, RuleFigures
from pycorelearn.trained.model import TrainedModel
from pycorelearn.trained.operating_point import leading_class, threshold_on

_MOST_CLASSES = 8
_FEW_ROWS = 20  # of a class, below which its figures are mostly noise


def summary_text(model: TrainedModel) -> str:
    lines = [f"  {label + ':':12}{text}" for label, text in _fit_lines(model).items()]
    if figures := _figure_lines(model):
        lines += [_figures_heading(model), *(f"  {label + ':':19}{text}" for label, text in figures.items())]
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

    return f"<table>{section(_heading(model), _fit_lines(model))}{section(_figures_heading(model), figures)}</table>"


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
    if model.n_groups:
        lines["groups"] = f"{model.n_groups:,}" + f", by {model.group_column}" * (model.group_column is not None)
    if model.weighted:
        shares = [
            f"{label} {total / model.totals.sum():.1%}"
            for label, total in zip(model.classes, model.totals, strict=True)
        ]
        source = "given" if model.weight_column is None else str(model.weight_column)
        lines["weights"] = source + (f" ({_listed(shares)} of the weight)" if shares else "")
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
    shares, shown = figures.shares, _shown_classes(model)
    base_loss = 0.0 - sum(share * math.log(share) for share in shares if share)
    precisions = [
        f"{model.classes[each]} {figures.average_precision[each]:.3f} (by chance {shares[each]:.3g})" for each in shown
    ]
    lines = {
        "AUC": f"{figures.auc:.3f} (by chance 0.5)",
        "average precision": _listed(precisions),
        "log loss": f"{figures.log_loss:.4g} (from the class shares alone {base_loss:.4g})",
    }
    if (rule := model.rule_figures) is not None:
        lines |= _rule_lines(model, rule, shown)
    return lines | _caveats(model, figures)


def _shown_classes(model: TrainedModel) -> list[int]:
    """The one that a threshold is for, or the positive one of two classes; of more, all from the rarest."""
    present = sorted(np.flatnonzero(model.counts).tolist(), key=lambda each: model.class_counts[each])
    rule, leading = model.rule_figures, leading_class(model)
    return [leading] if (rule and rule.threshold is not None) or (len(present) == 2 and leading in present) else present


def _rule_lines(model: TrainedModel, rule: RuleFigures, shown: list[int]) -> dict[str, str]:
    def by_class(figures: tuple[float, ...], style: str) -> str:
        texts = ("none flagged" if math.isnan(figures[each]) else format(figures[each], style) for each in shown)
        return _listed([f"{model.classes[each]} {text}" for each, text in zip(shown, texts, strict=True)])

    return {
        "rule": _rule_text(model, shown[0]),
        **({} if rule.goal is None else {"chosen for": str(rule.goal)}),
        "recall": by_class(rule.recall, ".3f"),
        "precision": by_class(rule.precision, ".3f"),
        "flagged": f"{by_class(rule.flagged, '.2%' if 0 < rule.flagged[shown[0]] < 0.01 else '.1%')} of the rows",
    }


def _rule_text(model: TrainedModel, positive: int) -> str:
    label, threshold = model.classes[positive], threshold_on(model, positive)
    if model.decision_costs is None:
        return "the most probable class; with_rule chooses another"
    if threshold is None:
        return "the class of least expected cost, by model.decision_costs"
    if not 0 <= threshold <= 1:
        return f"{'always' if threshold < 0 else 'never'} {label}"
    otherwise = ", else the most probable other class" * bool(np.count_nonzero(model.counts) > 2)
    return f"{label} when its probability is above {threshold:.4g}{otherwise}"


def _caveats(model: TrainedModel, figures: Assessment) -> dict[str, str]:
    lines = {}
    if figures.n_copies:
        lines["copies"] = f"{figures.n_copies:,} rows are copies of others, and were held out with them"
    few = [f"{label} ({n})" for label, n in zip(model.classes, figures.counts, strict=True) if 0 < n < _FEW_ROWS]
    if (rule := model.rule_figures) and rule.positive is not None and rule.threshold is not None:
        n_found = round(rule.recall[rule.positive] * figures.counts[rule.positive])
        few = few or [f"the rule finds only {n_found:,}"] * (0 < n_found < _FEW_ROWS)
    if few:
        lines["caution"] = f"too few rows for these figures to be reliable: {_listed(few)}"
    return lines
