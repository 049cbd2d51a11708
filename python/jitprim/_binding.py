"""From the caller's operators to the library's, and the types of their results."""

import ctypes
import functools
import re
from typing import Any, NamedTuple, Sequence

import numpy as np

from . import _contexts
from ._errors import ArgumentError, CompileError, TypeMismatchError
from ._items import Computed, Items, converted
from ._libraries import is_array
from ._library import JpView, c_text, check, lib
from ._misreadings import compares_operands, refuse_floor_division, refuse_lost_sign, refuse_mixed_units
from ._operators import Number, Op, builtin_of, describe_number, expr, expression_of
from ._storage import Storage
from ._trace import Slot
from ._types import (FLOAT64, INT64, DType, c_type, described_by, dtype_of, fields_of_zip, is_float, is_zip,
                     typedefs, zip_of)
from ._values import host_value, is_untyped, natural_dtype
from ._views import Rows

_NAMES_WIDE_TYPE = re.compile(r"\b(?:u?int64_t|long|double)\b")
_BY_FIELD = frozenset({"sum", "product", "minus", "min", "max", "and", "or", "xor"})


class _State(NamedTuple):
    dtype: DType
    is_array: bool
    literal: bytes | None = None  # if it is a number of Python's: the largest of its sort


class Bound(NamedTuple):
    op: Op
    slot: Slot
    state: _State | None


def as_op(given: object) -> Op:
    if not isinstance(given, (Op, str)):
        raise TypeMismatchError(f"a {type(given).__name__} is no operator; give C as text, such as 'a + b', "
                                "or a built-in such as jitprim.SUM")
    return expr(given) if isinstance(given, str) else given


class _Code(NamedTuple):
    name: bytes | None
    source: bytes | None
    uses: tuple[tuple[str, DType], ...]


def _code(op: Op) -> _Code:
    return _Code(None if op._name is None else c_text(op._name),
                 None if op._source is None and op._name is not None else c_text(op._source),
                 tuple((name, dtype_of(dtype)) for name, dtype in op._uses))


def _unbound(c: Any, code: _Code) -> Any:
    """`c` is the library, or a trace's stand-in for it."""
    name, source, uses = code
    if source is None:
        return c.jp_builtin_op(name)
    op = c.jp_expr(source) if name is None else c.jp_function(name, source)
    return c.jp_using(op, ctypes.addressof(typedefs(uses))) if uses else op


def host_state(storage: Storage, state: Any) -> tuple[Any, Any]:
    """A pointer to a value, and an array of one item that is like it."""
    trace = storage.trace
    like = state.like if isinstance(state, Number) else state
    host = np.array([like]) if isinstance(like, np.generic) else host_value(like, natural_dtype(like))
    if isinstance(state, Number):
        return trace.pointer(trace.describe(state, describe_number)[0]), host
    return trace.pointer(trace.data(host.tobytes())), host


def _bind_state(storage: Storage, slot: Slot, op: Op, operands: Sequence[DType], written: bool) -> Bound:
    state: Any = op._state
    if is_array(state) or isinstance(state, Rows):
        memory = storage.pointed_to(state, written)
        refuse_mixed_units([*operands, memory.dtype])
        slot = storage.c.jp_bind_array(slot, memory.address, storage.type(memory.dtype).descriptor)
        return Bound(op, slot, _State(memory.dtype, True))
    pointer, host = host_state(storage, state)
    refuse_mixed_units([*operands, host.dtype])
    if expression := expression_of(op):
        refuse_lost_sign(expression, host.dtype.type(state.value) if isinstance(state, Number) else host[0],
                         operands)
    untyped = is_untyped(state.like if isinstance(state, Number) else state)
    return Bound(op, storage.c.jp_bind(slot, pointer, storage.type(host.dtype).descriptor),
                 _State(host.dtype, False, host.tobytes() if untyped else None))


def bind(storage: Storage, op: Op, operands: Sequence[DType], writes_state: bool) -> Bound:
    bound = Bound(op, _unbound(storage.c, _code(op)), None)
    refuse_floor_division(expression_of(op) or "")
    if op._state is not None:
        bound = _bind_state(storage, bound.slot, op, operands, writes_state)
    return bound._replace(slot=storage.c.jp_not(bound.slot)) if op._negated else bound


