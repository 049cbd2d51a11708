"""A call's inputs and outputs, once they are checked. Each has a shape, and gives the library's view of
itself for any walk through a shape that it broadcasts to."""

import math
from typing import Any, Sequence

import numpy as np

from ._errors import ArgumentError
from ._places import Memory, Shape
from ._shapes import Run, Walk, broadcast, in_order
from ._storage import Storage
from ._trace import Slot
from ._types import INT64, UINT64, DType, c_type, zip_of
from ._words import is_late

_SAME_BYTES = (b"same_bytes", b"jp_type_result same_bytes(const jp_type_a *from) "
                              b"{ jp_type_result to; memcpy(&to, from, sizeof to); return to; }")
# A function whose assertion fails gives 0, which is in range.
_CHECKED_INDEX = (b"checked_index", b"""#include <assert.h>
int64_t checked_index(jp_type_a given, int64_t length)
{
    int64_t index = given < 0 ? given + length : (int64_t)given;
    assert(0 <= index && index < length);
    return index;
}""")


def _head(array: Any, count: int) -> Any:
    return array[:count]


class Items:
    def __init__(self, storage: Storage, shape: Shape, dtype: DType) -> None:
        self._storage, self._c = storage, storage.c
        self.shape, self.dtype = shape, dtype

    @property
    def n(self) -> int:
        return math.prod(self.shape)

    def view(self, walk: Walk | None = None) -> Slot:
        view: Slot = self._view(walk or in_order(self.shape))
        return view

    def borrowed(self, walk: Walk | None = None) -> Slot:
        """For a part of another view, which then never runs out of room. The plan's frame holds it."""
        view: Slot = self._c.jp_borrow(self._storage.trace.pointer(self.view(walk)))
        return view

    def _view(self, walk: Walk) -> Any:
        raise NotImplementedError

    def result(self, count: int | None = None) -> Any:
        """Of an output: what the caller gets back, cut to its count if that is known on the host."""
        return None


def _numbers(storage: Storage, first: int, runs: Sequence[Run], dtype: DType) -> Any:
    """A view of `first`, plus each run's stride times the place along it."""
    c, descriptor = storage.c, c_type(dtype).descriptor
    if not runs or len(runs) == 1 and runs[0].stride == 1:
        return c.jp_counting(first, descriptor)
    terms, place = ["s.v[0]"], "a"
    for i in range(1, 2 * len(runs), 2):
        is_slowest = i + 1 == 2 * len(runs)
        terms.append(f"{place}{'' if is_slowest else f' % s.v[{i}]'} * s.v[{i + 1}]")
        place += f" / s.v[{i}]"
    state = storage.trace.array(first, *(number for run in runs for number in run))
    f = c.jp_bind(c.jp_expr(f"(int64_t)({' + '.join(terms)})".encode()), state,
                  c_type(np.dtype((UINT64, (2 * len(runs) + 1,)))).descriptor)
    return c.jp_map(c.jp_counting(0, c_type(UINT64).descriptor), f, descriptor)


def _matrix_of(runs: Sequence[Run]) -> tuple[int, int] | None:
    """The rows and columns, if the runs go down the columns of matrices that have no gaps."""
    if len(runs) not in (2, 3):
        return None
    down, across, *others = runs
    if down.stride != across.length * across.stride or any(run.stride != down.length * down.stride
                                                           for run in others):
        return None
    return down.length, across.length


