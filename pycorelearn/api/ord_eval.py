"""`ordEval`, and its results as text and as pictures."""

from collections.abc import Hashable, Sequence
from typing import Any, Unpack

from pycorelearn.api.ord_eval_result import fields_of, profiles_in, table_of, text_of
from pycorelearn.checks import BOOLEAN, TEXT, choose, integer, refuse
from pycorelearn.data.formula import resolve_formula
from pycorelearn.data.frames import as_frame
from pycorelearn.data.ordinal import encode_ordinal
from pycorelearn.errors import OptionError, listing
from pycorelearn.estimators.ordinal.profiles import ValueProfile, profiles_of
from pycorelearn.estimators.ordinal.settings import VARIANTS, OrdinalSettings
from pycorelearn.io.disk import FilePath, as_path
from pycorelearn.io.ord_eval_files import read_profiles, write_chance, write_scores
from pycorelearn.options.keywords import OrdinalOptions
from pycorelearn.options.resolve import build_settings, check_options, warn_idle, warn_idle_arguments
from pycorelearn.options.table import options_of
from pycorelearn.plots.reinforcement import COLOURS, GRAPH_TYPES, Look, checked_colours, draw_profiles
from pycorelearn.random.r_stream import checked_stream
from pycorelearn.result import Reinforcements


def ordEval(
    formula: Hashable,
    data: Any,
    file: FilePath | None = None,
    rndFile: FilePath | None = None,
    variant: str = "allNear",
    *,
    seed: int | None = None,
    **options: Unpack[OrdinalOptions],
) -> Reinforcements:
    """Find what a step up or down from each value of an ordered predictor does to an ordered target, such as a rating.

    Each row is compared with the rows most like it. Among those with a lower value, the share that also have a lower
    target is its `reinfPos`, shown as "Down". Among those with a higher value, the share with a higher target is its
    `reinfNeg`, shown as "Up". Among those with the same value, the share with the same target is its `anchor`.

    Parameters
    ----------
    formula : str or column label
        The target and the predictors, such as `"rating ~ ."`. The label of the target column alone will do too.
    data : DataFrame or array
        Numbers rise by size, a categorical in the order of its levels, and text alphabetically. Values may be missing.
    file, rndFile : path, optional
        Where to write the scores, and the statistics of the random normalizers, for `plotOrdEval`.
    variant : {"allNear", "attrDist1", "classDist1"}
        Which neighbours count: all, those at most one value away in the predictor, or those at most one class away.
    seed : int, optional
        Makes the result repeatable: it draws as after `set_seed(seed)`, but leaves the shared stream alone.
    **options
        Above all `ordEvalNoRandomNormalizers`, such as 200, without which there are no p-values and no ranges of
        chance. Also `ordEvalBootstrapNormalize`, `ordEvalNormalizingPercentile`, `attrWeights`, and Relief's options
        for neighbours and samples.

    Returns
    -------
    Reinforcements
        `byValue` is the table that `printOrdEval` prints, by attribute and value, and `target` the target's name. The
        rest are R's fields. `reinfPosAV`, `reinfNegAV`, `anchorAV` and the counts `noAV` have a row for each of the
        `noAttr` `attrNames`, and `ordVal` columns: the places, from 1, in that attribute's `valueNames`.
        `reinfPosAttr`, `reinfNegAttr`, `anchorAttr` and `noAVattr` are for all values together. `rndReinfPosAV`,
        `rndReinfNegAV` and `rndAnchorAV` have nine statistics of the normalizers for each attribute and place, and
        `rndReinfPosAttr`, `rndReinfNegAttr` and `rndAnchorAttr` for each attribute. `variant`, `file`, `rndFile` and
        `formula` repeat the call.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> survey = cl.ordDataGen(200, seed=0)
    >>> result = cl.ordEval("class ~ .", survey, ordEvalNoRandomNormalizers=100, seed=1)
    >>> result["reinfPosAttr"]["all"].nlargest(2).round(2).to_dict()
    {'Pstrong': 0.66, 'Pweak': 0.54}
    """
    variant, stream = choose("variant", variant, VARIANTS), checked_stream(seed)
    checked = check_options(options, OrdinalSettings, subject="ordEval")
    settings, known = build_settings(OrdinalSettings, checked), options_of(OrdinalSettings)
    idle = [name for name in checked if known[name].field in settings.idle_fields(variant)]
    warn_idle(idle, "ordEval with these options")
    paths = [as_path(path).resolve() for path in (file, rndFile) if path is not None]
    if len(set(paths)) < len(paths):
        raise OptionError("file and rndFile must be two different files.")
    table = encode_ordinal(formula, frame := as_frame(data))
    predictors = [term.name for term in resolve_formula(formula, frame.columns.tolist()).predictors]
    profiles = profiles_of(table, variant, settings, settings.weights_for(table.schema, predictors), stream)
    for path, write in ((file, write_scores), (rndFile, write_chance)):
        if path is not None:
            write(path, profiles)
    call = {"variant": variant, "file": file, "rndFile": rndFile, "formula": table.formula}
    return Reinforcements(fields_of(profiles) | call, target=table.schema.target.name, byValue=table_of(profiles))