def _empty_view(dtype: DType) -> Any:
    if not is_zip(dtype):
        return lib.jp_array(None, c_type(dtype).descriptor)
    fields = [_empty_view(field) for field in fields_of_zip(dtype)]
    return lib.jp_zip((JpView * len(fields))(*fields), len(fields), None)


@functools.lru_cache(1024)
def _inferred(code: _Code, state: _State | None, operands: tuple[DType, ...]) -> DType | None:
    op = _unbound(lib, code)
    if state:
        value = state.literal or bytes(state.dtype.itemsize)
        op = (lib.jp_bind_array if state.is_array else lib.jp_bind)(op, value, c_type(state.dtype).descriptor)
    views, result = (JpView * len(operands))(*map(_empty_view, operands)), ctypes.c_void_p()
    with _contexts.borrowed("cpu") as context:
        check(lib.jp_result_type(context, views, len(views), op, bool(state and state.literal),
                                 ctypes.byref(result)))
    if result.value is None:
        return next(dtype for dtype in operands if is_zip(dtype))
    own = [*operands, *([state.dtype] if state else [])]
    same = [dtype for dtype in own if not is_zip(dtype) and c_type(dtype).descriptor == result.value]
    return same[0] if same else described_by(result.value)


def _asks_for_64_bits(bound: Bound, operands: Sequence[DType]) -> bool:
    """As against getting them by NumPy's rules, in which case a library that has none takes 32."""
    source, state = bound.op._source, bound.op._state
    if isinstance(state, Number) and isinstance(state.like, int) and not -1 << 31 <= state.like < 1 << 31:
        return True
    named = [dtype for _, dtype in _code(bound.op).uses]
    return (any(dtype.kind in "iu" and dtype.itemsize == 8 for dtype in operands)
            or any(dtype.itemsize >= 8 for dtype in named)
            or source is not None and (bound.op._name is not None or bool(_NAMES_WIDE_TYPE.search(source))))


def result_dtype(storage: Storage, bound: Bound, operands: Sequence[DType]) -> DType | None:
    """None if NumPy has no such type."""
    if bound.op._negated:
        return np.dtype(np.bool_)
    if builtin_of(bound.op) in _BY_FIELD and all(map(is_zip, operands)):
        fields = [result_dtype(storage, bound, each) for each in zip(*map(fields_of_zip, operands))]
        return zip_of([field for field in fields if field is not None])
    try:
        dtype = _inferred(_code(bound.op), bound.state, tuple(operands))
    except (ArgumentError, CompileError, TypeMismatchError):
        # The call itself will say what is wrong, in its own words. A header may yet cure it.
        storage.trace.serve_once()
        return operands[0]
    return dtype if dtype is None or _asks_for_64_bits(bound, operands) else storage.narrowed(dtype)


def widened(storage: Storage, expression: str, inputs: Sequence[Items], result: DType) -> list[Items]:
    """Where two kinds of number meet in an expression, C may compute in a type that is narrower than the
    result's: in float for an int32 and a float32, and as unsigned for an int32 and a uint32."""
    if result == np.bool_ and compares_operands(expression):
        result = np.result_type(result, *(each.dtype for each in inputs if each.dtype.kind in "iuf"))

    def widen(items: Items) -> Items:
        dtype, others = items.dtype, [each.dtype for each in inputs]
        if is_float(dtype) and result == FLOAT64 and any(other.kind in "iu" for other in others):
            return converted(storage, items, FLOAT64)
        if dtype.kind == "u" and any(other.kind == "i" for other in others):
            if dtype.itemsize == 4 and result in (INT64, FLOAT64):
                return converted(storage, items, INT64)
            if dtype.itemsize == 8 and result == FLOAT64:
                return Computed(storage, storage.c.jp_builtin_op(b"identity"), [items], dtype,
                                lib.jp_builtin_type(b"i128"))
        return items

    return [widen(items) for items in inputs]
