"""What kernels and routines compile to, with and without Numba's internals."""

from tests.jit.stand_in import run, uses_internals

OWNERSHIP = """
import sys, numba, numpy as np
from numba.core.runtime import rtsys
from pycorelearn._jit import inlined, kernel, routine

@kernel
def last_of_a_copy(values):
    return values.copy()[-1]

@routine
def last(values):
    return last_of_a_copy(values)

@inlined
def both_ends(values):
    return values[0] + last(values)

@kernel
def borrows(pair):
    return both_ends(pair[0][1:]) + last(pair[1])

@kernel
def allocates(values):
    return values + 1

@kernel
def receives(values):
    return last(allocates(values)) + last(values[values.argsort()]) + sum([value for value in values])

@kernel
def copies_unseen(values):
    values[1:] = values[:-1]

@kernel
def returns_a_view(values):
    return values[1:]

values = np.arange(4)
references = sys.getrefcount(values)
copies_unseen(values)
print(*values, borrows((values, values)), receives(values), *returns_a_view(values.copy()))
print(numba.njit(lambda values: both_ends(values))(values))
counts = rtsys.get_allocation_stats()
print(counts.alloc - counts.free, sys.getrefcount(values) - references)
"""


def test_kernels_free_what_they_allocate_and_a_plugin_can_call_routines(package):
    assert " ".join(run(package, OWNERSHIP, NUMBA_NRT_STATS="1")) == "0 0 1 2 4 8 0 1 2 2 0 0"


LIKE_PYTHON = """
import numpy as np
from pycorelearn._jit import inlined, kernel, routine

@routine
def checked(pair, limit=5):
    if pair[1] > limit:
        raise ValueError
    return pair[0][-1, pair[1] - 3]

@inlined
def positive(number):
    return number if number > 0 else None

@kernel
def mixed(cube, flags, index):
    cube[-1, np.uint8(1), -2], flags[-index] = -7.9, index
    extremes = min(index, 2.5), max(1.5, np.nan), min(np.nan, 1.5), max(index, 1, 4), int(-2.7)
    return checked((cube[1], index)), cube[:, ::2][1, -1, index], flags[index], positive(-index) is None, extremes

for function in (mixed, mixed.py_func):
    cube, flags = np.arange(24, dtype=np.int32).reshape(2, 3, 4), np.zeros(4, dtype=bool)
    print(",".join(map(str, np.hstack([*function(cube, flags, 2), cube.ravel(), flags]))))
try:
    mixed(np.zeros((2, 3, 8), dtype=np.int32), np.zeros(8, dtype=bool), 6)
except ValueError:
    print("raised")
"""


def test_calls_and_array_elements_compile_to_what_python_does(package):
    compiled, interpreted, error = run(package, LIKE_PYTHON)
    assert (compiled, error) == (interpreted, "raised")


LENT_ARRAYS = """
import collections, sys, numba, numpy as np
from numba.core.runtime import rtsys
from pycorelearn._jit import allocating, inlined, kernel, routine

Pair = collections.namedtuple("Pair", "first second")

@inlined
def tail(values):
    return values[1:]

@routine
def tails(pair):
    return Pair(tail(pair.first), pair.second.reshape((2, 2))[1])

@routine
def unless_empty(values):
    return values if len(values) else None

@allocating
def doubled(values):
    return tail(2 * values)

@kernel
def borrows(values):
    return tails(Pair(values, values)).second[0] + (unless_empty(values[:0]) is None)

@kernel
def counts(values):
    total = 0
    for _ in range(3):
        first, second = tails(Pair(values.copy(), values))
        total += (first + 1)[0] + second[0] + len(unless_empty(doubled(values)))
    return total, first

values = np.arange(4)
references = sys.getrefcount(values)
print(borrows(values), counts(values)[0], *counts(values)[1])
print(*numba.njit(lambda values: tail(values + 1))(values))
stats = rtsys.get_allocation_stats()
print(stats.alloc - stats.free, sys.getrefcount(values) - references)
"""


