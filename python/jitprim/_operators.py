"""Operators, as the caller describes them."""

from dataclasses import dataclass, replace
from typing import TypeAlias


@dataclass(frozen=True, eq=False)
class Op:
    """An operator: from expr() or function(), or built in. ~op negates a predicate."""

    _name: str | None
    _source: str | None
    _state: object = None
    _negated: bool = False

    def bind(self, state: object) -> "Op":
        """With state: `s` in an expression, or a function's last parameter.

        An array or a tensor becomes a pointer, a NumPy scalar keeps its type, an int is an int64_t and a
        float a double. New state does not compile again.
        """
        return replace(self, _state=state)

    def __invert__(self) -> "Op":
        return replace(self, _negated=not self._negated)


Operator: TypeAlias = Op | str  # a string is an expression


def expression_of(op: object) -> str | None:
    """Its text, if it is an expression."""
    if isinstance(op, Op):
        return op._source if op._name is None and isinstance(op._source, str) else None
    return op if isinstance(op, str) else None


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
