"""Calls within compiled code, which in Numba's own way make up much of what has to be compiled."""

import functools
import operator
from typing import Any

from llvmlite import ir as llvm
from numba.core import callconv, cgutils, compiler_machinery, imputils, ir, ir_utils, types
from numba.extending import intrinsic


class WholeArguments:
    """Numba takes each array of each tuple apart for a call, and puts them together again in the callee."""

    def __init__(self, context: Any, kinds: Any) -> None:
        self.argument_types = [context.get_value_type(kind) for kind in kinds]
        self._kinds = kinds

    def as_arguments(self, builder: Any, values: Any) -> list[Any]:
        arguments = zip(self._kinds, self.argument_types, values, strict=True)
        return [empty(None) if isinstance(kind, types.Omitted) else value for kind, empty, value in arguments]

    def from_arguments(self, builder: Any, values: Any) -> Any:
        return values

    def assign_names(self, values: Any, names: Any) -> None:
        pass


def for_routines(context: Any) -> Any:
    """The same context, but with the routines' way to pass arguments."""
    return context.subtarget(get_arg_packer=functools.partial(WholeArguments, context))


def always_succeeds(function: Any) -> bool:
    """Whether a function in LLVM's intermediate code can neither raise nor return None in place of a value."""
    exits = (block.terminator for block in function.blocks if isinstance(block.terminator, llvm.Ret))
    return all(each.return_value is callconv.RETCODE_OK for each in exits)


def register_routine(target: Any, entry_point: Any, description: Any, libraries: Any) -> None:
    """In place of Numba's `insert_user_function`. A call that cannot fail is not checked."""
    checked_call = imputils.user_function(description, libraries)

    def unchecked_call(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        callee = context.declare_function(builder.module, description)
        result = cgutils.alloca_once(builder, callee.args[0].type.pointee)
        error = builder.function.args[1]  # the caller's own slot: even an error that the callee catches is noted there
        builder.call(callee, [result, error, *WholeArguments(context, signature.args).as_arguments(builder, arguments)])
        return context.get_returned_value(builder, description.restype, builder.load(result))

    def call(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        make_call = unchecked_call if libraries[0].always_succeeds else checked_call
        result = make_call(for_routines(context), builder, signature, arguments)
        if target.enable_nrt:
            return result
        # A caller that counts references gives one back for each array that it receives, but the routine took none.
        return imputils.impl_ret_borrowed(context, builder, description.restype, result)

    call.libs = tuple(libraries)  # type: ignore[attr-defined]
    target._defns[entry_point].append(call, description.argtypes)


def _extreme(beats: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        from numba.cpython.builtins import do_minmax  # slow to import, and needed only to compile

        return do_minmax(context, builder, signature.args, arguments, beats)

    @intrinsic
    def extreme(context: Any, first: Any, second: Any) -> Any:
        return context.unify_types(first, second)(first, second), lower

    return extreme


_MIN, _MAX = _extreme(operator.lt), _extreme(operator.gt)


@compiler_machinery.register_pass(mutates_CFG=False, analysis_only=False)
class DirectBuiltins(compiler_machinery.FunctionPass):
    """`int`, and `min` and `max` of two, take an instruction or two. Numba would compile a function for each type."""

    _name = "pycorelearn_direct_builtins"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        from numba.cpython.builtins import cast_int

        direct = {(int, 1): cast_int, (min, 2): _MIN, (max, 2): _MAX}
        for block in state.func_ir.blocks.values():
            for call in block.find_exprs("call"):
                callee = ir_utils.guard(ir_utils.get_definition, state.func_ir, call.func)
                if isinstance(callee, ir.Global) and not (call.vararg or call.kws):
                    callee.value = direct.get((callee.value, len(call.args)), callee.value)
        return True
