"""How a `@compiled` function is built: typed once, and made machine code only in its callers.

Left alone, Numba compiles it again for each constant argument and each width of integer, and makes
machine code for it that nothing runs. So integers are passed as 64 bits, and two private methods of
Numba are overridden. On a Numba that lacks them, compiling only takes longer.
"""

from collections.abc import Callable
from typing import Any, NoReturn

from numba.core import codegen, types
from numba.core.compiler import Compiler
from numba.core.registry import CPUDispatcher

_OPTIONS = {
    "nopython": True,
    "forceinline": True,
    "error_model": "numpy",
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
}
_LIBRARY: Any = getattr(codegen, "JITCodeLibrary", object)


class _LinkOnlyLibrary(_LIBRARY):  # type: ignore[misc]
    """LLVM code that is linked into its callers as it is.

    Numba has no option for this, so these are its private methods. See `_CAN_LINK_ONLY`.
    """

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


_PRIVATE_NAMES = ("_optimize_final_module", "_finalize_final_module", "_finalized")
_CAN_LINK_ONLY = all(hasattr(_LIBRARY, name) for name in _PRIVATE_NAMES)
"""If not, Numba's own compiler is used, which only takes longer."""


class _LinkOnlyCompiler(Compiler):  # type: ignore[misc]
    def define_pipelines(self) -> Any:
        state = self.state
        state.flags.no_compile = True
        state.library = _LinkOnlyLibrary(state.targetctx.codegen(), state.func_id.func_qualname)
        return super().define_pipelines()


def _widened(kind: Any) -> Any:
    """Give the type that an argument is passed as: no constant, and no integer under 64 bits."""
    kind = types.unliteral(kind)
    if isinstance(kind, types.Integer) and kind.bitwidth < 64:
        return types.int64
    if isinstance(kind, types.Tuple | types.UniTuple):
        return types.BaseTuple.from_types([_widened(each) for each in kind])
    return kind


class InlinedFunction(CPUDispatcher):  # type: ignore[misc]
    """A function that only compiled code can call."""

    def __init__(self, function: Callable[..., Any]) -> None:
        compiler = _LinkOnlyCompiler if _CAN_LINK_ONLY else Compiler
        super().__init__(function, {}, dict(_OPTIONS), pipeline_class=compiler)

    def __call__(self, *arguments: Any, **keywords: Any) -> NoReturn:
        """Refuse: there is no machine code to run."""
        raise TypeError(
            f"{self.py_func.__name__} is @compiled, so only compiled code can call it. "
            "From Python, call it through a @kernel, or set NUMBA_DISABLE_JIT=1."
        )

    def get_call_template(self, args: Any, kws: Any) -> Any:
        """Type a call. Numba converts its arguments to the types that are chosen here."""
        return super().get_call_template(tuple(map(_widened, args)), kws)

    def add_overload(self, cres: Any) -> None:
        """Offer a result to compiled callers, who look it up by its entry point."""
        if cres.entry_point is None:
            cres = cres._replace(entry_point=cres.fndesc)
            self.targetctx.insert_user_function(cres.fndesc, cres.fndesc, [cres.library])
        self.overloads[tuple(cres.signature.args)] = cres
