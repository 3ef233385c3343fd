"""LLVM's part in compiling. Each kernel is optimised and assembled once, together with the routines that it reaches.

Numba would optimise and assemble every routine on its own, and again inside each of its callers.
"""

import copy
from typing import Any

from llvmlite import binding as llvm
from numba.core import codegen

from pycorelearn._jit.calls import always_succeeds

# A function that may be merged with its copies, and dropped once it is inlined everywhere.
_SHARED = "linkonce_odr"


class _Library(codegen.JITCodeLibrary):
    def add_ir_module(self, module: Any) -> None:
        super().add_ir_module(module)
        for function in module.functions:
            for block in function.blocks:  # these cycles hold millions of objects, which need not wait for a collection
                block.instructions = block.terminator = None

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _link_routines(self, module: Any) -> list[Any]:
        """Copy in each routine that is reached, once. Returns the other libraries, which are still to be linked."""
        reached, routines = list(dict.fromkeys(self._linking_libraries)), []
        for library in reached:
            if isinstance(library, RoutineLibrary):
                routines.append(library)
                reached += [each for each in dict.fromkeys(library._linking_libraries) if each not in reached]
                module.link_in(library._final_module, preserve=True)
        for routine in routines:
            module.get_function(routine.function_name).linkage = _SHARED
        return [library for library in reached if library not in routines]


class KernelLibrary(_Library):
    unrolls = True

    def finalize(self) -> None:
        self._linking_libraries = self._link_routines(self._final_module)
        super().finalize()

    def _optimize_final_module(self) -> None:
        """One round of optimisation. Numba's first one serves reference counts, which routines do not keep."""
        passes, builder = self._codegen._module_pass_manager()
        if not self.unrolls:
            options = llvm.create_pipeline_tuning_options(speed_level=3)
            options.loop_vectorization, options.loop_unrolling, options.loop_interleaving = True, False, False
            builder = llvm.create_pass_builder(self._codegen._tm, options)
            passes = builder.getModulePassManager()
        passes.run(self._final_module, builder)


class RoutineLibrary(_Library):
    """Stops at LLVM's intermediate code of the one function."""

    @property
    def codegen(self) -> Any:
        # Without machine code there is no address to store the Python environment at; routines never use it.
        stand_in = copy.copy(self._codegen)
        stand_in.set_env = lambda name, environment: None
        return stand_in

    def add_ir_module(self, module: Any) -> None:
        function = next(function for function in module.functions if function.blocks)
        self.function_name, self.always_succeeds = function.name, always_succeeds(function)
        super().add_ir_module(module)

    def finalize(self) -> None:
        self._finalized = True

    def _get_module_for_linking(self) -> Any:
        """With all that it calls, for a caller that Numba compiles in its own way, such as a plugin's function."""
        module = self._final_module.clone()
        for library in self._link_routines(module):
            module.link_in(library._get_module_for_linking(), preserve=True)
        module.get_function(self.function_name).linkage = _SHARED
        return module
