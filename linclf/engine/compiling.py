"""How functions get compiled, and how the loop calls a rule."""

import hashlib
import inspect
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from types import FunctionType
from typing import Any

import numba
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, register_jitable

# Compiled code never allocates, so it can do without reference counting, and it never raises.
_OPTIONS = {"error_model": "numpy", "_nrt": False}

# numba notices an edit only in a function's own file. This digest of the files that compiled
# code comes from goes into each cache name, so that an edited helper never runs stale.
_PACKAGE = Path(__file__).parent.parent
_SOURCES = sorted([*_PACKAGE.glob("engine/*.py"), *_PACKAGE.glob("learners/*.py")])
_DIGEST = hashlib.sha256(b"".join(path.read_bytes() for path in _SOURCES)).hexdigest()[:12]


def _compile(compiler: Callable[..., Any], function: Callable[..., Any]) -> Any:
    name = function.__qualname__
    function.__qualname__ = f"{name}_{_DIGEST}"
    try:
        return compiler(cache=True, **_OPTIONS)(function)
    except RuntimeError:  # no writable cache folder, or a function that has no file
        return compiler(**_OPTIONS)(function)
    finally:
        function.__qualname__ = name


def kernel(function: Callable[..., Any], **options: Any) -> Any:
    """Compile a function that Python calls. It releases the GIL and is cached on disk."""
    return _compile(partial(numba.njit, nogil=True, **options), function)


def helper(function: Callable[..., Any], **options: Any) -> Any:
    """Mark a plain function as callable from compiled code too."""
    return register_jitable(forceinline=True, **_OPTIONS, **options)(function)


def variant(function: Any, name: str, **names: Any) -> Any:
    """The same code under another name, with some of its globals replaced."""
    copy = FunctionType(function.__code__, function.__globals__ | names)
    copy.__qualname__ = name
    return copy


@cache
def _compiled_rule(rule: Callable[..., float]) -> Any:
    floats = [types.float64] * len(inspect.signature(rule).parameters)
    return _compile(partial(numba.cfunc, types.float64(*floats)), rule)


def address(rule: Callable[..., float] | None) -> int:
    """Where a rule's machine code is, for `call`.

    The loop takes rules by address so that it is compiled once for all learners, not once each.
    """
    return _compiled_rule(rule).address if rule else 0


@cache
def inlined(loop: Any, rule: Callable[..., float]) -> Any:
    """The loop compiled for one rule alone. It saves a call a row, and costs a compilation."""
    if not rule.__module__.startswith("linclf."):  # the digest would not notice an edit to it
        return loop
    count, direct = len(inspect.signature(rule).parameters), helper(rule)

    def call(_: int, a: float, b: float, c: float, d: float, e: float) -> float:
        return direct(*(a, b, c, d, e)[:count])

    call.__qualname__ = f"call_{rule.__name__}"
    return kernel(variant(loop.py_func, f"{loop.__name__}_{rule.__name__}", call=helper(call)))


@intrinsic
def call(_: Any, rule: Any, a: Any, b: Any, c: Any, d: Any, e: Any) -> Any:
    """Call the rule at an address. As in C, a rule ignores arguments that it does not declare."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind = ir.FunctionType(ir.DoubleType(), [ir.DoubleType()] * 5)
        return builder.call(builder.inttoptr(args[0], kind.as_pointer()), args[1:])

    return types.float64(types.int64, *[types.float64] * 5), generate


@intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Ask the processor to start loading `array.flat[index]`. Any index is harmless."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        start = context.make_array(array)(context, builder, args[0]).data
        pointer, int32 = ir.IntType(8).as_pointer(), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [pointer, int32, int32, int32])
        hint = builder.module.declare_intrinsic("llvm.prefetch", [pointer], kind)
        target = builder.bitcast(builder.gep(start, [args[1]]), pointer)
        builder.call(hint, [target, int32(0), int32(3), int32(1)])  # read, keep close, data
        return context.get_dummy_value()

    return types.void(array, types.uint64), generate
