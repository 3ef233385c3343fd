"""CORElearn's artificial data sets, in which it is known which columns matter. The draws are R's."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from pycorelearn._jit import Floats, Ints
from pycorelearn.checks import integer, number
from pycorelearn.random.r_draws import normals
from pycorelearn.random.r_stream import checked_stream, uniforms

_ROWS, _SHARE, _FINITE = integer(1), number(0, 1), number(-1e100, 1e100)
_BITS, _LETTERS, _CLASSES = (pd.CategoricalDtype(list(levels)) for levels in ("01", "abcd", "12"))

# What each of a column's five grades adds to the satisfaction from which `ordDataGen` makes the class.
_EFFECTS = {
    "Pweak": (-3, -2, 0, 2, 3),
    "Pstrong": (-5, -3, 0, 3, 5),
    "Bweak": (-2, -2, 0, 0, 0),
    "Bstrong": (-4, -4, -4, -2, 0),
    "Eweak": (0, 0, 0, 0, 1),
    "Estrong": (0, 0, 0, 0, 4),
    "Iuniform": (0, 0, 0, 0, 0),
}
_FIFTHS = np.cumsum([0.2] * 4)  # the third is a little above 0.6, as in R


def classDataGen(
    noInst: int,
    t1: float = 0.7,
    t2: float = 0.9,
    t3: float = 0.34,
    t4: float = 0.32,
    p1: float = 0.5,
    classNoise: float = 0,
    *,
    seed: int | None = None,
) -> pd.DataFrame:
    """Generate a table with two classes, in which it is known which columns matter.

    In class 1, `a1` to `a3` depend on each other, `a4` to `a6` do not, and `x2` is narrower than `x1`. In class 2 the
    roles are exchanged. `a7` and `x3` are noise.

    Parameters
    ----------
    noInst : int
        The number of rows.
    t1, t2 : float
        The chance of each hidden cause of the dependent columns, and the chance that a column shows it.
    t3 : float
        The chance that an independent column is not at its first level.
    t4 : float
        The standard deviation of the narrow number; the wide one has 1.
    p1 : float
        The share of class 1. Use 0.01 to make it rare.
    classNoise : float
        The share of rows that get the wrong class.
    seed : int, optional
        Makes the result repeatable: it draws as after `set_seed(seed)`, but leaves the shared stream alone.

    Returns
    -------
    DataFrame
        The categories `a1` to `a7`, the numbers `x1` to `x3`, and `class`, which is "1" or "2".

    Examples
    --------
    >>> import pycorelearn as cl
    >>> cl.classDataGen(1000, p1=0.01, seed=1)["class"].value_counts().to_dict()
    {'2': 992, '1': 8}
    """
    shares = {"t1": t1, "t2": t2, "t3": t3, "t4": t4, "p1": p1, "classNoise": classNoise}
    t1, t2, t3, t4, p1, noise = (_SHARE(name, value) for name, value in shares.items())
    chances = (t1, t1, t2, t2, t2, t2, t3, t3 * (2 - t3), t3, p1, noise)
    events, rest = _draw_rows(noInst, chances, 6, seed)
    cause, other_cause, *passed_on = events[:6]
    *lone, in_first_class, mislabelled = events[6:]
    letter, lone_letter, die = np.ceil(rest[:3] * [[3], [3], [6]]).astype(np.int64)
    wide, narrow, irrelevant = _normal_quantiles(rest[3:]) * [[1], [t4], [1]]

    either = (cause & passed_on[1]) | (other_cause & passed_on[2])
    linked = [cause & passed_on[0], either, (other_cause & passed_on[3]) * letter]
    unlinked = [lone[0], lone[1], lone[2] * lone_letter]
    codes = [*np.where(in_first_class, linked + unlinked, unlinked + linked), np.maximum(die - 3, 0)]
    numbers = [*np.where(in_first_class, [wide, narrow], [narrow, wide]), irrelevant]
    columns = _predictors(codes, [_BITS, _BITS, _LETTERS, _BITS, _BITS, _LETTERS, _LETTERS], numbers)
    return pd.DataFrame(columns | {"class": _factor(in_first_class == mislabelled, _CLASSES)})


def regDataGen(
    noInst: int, t1: float = 0.8, t2: float = 0.5, noise: float = 0.1, *, seed: int | None = None
) -> pd.DataFrame:
    """Generate a table for regression, in which it is known which columns matter.

    The `response` is linear in `x4` to `x6` in half of the rows, and a wave in the others. `a3`, `a4` and `x3` are
    noise.

    Parameters
    ----------
    noInst : int
        The number of rows.
    t1 : float
        How strongly `a1` and `a2` hint at a row's half.
    t2 : float
        The standard deviation by which `x1` and `x2` hint at it.
    noise : float
        How much `x4` to `x6` are blurred.
    seed : int, optional
        Makes the result repeatable: it draws as after `set_seed(seed)`, but leaves the shared stream alone.

    Returns
    -------
    DataFrame
        The categories `a1` to `a4`, the numbers `x1` to `x6`, and `response`.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> cl.regDataGen(100, seed=1).shape
    (100, 11)
    """
    t1, t2, noise = _SHARE("t1", t1), _FINITE("t2", t2), _FINITE("noise", noise)
    (wavy, *bits), rest = _draw_rows(noInst, (0.5, t1, t1, 0.5, 0.5, 0.5, 0.5), 9, seed)
    hints, inputs, blur = _normal_quantiles(rest).reshape(3, 3, -1)
    hints[0, ~wavy] *= t2
    hints[1, wavy] *= t2
    codes = [bits[0] ^ wavy, 2 * (bits[1] ^ wavy) + (bits[2] ^ wavy), bits[3], 2 * bits[4] + bits[5]]
    columns = _predictors(codes, [_BITS, _LETTERS, _BITS, _LETTERS], [*hints, *_logistic(inputs - noise * blur)])
    u, v, w = _logistic(inputs)
    response = np.where(wavy, np.cos(4 * np.pi * u) * (2 * v - 3 * w), u - 2 * v + 3 * w)
    return pd.DataFrame(columns | {"response": response})


def ordDataGen(noInst: int, classNoise: float = 0, *, seed: int | None = None) -> pd.DataFrame:
    """Generate a customer survey in grades from 1 to 5.

    Parameters
    ----------
    noInst : int
        The number of rows.
    classNoise : float
        The share of rows with a random class.
    seed : int, optional
        Makes the result repeatable: it draws as after `set_seed(seed)`, but leaves the shared stream alone.

    Returns
    -------
    DataFrame
        The overall grade in `class`. Performance (`P`), basic (`B`) and excitement (`E`) features each come weak and
        strong; the two `I` columns are noise.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> cl.ordDataGen(100, seed=1).columns.tolist()
    ['class', 'Pweak', 'Pstrong', 'Bweak', 'Bstrong', 'Eweak', 'Estrong', 'Iuniform', 'Inormal']
    """
    n_rows, noise, stream = _ROWS("noInst", noInst), _SHARE("classNoise", classNoise), checked_stream(seed)
    grades = _FIFTHS.searchsorted(uniforms(stream, len(_EFFECTS) * n_rows)).reshape(len(_EFFECTS), n_rows)
    satisfaction = np.take_along_axis(np.array(list(_EFFECTS.values())), grades, axis=1).sum(axis=0)
    bell = normals(stream, n_rows)
    bell_grades = ((bell - bell.min()) / (np.ptp(bell) + 1e-10) * 5).astype(np.int64)

    # Ranks count from 1 and a boundary's own rank goes to the grade above, so the lowest grade is one row short.
    ranks = np.argsort(np.argsort(satisfaction, kind="stable")) + 1
    overall = np.searchsorted((_FIFTHS * n_rows).astype(np.int64), ranks, side="right")
    if noise:
        replaced = uniforms(stream, n_rows) < noise
        overall[replaced] = (1 + 5 * uniforms(stream, n_rows)).astype(np.int64)[: replaced.sum()] - 1
    return pd.DataFrame(
        np.vstack([overall, grades, bell_grades]).T + 1, columns=["class", *_EFFECTS, "Inormal"], copy=False
    )


def _draw_rows(n_rows: int, chances: Sequence[float], n_more: int, seed: int | None) -> tuple[Ints, Floats]:
    """As [draw, row]: whether each of these chances came up, and some more uniform draws."""
    n_rows, per_row = _ROWS("noInst", n_rows), len(chances) + n_more
    draws = uniforms(checked_stream(seed), n_rows * per_row).reshape(n_rows, per_row).T
    return draws[: len(chances)] < np.array(chances)[:, None], draws[len(chances) :]


def _predictors(
    codes: Sequence[Ints], levels: Sequence[pd.CategoricalDtype], numbers: Sequence[Floats]
) -> dict[str, Any]:
    columns = {f"a{i}": factor for i, factor in enumerate(map(_factor, codes, levels), start=1)}
    return columns | {f"x{i}": column for i, column in enumerate(numbers, start=1)}


def _factor(codes: Ints, levels: pd.CategoricalDtype) -> pd.Categorical:
    return pd.Categorical.from_codes(codes.astype(np.int8), dtype=levels, validate=False)


def _normal_quantiles(probabilities: Floats) -> Floats:
    from scipy.special import ndtri

    return ndtri(probabilities)


def _logistic(x: Floats) -> Floats:
    from scipy.special import expit

    return expit(x)
