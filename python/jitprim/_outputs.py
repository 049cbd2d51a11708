"""Checking the outputs that a caller gives, and allocating the others."""

import math

from ._errors import ArgumentError
from ._inputs import Inputs
from ._items import Discarded, Forwarded, Items, Written, Zip
from ._overlap import overlaps_itself, span_of
from ._places import Shape
from ._shapes import broadcast, require_shape
from ._types import DType, dtype_of, fields_of_zip, is_zip
from ._views import Counted, Discard, MappedOutput, Permuted, Zipped


class Outputs(Inputs):
    def _given_output(self, given: object, dtype: DType | None, most: int | None) -> Items:
        """The call reaches no more than `most` items, if it has one dimension."""
        if isinstance(given, Zipped):
            fields = fields_of_zip(dtype) if dtype is not None and is_zip(dtype) else []
            parts = [self._given_output(part, fields[i] if i < len(fields) else None, most)
                     for i, part in enumerate(given._parts)]
            return self._zipped(parts)
        if isinstance(given, Permuted):
            return self._gathered(self._given_output(given._parts[0], dtype, None), given._parts[1])
        if isinstance(given, Counted):
            return self._shortened(self._given_output(given._parts[0], dtype, most), given._parts[1])
        if isinstance(given, MappedOutput):
            f, target, taken = given._parts
            dtype = dtype_of(taken)
            return Forwarded(self, self.op_on(self.argument, f, [dtype]),
                             self._given_output(target, dtype, most), dtype)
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
            zeroed = zeroed or self.is_counted and not at_least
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
