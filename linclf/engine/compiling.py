"""How plain functions and classes get compiled. All use of numba's internals is here."""

import hashlib
import inspect
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any

import numba
from llvmlite import ir
from llvmlite.binding import newpassmanagers as passes
from numba import types
from numba.core import caching, ccallback, datamodel
from numba.extending import intrinsic, overload_method, register_jitable, typeof_impl

# Compiled code never allocates, so it can do without reference counting, and it never raises.
_OPTIONS = {"error_model": "numpy", "_nrt": False}
INLINED = {"jit_options": {"forceinline": True, **_OPTIONS}, "strict": False}

# numba notices an edit only in a function's own file, so the cache goes by all of them.
_PACKAGE = Path(__file__).parent.parent
_SOURCES = sorted([*_PACKAGE.glob("engine/*.py"), *_PACKAGE.glob("learners/*.py")])
_DIGEST = hashlib.sha256(b"".join(path.read_bytes() for path in _SOURCES)).hexdigest()


def mend_leak() -> None:
    """Have llvmlite free its optimisers, which are over half of the memory that compiling keeps.

    They inherit an empty `_dispose` ahead of their own. This changes llvmlite for the whole
    process, so the app calls it and the library does not.
    """
    for manager in (passes.ModulePassManager, passes.FunctionPassManager):
        manager._dispose = passes.NewPassManager._dispose


class _Cache(caching.FunctionCache):
    """Compiled code on disk. Whatever cannot be read or written is simply compiled again."""

    def _files(self, key: Any) -> Any:
        """Each signature has its own, so that two processes cannot mix theirs up."""
        name = f"{self._impl.filename_base}-{hashlib.sha256(repr(key).encode()).hexdigest()[:12]}"
        return caching.IndexDataCacheFile(self.cache_path, name, _DIGEST)

    def _load_overload(self, signature: Any, context: Any) -> Any:
        key = self._index_key(signature, context.codegen())
        with suppress(Exception):  # unpickling a damaged file can raise nearly anything
            return self._impl.rebuild(context, self._files(key).load(key))

    def _save_overload(self, signature: Any, result: Any) -> None:
        key = self._index_key(signature, result.codegen)
        with suppress(OSError):
            self._impl.locator.ensure_cache_path()
            self._files(key).flush()
            self._files(key).save(key, self._impl.reduce(result))


def _keep_on_disk(compiled: Any, function: Callable[..., Any]) -> None:
    with suppress(RuntimeError):  # there is no folder that can be written to
        compiled._cache = _Cache(function)


def kernel(function: Callable[..., Any], **options: Any) -> Any:
    """Compile a function that Python calls. It releases the GIL and is cached on disk."""
    compiled = numba.njit(nogil=True, no_cfunc_wrapper=True, **_OPTIONS, **options)(function)
    _keep_on_disk(compiled, function)
    return compiled


def helper(function: Callable[..., Any], **options: Any) -> Any:
    """Mark a plain function as callable from compiled code too."""
    return register_jitable(forceinline=True, **_OPTIONS, **options)(function)


def variant(function: Any, name: str, **names: Any) -> Any:
    """The same code under another name, with some of its globals replaced."""
    copy = FunctionType(function.__code__, function.__globals__ | names)
    copy.__qualname__ = name
    return copy


def fixed_call(compiled: Any, arguments: tuple[Any, ...]) -> Callable[..., Any]:
    """A kernel's machine code for these very arguments, which a call then need not inspect."""
    return compiled.compile(tuple(map(numba.typeof, arguments)))


class _PartType(types.NamedTuple):
    """A part, as numba sees it."""

    def __bool__(self) -> bool:
        return True  # or numba would not pass an empty one to its methods


datamodel.register_default(_PartType)(datamodel.models.TupleModel)


def part[T](like: type = tuple) -> Callable[[type[T]], type[T]]:
    """Let compiled code call the methods of a NamedTuple. Those that it lacks come from `like`.

    A kernel is compiled for each class that it is given, so the calls cost nothing.
    """

    def register(cls: type[T]) -> type[T]:
        for name, method in [*vars(like).items(), *vars(cls).items()]:
            if isinstance(method, FunctionType) and not name.startswith("_"):
                setattr(cls, name, vars(cls).get(name, method))
                _declare_method(name, method.__code__.co_argcount)
        typeof_impl.register(cls, lambda value, _: _PartType(map(numba.typeof, value), cls))
        return cls

    return register


@cache
def _declare_method(name: str, count: int) -> None:
    def choose(*arguments: Any) -> Any:
        return getattr(arguments[0].instance_class, name)

    plain = inspect.Parameter.POSITIONAL_OR_KEYWORD
    arguments = [inspect.Parameter(f"argument{k}", plain) for k in range(count)]
    choose.__dict__["__signature__"] = inspect.Signature(arguments)
    overload_method(_PartType, name, **INLINED)(choose)


_FLOAT_CALL = ((*[types.float64] * 3, types.CPointer(types.float64)), types.float64)


def callback(function: Callable[..., float], on_disk: bool) -> Any:
    """Compile a function of three floats and a pointer to more. Its `address` is for `call`."""
    compiled = ccallback.CFunc(function, _FLOAT_CALL, {}, _OPTIONS)
    if on_disk:
        _keep_on_disk(compiled, function)
    compiled.compile()
    return compiled


@intrinsic
def call(_: Any, address: Any, a: Any, b: Any, c: Any, more: Any) -> Any:
    """Call the `callback` at an address."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        values = [*args[1:4], context.make_array(more)(context, builder, args[4]).data]
        kind = ir.FunctionType(ir.DoubleType(), [value.type for value in values])
        return builder.call(builder.inttoptr(args[0], kind.as_pointer()), values)

    return types.float64(types.int64, *[types.float64] * 3, more), generate


@intrinsic(prefer_literal=True)
def as_tuple(_: Any, values: Any, count: Any) -> Any:
    """The first floats of an array, or at a pointer. Their number must be a constant."""
    result = types.Tuple([types.float64] * count.literal_value)

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        start = args[0]
        if isinstance(values, types.Array):
            start = context.make_array(values)(context, builder, start).data
        places = [builder.gep(start, [ir.IntType(64)(k)]) for k in range(len(result))]
        return context.make_tuple(builder, result, [builder.load(place) for place in places])

    return result(values, count), generate


@intrinsic
def doubles(_: Any, packed: Any) -> Any:
    """A pointer to the floats that some bytes hold."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        start = context.make_helper(builder, packed, args[0]).data
        return builder.bitcast(start, ir.DoubleType().as_pointer())

    return types.CPointer(types.float64)(packed), generate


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
