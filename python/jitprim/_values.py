"""Python's numbers and tuples as C's values, refusing those that would change on the way."""

import numbers
import operator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import ArgumentError, TypeMismatchError
from ._types import DType, name_of


def whole_number(value: Any, bits: int = 63) -> int:
    """ctypes would wrap a bad one."""
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeMismatchError(f"{value!r} is no integer") from None
    if not 0 <= number < 1 << bits:
        raise ArgumentError(f"{number} is {'negative' if number < 0 else 'too large'}")
    return number


def holds(dtype: DType, value: Any) -> bool:
    """Whether the type is an integer's, and has the value."""
    if dtype.kind not in "biu" or not isinstance(value, numbers.Real):
        return False
    least, most = (0, 1) if dtype.kind == "b" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
    return bool(least <= value <= most and value % 1 == 0)  # type: ignore[operator]


def _check(value: Any, dtype: DType) -> None:
    """For what NumPy would let pass."""
    element = dtype.base
    if name_of(element) == "bfloat16":
        raise TypeMismatchError("an item that holds bfloat16 must be given in an array or a tensor")
    if dtype.shape and isinstance(value, (tuple, list, np.ndarray)):
        for each in value:
            _check(each, np.dtype((element, dtype.shape[1:])))
    elif element.names:
        for index, name in enumerate(element.names):
            has_part = isinstance(value, tuple) and len(value) == len(element.names)
            _check(value[index] if has_part else value, element[name])
    elif element.kind in "biuf" and not isinstance(value, numbers.Real):
        raise TypeMismatchError(f"{value!r} is no number")
    elif element.kind in "biu" and not holds(element, value):
        raise ArgumentError(f"{element} does not hold {value!r}")


def host_value(value: Any, dtype: DType) -> NDArray[Any]:
    """An array of one item. bfloat16 comes as float32, for the device to convert."""
    if name_of(dtype) == "bfloat16":
        dtype = np.dtype(np.float32)
    _check(value, dtype)
    host = np.zeros(1, dtype)
    try:
        with np.errstate(over="raise"):
            host[0] = value
    except (TypeError, ValueError, ArithmeticError) as error:
        raise ArgumentError(f"{dtype} does not hold {value!r}: {error}") from None
    return host


def natural_dtype(value: Any) -> DType:
    if isinstance(value, bool):
        return np.dtype(np.bool_)
    if isinstance(value, int):
        return np.dtype(np.uint64 if value >= 1 << 63 else np.int64)
    if isinstance(value, (float, complex)):
        return np.dtype(type(value))
    raise TypeMismatchError(f"a {type(value).__name__} has no type in C; give a number, a NumPy scalar or "
                            "record, or an array")
