"""Reading a call's inputs, and the operators that may lie inside them."""

import math
import struct
from typing import Any, Sequence

import numpy as np
from numpy.typing import NDArray

from ._binding import Bound, as_op, bind, result_dtype, widened
from ._errors import ArgumentError, TypeMismatchError
from ._items import Computed, Constant, Counting, Gathered, Items, Shortened, Stored, Zip, converted
from ._libraries import is_array
from ._misreadings import fills_by_position, refuse_mixed_units
from ._operators import Number, builtin_of, describe_number, expression_of
from ._orders import written_out
from ._overlap import span_of
from ._places import Shape
from ._prepared import describe_range
from ._shapes import Lanes, broadcast, require_shape
from ._storage import Storage
from ._trace import Slot
from ._types import (FLOAT32, FLOAT64, INT64, DType, dtype_of, fields_of_zip, is_float, is_number, is_zip,
                     keeps_range, spelled)
from ._values import holds, host_value, is_untyped, listed, type_beside
from ._views import Counted, Mapped, Permuted, Rows, Zipped


def _bits_as(code: str, number: Number) -> int:
    """NumPy's and struct's codes for floats are the same."""
    return int.from_bytes(struct.pack(code, number.value), "little", signed=True)


class Inputs(Storage):
    _fills_by_position = ""  # an argument
    is_counted = False  # some length is known only to the device

    @property
    def index_dtype(self) -> DType:
        return self.narrowed(INT64)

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

    def _narrowed_if_whole(self, host: NDArray[Any]) -> NDArray[Any]:
        """A list of integers has a range's type."""
        narrow = host.astype(self.index_dtype, copy=False) if host.dtype == INT64 else host
        return narrow if (narrow == host).all() else host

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

    def device_count(self, given: object) -> Items:
        """For counted() or counted_segments()."""
        name, earlier = self.argument, len(self.spans)
        self.argument = f"{name}: count"
        count = (self._changing(given, INT64) if isinstance(given, Number)
                 else self.any_input(self.argument, given))
        if count.n != 1:
            raise ArgumentError(f"it has {count.n} items, not 1")
        if count.dtype.kind not in "biu":
            raise TypeMismatchError(f"it is {spelled(count.dtype)}, not an integer")
        # The library copies a count before it writes over it.
        self.spans[earlier:] = [span for span in self.spans[earlier:] if math.prod(span.shape) != 1]
        self.argument, self.is_counted = name, True
        return count

    def _shortened(self, items: Items, count: object) -> Items:
        self.require_one_dimension(items)
        return Shortened(self, items, self.device_count(count))

    def any_input(self, name: str, given: object) -> Items:
        """Of any shape."""
        self.argument = name
        if isinstance(given, range):
            return self.counting(given)
        if isinstance(given, (list, tuple)):
            return self.uploaded(self._narrowed_if_whole(listed(given)))
        if isinstance(given, np.generic):
            return Constant(self, np.array(given).tobytes(), given.dtype)
        if isinstance(given, Zipped):
            return self._zipped([self.any_input(name, field) for field in given._parts])
        if isinstance(given, Permuted):
            return self._gathered(self.any_input(name, given._parts[0]), given._parts[1])
        if isinstance(given, Counted):
            return self._shortened(self.any_input(name, given._parts[0]), given._parts[1])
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
        """One or more, which broadcast. A number of Python's takes the arrays' type, as in NumPy 2."""
        self.argument = name
        if not isinstance(given, (list, tuple)) or all(is_untyped(each) for each in given):
            raise ArgumentError("it takes a list of one input or more")
        arrays = [self.any_input(name, each) for each in given if not is_untyped(each)]
        broadcast([each.shape for each in arrays])
        in_turn, dtypes = iter(arrays), [each.dtype for each in arrays]
        return [self._number_beside(each, dtypes) if is_untyped(each) else next(in_turn) for each in given]

    def _number_beside(self, number: Any, dtypes: Sequence[DType]) -> Items:
        dtype = type_beside(number, dtypes)
        if dtype == INT64 and holds(self.index_dtype, number):
            dtype = self.index_dtype
        host = host_value(number, dtype)
        return converted(self, Constant(self, host.tobytes(), host.dtype), dtype)

    def _changing(self, number: Number, dtype: DType) -> Items:
        """The plan serves for other values too, if all that are like this one fit the type."""
        word, like = self.trace.describe(number, describe_number)[0], number.like
        if isinstance(like, np.generic):
            return Constant(self, word, like.dtype)
        if holds(dtype, like) if isinstance(like, int) else dtype == FLOAT64:
            return Constant(self, word, dtype)
        held = dtype if dtype.kind == "f" else FLOAT32  # which the device rounds to bfloat16
        if is_float(dtype) and held.itemsize <= 8 and abs(like) <= float(np.finfo(held).max):
            rounded = self.trace.word_before(_bits_as, held.char, number)
            return converted(self, Constant(self, rounded, held), dtype)
        self.trace.expect("equal", word, describe_number(number)[0])
        return self._fixed(number.value, dtype)

    def _fixed(self, given: object, dtype: DType) -> Items:
        host = host_value(given, dtype)
        held = dtype if host.nbytes == dtype.itemsize else host.dtype
        return converted(self, Constant(self, host.tobytes(), held), dtype)

    def value(self, name: str, given: object, dtype: DType) -> Items | None:
        """One item, or none. What has no type of its own takes `dtype`."""
        self.argument = name
        if given is None:
            return None
        if isinstance(given, Number) and (not is_zip(dtype) or isinstance(given.like, np.generic)):
            return self._changing(given, dtype)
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
        return self._fixed(given, dtype)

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
        expression = expression_of(given)
        return bound.slot, widened(self, expression, inputs, result) if expression else inputs, result

    def accumulating(self, name: str, given: object, items: Items) -> tuple[Slot, DType]:
        """An operator on two of the items, and its results' type if that has their range, else theirs."""
        dtype = items.dtype
        bound = self._bound(name, given, [dtype, dtype])
        if builtin_of(given) or not is_number(dtype):
            return bound.slot, dtype
        result = result_dtype(self, bound, [dtype, dtype])
        return bound.slot, result if result is not None and keeps_range(dtype, result) else dtype
