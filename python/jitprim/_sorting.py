"""Sorts, merges, and selecting by rank. All are stable, and GREATER gives descending order."""

import struct
from typing import Any, Sequence, TypeAlias

from ._call import Call
from ._errors import ArgumentError
from ._items import Items
from ._like import input_like
from ._operators import LESS, Operator
from ._prepared import prepared
from ._shapes import Lanes, Walk, in_order
from ._trace import Slot
from ._types import dtype_of
from ._views import DISCARD, Input, Output, Segments

Fields: TypeAlias = Sequence[tuple[Operator, object]]


class _Columns:
    """Keys, and perhaps values that go with them."""

    def __init__(self, call: Call, keys: Items, values: Input | Items | None, lanes: Lanes) -> None:
        self._call = call
        self.keys, self.lanes, self.n = keys, lanes, keys.n
        self._values = (values if values is None or isinstance(values, Items)
                        else call.companion("values", values, lanes))

    def to(self, out_keys: Output, out_values: Output, walk: Walk | None = None, zeroed: bool = False,
           names: tuple[str, str] = ("out_keys", "out_values")) -> list[Slot | None]:
        """The four views that the C functions take."""
        call, walk = self._call, walk or self.lanes.resized(self.lanes.length)
        self._out_keys = call.output(names[0], out_keys, walk.shape, self.keys.dtype, zeroed=zeroed)
        self._out_values = None
        if self._values:
            self._out_values = call.output(names[1], out_values, walk.shape, self._values.dtype,
                                           zeroed=zeroed)
        elif out_values is not None:
            call.argument = names[1]
            raise ArgumentError("there are no values to put there")
        return [self.keys.view(self.lanes.walk), self._values.view(self.lanes.walk) if self._values else None,
                self._out_keys.view(walk), self._out_values.view(walk) if self._out_values else None]

    def result(self) -> Any:
        keys = self._out_keys.result()
        return (keys, self._out_values.result()) if self._out_values else keys


def _along(call: Call, name: str, keys: Input, values: Input | None, axis: int | None) -> _Columns:
    source = call.any_input(name, keys)
    return _Columns(call, source, values, call.lanes(source, axis))


def _in_one_dimension(call: Call, keys: Input, values: Input | None) -> _Columns:
    source = call.input("keys", keys)
    return _Columns(call, source, values, call.lanes(source, 0))


def _reorder(algorithm: str, items: Input, less: Operator, axis: int | None, out: Output,
             **ranks: int) -> Any:
    with Call(algorithm) as call:
        columns = _along(call, "items", items, None, axis)
        op = call.op("less", less, columns.keys, columns.keys)
        views, lanes = columns.to(out, None, names=("out", "")), columns.lanes
        numbers = [call.number(name, rank) for name, rank in ranks.items()]
        if lanes.count == 1:
            call.run(views[0], views[2], lanes.length, *numbers, op)
        elif any(rank + ("nth" in ranks) > lanes.length > 0 for rank in numbers):
            raise ArgumentError(f"{numbers[0]} is past the {lanes.length} items")
        else:
            call.run_on(lanes, views, [], [op], segmented="segmented_sort")
    return columns.result()


@prepared
def sort(items: Input, less: Operator = LESS, *, axis: int | None = -1, out: Output = None) -> Any:
    """The items in order along the axis, or with None flattened. out=items sorts in place."""
    return _reorder("sort", items, less, axis, out)


@prepared
def argsort(items: Input, less: Operator = LESS, *, axis: int | None = -1, out: Output = None) -> Any:
    """The indices that put the items in order along the axis."""
    with Call("argsort") as call:
        source = call.any_input("items", items)
        lanes = call.lanes(source, axis)
        columns = _Columns(call, source, call.positions(0, 1, lanes, call.index_dtype), lanes)
        op = call.op("less", less, source, source)
        call.run_on(lanes, columns.to(DISCARD, out, names=("", "out")), [], [op],
                    "sort_pairs", "segmented_sort")
    return columns.result()[1]


