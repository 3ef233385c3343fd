"""Reading and writing one element of an array. Numba would first copy the array's description to the stack."""

from typing import Any

from numba.core import cgutils, types


def is_element(array: Any, index: Any) -> bool:
    """Whether an index of this type picks one number from a contiguous array of that type."""
    indices = index if isinstance(index, types.BaseTuple) else [index]
    return (
        type(array) is types.Array
        and (array.layout, array.aligned) == ("C", True)
        and array.ndim == len(indices) > 0
        and isinstance(array.dtype, types.Integer | types.Float | types.Boolean)
        and all(isinstance(each, types.Integer) for each in indices)
    )


def element_pointer(context: Any, builder: Any, array_type: Any, array: Any, index_type: Any, index: Any) -> Any:
    from numba.np.arrayobj import fix_integer_index  # slow to import, and needed only to compile

    field = context.data_model_manager[array_type].get_field_position
    is_tuple = isinstance(index_type, types.BaseTuple)
    indices = zip(index_type, cgutils.unpack_tuple(builder, index), strict=True) if is_tuple else [(index_type, index)]
    offset = None
    for axis, (kind, place) in enumerate(indices):
        size = builder.extract_value(array, [field("shape"), axis])
        place = fix_integer_index(context, builder, kind, place, size)
        if context.enable_boundscheck:
            cgutils.do_boundscheck(context, builder, place, size, axis)
        offset = builder.add(builder.mul(offset, size), place) if axis else place
    return builder.gep(builder.extract_value(array, field("data")), [offset])
