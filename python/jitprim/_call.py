"""One call of an algorithm: it checks the arguments, makes the library's descriptors of them, and runs.

The library takes pointers and counts on trust, so every length is settled here.
"""

import ctypes
from ctypes import c_int64, c_size_t, c_ssize_t, c_void_p
from dataclasses import dataclass
from typing import Any, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from . import _contexts
from ._errors import ArgumentError, CompileError, Error, OutOfMemoryError, TypeMismatchError
from ._fields import columns, copy_fields, may_hide_fields
from ._library import JpOp, JpSegments, JpView, lib
from ._operands import fills_by_position, refuse_lost_sign, refuse_mixed_units
from ._operators import IDENTITY, Op, expr, expression_of, function
from ._overlap import Span, find_overlap, span_of
from ._places import NUMPY, Memory, Place, is_array, memory_of
from ._types import INT64, CType, DType, c_type, dtype_of, in_numpys_words, require_native, spelled
from ._values import host_value, listed, natural_dtype, whole_number
from ._views import Mapped, Rows, Segments

_SAME_BYTES = function("same_bytes", "jp_type_result same_bytes(const jp_type_a *from) "
                       "{ jp_type_result to; memcpy(&to, from, sizeof to); return to; }")


@dataclass
class Items:
    view: JpView
    n: int
    dtype: DType
    array: Any = None  # of an output: what the caller gets back

    def first(self, count: int | None) -> Any:
        """The whole output, if its count is not known on the host."""
        return self.array[:count]

    def only(self, given: object) -> Any:
        """An output of one item: a NumPy scalar or a tensor of no dimensions, unless it is the caller's."""
        return self.array[0] if given is None else self.array