@prepared
def sort_pairs(keys: Input, values: Input, less: Operator = LESS, *, axis: int | None = -1,
               out_keys: Output = None, out_values: Output = None) -> tuple[Any, Any]:
    """The keys in order, and the values with them. A range counts along the axis."""
    with Call("sort_pairs") as call:
        source = call.any_input("keys", keys)
        lanes = call.lanes(source, axis)
        columns = _Columns(call, source, call.companion("values", values, lanes), lanes)
        op = call.op("less", less, source, source)
        call.run_on(lanes, columns.to(out_keys, out_values), [], [op], segmented="segmented_sort")
    ordered, result = columns.result()
    return ordered, result


@prepared
def segmented_sort(keys: Input, segments: Segments, less: Operator = LESS, *, values: Input | None = None,
                   out_keys: Output = None, out_values: Output = None) -> Any:
    """Each segment in order: the keys, or with values a pair."""
    with Call("segmented_sort") as call:
        columns = _in_one_dimension(call, keys, values)
        spans, _ = call.segments(segments, columns.n)
        op = call.op("less", less, columns.keys, columns.keys)
        call.run(*columns.to(out_keys, out_values, zeroed=segments._may_leave_gaps), columns.n, spans, op)
    return columns.result()


def _radix_options(call: Call, keys: Items, descending: bool, begin_bit: int, end_bit: int | None,
                   fields: Fields) -> Any:
    call.argument = "fields"
    if not isinstance(fields, (list, tuple)) or not all(isinstance(each, (list, tuple)) and len(each) == 2
                                                        for each in fields):
        raise ArgumentError("it takes a list of pairs of an operator and a dtype, such as [('a.x', 'f4')]")
    ops = call.trace.array(*(call.op("fields", op, keys) for op, _ in fields))
    types = call.trace.array(*(call.type(dtype_of(dtype)).descriptor for _, dtype in fields))
    begin = call.number("begin_bit", begin_bit, 32)
    end = 0 if end_bit is None else call.number("end_bit", end_bit, 32)
    if end_bit is not None and end == 0:
        raise ArgumentError("0 leaves no bits; None goes up to the top bit")
    head, reserved = call.trace.data(struct.pack("?II0P", descending, begin, end)), call.trace.data(bytes(32))
    return call.trace.array(head, *((ops, types) if fields else (None, None)), len(fields), reserved)


@prepared
def radix_sort(keys: Input, *, values: Input | None = None, axis: int | None = -1, descending: bool = False,
               begin_bit: int = 0, end_bit: int | None = None, fields: Fields = (), out_keys: Output = None,
               out_values: Output = None) -> Any:
    """The keys in the order of their bits, or with values a pair.

    `fields` holds an operator and a dtype for each number to take from a key, the most significant first.
    """
    with Call("radix_sort") as call:
        columns = _along(call, "keys", keys, values, axis)
        options = _radix_options(call, columns.keys, descending, begin_bit, end_bit, fields)
        call.run_on(columns.lanes, columns.to(out_keys, out_values), [], [options])
    return columns.result()


@prepared
def segmented_radix_sort(keys: Input, segments: Segments, *, values: Input | None = None,
                         descending: bool = False, begin_bit: int = 0, end_bit: int | None = None,
                         fields: Fields = (), out_keys: Output = None, out_values: Output = None) -> Any:
    """radix_sort of each segment."""
    with Call("segmented_radix_sort") as call:
        columns = _in_one_dimension(call, keys, values)
        spans, _ = call.segments(segments, columns.n)
        options = _radix_options(call, columns.keys, descending, begin_bit, end_bit, fields)
        call.run(*columns.to(out_keys, out_values, zeroed=segments._may_leave_gaps), columns.n, spans,
                 options)
    return columns.result()


def _buffers(call: Call, name: str, pair: Sequence[Output], n: int | None) -> tuple[Any, Items]:
    call.argument = name
    if not isinstance(pair, (list, tuple)) or len(pair) != 2:
        raise ArgumentError("it takes a pair of arrays")
    one = call.writable(f"{name}[0]", pair[0], n)
    return call.trace.array(one.view(), call.writable(f"{name}[1]", pair[1], one.n).view()), one


