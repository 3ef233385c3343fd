"""R's `set.seed`, `sample`, `runif` and `rnorm`, on the stream that the models draw from."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from pycorelearn._jit import Floats, Ints
from pycorelearn.checks import BOOLEAN, SEED, integer, is_number, refuse
from pycorelearn.data.costs import finite_floats
from pycorelearn.errors import OptionError, warn
from pycorelearn.random.r_draws import normals, sample_positions, weighted_sample_positions
from pycorelearn.random.r_stream import (
    Stream,
    checked_stream,
    is_whole,
    reseed_shared_stream,
    restore_shared_stream,
    state_of,
    stream_for,
    uniforms,
)

_COUNT = integer(0)


def set_seed(seed: int) -> None:
    """Start the shared stream of random numbers, from which every call without a `seed` draws.

    Parameters
    ----------
    seed : int
        The same number gives the same draws as R's `set.seed`.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> cl.set_seed(1)
    >>> cl.runif(2).round(4).tolist()
    [0.2655, 0.3721]
    """
    reseed_shared_stream(SEED("seed", seed))


def get_random_state() -> Ints:
    """Note where the shared stream of random numbers stands, to go on from there later or in R.

    Returns
    -------
    ndarray
        626 integers, in the form of R's `.Random.seed`.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> cl.set_seed(1)
    >>> cl.get_random_state()[:3].tolist()
    [10403, 624, -169270483]
    """
    return state_of(stream_for(None))


def set_random_state(state: Any) -> None:
    """Let the shared stream of random numbers go on from an earlier state, or from R's.

    Parameters
    ----------
    state : array-like of int
        From `get_random_state`, or R's `.Random.seed`. The state of another generator than R's default only serves
        as a seed, with a warning.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> state = cl.get_random_state()
    >>> first = cl.runif(2)
    >>> cl.set_random_state(state)
    >>> bool((cl.runif(2) == first).all())
    True
    """
    words = finite_floats(state, "state")
    if words.ndim != 1 or len(words) < 2 or (words % 1).any() or np.abs(words).max() >= 2**32 or not is_whole(words):
        refuse("state", state, "what get_random_state returns, or R's .Random.seed")
    if not restore_shared_stream(words.astype(np.int64)):
        warn("The state is not that of R's default generator. It repeats a result, which will not equal CORElearn's.")


def sample(
    x: Any, size: float | None = None, replace: bool = False, prob: Any = None, *, seed: int | None = None
) -> Any:
    """Pick elements at random, exactly as R's `sample` does.

    Parameters
    ----------
    x : sequence or int
        The elements. As in R, a single number n stands for 1, ..., n. For row positions, give `range(n)`.
    size : int, optional
        How many; by default all, which shuffles them.
    replace : bool
        Whether an element may be picked again.
    prob : array-like, optional
        A weight for each element.
    seed : int, optional
        Makes the result repeatable: it draws as after `set_seed(seed)`, but leaves the shared stream alone.

    Returns
    -------
    array
        The elements. A Series keeps its type but not its index, by which pandas would put them back in their old order.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> cl.sample(range(10), 3, seed=1).tolist()
    [8, 3, 6]
    """
    population = range(1, integer(1)("x", x) + 1) if is_number(x) else x
    if hasattr(population, "columns"):
        raise OptionError("x must be one column, not a table. For rows, use data.iloc[sample(range(len(data)))].")
    if isinstance(population, pd.Series):
        population = population.to_numpy() if isinstance(population.dtype, np.dtype) else population.array
    if isinstance(population, str | dict | set) or not hasattr(population, "__len__"):
        refuse("x", x, "a sequence or a whole number")
    n, replace = len(population), BOOLEAN("replace", replace)
    # R truncates a fractional size, and scripts rely on it: sample(n, 0.7 * n).
    size = n if size is None else _COUNT("size", np.trunc(size) if is_number(size) else size)
    weights = None if prob is None else _weights(prob, n)
    available = n if weights is None else np.count_nonzero(weights)
    if size > available and not (replace and available):
        raise OptionError(f"A sample of {size:,} cannot be drawn from {available:,} elements without replacement.")
    stream = checked_stream(seed)
    if weights is None:
        positions = sample_positions(stream, n, size, replace)
    else:
        positions = weighted_sample_positions(stream, weights, size, replace)
    if isinstance(population, range):
        return population.start + population.step * positions
    if isinstance(population, pd.Index | pd.api.extensions.ExtensionArray):
        return population.take(positions)
    mixed = isinstance(population, list | tuple) and len({isinstance(item, str) for item in population}) > 1
    return np.asarray(population, dtype=object if mixed else None)[positions]


def runif(n: int, min: Any = 0.0, max: Any = 1.0, *, seed: int | None = None) -> Floats:
    """Draw numbers evenly from a range, exactly as R does.

    Parameters
    ----------
    n : int
        How many.
    min, max : float or sequence
        The limits. Sequences are recycled.
    seed : int, optional
        Makes the result repeatable: it draws as after `set_seed(seed)`, but leaves the shared stream alone.

    Returns
    -------
    ndarray
        The `n` numbers.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> cl.runif(2, max=10, seed=1).round(2).tolist()
    [2.66, 3.72]
    """
    low, high = _recycled(n, min, "min"), _recycled(n, max, "max")
    if (high < low).any():
        raise OptionError("min must not be above max.")
    return _scaled(uniforms, checked_stream(seed), low, high - low)


def rnorm(n: int, mean: Any = 0.0, sd: Any = 1.0, *, seed: int | None = None) -> Floats:
    """Draw numbers from a normal distribution, exactly as R does.

    Parameters
    ----------
    n : int
        How many.
    mean, sd : float or sequence
        The mean and the standard deviation. Sequences are recycled.
    seed : int, optional
        Makes the result repeatable: it draws as after `set_seed(seed)`, but leaves the shared stream alone.

    Returns
    -------
    ndarray
        The `n` numbers.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> cl.rnorm(2, seed=1).round(4).tolist()
    [-0.6265, 0.1836]
    """
    centres, spreads = _recycled(n, mean, "mean"), _recycled(n, sd, "sd")
    if (spreads < 0).any():
        raise OptionError("sd must not be negative.")
    return _scaled(normals, checked_stream(seed), centres, spreads)


def _scaled(draw: Callable[[Stream, int], Floats], stream: Stream, offsets: Floats, scales: Floats) -> Floats:
    """R takes nothing from the stream where the scale is 0."""
    varying = scales > 0
    offsets[varying] += scales[varying] * draw(stream, int(varying.sum()))
    return offsets


def _recycled(n: int, values: Any, name: str) -> Floats:
    floats = finite_floats(values, name)
    if not floats.size:
        raise OptionError(f"{name} is empty.")
    return np.resize(floats, _COUNT("n", n))


def _weights(prob: Any, n: int) -> Floats:
    weights = finite_floats(prob, "prob")
    if weights.shape != (n,) or (weights < 0).any() or not 0 < weights.sum() < np.inf:
        raise OptionError(f"prob must give each of the {n:,} elements a weight of 0 or more, and not all 0.")
    return weights
