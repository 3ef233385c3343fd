"""Scratch space on the stack. Nothing else can point to it, so the compiler may keep it in registers."""

from typing import Any

import numba
import numpy as np
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable
from numpy.typing import NDArray

_SHAPE = (4, 2)


def four_pairs() -> NDArray[np.float64]:
    """An empty array of 4 by 2, which lasts as long as the call of the function that asks for it."""
    return np.empty(_SHAPE)


@type_callable(four_pairs)
def _type_of_four_pairs(context: Any) -> Any:
    return lambda: numba.float64[:, ::1]


@lower_builtin(four_pairs)
def _four_pairs(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    from numba.np.arrayobj import populate_array  # slow to import, and needed only to compile

    array = context.make_array(signature.return_type)(context, builder)
    data = cgutils.alloca_once(builder, context.get_data_type(numba.float64), size=_SHAPE[0] * _SHAPE[1])
    rows, columns, row_bytes, cell_bytes = (context.get_constant(numba.intp, n) for n in (*_SHAPE, 8 * _SHAPE[1], 8))
    populate_array(array, data, [rows, columns], [row_bytes, cell_bytes], cell_bytes, meminfo=None)
    return array._getvalue()
