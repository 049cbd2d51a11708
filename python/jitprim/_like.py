"""Python's values that are looked for among items, or merged with them. They have no type of their own, so
they take the items', whether they come alone, in a list or as a range."""

import datetime

import numpy as np

from ._call import Call
from ._errors import TypeMismatchError
from ._items import Constant, Counting, Items, Zip, converted
from ._misreadings import loses_sign
from ._operators import expression_of
from ._shapes import require_shape
from ._types import FLOAT32, FLOAT64, DType, fields_of_zip, is_float, is_zip, name_of
from ._values import holds, is_untyped, listed_like


def _type_of_range(numbers: Counting, items: DType) -> DType:
    ends = (numbers.first, numbers.first + numbers.steps[0] * (numbers.n - 1)) if numbers.n else ()
    if name_of(items) == "float16" and any(abs(end) > int(np.finfo(items).max) for end in ends):
        return FLOAT64
    fits = is_float(items) or items.kind in "biu" and all(holds(items, end) for end in ends)
    return items if fits else numbers.dtype


def _listed(call: Call, values: list[object] | tuple[object, ...], items: DType) -> Items:
    if is_zip(items):
        fields = fields_of_zip(items)
        rows = [row for row in values if isinstance(row, tuple) and len(row) == len(fields)]
        if len(rows) < len(values):
            raise TypeMismatchError(f"it takes tuples of {len(fields)}, one for each array of the zip")
        return Zip(call, [_listed(call, [row[i] for row in rows], field) for i, field in enumerate(fields)],
                   (len(rows),))
    if name_of(items) != "bfloat16" or not all(is_untyped(value) for value in values):
        return call.uploaded(listed_like(values, items))
    floats = call.uploaded(listed_like(values, FLOAT32))  # for the device to round
    return converted(call, floats, items) if floats.dtype == FLOAT32 else floats


def _single(call: Call, value: object, items: DType) -> Items:
    host = listed_like([value], items)
    return Constant(call, host.tobytes(), host.dtype)


def any_input_like(call: Call, name: str, given: object, items: Items) -> Items:
    call.argument = name
    if isinstance(given, range):
        numbers = call.counting(given)
        return converted(call, numbers, _type_of_range(numbers, items.dtype))
    if isinstance(given, (list, tuple)):
        return _listed(call, given, items.dtype)
    if isinstance(given, (str, datetime.date, datetime.timedelta)) and items.dtype.kind in "mM":
        return _single(call, given, items.dtype)
    if is_untyped(given) or isinstance(given, (str, bytes)) and not isinstance(given, np.generic):
        return value_like(call, name, given, items)
    return call.any_input(name, given)


def input_like(call: Call, name: str, given: object, items: Items, n: int | None = None) -> Items:
    like = any_input_like(call, name, given, items)
    call.require_one_dimension(like)
    if n is not None:
        require_shape(like.shape, (n,))
    return like


def value_like(call: Call, name: str, given: object, items: Items) -> Items:
    call.argument = name
    if is_untyped(given) and items.dtype.kind in "biuf":
        given = listed_like([given], items.dtype)[0]
    elif isinstance(given, (str, bytes)) and items.dtype.kind in "SU":
        return _single(call, given, items.dtype)
    value = call.value(name, given, items.dtype)
    if value is None:
        raise TypeMismatchError("it takes a value, not None")
    return value


def refuse_unlike_signs(given: object, wanted: Items, items: Items, op: object) -> None:
    """For numbers that the items' type has no room for. A built-in operator compares them rightly."""
    mixed = loses_sign(wanted.dtype, items.dtype) or loses_sign(items.dtype, wanted.dtype)
    if mixed and expression_of(op) and isinstance(given, (int, range, list, tuple)):
        raise TypeMismatchError(f"C would compare these {wanted.dtype} and the items' {items.dtype} as "
                                "unsigned; use a built-in operator, or give numbers of the items' type")