class Stored(Items):
    """An array, to be read."""

    def __init__(self, storage: Storage, memory: Memory) -> None:
        super().__init__(storage, memory.shape, memory.dtype)
        self.memory, self._type = memory, storage.type(memory.dtype)

    def _view(self, walk: Walk) -> Any:
        start, runs = walk.through(self.shape, self.memory.strides)
        self._storage.reads_out_of_order |= len(runs) > 1 or walk.cut is not None
        return self._in_memory(walk, start, runs, self._c.jp_map)

    def _in_memory(self, walk: Walk, start: int, runs: list[Run], adaptor: Any) -> Any:
        c, size = self._c, self.dtype.itemsize
        address, runs = (self.memory.address + start, runs) if walk.n else (0, [])
        aligned = is_late(address) or not any(each % self._type.align
                                              for each in (address, *(run.stride for run in runs)))
        stored = self._type if aligned else c_type(np.dtype((np.void, size)))
        matrix = _matrix_of(runs)
        if matrix:
            runs = [runs[1]]
        if len(runs) > 1:
            steps = [Run(run.length, run.stride // stored.align) for run in runs]
            view = c.jp_permute(c.jp_strided(address, stored.descriptor, stored.align),
                                _numbers(self._storage, 0, steps, INT64))
        elif runs and runs[0].stride != size:
            view = c.jp_strided(address, stored.descriptor, runs[0].stride)
        else:
            view = c.jp_array(address, stored.descriptor)
        if matrix:
            view = c.jp_transpose(view, *matrix)
        # Such as a field of packed records.
        return view if aligned else adaptor(view, c.jp_function(*_SAME_BYTES), self._type.descriptor)


class Written(Stored):
    """An array, to be written. Where it is an input too, and the library cannot work in place on such views,
    the results go to a temporary one first."""

    def __init__(self, storage: Storage, memory: Memory, array: Any) -> None:
        super().__init__(storage, memory)
        storage.results.append(memory.dtype)
        self._array = array
        self._temporary: Written | None = None

    def _direct(self, walk: Walk) -> Any:
        return self._in_memory(walk, *walk.through(self.shape, self.memory.strides), self._c.jp_map_output)

    def _is_also_read(self) -> bool:
        return not is_late(self.memory.address) and any(
            not span.written and span.address == self.memory.address for span in self._storage.spans)

    def _view(self, walk: Walk) -> Any:
        storage = self._storage
        _, runs = walk.through(self.shape, self.memory.strides)
        if not self._temporary and (storage.reads_out_of_order or len(runs) > 1) and self._is_also_read():
            whole = in_order(self.shape)
            memory, array = storage.allocate(self.shape, self.dtype)
            self._temporary = Written(storage, memory, array)
            # For the items that the algorithm leaves unwritten.
            storage.launch("copy", Stored(storage, self.memory).view(), self._temporary.view(), self.n)
            storage.staged.append((Stored(storage, memory).view(), self._direct(whole), self.n))
        return (self._temporary or self)._direct(walk)

    def result(self, count: int | None = None) -> Any:
        return self._array if count is None else self._storage.trace.after(_head, self._array, count)


class Counting(Items):
    """Numbers that go up by a step for each axis."""

    def __init__(self, storage: Storage, first: int, shape: Shape, steps: Shape, dtype: DType) -> None:
        super().__init__(storage, shape, dtype)
        self.first, self.steps = first, steps

    def _view(self, walk: Walk) -> Any:
        start, runs = walk.through(self.shape, self.steps)
        return _numbers(self._storage, self.first + start, runs if walk.n else [], self.dtype)


class Constant(Items):
    """Its bytes may come as a word, which begins with them."""

    def __init__(self, storage: Storage, data: bytes | int, dtype: DType) -> None:
        super().__init__(storage, (), dtype)
        self._data, self._type = data, storage.type(dtype)

    def _view(self, walk: Walk) -> Any:
        trace = self._storage.trace
        held = trace.data(self._data) if isinstance(self._data, bytes) else self._data
        return self._c.jp_constant(trace.pointer(held), self._type.descriptor)


class Computed(Items):
    def __init__(self, storage: Storage, f: Slot, inputs: Sequence[Items], dtype: DType,
                 descriptor: int | None = None) -> None:
        super().__init__(storage, broadcast([each.shape for each in inputs]), dtype)
        self._f, self._inputs = f, inputs
        self._descriptor = descriptor or storage.result_type(dtype)

    def _view(self, walk: Walk) -> Any:
        views = self._storage.trace.array(*(each.borrowed(walk) for each in self._inputs))
        return self._c.jp_map_n(views, len(self._inputs), self._f, self._descriptor)


def converted(storage: Storage, items: Items, dtype: DType) -> Items:
    """As C converts them."""
    if items.dtype == dtype:
        return items
    return Computed(storage, storage.c.jp_builtin_op(b"identity"), [items], dtype)


class Forwarded(Items):
    """An output that gives f of each item to another."""

    def __init__(self, storage: Storage, f: Slot, target: Items, dtype: DType) -> None:
        super().__init__(storage, target.shape, dtype)
        self._f, self._target, self._descriptor = f, target, storage.result_type(dtype)

    def _view(self, walk: Walk) -> Any:
        return self._c.jp_map_output(self._target.borrowed(walk), self._f, self._descriptor)

    def result(self, count: int | None = None) -> Any:
        return self._target.result(count)


class Zip(Items):
    def __init__(self, storage: Storage, fields: Sequence[Items], shape: Shape) -> None:
        super().__init__(storage, shape, zip_of([field.dtype for field in fields]))
        self._fields = fields

    def _view(self, walk: Walk) -> Any:
        views = self._storage.trace.array(*(field.borrowed(walk) for field in self._fields))
        return self._c.jp_zip(views, len(self._fields), None)

    def result(self, count: int | None = None) -> Any:
        return tuple(field.result(count) for field in self._fields)


class Gathered(Items):
    def __init__(self, storage: Storage, table: Items, indices: Items) -> None:
        super().__init__(storage, indices.shape, table.dtype)
        if table.n == 0 and indices.n:
            raise ArgumentError("there are no items for the indices to name")
        self._table, self._indices = table, indices

    def _view(self, walk: Walk) -> Any:
        c, index = self._c, c_type(INT64).descriptor
        self._storage.reads_out_of_order = True
        checked = c.jp_bind(c.jp_function(*_CHECKED_INDEX), self._storage.trace.array(self._table.n), index)
        return c.jp_permute(self._table.borrowed(), c.jp_map(self._indices.borrowed(walk), checked, index))

    def result(self, count: int | None = None) -> Any:
        return self._table.result()


class Shortened(Items):
    """Its shape is the capacity."""

    def __init__(self, storage: Storage, items: Items, count: Items) -> None:
        super().__init__(storage, items.shape, items.dtype)
        self._items, self._count, self._argument = items, count, storage.argument

    def _view(self, walk: Walk) -> Any:
        if len(walk.shape) != 1 or walk.shape != self.shape:
            self._storage.argument = self._argument
            raise ArgumentError(f"it is counted, so its shape {self.shape} cannot broadcast to {walk.shape}")
        return self._c.jp_counted(self._items.borrowed(walk), self._count.borrowed())

    def result(self, count: int | None = None) -> Any:
        return self._items.result(count)


class Discarded(Items):
    def _view(self, walk: Walk) -> Any:
        return self._c.jp_discard(self._storage.result_type(self.dtype))