def printOrdEval(x: Reinforcements) -> None:
    """Print a result of `ordEval`, with a line for each attribute and each of its values.

    `Down` is the chance that a lower value comes with a lower target, `Up` that a higher value comes with a higher one,
    and `Anchor` that the same value comes with the same. With normalizers, each has its p-value `_p`, and the low and
    high ends `_l` and `_h` of what chance gives.

    Parameters
    ----------
    x : Reinforcements
        What `ordEval` returned. Its field `byValue` has the same table as a DataFrame.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> cl.printOrdEval(cl.ordEval("class ~ Pstrong + Pweak", cl.ordDataGen(200, seed=0)))
    Attribute  Value    Down      Up  Anchor  Rows
      Pstrong    all  ...
    """
    if not isinstance(x, Reinforcements):
        refuse("x", x, "a result of ordEval")
    print(text_of(profiles_in(x)))


def plotOrdEval(
    file: FilePath | Reinforcements,
    rndFile: FilePath | None = None,
    graphType: str = "avBar",
    *,
    attrIdx: Hashable = 0,
    ciType: str = "two.sided",
    ciDisplay: str = "box",
    ciDecorate: Any = None,
    equalUpDown: bool = False,
    graphTitle: str | None = None,
    xlabel: str | None = None,
    ylabLeft: str | None = None,
    ylabRight: str | None = "rows",
    colors: Sequence[Any] | None = COLOURS,
    ax: Any = None,
) -> Any:
    """Draw a result of `ordEval`, or the files that it wrote here or in R. It needs the extra `[plot]`.

    Parameters
    ----------
    file : path or Reinforcements
        The file of scores, or the result itself, which `plot` takes too.
    rndFile : path, optional
        The file of the normalizers, for the ranges of chance.
    graphType : {"avBar", "attrBar", "avSlope"}
        Bars for each value, bars for whole attributes, or the values' scores as the slopes of a line.
    attrIdx : int or str
        One attribute, by its name or its place from 1. With 0, the figure has all.
    ciType : {"two.sided", "upper", "lower", "none"}
        Which ends of the range of chance to mark.
    ciDisplay : {"box", "color"}
        Show that range as a box with whiskers beside each bar, or as the paler part of the bar.
    ciDecorate : colour, optional
        Ring the part of a bar that lies beyond chance in this colour.
    equalUpDown : bool
        In `"avBar"`, give a line to each step between two values, with both of its directions. It suits `"attrDist1"`.
    graphTitle, xlabel, ylabLeft, ylabRight : str, optional
        The title, and the labels of the axes.
    colors : four colours or None
        For down beyond chance, down within it, up beyond and up within. None gives greys.
    ax : matplotlib Axes, optional
        Where to draw a single panel; by default in a new figure.

    Returns
    -------
    matplotlib Axes
        The first panel. Save the whole picture with `ax.figure.savefig(path)`.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> survey = cl.ordDataGen(200, seed=0)
    >>> result = cl.ordEval("class ~ .", survey, "scores.oe", "chance.oer", ordEvalNoRandomNormalizers=100)
    >>> cl.plotOrdEval("scores.oe", "chance.oer", "attrBar").figure.savefig("attributes.png")
    """
    if isinstance(file, Reinforcements):
        warn_idle_arguments("a result, which holds its normalizers", rndFile=rndFile)
        profiles, target = profiles_in(file), file.get("target", "the target")
    else:
        profiles, target = read_profiles(file, rndFile), "the target"
    colours, ring = checked_colours(colors, ciDecorate)
    look = Look(
        target=str(target),
        ends=choose("ciType", ciType, ("two.sided", "upper", "lower", "none")),
        boxes=choose("ciDisplay", ciDisplay, ("box", "color")) == "box",
        ring=ring,
        by_step=BOOLEAN("equalUpDown", equalUpDown),
        title=TEXT.optional("graphTitle", graphTitle),
        x_label=TEXT.optional("xlabel", xlabel),
        left_label=TEXT.optional("ylabLeft", ylabLeft),
        right_label=TEXT.optional("ylabRight", ylabRight),
        colours=colours,
    )
    return draw_profiles(_chosen(profiles, attrIdx), choose("graphType", graphType, GRAPH_TYPES), look, ax)


def _chosen(profiles: list[ValueProfile], which: Hashable) -> list[ValueProfile]:
    if not isinstance(which, str):
        place = integer(0, len(profiles))("attrIdx", which)
        return [profiles[place - 1]] if place else profiles
    if not (named := [each for each in profiles if each.name == which]):
        refuse("attrIdx", which, f"one of {listing(each.name for each in profiles)}")
    return named
