"""The library's views have one dimension. These say in what order one goes through an array of several."""

import math
import operator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Sequence, TypeAlias

from ._errors import ArgumentError, TypeMismatchError
from ._places import Shape

Axes: TypeAlias = int | tuple[int, ...] | None


class Run(NamedTuple):
    length: int
    stride: int


@dataclass(frozen=True, eq=False)
class Walk:
    shape: Shape
    order: tuple[int, ...]  # the axes, with the fastest last
    cut: tuple[int, int, int] | None = None  # an axis, and the start and length of the part that is taken

    def _length(self, axis: int) -> int:
        return self.cut[2] if self.cut and self.cut[0] == axis else self.shape[axis]

    @property
    def n(self) -> int:
        return math.prod(self._length(axis) for axis in self.order)

    def through(self, shape: Shape, strides: Shape) -> tuple[int, list[Run]]:
        """Its start in an array that broadcasts to its shape, and its fewest runs, the fastest first."""
        start = 0
        runs: list[Run] = []
        for axis in reversed(self.order):
            own, length = axis - len(self.shape), self._length(axis)
            repeats = -own > len(shape) or shape[own] is not self.shape[axis] and shape[own] == 1
            stride = 0 if repeats else strides[own]
            if self.cut and self.cut[0] == axis:
                start = self.cut[1] * stride
            if length == 1:
                continue
            if runs and stride == runs[-1].length * runs[-1].stride:
                runs[-1] = Run(runs[-1].length * length, runs[-1].stride)
            else:
                runs.append(Run(length, stride))
        return start, runs


def in_order(shape: Shape) -> Walk:
    return Walk(shape, tuple(range(len(shape))))


def broadcast(shapes: Sequence[Shape]) -> Shape:
    whole = shapes[0]
    for shape in shapes[1:]:
        rank = max(len(whole), len(shape))
        pairs = list(zip((1,) * (rank - len(whole)) + whole, (1,) * (rank - len(shape)) + shape))
        if not all(a == b or a == 1 or b == 1 for a, b in pairs):
            raise ArgumentError(f"it has {shape[0]} items, not {whole[0]}" if rank == 1
                                else f"the shapes {whole} and {shape} do not broadcast")
        whole = tuple(a if a == b or b == 1 else b for a, b in pairs)
    return whole


def require_shape(shape: Shape, wanted: Shape) -> None:
    if len(shape) != len(wanted) or shape != wanted:
        raise ArgumentError(f"it has {shape[0]} items, not {wanted[0]}" if len(shape) == len(wanted) == 1
                            else f"it has the shape {shape}, not {wanted}")


def _axis(given: Any, rank: int) -> int:
    try:
        axis = operator.index(given)
    except TypeError:
        raise TypeMismatchError(f"{given!r} is no integer") from None
    if not -rank <= axis < rank:
        raise ArgumentError(f"{axis} is out of range for {rank} dimension{'' if rank == 1 else 's'}")
    return axis % rank


class Lanes:
    """An array as stretches along some of its axes, one after another. With None it is one stretch."""

    def __init__(self, shape: Shape, given: Axes, several: bool = False) -> None:
        listed = given if several and isinstance(given, tuple) else (given,)
        every = range(len(shape))
        self.axes = list(every) if given is None else sorted(_axis(each, len(shape)) for each in listed)
        if len(set(self.axes)) < len(self.axes):
            raise ArgumentError(f"{given} has an axis twice")
        self._flattens = given is None
        self._others = [axis for axis in every if axis not in self.axes]
        self.walk = Walk(shape, (*self._others, *self.axes))
        self.length: int = math.prod(shape[axis] for axis in self.axes)
        self.count: int = math.prod(shape[axis] for axis in self._others)

    def resized(self, length: int) -> Walk:
        """For results that have so many items in each lane."""
        if self._flattens:
            return in_order((length,))
        shape = list(self.walk.shape)
        shape[self.axes[0]] = length
        return replace(self.walk, shape=tuple(shape))

    def reduced(self, keepdims: bool) -> Walk:
        """For results that have one."""
        return in_order(tuple(1 if axis in self.axes else length
                              for axis, length in enumerate(self.walk.shape)
                              if keepdims or axis not in self.axes))
