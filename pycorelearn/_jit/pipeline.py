"""Numba's part in compiling: its own pipeline, less the work that only makes the first call slower."""

import collections
import contextlib
import functools
import gc
from collections.abc import Callable
from types import CodeType
from typing import Any

from numba.core import compiler, compiler_machinery, errors, ir, lowering, typed_passes, types, untyped_passes

from pycorelearn._jit.calls import DirectBuiltins, for_routines, register_routine
from pycorelearn._jit.elements import element_pointer, is_element
from pycorelearn._jit.libraries import KernelLibrary, RoutineLibrary
from pycorelearn._jit.stack import four_rows

# The operations of Numba's intermediate code that pass an array on without making one.
_VIEWS = {"getattr", "static_getitem", "getiter", "iternext", "pair_first", "exhaust_iter", "build_tuple"}
# The functions that do so, by Numba's keys for them. Each routine that counts no references is added.
LENDERS: set[Any] = {enumerate, zip, "array.reshape", "array.view", four_rows}
# Numba's compiled helpers, as for `in` and `**`. It would share them with other code, whatever that code's flags are.
_OWN_HELPERS: dict[Any, Any] = {}


class _Compiler(compiler.Compiler):
    unused_passes: tuple[type, ...] = (typed_passes.AnnotateTypes,)

    def define_pipelines(self) -> list[Any]:
        (pipeline,), unused = super().define_pipelines(), self.unused_passes
        if not any(isinstance(constant, CodeType) for constant in self.state.func_id.code.co_consts):
            unused += (untyped_passes.InlineClosureLikes,)
        if not self.state.flags.nrt:  # it marks where each variable ends, which only reference counts need
            unused += (typed_passes.IRLegalization,)
        ours = {typed_passes.NopythonTypeInference: _TypingPass, typed_passes.NativeLowering: _LoweringPass}
        pipeline.passes = [(ours.get(step, step), name) for step, name in pipeline.passes if step not in unused]
        pipeline.add_pass_after(DirectBuiltins, untyped_passes.IRProcessing)
        pipeline.finalize()
        return [pipeline]


class KernelCompiler(_Compiler):
    def __init__(self, typing_context: Any, target: Any, library: Any, *args: Any) -> None:
        super().__init__(typing_context, target, KernelLibrary(target.codegen(), "kernel"), *args)
        self.state.library.enable_object_caching()

    def compile_extra(self, function: Callable[..., Any]) -> Any:
        self.state.library.unrolls = not hasattr(function, "is_rolled")
        # The compiler makes many objects that stay, and the collector would look at them again and again.
        was_collecting = gc.isenabled()
        gc.disable()
        try:
            return super().compile_extra(function)
        finally:
            if was_collecting:
                gc.enable()


class RoutineCompiler(_Compiler):
    # The rewrites merge expressions on whole arrays, which a routine cannot have.
    unused_passes = (*_Compiler.unused_passes, typed_passes.NopythonRewrites)

    def __init__(self, typing_context: Any, target: Any, library: Any, *args: Any) -> None:
        super().__init__(typing_context, target, RoutineLibrary(target.codegen(), "routine"), *args)


class _RememberingOperators:
    """A typing context that types an operator once for each kind of operands, not at each use in each round."""

    def __init__(self, context: Any) -> None:
        self._context = context

    def __getattr__(self, name: str) -> Any:
        return getattr(self._context, name)

    def resolve_function_type(self, function: Any, operands: Any, keywords: Any) -> Any:
        if isinstance(function, types.Function) and getattr(function.typing_key, "__module__", "") == "_operator":
            return _signature_of_operator(self._context, function, tuple(operands))
        return self._context.resolve_function_type(function, operands, keywords)


@functools.cache
def _signature_of_operator(context: Any, function: Any, operands: tuple[Any, ...]) -> Any:
    return context.resolve_function_type(function, operands, {})


@compiler_machinery.register_pass(mutates_CFG=True, analysis_only=False)
class _TypingPass(typed_passes.NopythonTypeInference):
    _name = "pycorelearn_typing"

    def run_pass(self, state: Any) -> bool:
        context, target = state.typingctx, state.targetctx
        state.typingctx = _RememberingOperators(context)
        state.targetctx = target.subtarget(enable_nrt=True)  # only so that a routine may return a view
        try:
            return super().run_pass(state)
        finally:
            state.typingctx, state.targetctx = context, target