class Call:
    """A context manager, which puts the algorithm's and the argument's names before our messages."""

    def __init__(self, algorithm: str) -> None:
        self._algorithm = algorithm
        self.argument = ""
        self._place: Place | None = None
        self._first_array = ""
        self._borrowed: list[object] = []  # descriptors hold only addresses
        self._row_types: dict[DType, DType] = {}
        self._spans: list[Span] = []
        self._written: list[Any] = []
        self._stand_ins: list[tuple[NDArray[Any], NDArray[Any]]] = []  # each with the output that it is for
        self._spellings: dict[str, str] = {}
        self._results: list[DType] = []
        self._fills_by_position = ""  # an argument

    def __enter__(self) -> "Call":
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, Error) and self.argument:
            error.args = (f"{self._algorithm}: {self.argument}: {error}",)

    def keep(self, value: Any) -> Any:
        self._borrowed.append(value)
        return value

    def c_array(self, kind: Any, values: Iterable[object]) -> Any:
        listed = list(values)
        return self.keep((kind * len(listed))(*listed))

    def number(self, name: str, given: object, bits: int = 63) -> int:
        self.argument = name
        return whole_number(given, bits)

    def dtype(self, given: object, default: DType) -> DType:
        self.argument = "dtype"
        return default if given is None else dtype_of(given)

    def type(self, dtype: DType) -> CType:
        described = c_type(dtype)
        self._spellings |= described.spellings
        return described

    def result_type(self, dtype: DType) -> c_void_p:
        """For one that an operator may make."""
        self._results.append(dtype)
        return self.type(dtype).descriptor

    @property
    def place(self) -> Place:
        """That of the first array."""
        if self._place is None:
            self._place, self._first_array = NUMPY, "what comes before it"
        return self._place

    def memory(self, array: object, written: bool = False) -> Memory:
        memory = memory_of(self.keep(array))
        if self._place is None:
            self._place, self._first_array = memory.place, self.argument
        if memory.place != self._place:
            raise ArgumentError(f"it is {memory.place}, but {self._first_array} is {self._place}")
        if written and not memory.writable:
            raise ArgumentError("it is read-only")
        if written:
            self._written.append(array)
        return self._stand_in(array) if written and may_hide_fields(array) else memory

    def _stand_in(self, output: Any) -> Memory:
        c_type(output.dtype)  # refuses fields that are not to be copied
        stand_in = np.zeros(output.shape, output.dtype)
        copy_fields(output, stand_in)
        self._stand_ins.append((stand_in, output))
        self._spans += (span_of(memory_of(column), self.argument, True, True) for column in columns(output))
        return memory_of(stand_in)

    def dense_memory(self, array: object, written: bool = False) -> tuple[Memory, int]:
        """For what the device reaches by a pointer. Gives its size in bytes too."""
        memory = self.memory(array, written)
        size = memory.dense_size()
        if size is None:
            raise ArgumentError("it is not contiguous")
        self._spans.append(span_of(memory, self.argument, written))
        return memory, size

    def strided(self, address: int, stride: int, dtype: DType, written: bool = False) -> JpView:
        item = self.type(dtype)
        if written:
            self._results.append(dtype)
        aligned = (address | stride) % item.align == 0
        stored = item if aligned else c_type(np.dtype((np.void, dtype.itemsize)))
        view: JpView
        if stride == dtype.itemsize:
            view = lib.jp_array(c_void_p(address), stored.descriptor)
        else:
            view = lib.jp_strided(c_void_p(address), stored.descriptor, c_ssize_t(stride))
        if not aligned:  # such as a field of packed records
            adaptor = lib.jp_map_output if written else lib.jp_map
            view = adaptor(view, self._op(_SAME_BYTES), item.descriptor)
        return view

    def _row_type(self, memory: Memory, wanted: object) -> DType:
        size = memory.dense_size(1)
        if len(memory.shape) < 2 or size is None:
            raise ArgumentError("rows() takes two dimensions or more, with each row contiguous")
        require_native(memory.dtype)
        row = np.dtype((memory.dtype, memory.shape[1:]))
        dtype = row if wanted is None else dtype_of(wanted)
        if dtype.itemsize != size or row.hasobject:
            raise TypeMismatchError(f"a row has {size} bytes of {spelled(memory.dtype)}, and an item of "
                                    f"{spelled(dtype)} has {dtype.itemsize}")
        if dtype.names:
            self._row_types.setdefault(dtype, row)
        return dtype

    def _in_memory(self, given: object, written: bool, single: bool = False,
                   most: int | None = None) -> Items:
        """The call reaches no more than `most` items."""
        array = given.array if isinstance(given, Rows) else given
        memory = self.memory(array, written)
        if isinstance(given, Rows):
            dtype = self._row_type(memory, given.dtype)
        elif len(memory.shape) == 1 or single and not memory.shape:
            dtype = memory.dtype
        else:
            raise ArgumentError(f"it has the shape {memory.shape}, not one dimension; give x.reshape(-1) for "
                                "its elements, or jitprim.rows(x) for its rows")
        n = memory.shape[0] if memory.shape else 1
        stride = memory.strides[0] if n > 1 else dtype.itemsize
        shape = (n if most is None else min(n, most),)
        self._spans.append(Span(memory.address, shape, (stride,), dtype.itemsize, self.argument, written))
        return Items(self.strided(memory.address if n else 0, stride, dtype, written), n, dtype, array)

    def _counting(self, numbers: range) -> Items:
        if max(abs(numbers.start), abs(numbers.stop), abs(numbers.stop - numbers.start)) >= 1 << 63:
            raise ArgumentError(f"{numbers} is too wide for int64")
        if numbers.step == 1:
            view = lib.jp_counting(c_int64(numbers.start), c_type(INT64).descriptor)
            return Items(view, len(numbers), INT64)
        line = host_value((numbers.start, numbers.step), np.dtype([("start", INT64), ("step", INT64)]))
        return self._mapped(Mapped(expr("s.start + a * s.step").bind(line[0]), (range(len(numbers)),), None))

    def _mapped(self, given: Mapped) -> Items:
        inputs = self.inputs(self.argument, given.inputs)
        dtype = inputs[0].dtype if given.dtype is None else dtype_of(given.dtype)
        view = lib.jp_map_n(self.c_array(JpView, (each.view for each in inputs)), c_size_t(len(inputs)),
                            self.op(self.argument, given.f, *inputs), self.result_type(dtype))
        return Items(view, inputs[0].n, dtype)

    def uploaded(self, array: NDArray[Any]) -> Items:
        c_type(array.dtype)
        return self._in_memory(self.place.upload(array), written=False)

    def converted(self, items: Items, dtype: DType) -> Items:
        """As C converts them."""
        if items.dtype == dtype:
            return items
        return Items(lib.jp_map(items.view, self._op(IDENTITY), self.type(dtype).descriptor), items.n, dtype)

    def input(self, name: str, given: object, n: int | None = None) -> Items:
        self.argument = name
        if isinstance(given, range):
            items = self._counting(given)
        elif isinstance(given, Mapped):
            items = self._mapped(given)
        elif isinstance(given, (list, tuple)):
            items = self.uploaded(listed(given))
        else:
            items = self._in_memory(given, written=False)
        if n is not None and items.n != n:
            raise ArgumentError(f"it has {items.n} items, not {n}")
        return items

    def inputs(self, name: str, given: object) -> list[Items]:
        """One or more, of one length."""
        self.argument = name
        if not isinstance(given, (list, tuple)) or not given:
            raise ArgumentError("it takes a list of one input or more")
        first = self.input(name, given[0])
        return [first, *(self.input(name, each, first.n) for each in given[1:])]

    def writable(self, name: str, given: object, n: int | None = None, at_least: bool = False) -> Items:
        self.argument = name
        items = self._in_memory(given, written=True, single=n == 1, most=n)
        if n is not None and (items.n < n or items.n > n and not at_least):
            raise ArgumentError(f"it has {items.n} items, and needs {'room for ' if at_least else ''}{n}")
        return items

    def output(self, name: str, given: object, n: int, dtype: DType, *, at_least: bool = False,
               zeroed: bool = False) -> Items:
        """The caller's array, or else a new one. `zeroed` is for items that may stay unwritten."""
        if given is not None:
            return self.writable(name, given, n, at_least)
        self.argument = name
        self.type(dtype)
        array = self.place.allocate(n, self._row_types.get(dtype, dtype), zeroed)
        return Items(self.strided(memory_of(array).address, dtype.itemsize, dtype, True), n, dtype, array)

    def value(self, name: str, given: object, dtype: DType) -> Items:
        """One item, or none. What has no type of its own takes `dtype`."""
        self.argument = name
        if given is None:
            return Items(lib.jp_none(), 0, dtype)
        if is_array(given) or isinstance(given, Rows):
            items = self._in_memory(given, written=False, single=True)
            if items.n != 1:
                raise ArgumentError(f"it has {items.n} items, not 1")
            return items
        if isinstance(given, np.generic):
            return self._constant(np.array(given), given.dtype)
        host = host_value(given, dtype)
        held = dtype if host.nbytes == dtype.itemsize else host.dtype
        return self.converted(self._constant(host, held), dtype)

    def _constant(self, host: NDArray[Any], dtype: DType) -> Items:
        address = c_void_p(self.keep(host).ctypes.data)
        return Items(lib.jp_constant(address, self.type(dtype).descriptor), 1, dtype)

    def _text(self, text: object) -> Any:
        if not isinstance(text, str):
            raise TypeMismatchError(f"a {type(text).__name__} is no operator; give C as a string, such as "
                                    "'a + b', or a built-in such as jitprim.SUM")
        if "\0" in text:
            raise ArgumentError("its text holds a NUL")
        return self.keep(text.encode(errors="replace"))

    def _bind(self, op: JpOp, given: Op, operands: Sequence[DType], written: bool) -> Any:
        state = given._state
        if is_array(state) or isinstance(state, Rows):
            memory, _ = self.dense_memory(state.array if isinstance(state, Rows) else state, written)
            dtype = self._row_type(memory, state.dtype) if isinstance(state, Rows) else memory.dtype
            refuse_mixed_units([*operands, dtype])
            return lib.jp_bind_array(op, c_void_p(memory.address), self.type(dtype).descriptor)
        host = np.array([state]) if isinstance(state, np.generic) else host_value(state, natural_dtype(state))
        refuse_mixed_units([*operands, host.dtype])
        if expression := expression_of(given):
            refuse_lost_sign(expression, host[0], operands)
        return lib.jp_bind(op, c_void_p(self.keep(host).ctypes.data), self.type(host.dtype).descriptor)

    def _op(self, given: object, operands: Sequence[DType] = (), writes_state: bool = False) -> JpOp:
        op: JpOp
        if not isinstance(given, Op):
            op = lib.jp_expr(self._text(given))
            return op
        if given._source is None:
            op = lib.jp_builtin_op(self._text(given._name))
        elif given._name is None:
            op = lib.jp_expr(self._text(given._source))
        else:
            op = lib.jp_function(self._text(given._name), self._text(given._source))
        if given._state is not None:
            op = self._bind(op, given, operands, writes_state)
        if given._negated:
            op = lib.jp_not(op)
        return op

    def op(self, name: str, given: object, *operands: Items, writes_state: bool = False) -> JpOp:
        self.argument = name
        dtypes = [operand.dtype for operand in operands]
        if len(dtypes) > 1:
            refuse_mixed_units(dtypes)
        op = self._op(given, dtypes, writes_state)
        source = given._source if isinstance(given, Op) else given
        if isinstance(source, str) and fills_by_position(source):
            self._fills_by_position = name
        return op

    def segments(self, given: object, n: int) -> tuple[JpSegments, int]:
        """Gives their count too, which for head flags is not known."""
        self.argument = name = "segments"
        if not isinstance(given, Segments):
            raise TypeMismatchError("they come from jitprim.offsets, ranges, fixed or head_flags")
        if given._kind == "fixed":
            length = whole_number(given._parts[0])
            if length == 0 or n % length:
                raise ArgumentError(f"a length of {length} does not divide {n} items")
            return lib.jp_fixed(c_size_t(length), c_size_t(n // length)), n // length
        if given._kind == "head_flags":
            return lib.jp_head_flags(self.input(name, given._parts[0], n).view), 0
        bounds = self.inputs(name, given._parts)
        count = bounds[0].n
        if given._kind == "ranges":
            return lib.jp_ranges(bounds[0].view, bounds[1].view, c_size_t(count)), count
        if count == 0:
            raise ArgumentError("there are no offsets; it takes one more than there are segments")
        return lib.jp_offsets(bounds[0].view, c_size_t(count - 1)), count - 1

    def refuse_overlap(self, in_place: bool) -> None:
        if pair := find_overlap(self._spans, in_place):
            self.argument = pair[0].name
            raise ArgumentError(f"it overlaps {pair[1].name}")

    def _refuse_swapped_fields(self) -> None:
        for dtype in self._results:
            if c_type(dtype).out_of_order:
                self.argument = self._fills_by_position
                raise TypeMismatchError(f"C fills fields in the order of memory, which is not that of "
                                        f"{spelled(dtype)}; name them, as in {{.x = 1, .y = 2}}")

    def run(self, *arguments: object) -> None:
        """Takes the C function's arguments after the context: Items, None for JP_NONE, and sizes as int."""
        if self._written:
            self.refuse_overlap(in_place=True)
        if self._fills_by_position:
            self._refuse_swapped_fields()
        place = self.place
        self.argument = ""
        passed = [each.view if isinstance(each, Items) else c_size_t(each) if isinstance(each, int)
                  else lib.jp_none() if each is None else each for each in arguments]
        try:
            self._run_on(place, passed)
        except Error as error:
            # A compiler's log quotes the caller's own C.
            error.args = (in_numpys_words(str(error), self._spellings, not isinstance(error, CompileError)),)
            raise
        for stand_in, output in self._stand_ins:
            copy_fields(stand_in, output)
        for array in self._written:
            place.note_written(array)

    def _run_on(self, place: Place, arguments: list[object]) -> None:
        try:
            _contexts.run(place.device, place.stream(), self._algorithm, arguments)
        except OutOfMemoryError:
            if not place.release_spare_memory():
                raise
            _contexts.run(place.device, place.stream(), self._algorithm, arguments)


class Count:
    """How many items a call wrote. It comes to the host, unless the caller gives an array for it."""

    def __init__(self, call: Call, name: str, given: object) -> None:
        self._host = ctypes.c_int64()
        self._given = given
        self.view: JpView = (call.writable(name, given, 1).view if given is not None
                             else lib.jp_result(ctypes.byref(self._host), c_type(INT64).descriptor))

    @property
    def value(self) -> int | None:
        return self._host.value if self._given is None else None
