"""Whether a call's arrays overlap. The library sees only the first item of a bound array, or of an output
whose length depends on the data."""

import itertools
import operator
from types import SimpleNamespace
from typing import Any, Iterable, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._places import Memory
from ._words import greatest

_MOST_PAIRED = 24  # spans, past which they are sorted


class Span(NamedTuple):
    """The memory of one argument."""

    address: int
    shape: tuple[int, ...]
    strides: tuple[int, ...]
    itemsize: int
    name: str
    written: bool
    after_the_call: bool = False  # is when it is written, so it may overlap what the call reads


def span_of(memory: Memory, name: str, written: bool, after_the_call: bool = False) -> Span:
    return Span(memory.address, memory.shape, memory.strides, memory.dtype.itemsize, name, written,
                after_the_call)


def _bounded(span: Span) -> tuple[int, int, Span]:
    low, high = span.address, span.address + span.itemsize
    for length, stride in zip(span.shape, span.strides):
        reach = (length - 1) * stride
        upward = greatest(reach, 0)
        low, high = low + reach - upward, high + upward
    return low, high, span


def _as_array(span: Span) -> NDArray[Any]:
    """Never to be read: the memory may be a GPU's."""
    return np.asarray(SimpleNamespace(__array_interface__={
        "version": 3, "data": (operator.index(span.address), True), "typestr": f"|V{span.itemsize}",
        "shape": tuple(map(operator.index, span.shape)),
        "strides": tuple(map(operator.index, span.strides))}))


def _clash(output: Span, other: Span, in_place: bool) -> bool:
    if output.after_the_call or other.after_the_call:
        allowed = not other.written
    else:  # the library sees such a pair, and knows which algorithms work in place
        allowed = in_place and output.address == other.address
    return not allowed and bool(np.shares_memory(_as_array(output), _as_array(other)))


def _clashing(one: Span, other: Span, in_place: bool) -> tuple[Span, Span] | None:
    pair = (other, one) if other.written else (one, other)
    return pair if pair[0].written and _clash(*pair, in_place) else None


def overlaps_itself(memory: Memory) -> bool:
    """The library sees that for itself, in an array of one dimension."""
    if len(memory.shape) < 2 or memory.dense_size() is not None:
        return False
    extent = memory.dtype.itemsize
    for stride, length in sorted((abs(stride), length)
                                 for stride, length in zip(memory.strides, memory.shape)):
        if length > 1 and stride < extent:
            return True
        extent += (length - 1) * stride
    return False


def find_overlap(spans: Iterable[Span], in_place: bool) -> tuple[Span, Span] | None:
    """An output, and another span that has a byte in common with it."""
    bounded = [_bounded(span) for span in spans if 0 not in span.shape]
    if len(bounded) > _MOST_PAIRED:
        return _sweep(bounded, in_place)
    # This asks nothing of the addresses' order, so one plan serves wherever the arrays lie.
    for (low, high, one), (other_low, other_high, other) in itertools.combinations(bounded, 2):
        if (one.written or other.written) and greatest(low - other_high, other_low - high) < 0:
            if pair := _clashing(one, other, in_place):
                return pair
    return None


def _sweep(bounded: list[tuple[int, int, Span]], in_place: bool) -> tuple[Span, Span] | None:
    """For a batch, which may have thousands."""
    reaching: dict[bool, list[tuple[int, Span]]] = {True: [], False: []}  # by whether they are written
    farthest = 0
    for low, high, span in sorted(bounded, key=operator.itemgetter(0)):
        rivals = (True, False) if span.written else (True,)
        for written in rivals if low < farthest else ():
            reaching[written] = [each for each in reaching[written] if each[0] > low]
            for _, earlier in reaching[written]:
                if pair := _clashing(earlier, span, in_place):
                    return pair
        reaching[span.written].append((high, span))
        farthest = max(farthest, high)
    return None
