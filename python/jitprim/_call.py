"""One call of an algorithm: it checks the arguments, and plans the library's descriptors and the call itself.

The library takes pointers and counts on trust, so every length is settled here.
"""

import functools
import math
from typing import Any, Sequence

import numpy as np
from numpy.typing import NDArray

from . import _contexts
from ._binding import Bound, as_op, bind, result_dtype, widened
from ._errors import ArgumentError, CompileError, Error, OutOfMemoryError, TypeMismatchError
from ._items import Computed, Constant, Counting, Discarded, Gathered, Items, Stored, Written, Zip, converted
from ._libraries import is_array
from ._library import check
from ._misreadings import fills_by_position, refuse_mixed_units
from ._operators import builtin_of, expression_of
from ._orders import written_out
from ._overlap import overlaps_itself, span_of
from ._places import Place, Shape
from ._prepared import current_trace, describe_range
from ._shapes import Axes, Lanes, broadcast, require_shape
from ._storage import Storage
from ._trace import Slot
from ._types import (INT64, DType, c_type, dtype_of, fields_of_zip, in_numpys_words, is_number, is_zip,
                     keeps_range, spelled)
from ._values import holds, host_value, is_untyped, listed, listed_like, whole_number
from ._views import Discard, Mapped, Permuted, Rows, Segments, Zipped


def _report(place: Place, spellings: dict[str, str], status: int, earlier_failures: int) -> None:
    """Returns only if the call is worth another try."""
    try:
        check(status)
    except Error as error:
        if isinstance(error, OutOfMemoryError) and not earlier_failures and place.release_spare_memory():
            return
        # A compiler's log quotes the caller's own C.
        error.args = (in_numpys_words(str(error), spellings, not isinstance(error, CompileError)),)
        raise