def test_a_routine_may_return_views_to_any_caller(package):
    assert " ".join(run(package, LENT_ARRAYS, NUMBA_NRT_STATS="1")) == "3 21 1 2 3 2 3 4 0 0"


NEVER_FREED = """
import numba, numpy as np
from pycorelearn._jit import allocating, kernel, routine

def by_routine(values):
    return values.copy()

def by_kernel(values):
    return values.copy()

for make in (allocating(by_routine), kernel(by_kernel)):
    first_of_a_copy = routine(lambda values: make(values)[0])
    try:
        print(numba.njit(lambda values: first_of_a_copy(values))(np.arange(2)))
    except numba.TypingError as error:
        print("could never free" in str(error))
"""


def test_a_routine_cannot_take_an_array_that_it_would_never_free(package):
    assert run(package, NEVER_FREED) == (["True", "True"] if uses_internals() else ["0", "0"])


FAST_MATH_FIRST = """
import numba, numpy as np
from pycorelearn._jit import kernel, routine

@routine
def is_missing(number):
    return number != number

@kernel
def is_known(number):
    return number == number

@kernel
def ask(number):
    return is_missing(number), is_known(number), number in (0.0, 1.0)

numba.njit(fastmath=True, error_model="numpy")(ask.py_func)(1.0)
print(*ask(np.nan))
"""


def test_fast_math_in_the_first_caller_does_not_spread(package):
    is_missing, is_known, is_among = run(package, FAST_MATH_FIRST)
    assert (is_missing, is_known) == ("True", "False")
    if uses_internals():  # otherwise Numba shares its code for `in`
        assert is_among == "False"


BOUNDS = """
import itertools, numpy as np
from pycorelearn._jit import inlined, kernel, routine

@inlined
def swap(table, row, column):
    old, table[row, column] = table[row, column], -1
    return old

@routine
def swap_in_first(tables, row, column):
    return swap(tables[0], row, column)

@routine
def catches(scalar):
    try:
        raise ValueError
    except:
        return scalar[()]

@kernel
def outer(tables, row, column):
    return swap_in_first(tables, row, column)

def outcome(function, table, row, column):
    try:
        return function((table,), row, column), table.tolist()
    except IndexError:
        return None, table.tolist()

layouts = np.copy, np.asfortranarray, lambda table: table.repeat(2, axis=1)[:, ::2], lambda table: table[:0]
cases = itertools.product(layouts, np.arange(-3, 3, dtype=np.int8), np.array([0, 2, 3, 255], dtype=np.uint8))
new = lambda layout: layout(np.arange(6).reshape(2, 3))
outcomes = [[outcome(each, new(layout), *index) for each in (outer, outer.py_func)] for layout, *index in cases]
print(sum(ours != numpys for ours, numpys in outcomes), sum(ours[0] is not None for ours, _ in outcomes))
print(kernel(lambda scalar: catches(scalar))(np.array(7)))
"""


def test_bounds_checks_reach_every_layout_and_depth(package):
    assert run(package, BOUNDS, NUMBA_BOUNDSCHECK="1") == ["0", "24", "7"]


TWO_THREADS = """
import gc, numba, numpy as np
from concurrent.futures import ThreadPoolExecutor
from pycorelearn._jit import kernel, routine

@routine
def ratio(values):
    return values[0] / values[1]

@kernel
def ours(values):
    return ratio(values)

def theirs_raises():
    try:
        numba.njit(lambda values: ratio(values) + values[0] / values[1])(np.arange(2.0)[::-1])
    except ZeroDivisionError:
        return True

with ThreadPoolExecutor(3) as pool:
    results = [pool.submit(ours, np.array([1, 0], dtype=kind)) for kind in "if"] + [pool.submit(theirs_raises)]
print(*(each.result() for each in results), theirs_raises(), gc.isenabled())
"""


def test_other_code_compiles_beside_ours_with_its_own_flags(package):
    assert run(package, TWO_THREADS) == ["inf", "inf", "True", "True", "True"]
