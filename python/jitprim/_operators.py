"""Operators, as the caller describes them."""

import math
import operator
import struct
from bisect import bisect_left
from typing import Any, TypeAlias

import numpy as np


class Composite:
    """An argument that is made of others, and never changes."""

    __slots__ = ("_parts",)
    _parts: tuple[Any, ...]

    def __init__(self, *parts: Any) -> None:
        self._parts = parts


# Numbers up to each of these, and past the one before, fit the same types.
_INTEGERS = [(1 << 7) - 1, (1 << 8) - 1, (1 << 15) - 1, 65504, (1 << 16) - 1, (1 << 31) - 1, (1 << 32) - 1,
             (1 << 63) - 1, (1 << 64) - 1]
_NEGATED_INTEGERS = [1 << 7, 1 << 15, 65504, 1 << 31, 1 << 63]
_FLOATS = [65504.0, float(np.finfo(np.float32).max), float(np.finfo(np.float64).max)]
_BITS, _DOUBLE = struct.Struct("q"), struct.Struct("d")


class Number:
    """One of at most 8 bytes, which a plan takes anew on each call. The plan may depend only on `like`, which
    has its type and sign and fits the same types."""

    __slots__ = ("value", "description")

    def __init__(self, value: Any, bits: int, like: Any) -> None:
        self.value = value
        self.description = bits, (), (), (type(like), like)

    @property
    def like(self) -> Any:
        return self.description[3][1]


describe_number = operator.attrgetter("description")


def as_number(value: Any) -> Any:
    """A Number if it can be one, and else itself."""
    if type(value) is int and -1 << 63 <= value < 1 << 64:
        if value < 0:
            return Number(value, value, -_NEGATED_INTEGERS[bisect_left(_NEGATED_INTEGERS, -value)])
        return Number(value, value - (value >> 63 << 64), _INTEGERS[bisect_left(_INTEGERS, value)])
    if type(value) is float:
        like = _FLOATS[bisect_left(_FLOATS, abs(value)) if math.isfinite(value) else 0]
        return Number(value, _BITS.unpack(_DOUBLE.pack(value))[0], like)
    if isinstance(value, np.number) and value.dtype.kind in "iuf" and value.itemsize <= 8:
        bits = _BITS.unpack(value.tobytes().ljust(8, b"\0"))[0]
        return Number(value, bits, value.dtype.type(-1 if value < 0 else 0))
    return value


class Op(Composite):
    """An operator: from expr() or function(), or built in. ~op negates a predicate."""

    __slots__ = ("_name", "_source", "_negated", "_state", "_uses")

    def __init__(self, name: str | None, source: str | None, negated: bool = False, state: object = None,
                 uses: tuple[tuple[str, object], ...] = ()) -> None:
        self._parts = name, source, negated, state, uses
        self._name, self._source, self._negated, self._state, self._uses = self._parts

    def bind(self, state: object) -> "Op":
        """With state: `s` in an expression, or a function's last parameter.

        An array or a tensor becomes a pointer, a NumPy scalar keeps its type, an int is an int64_t and a
        float a double. New state does not compile again.
        """
        return Op(self._name, self._source, self._negated, as_number(state), self._uses)

    def using(self, /, **dtypes: object) -> "Op":
        """With names by which its source can refer to dtypes, as in op.using(point=points.dtype)."""
        return Op(self._name, self._source, self._negated, self._state, tuple(dtypes.items()))

    def __invert__(self) -> "Op":
        return Op(self._name, self._source, not self._negated, self._state, self._uses)

    def __repr__(self) -> str:
        text = (f"jitprim.{str(self._name).upper()}" if self._source is None
                else f"jitprim.expr({self._source!r})" if self._name is None
                else f"jitprim.function({self._name!r}, ...)")
        using = ".using(...)" * bool(self._uses)
        return "~" * self._negated + text + using + ".bind(...)" * (self._state is not None)


Operator: TypeAlias = Op | str  # a string is an expression


def expression_of(op: object) -> str | None:
    """Its text, if it is an expression."""
    if isinstance(op, Op):
        return op._source if op._name is None and isinstance(op._source, str) else None
    return op if isinstance(op, str) else None


def builtin_of(op: object) -> str | None:
    """Its name, if it is built in."""
    return op._name if isinstance(op, Op) and op._source is None else None


def expr(expression: str) -> Op:
    """A C expression over the operands a to p."""
    return Op(None, expression)


def function(name: str, source: str) -> Op:
    """The function of that name in some C. jp_type_a, jp_type_b ... and jp_type_result name its types."""
    return Op(name, source)


SUM = Op("sum", None)
PRODUCT = Op("product", None)
MINUS = Op("minus", None)
MIN = Op("min", None)
MAX = Op("max", None)
ARG_MIN = Op("arg_min", None)
ARG_MAX = Op("arg_max", None)
AND = Op("and", None)
OR = Op("or", None)
XOR = Op("xor", None)
EQUAL = Op("equal", None)
NOT_EQUAL = Op("not_equal", None)
LESS = Op("less", None)
GREATER = Op("greater", None)
IDENTITY = Op("identity", None)
