"""Scratch space on the stack. Nothing else can point to it, so the compiler may keep it in registers."""

from typing import Any

import numba
import numpy as np
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable
from numpy.typing import NDArray

MOST_COLUMNS = 6


def four_rows(n_columns: int) -> NDArray[np.float64]:
    """An empty array of up to MOST_COLUMNS, which lasts as long as the call of the function that asks for it."""
    return np.empty((4, n_columns))


@type_callable(four_rows)
def _type_of_four_rows(context: Any) -> Any:
    return lambda n_columns: numba.float64[:, ::1]


@lower_builtin(four_rows, numba.intp)
def _four_rows(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    from numba.np.arrayobj import populate_array  # slow to import, and needed only to compile

    array = context.make_array(signature.return_type)(context, builder)
    data = cgutils.alloca_once(builder, context.get_data_type(numba.float64), size=4 * MOST_COLUMNS)
    rows, cell_bytes, (columns,) = context.get_constant(numba.intp, 4), context.get_constant(numba.intp, 8), arguments
    populate_array(
        array, data, [rows, columns], [builder.mul(columns, cell_bytes), cell_bytes], cell_bytes, meminfo=None
    )
    return array._getvalue()
