"""Python's numbers that are looked for among items, or merged with them. They have no type of their own, so
they take the items', whether they come alone, in a list or as a range."""

import numpy as np

from ._call import Call, Items
from ._errors import ArgumentError, TypeMismatchError
from ._operands import loses_sign
from ._operators import expression_of
from ._types import FLOAT64, INT64, DType, name_of
from ._values import holds, is_untyped, listed_like

_FLOAT32: DType = np.dtype(np.float32)


def _type_of_range(numbers: range, items: DType) -> DType:
    ends = (numbers[0], numbers[-1]) if numbers else ()
    if name_of(items) == "float16" and any(abs(end) > int(np.finfo(items).max) for end in ends):
        return FLOAT64
    is_float = items.kind == "f" or name_of(items) == "bfloat16"
    return items if is_float or items.kind in "biu" and all(holds(items, end) for end in ends) else INT64


def _listed(call: Call, values: list[object] | tuple[object, ...], items: DType) -> Items:
    if name_of(items) != "bfloat16" or not all(is_untyped(value) for value in values):
        return call.uploaded(listed_like(values, items))
    floats = call.uploaded(listed_like(values, _FLOAT32))  # for the device to round
    return call.converted(floats, items) if floats.dtype == _FLOAT32 else floats


def input_like(call: Call, name: str, given: object, items: Items, n: int | None = None) -> Items:
    if isinstance(given, range):
        return call.converted(call.input(name, given, n), _type_of_range(given, items.dtype))
    if not isinstance(given, (list, tuple)):
        return call.input(name, given, n)
    call.argument = name
    if n is not None and len(given) != n:
        raise ArgumentError(f"it has {len(given)} items, not {n}")
    return _listed(call, given, items.dtype)


def value_like(call: Call, name: str, given: object, items: Items) -> Items:
    call.argument = name
    if is_untyped(given) and items.dtype.kind in "biuf":
        given = listed_like([given], items.dtype)[0]
    return call.value(name, given, items.dtype)


def refuse_unlike_signs(given: object, wanted: Items, items: Items, op: object) -> None:
    """For numbers that the items' type has no room for. A built-in operator compares them rightly."""
    mixed = loses_sign(wanted.dtype, items.dtype) or loses_sign(items.dtype, wanted.dtype)
    if mixed and expression_of(op) and isinstance(given, (int, range, list, tuple)):
        raise TypeMismatchError(f"C would compare these {wanted.dtype} and the items' {items.dtype} as "
                                "unsigned; use a built-in operator, or give numbers of the items' type")