@prepared
def radix_sort_buffers(keys: Sequence[Output], *, values: Sequence[Output] | None = None, current: int = 0,
                       descending: bool = False, begin_bit: int = 0, end_bit: int | None = None,
                       fields: Fields = ()) -> int:
    """Sorts keys[current] between a pair of arrays, with little scratch. Gives which holds the result."""
    with Call("radix_sort_buffers") as call:
        key_views, first = _buffers(call, "keys", keys, None)
        value_views = 0 if values is None else _buffers(call, "values", values, first.n)[0]
        holder: int = call.trace.variable(call.number("current", current, 1))
        options = _radix_options(call, first, descending, begin_bit, end_bit, fields)
        call.run(key_views, value_views, call.trace.pointer(holder), first.n, options)
    return holder


@prepared
def merge(a: Input, b: Input, less: Operator = LESS, *, out: Output = None) -> Any:
    """Two sorted inputs as one. Among equal items, those of `a` come first."""
    with Call("merge") as call:
        left = call.input("a", a)
        right = input_like(call, "b", b, left)
        op = call.op("less", less, left, left)
        result = call.output("out", out, left.n + right.n, left.dtype)
        call.run(left, right, result, left.n, right.n, op)
    return result.result()


@prepared
def merge_pairs(a: Input, a_values: Input, b: Input, b_values: Input, less: Operator = LESS, *,
                out_keys: Output = None, out_values: Output = None) -> tuple[Any, Any]:
    """The same, and the values with them."""
    with Call("merge_pairs") as call:
        left = call.input("a", a)
        right = input_like(call, "b", b, left)
        left_values = call.input("a_values", a_values, left.n)
        right_values = input_like(call, "b_values", b_values, left_values, right.n)
        op = call.op("less", less, left, left)
        keys = call.output("out_keys", out_keys, left.n + right.n, left.dtype)
        values = call.output("out_values", out_values, keys.n, left_values.dtype)
        call.run(left, left_values, right, right_values, keys, values, left.n, right.n, op)
    return keys.result(), values.result()


@prepared
def merge_in_place(items: Output, middle: int, less: Operator = LESS) -> None:
    """Merges the sorted items[:middle] and items[middle:] where they are."""
    with Call("merge_in_place") as call:
        both = call.writable("items", items)
        middle = call.number("middle", middle)
        if middle > both.n:
            raise ArgumentError(f"{middle} is past the {both.n} items")
        call.run(both, middle, both.n - middle, call.op("less", less, both, both))


@prepared
def nth_element(items: Input, nth: int, less: Operator = LESS, *, axis: int | None = -1,
                out: Output = None) -> Any:
    """The items, with number nth as in sorted order, nothing greater before it and nothing less after."""
    return _reorder("nth_element", items, less, axis, out, nth=nth)


@prepared
def partial_sort(items: Input, k: int, less: Operator = LESS, *, axis: int | None = -1,
                 out: Output = None) -> Any:
    """The items, with the first k as in sorted order."""
    return _reorder("partial_sort", items, less, axis, out, k=k)


@prepared
def topk(keys: Input, k: int, less: Operator, *, values: Input | None = None, axis: int | None = -1,
         out_keys: Output = None, out_values: Output = None) -> Any:
    """The first k keys of a sort, or with values a pair. GREATER gives the largest, and LESS the smallest."""
    with Call("topk") as call:
        columns = _along(call, "keys", keys, values, axis)
        k = min(call.number("k", k), columns.lanes.length)
        op = call.op("less", less, columns.keys, columns.keys)
        call.run_on(columns.lanes, columns.to(out_keys, out_values, columns.lanes.resized(k)), [k], [op])
    return columns.result()


@prepared
def segmented_topk(keys: Input, segments: Segments, k: int, less: Operator, *, values: Input | None = None,
                   out_keys: Output = None, out_values: Output = None) -> Any:
    """topk of each segment s, from s * k on."""
    with Call("segmented_topk") as call:
        columns = _in_one_dimension(call, keys, values)
        spans, count = call.segments(segments, columns.n)
        k = call.number("k", k)
        op = call.op("less", less, columns.keys, columns.keys)
        call.run(*columns.to(out_keys, out_values, in_order((count * k,)), zeroed=True),
                 columns.n, k, spans, op)
    return columns.result()
