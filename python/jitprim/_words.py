"""Integers that a plan takes anew on each call: addresses, lengths, strides, and what is computed from them.

A Word stands wherever an int does. Its arithmetic is added to the plan. Whatever else is learnt of it becomes
a guard, so the plan serves only calls on which this code would have gone the same way.
"""

import numbers
import operator
from typing import Any, Callable, Protocol


class Recorder(Protocol):
    def compute(self, operation: str, a: Any, b: Any, value: int | None) -> Any: ...

    def expect(self, relation: str, a: Any, b: Any) -> None: ...


def fits(number: int) -> bool:
    return -1 << 63 <= number < 1 << 63


def _value(number: Any) -> Any:
    return number.value if isinstance(number, Word) else number


def _recorder(a: Any, b: Any) -> Recorder:
    word: Word = a if isinstance(a, Word) else b
    return word.recorder


def _compute(operation: str, function: Callable[[int, int], int], a: Any, b: Any) -> Any:
    recorder = _recorder(a, b)
    values = _value(a), _value(b)
    if None in values:
        return recorder.compute(operation, a, b, None)
    value = function(*values)
    if all(fits(each) for each in (*values, value)) and (operation != "divide" or values[1] > 0):
        return recorder.compute(operation, a, b, value)
    return function(operator.index(a), operator.index(b))


def _compare(holds: str, fails: str, function: Callable[[int, int], bool], a: Any, b: Any) -> Any:
    if not isinstance(a, (int, Word)) or not isinstance(b, (int, Word)):
        return NotImplemented
    answer = function(_value(a), _value(b))
    if a is not b and fits(_value(a)) and fits(_value(b)):
        _recorder(a, b).expect(holds if answer else fails, a, b)
    return answer


def _is(number: Any, constant: int) -> bool:
    return isinstance(number, int) and number == constant


class Word:
    """Its value is None if only running the plan gives it, as with a result's address or a count."""

    def __init__(self, recorder: Recorder, at: int, value: int | None) -> None:
        self.recorder, self.at, self.value = recorder, at, value

    def __add__(self, other: Any) -> Any:
        return self if _is(other, 0) else _compute("add", operator.add, self, other)

    def __sub__(self, other: Any) -> Any:
        return self if _is(other, 0) else _compute("subtract", operator.sub, self, other)

    def __rsub__(self, other: Any) -> Any:
        return _compute("subtract", operator.sub, other, self)

    def __mul__(self, other: Any) -> Any:
        if _is(other, 0) or _is(other, 1):
            return self if other else 0
        return _compute("multiply", operator.mul, self, other)

    __radd__, __rmul__ = __add__, __mul__

    def __floordiv__(self, other: Any) -> Any:
        return self if _is(other, 1) else _compute("divide", operator.floordiv, self, other)

    def __rfloordiv__(self, other: Any) -> Any:
        return _compute("divide", operator.floordiv, other, self)

    def __mod__(self, other: Any) -> Any:
        return 0 if _is(other, 1) else self - self // other * other

    def __rmod__(self, other: Any) -> Any:
        return other - other // self * self

    def __abs__(self) -> Any:
        return greatest(self, 0 - self)

    def __lt__(self, other: Any) -> Any:
        return _compare("less", "at_least", operator.lt, self, other)

    def __gt__(self, other: Any) -> Any:
        return _compare("less", "at_least", operator.lt, other, self)

    def __ge__(self, other: Any) -> Any:
        return _compare("at_least", "less", operator.ge, self, other)

    def __le__(self, other: Any) -> Any:
        return _compare("at_least", "less", operator.ge, other, self)

    def __eq__(self, other: Any) -> Any:
        return _compare("equal", "unequal", operator.eq, self, other)

    def __bool__(self) -> bool:
        return not self == 0

    def __index__(self) -> int:
        assert self.value is not None
        self.recorder.expect("equal", self, self.value)
        return self.value

    def __hash__(self) -> int:
        return hash(operator.index(self))

    def __repr__(self) -> str:
        """Only for errors, which leave no plan."""
        return repr(self.value)


numbers.Integral.register(Word)


def greatest(a: Any, b: Any) -> Any:
    """Unlike max, it needs no guard."""
    return _compute("greatest", max, a, b) if isinstance(a, Word) or isinstance(b, Word) else max(a, b)


def is_late(number: object) -> bool:
    return isinstance(number, Word) and number.value is None
