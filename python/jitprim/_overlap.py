"""Whether a call's arrays overlap. The library sees only the first item of a bound array, or of an output
whose length depends on the data."""

from types import SimpleNamespace
from typing import Any, Iterable, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._places import Memory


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
        if stride < 0:
            low += (length - 1) * stride
        else:
            high += (length - 1) * stride
    return low, high, span


def _as_array(span: Span) -> NDArray[Any]:
    """Never to be read: the memory may be a GPU's."""
    return np.asarray(SimpleNamespace(__array_interface__={
        "version": 3, "data": (span.address, True), "shape": span.shape, "strides": span.strides,
        "typestr": f"|V{span.itemsize}"}))


def _clash(output: Span, other: Span, in_place: bool) -> bool:
    if output.after_the_call or other.after_the_call:
        allowed = not other.written
    else:  # the library sees such a pair, and knows which algorithms work in place
        allowed = in_place and output.address == other.address
    return not allowed and bool(np.shares_memory(_as_array(output), _as_array(other)))


def find_overlap(spans: Iterable[Span], in_place: bool) -> tuple[Span, Span] | None:
    """An output, and another span that has a byte in common with it. A batch has thousands, so this sweeps
    the addresses."""
    reaching: dict[bool, list[tuple[int, Span]]] = {True: [], False: []}  # by whether they are written
    farthest = 0
    for low, high, span in sorted([_bounded(span) for span in spans if 0 not in span.shape]):
        rivals = (True, False) if span.written else (True,)
        for written in rivals if low < farthest else ():
            reaching[written] = [each for each in reaching[written] if each[0] > low]
            for _, earlier in reaching[written]:
                pair = (span, earlier) if span.written else (earlier, span)
                if _clash(*pair, in_place):
                    return pair
        reaching[span.written].append((high, span))
        farthest = max(farthest, high)
    return None
