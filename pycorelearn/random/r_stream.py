"""R's default generator, the Mersenne Twister.

A stream is one array, which kernels take as an argument: 624 state words, then the position of the next word.
"""

import contextlib
import os
import secrets
import zlib
from collections.abc import Iterator
from contextvars import ContextVar

import numpy as np

from pycorelearn._jit import Floats, Ints, inlined, kernel, routine
from pycorelearn.checks import SEED

Stream = Ints

_WORDS = 624
STREAM_LENGTH = _WORDS + 1
_LAG = 397
_DEFAULT_KINDS = 10403  # R's code for Rejection, Inversion and, in the last two digits, the Mersenne Twister
_WORD_TO_UNIT = 2.3283064365386963e-10
_INSTEAD_OF_ZERO = 0.5 * 2.328306437080797e-10


# R fills the words by steps of w -> 69069 w + 1, after 51 that it discards. So each is a * seed + b, modulo 2^32.
_POWERS = np.cumprod(np.r_[1, np.full(51 + STREAM_LENGTH, 69069)], dtype=np.uint32)
_SEED_FACTORS, _SEED_OFFSETS = _POWERS[52:], np.cumsum(_POWERS, dtype=np.uint32)[51:-1]


def seeded_stream(seed: int) -> Stream:
    """The stream after R's `set.seed(seed)`."""
    stream = _SEED_FACTORS * np.uint32(seed % 2**32) + _SEED_OFFSETS
    stream[_WORDS] = _WORDS
    return stream


_process_stream = seeded_stream(secrets.randbits(32))
_seed_was_set = False
_shared: ContextVar[Stream] = ContextVar("stream", default=_process_stream)
_unsaved: dict[bytes, Stream] = {}  # by the state of the shared stream from which it started


def reseed_shared_stream(seed: int) -> None:
    _replace_shared_stream(seeded_stream(seed))


def _replace_shared_stream(stream: Stream) -> None:
    global _seed_was_set
    _seed_was_set |= _shared.get() is _process_stream
    _shared.get()[:] = stream
    _unsaved.clear()


def state_of(stream: Stream) -> Ints:
    """The stream as R's `.Random.seed`: the kinds of generator, the position, and the words."""
    return np.concatenate([[_DEFAULT_KINDS], np.roll(stream, 1).view(np.int32)]).astype(np.int32)


def is_whole(state: Floats | Ints) -> bool:
    """Whether a state that claims to be the Mersenne Twister's is one. From all zeros it would draw only zeros."""
    if state[0] % 100 != _DEFAULT_KINDS % 100:
        return True
    return len(state) == 1 + STREAM_LENGTH and 0 <= state[1] <= _WORDS and bool(state[2:].any())


def restore_shared_stream(state: Ints) -> bool:
    """Go on from R's `.Random.seed`. False if that is another generator's, which then only gives a seed."""
    if state[0] % 100 != _DEFAULT_KINDS % 100:
        reseed_shared_stream(zlib.crc32(state.astype("<u4").tobytes()))
        return False
    _replace_shared_stream(np.roll(state[1:], -1).astype(np.uint32))
    return True


def _part_from_parent() -> None:
    """Forked workers inherit the stream, and would all draw the same numbers though nobody asked for that."""
    if not _seed_was_set:
        _process_stream[:] = seeded_stream(secrets.randbits(32))


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_part_from_parent)


def stream_for(seed: int | Stream | None) -> Stream:
    """The stream that a call draws from: a private one if it was given a seed or a state, else the shared one."""
    if isinstance(seed, np.ndarray):
        return seed.copy()
    return _shared.get() if seed is None else seeded_stream(seed)


def checked_stream(seed: int | None) -> Stream:
    """The same for a seed as a caller gave it."""
    return stream_for(SEED.optional("seed", seed))


def unsaved_stream_for(seed: int | None) -> Stream:
    """The stream for the calls in which CORElearn draws without storing R's state.

    They start from the shared stream and leave it where it was, yet each goes on from where the last one stopped.
    """
    if seed is not None:
        return seeded_stream(seed)
    start = _shared.get().tobytes()
    if (stream := _unsaved.get(start)) is None:
        _unsaved.clear()
        stream = _unsaved[start] = _shared.get().copy()
    return stream


@contextlib.contextmanager
def drawing_from(stream: Stream) -> Iterator[None]:
    """Let `stream` stand in for the shared one in this thread, for a call that is made of several that draw."""
    token = _shared.set(stream)
    try:
        yield
    finally:
        _shared.reset(token)


@inlined
def _twisted(word: int, following: int, lagged: int) -> int:
    joined = (word & 0x80000000) | (following & 0x7FFFFFFF)
    return lagged ^ (joined >> 1) ^ ((joined & 1) * 0x9908B0DF)


@routine
def _refill(stream: Stream) -> None:
    for i in range(_WORDS - _LAG):
        stream[i] = _twisted(stream[i], stream[i + 1], stream[i + _LAG])
    for i in range(_WORDS - _LAG, _WORDS - 1):
        stream[i] = _twisted(stream[i], stream[i + 1], stream[i + _LAG - _WORDS])
    stream[_WORDS - 1] = _twisted(stream[_WORDS - 1], stream[0], stream[_LAG - 1])


@inlined
def next_uniform(stream: Stream) -> float:
    """A number strictly between 0 and 1: R's `unif_rand`."""
    position = int(np.int64(stream[_WORDS]))
    if position >= _WORDS:
        _refill(stream)
        position = 0
    stream[_WORDS] = position + 1
    word = int(np.int64(stream[position]))
    word ^= word >> 11
    word ^= (word << 7) & 0x9D2C5680
    word ^= (word << 15) & 0xEFC60000
    word ^= word >> 18
    return word * _WORD_TO_UNIT if word else _INSTEAD_OF_ZERO


@inlined
def next_between(stream: Stream, low: int, high: int) -> int:
    """An integer in [low, high) as CORElearn draws it, by truncation. R's `sample` draws otherwise."""
    return low + int(next_uniform(stream) * (high - low))


@kernel
def fill_with_uniforms(stream: Stream, out: Floats) -> None:
    for i in range(len(out)):
        out[i] = next_uniform(stream)


def uniforms(stream: Stream, count: int) -> Floats:
    out = np.empty(count)
    fill_with_uniforms(stream, out)
    return out


@routine
def pass_over(stream: Stream, count: int) -> None:
    """Advance the stream as `count` draws would."""
    position = int(np.int64(stream[_WORDS])) + count
    while position > _WORDS:
        _refill(stream)
        position -= _WORDS
    stream[_WORDS] = position


skip = kernel(pass_over)
