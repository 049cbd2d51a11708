"""Operands that C would read otherwise than NumPy does, with no error of its own."""

import functools
import re
from typing import Any, Iterator, Sequence

import numpy as np

from ._errors import ArgumentError, TypeMismatchError
from ._types import DType, spelled

_COMPARISON = r"(?:[=!<>]=|(?<![<>-])[<>](?![<>]))"
_COMPARES_STATE = re.compile(rf"{_COMPARISON}\s*s\s*(?:$|[)?&|,])|(?:^|[(?:&|,])\s*s\s*{_COMPARISON}")
_COMPARES_OPERANDS = re.compile(rf"(?:^|[(?:&|,])\s*[a-p]\s*{_COMPARISON}\s*[a-p]\s*(?:$|[)?&|,])")
_NUMBER_OR_OPERAND = re.compile(r"\b(?:\d\w*|[a-ps](?:\.\w+)*)\b")
_BY_POSITION = re.compile(r"jp_type_\w+\s*(?:\)|\w+\s*=)\s*\{(?!\s*(?:\.\s*[A-Za-z_]|0?\s*\}))")


def _leaves(dtype: DType, name: str = "") -> Iterator[tuple[str, DType]]:
    """The types that have no fields, each with the name of its field."""
    element = dtype.base
    if element.names is None:
        yield name, element
    for field in element.names or ():
        yield from _leaves(element[field], field)


@functools.cache
def _units(dtype: DType) -> set[tuple[str, int]]:
    return {np.datetime_data(leaf) for _, leaf in _leaves(dtype) if leaf.kind in "mM"} - {("generic", 1)}


def refuse_mixed_units(dtypes: Sequence[DType]) -> None:
    """An operator sees only the counts of dates and times."""
    timed = [(dtype, units) for dtype in dtypes if (units := _units(dtype))]
    for index, (dtype, units) in enumerate(timed):
        for earlier, earlier_units in timed[:index]:
            if not (units <= earlier_units or earlier_units <= units):
                raise TypeMismatchError(f"{spelled(earlier)} and {spelled(dtype)} count in different units; "
                                        "convert one with astype, or give its counts with view('int64')")


def _named_in(expression: str, dtypes: Sequence[DType]) -> Iterator[DType]:
    for dtype in dtypes:
        for name, leaf in _leaves(dtype):
            if not name or re.search(rf"\.\s*{re.escape(name)}\b", expression):
                yield leaf


def loses_sign(signed: DType, unsigned: DType) -> bool:
    """Whether C converts the first to unsigned, where the two meet."""
    return signed.kind == "i" and unsigned.kind == "u" and unsigned.itemsize >= max(4, signed.itemsize)


def refuse_lost_sign(expression: str, state: Any, operands: Sequence[DType]) -> None:
    """`state` is a NumPy scalar. Hashes multiply signed items by large constants, so that is let pass."""
    for operand in _named_in(expression, operands):
        if loses_sign(state.dtype, operand) and state < 0:
            raise TypeMismatchError(f"C would take the bound {state} as unsigned, beside {operand}; view the "
                                    "items as signed, or bind a number that is not negative")
        if loses_sign(operand, state.dtype) and _COMPARES_STATE.search(expression):
            raise TypeMismatchError(f"C would take {operand} as unsigned, to compare it with the bound "
                                    f"{state.dtype}; bind a signed number, or view the items as unsigned")


def refuse_floor_division(expression: str) -> None:
    """A comment that has no words of its own was meant as one."""
    for comment in re.findall(r"\S[ \t]*//(.*)", expression):
        rest, count = _NUMBER_OR_OPERAND.subn("", comment)
        if count and not re.search(r"\w", rest):
            raise ArgumentError(f"C takes //{comment} as a comment; divide with /, which rounds integers "
                                "towards 0")


def compares_operands(expression: str) -> bool:
    """Whether it has such a comparison as a < b."""
    return bool(_COMPARES_OPERANDS.search(expression))


def fills_by_position(source: str) -> bool:
    """Whether some C makes one of our structs from values with no names."""
    return bool(_BY_POSITION.search(source))