class Call(Storage):
    """A context manager, which puts the algorithm's and the argument's names before our messages."""

    def __init__(self, algorithm: str) -> None:
        super().__init__(current_trace.get())
        self.algorithm = algorithm
        self._fills_by_position = ""  # an argument

    def __enter__(self) -> "Call":
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if error is None:
            try:
                self._finish()
            except Error as refusal:
                self._name_argument(refusal)
                raise
        elif isinstance(error, Error):
            self._name_argument(error)

    def _name_argument(self, error: Error) -> None:
        if self.argument:
            error.args = (f"{self.algorithm}: {self.argument}: {error}",)

    def _finish(self) -> None:
        self.refuse_overlap(in_place=True)
        for dtype in self.results if self._fills_by_position else ():
            if c_type(dtype).out_of_order:
                self.argument = self._fills_by_position
                raise TypeMismatchError(f"C fills fields in the order of memory, which is not that of "
                                        f"{spelled(dtype)}; name them, as in {{.x = 1, .y = 2}}")
        for copy in self.staged:
            self.launch("copy", *copy)
        place = self.place
        if place.must_wait():
            self.launch("synchronize")
        self.trace.use_contexts(functools.partial(_contexts.borrow, place.device),
                                _contexts.idle[place.device].append,
                                functools.partial(_report, place, self.spellings))

    def run(self, *arguments: object, algorithm: str | None = None) -> None:
        """Takes the C function's arguments after the context. Items go in order, and None is JP_NONE."""
        self.launch(algorithm or self.algorithm,
                    *(each.view() if isinstance(each, Items) else self.c.jp_none() if each is None else each
                      for each in arguments))

    def run_on(self, lanes: Lanes, views: Sequence[object], sizes: Sequence[int], rest: Sequence[object],
               whole: str | None = None, segmented: str | None = None) -> None:
        """The algorithm, or for several lanes its segmented form. n comes before `sizes`."""
        if lanes.count == 1:
            self.run(*views, lanes.length, *sizes, *rest, algorithm=whole)
        else:
            self.run(*views, lanes.walk.n, *sizes, self.c.jp_fixed(lanes.length, lanes.count), *rest,
                     algorithm=segmented or "segmented_" + self.algorithm)

    # ---- Plain values ----

    def number(self, name: str, given: object, bits: int = 63) -> int:
        self.argument = name
        return whole_number(given, bits)

    def dtype(self, given: object, default: DType) -> DType:
        self.argument = "dtype"
        return default if given is None else dtype_of(given)

    @property
    def index_dtype(self) -> DType:
        return self.narrowed(INT64)

    def lanes(self, items: Items, axis: Axes, several: bool = False) -> Lanes:
        self.argument = "axis"
        return Lanes(items.shape, axis, several)

    # ---- Inputs ----

    def counting(self, numbers: range, along: Lanes | None = None) -> Counting:
        try:
            first, (n,), _, step = self.trace.describe(numbers, describe_range)
            ends = first, first + step * (n - 1 if n else 0)
        except OverflowError:
            ends = 1 << 63, 1 << 63
        if not all(holds(INT64, end) for end in ends):
            raise ArgumentError(f"{numbers} is too wide for int64")
        dtype = self.index_dtype if all(holds(self.index_dtype, end) for end in ends) else INT64
        if along is None:
            return Counting(self, first, (n,), (step,), dtype)
        require_shape((n,), (along.length,))
        return self.positions(first, step, along, dtype)

    def positions(self, first: int, step: int, lanes: Lanes, dtype: DType) -> Counting:
        """Numbers that go up along each lane."""
        shape = lanes.walk.shape
        strides = [0] * len(shape)
        for axis in reversed(lanes.axes):
            strides[axis], step = step, step * shape[axis]
        return Counting(self, first, shape, tuple(strides), dtype)

    def uploaded(self, host: NDArray[Any]) -> Items:
        return Stored(self, self.upload(host))

    def _zipped(self, fields: Sequence[Items]) -> Items:
        if not fields:
            raise ArgumentError("zip() takes one array or more")
        for field in fields:
            require_shape(field.shape, fields[0].shape)
        return Zip(self, fields, fields[0].shape)

    def _gathered(self, table: Items, given: object) -> Items:
        indices = self.any_input(self.argument, given)
        if indices.dtype.kind not in "iu" and indices.n:
            raise TypeMismatchError(f"permute() takes integers, not {spelled(indices.dtype)}")
        if indices.dtype.kind not in "iu":  # an empty list
            indices = converted(self, indices, INT64)
        return Gathered(self, table, indices)

    def any_input(self, name: str, given: object) -> Items:
        """Of any shape."""
        self.argument = name
        if isinstance(given, range):
            return self.counting(given)
        if isinstance(given, (list, tuple)):
            return self.uploaded(listed(given))
        if isinstance(given, np.generic):
            return Constant(self, np.array(given).tobytes(), given.dtype)
        if isinstance(given, Zipped):
            return self._zipped([self.any_input(name, field) for field in given._parts])
        if isinstance(given, Permuted):
            return self._gathered(self.any_input(name, given._parts[0]), given._parts[1])
        if isinstance(given, Mapped):
            f, inputs, dtype = given._parts
            operands = self.operands(name, inputs)
            if dtype is None:
                return Computed(self, *self.inferring(name, f, operands))
            return Computed(self, self.elementwise(name, f, operands), operands, dtype_of(dtype))
        memory, _ = self.items_of(given, written=False)
        self.spans.append(span_of(memory, name, written=False))
        return Stored(self, memory)

    def require_one_dimension(self, items: Items) -> None:
        if len(items.shape) != 1:
            raise ArgumentError(f"it has the shape {items.shape}, not one dimension; give x.reshape(-1) for "
                                "its elements, or jitprim.rows(x) for its rows")

    def input(self, name: str, given: object, n: int | None = None) -> Items:
        items = self.any_input(name, given)
        self.require_one_dimension(items)
        if n is not None:
            require_shape(items.shape, (n,))
        return items

    def companion(self, name: str, given: object, lanes: Lanes) -> Items:
        """What goes with keys, item by item. A range counts along each lane."""
        self.argument = name
        items = self.counting(given, lanes) if isinstance(given, range) else self.any_input(name, given)
        require_shape(items.shape, lanes.walk.shape)
        return items

    def spread(self, name: str, given: object, shape: Shape) -> Items:
        """Of that shape, or one value for all of it."""
        items = self.any_input(name, listed([given])[0] if is_untyped(given) else given)
        if isinstance(items, Constant):
            items.shape = shape
        require_shape(items.shape, shape)
        return items

    def operands(self, name: str, given: object) -> list[Items]:
        """One or more, which broadcast. A number of Python's takes the first array's type if it fits."""
        self.argument = name
        if not isinstance(given, (list, tuple)) or all(is_untyped(each) for each in given):
            raise ArgumentError("it takes a list of one input or more")
        arrays = [self.any_input(name, each) for each in given if not is_untyped(each)]
        broadcast([each.shape for each in arrays])
        in_turn = iter(arrays)
        return [self.any_input(name, listed_like([each], arrays[0].dtype)[0]) if is_untyped(each)
                else next(in_turn) for each in given]

    def value(self, name: str, given: object, dtype: DType) -> Items | None:
        """One item, or none. What has no type of its own takes `dtype`."""
        self.argument = name
        if given is None:
            return None
        if is_array(given) or isinstance(given, (Rows, np.generic)):
            items = self.any_input(name, given)
            if items.n != 1:
                raise ArgumentError(f"it has {items.n} items, not 1")
            return items
        if is_zip(dtype):
            fields = fields_of_zip(dtype)
            if not isinstance(given, tuple) or len(given) != len(fields) or any(x is None for x in given):
                raise TypeMismatchError(f"it takes a tuple of {len(fields)}, one for each array of the zip")
            return Zip(self, [item for each, field in zip(given, fields)
                              if (item := self.value(name, each, field))], ())
        host = host_value(given, dtype)
        held = dtype if host.nbytes == dtype.itemsize else host.dtype
        return converted(self, Constant(self, host.tobytes(), held), dtype)

    # ---- Outputs ----

    def _given_output(self, given: object, dtype: DType | None, most: int | None) -> Items:
        """The call reaches no more than `most` items, if it has one dimension."""
        if isinstance(given, Zipped):
            fields = fields_of_zip(dtype) if dtype is not None and is_zip(dtype) else []
            parts = [self._given_output(part, fields[i] if i < len(fields) else None, most)
                     for i, part in enumerate(given._parts)]
            return self._zipped(parts)
        if isinstance(given, Permuted):
            return self._gathered(self._given_output(given._parts[0], dtype, None), given._parts[1])
        if isinstance(given, Discard) and dtype is not None and most is not None:
            return self._new_output((most,), dtype, discards=True)
        memory, array = self.items_of(given, written=True)
        if overlaps_itself(memory):
            raise ArgumentError("its items overlap")
        reached = memory
        if most is not None and len(memory.shape) == 1 and most < memory.shape[0]:
            reached = memory._replace(shape=(most,))
        self.spans.append(span_of(reached, self.argument, written=True))
        return Written(self, memory, array)

    def _new_output(self, shape: Shape, dtype: DType, zeroed: bool = False, discards: bool = False) -> Items:
        if is_zip(dtype):
            return Zip(self, [self._new_output(shape, field, zeroed, discards)
                              for field in fields_of_zip(dtype)], shape)
        if discards:
            return Discarded(self, shape, dtype)
        return Written(self, *self.allocate(shape, dtype, zeroed))

    def any_output(self, name: str, given: object) -> Items:
        self.argument = name
        return self._given_output(given, None, None)

    def broadcast_output(self, name: str, given: object, shape: Shape, dtype: DType) -> Items:
        """The caller's may have a larger shape."""
        if given is None or isinstance(given, Discard):
            return self.output(name, given, shape, dtype)
        self.argument = name
        items = self._given_output(given, dtype, None)
        if len(items.shape) < 2 and len(shape) < 2 and not (items.n and math.prod(shape) == 1):
            self._require_room(items, math.prod(shape), at_least=False)
        elif items.shape or math.prod(shape) != 1:
            require_shape(items.shape, broadcast([shape, items.shape]))
        return items

    def writable(self, name: str, given: object, n: int | None = None) -> Items:
        """The caller's, of one dimension."""
        items = self.any_output(name, given)
        self.require_one_dimension(items)
        if n is not None:
            self._require_room(items, n, at_least=False)
        return items

    def _require_room(self, items: Items, n: int, at_least: bool) -> None:
        if items.n < n or not at_least and items.n > n:
            raise ArgumentError(f"it has {items.n} items, and needs {'room for ' if at_least else ''}{n}")

    def output(self, name: str, given: object, size: int | Shape, dtype: DType, *, at_least: bool = False,
               zeroed: bool = False) -> Items:
        """The caller's array, or else a new one. `zeroed` is for items that may stay unwritten."""
        self.argument = name
        shape = size if isinstance(size, tuple) else (size,)
        if given is None or isinstance(given, Discard):
            return self._new_output(shape, dtype, zeroed, discards=given is not None)
        n = shape[0] if shape else 1
        items = self._given_output(given, dtype, n if len(shape) < 2 else None)
        if len(shape) > 1 or len(items.shape) > 1:
            require_shape(items.shape, shape)
        else:
            if at_least:
                self.require_one_dimension(items)
            self._require_room(items, n, at_least)
        return items

    # ---- Operators ----

    def _bound(self, name: str, given: object, dtypes: Sequence[DType], writes_state: bool = False,
               is_elementwise: bool = False) -> Bound:
        self.argument = name
        op = as_op(given)
        if own := written_out(op, dtypes, is_elementwise):
            return bind(self, own, (), False)
        refuse_mixed_units(dtypes)
        if isinstance(op._source, str) and fills_by_position(op._source):
            self._fills_by_position = name
        return bind(self, op, dtypes, writes_state)

    def op(self, name: str, given: object, *operands: Items, writes_state: bool = False) -> Slot:
        return self._bound(name, given, [operand.dtype for operand in operands], writes_state).slot

    def op_on(self, name: str, given: object, dtypes: Sequence[DType]) -> Slot:
        return self._bound(name, given, dtypes).slot

    def elementwise(self, name: str, given: object, inputs: list[Items]) -> Slot:
        return self._bound(name, given, [each.dtype for each in inputs], is_elementwise=True).slot

    def inferring(self, name: str, given: object, inputs: list[Items]) -> tuple[Slot, list[Items], DType]:
        """An elementwise operator, the inputs to give it, and its results' type."""
        dtypes = [each.dtype for each in inputs]
        bound = self._bound(name, given, dtypes, is_elementwise=True)
        result = result_dtype(self, bound, dtypes)
        if result is None:
            raise TypeMismatchError("it gives a pointer or a 128-bit integer, which no array holds; cast it, "
                                    "or give a dtype")
        return bound.slot, widened(self, inputs, result) if expression_of(given) else inputs, result

    def accumulating(self, name: str, given: object, items: Items) -> tuple[Slot, DType]:
        """An operator on two of the items, and its results' type if that has their range, else theirs."""
        dtype = items.dtype
        bound = self._bound(name, given, [dtype, dtype])
        if builtin_of(given) or not is_number(dtype):
            return bound.slot, dtype
        result = result_dtype(self, bound, [dtype, dtype])
        return bound.slot, result if result is not None and keeps_range(dtype, result) else dtype

    # ---- Segments ----

    def segments(self, given: object, n: int) -> tuple[Slot, int]:
        """Gives their count too, which for head flags is not known."""
        self.argument = name = "segments"
        if not isinstance(given, Segments):
            raise TypeMismatchError("they come from jitprim.offsets, ranges, fixed or head_flags")
        kind, first, *others = given._parts
        if kind == "fixed":
            length = whole_number(first)
            if length == 0 or n % length:
                raise ArgumentError(f"a length of {length} does not divide {n} items")
            return self.c.jp_fixed(length, n // length), n // length
        if kind == "head_flags":
            return self.c.jp_head_flags(self.input(name, first, n).view()), 0
        bounds = self.input(name, first)
        if kind == "ranges":
            ends = self.input(name, others[0], bounds.n)
            return self.c.jp_ranges(bounds.view(), ends.view(), bounds.n), bounds.n
        if bounds.n == 0:
            raise ArgumentError("there are no offsets; it takes one more than there are segments")
        return self.c.jp_offsets(bounds.view(), bounds.n - 1), bounds.n - 1


class Count:
    """How many items a call wrote. It comes to the host, unless the caller gives an array for it."""

    def __init__(self, call: Call, name: str, given: object) -> None:
        self.value: int | None = None
        if given is None:
            self.value = call.trace.variable()
            self.view: Slot = call.c.jp_result(call.trace.pointer(self.value), c_type(INT64).descriptor)
        else:
            self.view = call.output(name, given, 1, INT64).view()