class _Lowering(lowering.Lower):
    """Without reference counts, a variable needs no clearing, and an argument no place on the stack.

    LLVM would take a large tuple apart at each load from that place.
    """

    context: Any

    def setup_function(self, description: Any) -> None:
        """A routine takes its arguments whole, but calls Numba's functions in their way."""
        context = self.context
        if isinstance(self.library, RoutineLibrary):
            self.context = for_routines(context)
        super().setup_function(description)
        self._own_convention, self.context = self.call_conv, context

    def extract_function_arguments(self) -> Any:
        self.fnargs = self._own_convention.decode_arguments(self.builder, self.fndesc.argtypes, self.function)
        return self.fnargs

    def lower_getitem(self, result_type: Any, expression: Any, array: Any, index: Any, signature: Any) -> Any:
        if (pointer := self._element(array, index, signature)) is None:
            return super().lower_getitem(result_type, expression, array, index, signature)
        element = self.context.unpack_value(self.builder, signature.return_type, pointer)
        return self.context.cast(self.builder, element, signature.return_type, result_type)

    def lower_setitem(self, array: Any, index: Any, value: Any, signature: Any) -> None:
        if (pointer := self._element(array, index, signature)) is None:
            return super().lower_setitem(array, index, value, signature)
        kind, element_type = signature.args[2], signature.args[0].dtype
        element = self.context.cast(self.builder, self._cast_var(value, kind), kind, element_type)
        return self.context.pack_value(self.builder, element_type, element, pointer)

    def _element(self, array: Any, index: Any, signature: Any) -> Any:
        array_type, index_type = signature.args[:2]
        if not is_element(array_type, index_type):
            return None
        array, index = self._cast_var(array, array_type), self._cast_var(index, index_type)
        return element_pointer(self.context, self.builder, array_type, array, index_type, index)

    def _find_singly_assigned_variable(self) -> None:
        super()._find_singly_assigned_variable()
        if not self.context.enable_nrt:
            everywhere = (each for block in self.blocks.values() for each in block.find_insts(ir.Assign))
            times = collections.Counter(each.target.name for each in everywhere)
            at_start = self.blocks[self.firstblk].find_insts(ir.Assign)
            arguments = (each.target.name for each in at_start if isinstance(each.value, ir.Arg))
            self._singly_assigned_vars |= {name for name in arguments if times[name] == 1}

    def delvar(self, name: str) -> None:
        if self.context.enable_nrt:
            super().delvar(name)


@compiler_machinery.register_pass(mutates_CFG=True, analysis_only=False)
class _LoweringPass(typed_passes.BaseNativeLowering):
    """A kernel that has no array of its own counts no references, which for a tuple of arrays is most of its code."""

    _name = "pycorelearn_lowering"
    lowering_class = _Lowering

    def run_pass(self, state: Any) -> bool:
        state.targetctx = target = state.targetctx.subtarget(cached_internal_func=_OWN_HELPERS)
        if isinstance(state.library, RoutineLibrary):
            register = functools.partial(register_routine, target)
            state.targetctx = target = target.subtarget(insert_user_function=register)
        if not target.enable_nrt:
            _refuse_new_arrays(state)
        elif _only_borrows(state):
            state.targetctx = target.subtarget(enable_nrt=False)
            with contextlib.suppress(errors.NumbaRuntimeError):  # for a hidden copy, as in `a[1:] = a[:-1]`
                return super().run_pass(state)
            state.targetctx = target
        return super().run_pass(state)


def _only_borrows(state: Any) -> bool:
    """Whether each array in the function is an argument, a constant or a view of one, and none is returned."""

    def is_plain(kind: Any) -> bool:
        if isinstance(kind, types.BaseTuple):
            return all(map(is_plain, kind))
        return isinstance(kind, types.Array) or not _is_counted(state, kind)

    return all(map(is_plain, state.args)) and not _other_than_views(state)


def _refuse_new_arrays(state: Any) -> None:
    """Numba refuses to allocate without reference counts, but not to take what a callee allocated."""
    for expression in _other_than_views(state):
        if expression.op == "call":
            message = f"The routine {state.func_id.func_name} could never free what this call returns."
            raise errors.TypingError(f"{message} Make it `allocating`, or give it a scratch array.", expression.loc)


def _other_than_views(state: Any) -> list[Any]:
    """The function's expressions that may make an array, and those that return one."""

    def is_view(value: Any) -> bool:
        if value.op == "call":
            callee = state.typemap[value.func.name]
            return isinstance(callee, types.NamedTupleClass) or getattr(callee, "typing_key", None) in LENDERS
        if value.op == "getitem":
            return not _is_counted(state, state.typemap[value.index.name])
        return value.op in _VIEWS

    return [
        each.value
        for block in state.func_ir.blocks.values()
        for each in block.find_insts(ir.Assign)
        if isinstance(each.value, ir.Expr)
        and _is_counted(state, state.typemap[each.target.name])
        and not is_view(each.value)
    ]


def _is_counted(state: Any, kind: Any) -> bool:
    return state.targetctx.data_model_manager[kind].contains_nrt_meminfo()
