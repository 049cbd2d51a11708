"""The memory of one call: that of its arguments, and that which it allocates."""

import contextlib
import functools
import operator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import ArgumentError, Error, TypeMismatchError
from ._fields import columns, copy_fields, has_gaps, may_hide_fields
from ._libraries import library_of
from ._overlap import Span, find_overlap, span_of
from ._places import NUMPY, Facts, Memory, Place, Shape, dense
from ._trace import Trace
from ._types import CType, DType, c_type, dtype_of, require_native, spelled
from ._views import Rows


class Storage:
    def __init__(self, trace: Trace) -> None:
        self.trace, self.c = trace, trace.c
        self.argument = ""  # the one at hand, for messages
        self.spans: list[Span] = []
        self.spellings: dict[str, str] = {}
        self.results: list[DType] = []  # the types that operators may make
        self.reads_out_of_order = False
        self.staged: list[tuple[Any, Any, int]] = []  # a view, the one that it is then copied to, and n
        self._first_array = ""
        self._row_types: dict[DType, DType] = {}
        self._has_stream = False

    def type(self, dtype: DType) -> CType:
        described = c_type(dtype)
        self.spellings |= described.spellings
        return described

    def result_type(self, dtype: DType) -> int:
        self.results.append(dtype)
        return self.type(dtype).descriptor

    @functools.cached_property
    def place(self) -> Place:
        """That of the first array, even for the lists and ranges that come before it."""
        for array in self.trace.arrays:
            with contextlib.suppress(Error):  # which comes again, with the argument's name
                if library := library_of(type(array)):
                    return library.interpret(array, library.describe(array)[3]).place
        return NUMPY

    def narrowed(self, dtype: DType) -> DType:
        return self.place.narrowed(dtype)

    def _read(self, array: object) -> tuple[Memory, Facts]:
        library = library_of(type(array))
        if library is None:
            raise TypeMismatchError(f"it is a {type(array).__name__}, not an array that speaks DLPack; "
                                    "numpy.asarray may make one of it")
        address, shape, strides, kind = self.trace.describe(array, library.describe)
        facts = library.interpret(array, kind)
        return Memory(address, tuple(shape), tuple(each * facts.stride_unit for each in strides),
                      facts.dtype), facts

    def memory(self, array: object, written: bool = False) -> Memory:
        memory, facts = self._read(array)
        if facts.place != self.place:
            other = self._first_array or "another argument"
            raise ArgumentError(f"it is {facts.place}, but {other} is {self.place}")
        self._first_array = self._first_array or self.argument
        if not written:
            return memory
        if not facts.writable:
            raise ArgumentError("it is read-only")
        if notify := facts.place.write_notifier():
            self.trace.after(notify, array)
        if has_gaps(memory.dtype):
            self.trace.serve_once()  # since the next one may have another owner
        return self._stand_in(array) if may_hide_fields(array) else memory

    def is_writable(self, array: object) -> bool:
        return self._read(array)[1].writable

    def _stand_in(self, output: Any) -> Memory:
        c_type(output.dtype)  # refuses fields that are not to be copied
        stand_in = np.zeros(output.shape, output.dtype)
        copy_fields(output, stand_in)
        self.trace.after(copy_fields, stand_in, output)
        self.spans += (span_of(self._read(column)[0], self.argument, True, True)
                       for column in columns(output))
        return self._read(stand_in)[0]

    def dense_memory(self, array: object, written: bool = False) -> tuple[Memory, int]:
        """For what the device reaches by a pointer. Gives its size in bytes too."""
        memory = self.memory(array, written)
        size = memory.dense_size()
        if size is None:
            raise ArgumentError("it is not contiguous")
        self.spans.append(span_of(memory, self.argument, written))
        return memory, size

    def items_of(self, given: object, written: bool) -> tuple[Memory, Any]:
        """For an array, or its rows. Gives the array too."""
        if not isinstance(given, Rows):
            return self.memory(given, written), given
        array, dtype = given._parts
        return self._as_rows(self.memory(array, written), dtype), array

    def pointed_to(self, given: object, written: bool, may_overlap: bool = False) -> Memory:
        array, dtype = given._parts if isinstance(given, Rows) else (given, None)
        memory, _ = self.dense_memory(array, written)
        if may_overlap:
            self.spans.pop()
        return self._as_rows(memory, dtype) if isinstance(given, Rows) else memory

    def _as_rows(self, memory: Memory, wanted: object) -> Memory:
        size = memory.dense_size(1)
        if len(memory.shape) < 2 or size is None:
            raise ArgumentError("rows() takes two dimensions or more, with each row contiguous")
        require_native(memory.dtype)
        row = np.dtype((memory.dtype, tuple(operator.index(length) for length in memory.shape[1:])))
        dtype = row if wanted is None else dtype_of(wanted)
        if dtype.itemsize != size or row.hasobject:
            raise TypeMismatchError(f"a row has {size} bytes of {spelled(memory.dtype)}, and an item of "
                                    f"{spelled(dtype)} has {dtype.itemsize}")
        if dtype.names:
            self._row_types.setdefault(dtype, row)
        return Memory(memory.address, memory.shape[:1], memory.strides[:1], dtype)

    def allocate(self, shape: Shape, dtype: DType, zeroed: bool = False) -> tuple[Memory, Any]:
        """Gives the array too."""
        self.type(dtype)
        place, trace = self.place, self.trace
        if place.narrowed(dtype) != dtype:
            raise TypeMismatchError(f"{place} cannot be of {spelled(dtype)} while its library's 64-bit types "
                                    "are turned off")
        element, row = place.element(self._row_types.get(dtype, dtype))
        is_direct = bool(shape) or place.allocates_scalars
        array = trace.before(*place.allocation((*(shape if is_direct else (1,)), *row), element, zeroed))
        memory = dense(trace.word_before(place.address_getter(), array), shape, dtype)
        return memory, array if is_direct else trace.after(place.scalar_getter(row), array)

    def upload(self, host: NDArray[Any]) -> Memory:
        """As bytes, which every library has."""
        self.type(host.dtype)
        array = self.trace.before(self.place.upload, host.view(np.uint8))
        return dense(self.trace.word_before(self.place.address_getter(), array), host.shape, host.dtype)

    def refuse_overlap(self, in_place: bool) -> None:
        if any(span.written for span in self.spans) and (pair := find_overlap(self.spans, in_place)):
            self.argument = pair[0].name
            raise ArgumentError(f"it overlaps {pair[1].name}")

    def launch(self, algorithm: str, *arguments: object) -> None:
        if not self._has_stream:
            getter = self.place.stream_getter()
            self.c.jp_set_stream(self.trace.context, getter and self.trace.word_before(getter))
            self._has_stream = True
        self.trace.call("jp_" + algorithm, self.trace.context, *arguments)
