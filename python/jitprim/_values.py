"""Python's numbers and tuples as C's values, refusing those that would change on the way."""

import contextlib
import numbers
import operator
from typing import Any, Sequence

import numpy as np
from numpy.typing import NDArray

from ._errors import ArgumentError, TypeMismatchError
from ._types import FLOAT32, FLOAT64, INT64, DType, is_float, is_number, name_of


def whole_number(value: Any, bits: int = 63) -> int:
    """ctypes would wrap a bad one."""
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeMismatchError(f"{value!r} is no integer") from None
    if not 0 <= number < 1 << bits:
        raise ArgumentError(f"{number} is {'negative' if number < 0 else 'too large'}")
    return number


def _is_real(value: object) -> bool:
    """NumPy counts its durations among the integers."""
    return isinstance(value, numbers.Real) and not isinstance(value, np.timedelta64)


def holds(dtype: DType, value: Any) -> bool:
    """Whether the type is an integer's, and has the value."""
    if dtype.kind not in "biu" or not _is_real(value):
        return False
    least, most = (0, 1) if dtype.kind == "b" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
    return bool(least <= value <= most and value % 1 == 0)


def _is_cut_short(value: Any, dtype: DType) -> bool:
    """Whether a string or a time has more to it than the type keeps."""
    is_time = dtype.kind in "mM"
    if is_time and (isinstance(value, int) or str(value).lower() == "nat"):  # which have no unit of their own
        return False
    try:
        whole = np.array(value, dtype.kind + "8" if is_time else dtype.kind)
        return bool(whole.astype(dtype).astype(whole.dtype) != whole)
    except OverflowError:
        return True
    except (TypeError, ValueError):  # which storing it reports
        return False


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
    elif element.kind in "biuf" and not _is_real(value):
        raise TypeMismatchError(f"{value!r} is no number")
    elif (element.kind in "biu" and not holds(element, value)
          or element.kind in "SUmM" and _is_cut_short(value, element)):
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


def listed(values: Sequence[Any]) -> NDArray[Any]:
    """As NumPy makes it, but integers stay integers."""
    if not all(isinstance(value, (int, float, complex, np.number, np.bool_)) for value in values):
        raise TypeMismatchError("a list or a tuple may hold only numbers")
    array = np.array(values)
    if values and array.dtype.kind in "fO" and all(np.array(value).dtype.kind in "biuO" for value in values):
        whole = [int(value) for value in values]
        least, most = min(whole), max(whole)
        for dtype in INT64, np.dtype(np.uint64):
            if holds(dtype, least) and holds(dtype, most):
                return np.array(whole, dtype)
        raise TypeMismatchError(f"neither int64 nor uint64 holds all from {least} to {most}")
    return array


def is_untyped(value: object) -> bool:
    """Whether it is one of Python's own numbers. NumPy's float64 is a float too."""
    return isinstance(value, (int, float, complex)) and not isinstance(value, np.generic)


def _listed_others(values: Sequence[Any], items: DType) -> NDArray[Any]:
    """Strings, times or records."""
    if items.kind in "SUmM" and any(_is_cut_short(value, items) for value in values):
        with contextlib.suppress(OverflowError, TypeError, ValueError):
            return np.array(values, items.kind + "8" if items.kind in "mM" else items.kind)
    if items.shape or values and items.kind not in "SUmM" and not isinstance(values[0], (tuple, np.void)):
        return listed(values)
    return np.concatenate([np.zeros(0, items), *(host_value(value, items) for value in values)], dtype=items)


def listed_like(values: Sequence[Any], items: DType) -> NDArray[Any]:
    """Python's values in the type of the items that they meet, as `items == value` takes one. If that type
    has no room for some, they come in a wider one."""
    if not is_number(items) and not (values and all(_is_real(value) for value in values)):
        return _listed_others(values, items)
    if not all(is_untyped(value) for value in values):
        return listed(values)
    if items.kind in "biu" and all(holds(items, value) for value in values):
        return np.array([int(value) for value in values], items)
    if items.kind in "fc":
        with contextlib.suppress(OverflowError, TypeError), np.errstate(over="ignore"):
            wide = np.array(values, FLOAT64 if items.kind == "f" else np.complex128)
            rounded = wide.astype(items)
            too_large = np.isinf(rounded) & np.isfinite(wide)
            return np.where(too_large, wide, rounded) if too_large.any() else rounded
    return listed(values)


def type_beside(number: Any, others: Sequence[DType]) -> DType:
    """That in which one of Python's numbers meets such operands. Unlike a needle, 2.0 stays a float."""
    own = natural_dtype(number)
    whole = [dtype for dtype in others if dtype.kind in "iu" and holds(dtype, number)]
    if whole and own.kind in "iu":
        return min(whole, key=lambda dtype: (dtype.itemsize, dtype.kind))
    numeric = [dtype for dtype in others if is_number(dtype)]
    inexact = [dtype for dtype in numeric if dtype.kind not in "biu"]
    if not inexact or own.kind == "b":
        return own
    if all(name_of(dtype) == "bfloat16" for dtype in inexact) and own.kind != "c":
        return inexact[0] if listed_like([number], FLOAT32).dtype == FLOAT32 else own
    common = np.result_type(*(dtype if dtype.kind in "biufc" else FLOAT32 for dtype in numeric))
    if own.kind == "c" and is_float(common):
        common = np.promote_types(common, np.complex64)
    return listed_like([number], common).dtype


def natural_dtype(value: Any) -> DType:
    if isinstance(value, bool):
        return np.dtype(np.bool_)
    if isinstance(value, int):
        return np.dtype(np.uint64 if value >= 1 << 63 else np.int64)
    if isinstance(value, (float, complex)):
        return np.dtype(type(value))
    raise TypeMismatchError(f"a {type(value).__name__} has no type in C; give a number, a NumPy scalar or "
                            "record, or an array")
