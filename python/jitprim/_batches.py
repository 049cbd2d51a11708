"""Batched copies. They take lists of arrays, not pointers, so that every range can be checked."""

import operator
from typing import Any, Sequence

import numpy as np

from ._call import Call
from ._errors import ArgumentError, TypeMismatchError
from ._library import lib
from ._operators import Operator
from ._places import Array, Memory
from ._prepared import prepared
from ._types import INT64, c_type, spelled
from ._views import Input


def _ranges(call: Call, name: str, arrays: object, written: bool) -> list[tuple[Memory, int]]:
    call.argument = name
    if not isinstance(arrays, (list, tuple)):
        raise TypeMismatchError("it takes a list of arrays")
    ranges = []
    for index, array in enumerate(arrays):
        call.argument = f"{name}[{index}]"
        memory, size = call.dense_memory(array, written)
        c_type(memory.dtype)
        ranges.append((memory, size))
    return ranges


def _sources(call: Call, sources: object, destinations: list[tuple[Memory, int]], typed: bool) -> Any:
    ranges = _ranges(call, "sources", sources, written=False)
    call.argument = "sources"
    if len(ranges) != len(destinations):
        raise ArgumentError(f"there are {len(ranges)}, and {len(destinations)} destinations")
    for index, ((source, size), (destination, room)) in enumerate(zip(ranges, destinations)):
        call.argument = f"sources[{index}]"
        if typed and source.dtype != destination.dtype:
            raise TypeMismatchError(f"it is of {spelled(source.dtype)}, and its destination of "
                                    f"{spelled(destination.dtype)}")
        if size != room:
            raise ArgumentError(f"it has {size} bytes, and its destination {room}")
    return _pointers(call, ranges)


def _table(call: Call, numbers: list[int], kind: int) -> Any:
    table = call.upload(np.array([operator.index(each) for each in numbers], INT64))
    return call.c.jp_array(table.address, kind)


def _pointers(call: Call, ranges: list[tuple[Memory, int]]) -> Any:
    return _table(call, [memory.address for memory, _ in ranges], lib.jp_builtin_type(b"pointer"))


def _destinations(call: Call, ranges: list[tuple[Memory, int]], unit: int) -> tuple[Any, Any, int]:
    call.refuse_overlap(in_place=False)
    sizes = _table(call, [size // unit for _, size in ranges], c_type(INT64).descriptor)
    return _pointers(call, ranges), sizes, len(ranges)


@prepared
def batch_memcpy(sources: Sequence[Array], destinations: Sequence[Array]) -> None:
    """Copies the bytes of each contiguous source to its destination, which has as many."""
    with Call("batch_memcpy") as call:
        targets = _ranges(call, "destinations", destinations, written=True)
        call.run(_sources(call, sources, targets, typed=False), *_destinations(call, targets, 1))


@prepared
def batch_copy(sources: Sequence[Array] | Input, destinations: Sequence[Array],
               read: Operator | None = None) -> None:
    """Copies each contiguous source to its destination. All have one dtype.

    With `read`, sources has one item for each destination, and destinations[i][j] = read(sources[i], j).
    """
    with Call("batch_copy") as call:
        targets = _ranges(call, "destinations", destinations, written=True)
        item = targets[0][0].dtype if targets else INT64
        for index, (memory, _) in enumerate(targets):
            call.argument = f"destinations[{index}]"
            if memory.dtype != item:
                raise TypeMismatchError(f"it is of {spelled(memory.dtype)}, and the first of {spelled(item)}")
            if read is not None and memory.address % call.type(item).align:
                raise ArgumentError(f"it is not aligned for {spelled(item)}")
        if read is None:
            # As bytes, which need no alignment, and one kernel for all types.
            item = np.dtype(np.uint8)
            origin, op = _sources(call, sources, targets, typed=True), call.c.jp_builtin_op(b"default")
        else:
            origin = call.input("sources", sources, len(targets))
            op = call.op("read", read, origin)
        if targets:
            call.run(origin, *_destinations(call, targets, item.itemsize), call.result_type(item), op)
