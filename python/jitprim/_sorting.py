"""Sorts, merges, and selecting by rank. All are stable, and GREATER gives descending order."""

import ctypes
from ctypes import addressof, byref, c_void_p
from typing import Any, Sequence, TypeAlias

from ._call import Call, Items
from ._errors import ArgumentError
from ._library import JpOp, JpRadixOptions, JpView
from ._like import input_like
from ._operators import LESS, Operator
from ._types import dtype_of
from ._views import Input, Output, Segments

Fields: TypeAlias = Sequence[tuple[Operator, object]]


class _Columns:
    """Keys, and perhaps values that go with them."""

    def __init__(self, call: Call, keys: Input, values: Input | None) -> None:
        self._call = call
        self.keys = call.input("keys", keys)
        self.n = self.keys.n
        self._values = None if values is None else call.input("values", values, self.n)

    def to(self, out_keys: Output, out_values: Output, n: int, zeroed: bool = False) -> list[Items | None]:
        """The four views that the C functions take."""
        call = self._call
        self._out_keys = call.output("out_keys", out_keys, n, self.keys.dtype, zeroed=zeroed)
        self._out_values = None
        if self._values:
            self._out_values = call.output("out_values", out_values, n, self._values.dtype, zeroed=zeroed)
        elif out_values is not None:
            call.argument = "out_values"
            raise ArgumentError("there are no values to put there")
        return [self.keys, self._values, self._out_keys, self._out_values]

    def result(self) -> Any:
        return (self._out_keys.array, self._out_values.array) if self._out_values else self._out_keys.array


def _reorder(algorithm: str, items: Input, less: Operator, out: Output, **ranks: int) -> Any:
    with Call(algorithm) as call:
        source = call.input("items", items)
        op = call.op("less", less, source)
        result = call.output("out", out, source.n, source.dtype)
        call.run(source, result, source.n, *(call.number(name, rank) for name, rank in ranks.items()), op)
    return result.array


def sort(items: Input, less: Operator = LESS, *, out: Output = None) -> Any:
    """The items in order. out=items sorts in place."""
    return _reorder("sort", items, less, out)


def sort_pairs(keys: Input, values: Input, less: Operator = LESS, *, out_keys: Output = None,
               out_values: Output = None) -> tuple[Any, Any]:
    """The keys in order, and the values with them. With values=range(len(keys)), an argsort."""
    with Call("sort_pairs") as call:
        labels = call.input("keys", keys)
        source = call.input("values", values, labels.n)
        op = call.op("less", less, labels)
        ordered = call.output("out_keys", out_keys, labels.n, labels.dtype)
        result = call.output("out_values", out_values, labels.n, source.dtype)
        call.run(labels, source, ordered, result, labels.n, op)
    return ordered.array, result.array


def segmented_sort(keys: Input, segments: Segments, less: Operator = LESS, *, values: Input | None = None,
                   out_keys: Output = None, out_values: Output = None) -> Any:
    """Each segment in order: the keys, or with values a pair."""
    with Call("segmented_sort") as call:
        columns = _Columns(call, keys, values)
        spans, _ = call.segments(segments, columns.n)
        op = call.op("less", less, columns.keys)
        call.run(*columns.to(out_keys, out_values, columns.n, segments._may_leave_gaps), columns.n, spans, op)
    return columns.result()


def _radix_options(call: Call, keys: Items, descending: bool, begin_bit: int, end_bit: int | None,
                   fields: Fields) -> Any:
    call.argument = "fields"
    if not isinstance(fields, (list, tuple)) or not all(isinstance(each, (list, tuple)) and len(each) == 2
                                                        for each in fields):
        raise ArgumentError("it takes a list of pairs of an operator and a dtype, such as [('a.x', 'f4')]")
    ops = call.c_array(JpOp, (call.op("fields", op, keys) for op, _ in fields))
    types = call.c_array(c_void_p, (call.type(dtype_of(dtype)).descriptor for _, dtype in fields))
    begin = call.number("begin_bit", begin_bit, 32)
    end = 0 if end_bit is None else call.number("end_bit", end_bit, 32)
    if end_bit is not None and end == 0:
        raise ArgumentError("0 leaves no bits; None goes up to the top bit")
    return byref(JpRadixOptions(bool(descending), begin, end, addressof(ops) if fields else None,
                                addressof(types) if fields else None, len(fields)))


def radix_sort(keys: Input, *, values: Input | None = None, descending: bool = False, begin_bit: int = 0,
               end_bit: int | None = None, fields: Fields = (), out_keys: Output = None,
               out_values: Output = None) -> Any:
    """The keys in the order of their bits, or with values a pair.

    `fields` holds an operator and a dtype for each number to take from a key, the most significant first.
    """
    with Call("radix_sort") as call:
        columns = _Columns(call, keys, values)
        options = _radix_options(call, columns.keys, descending, begin_bit, end_bit, fields)
        call.run(*columns.to(out_keys, out_values, columns.n), columns.n, options)
    return columns.result()


def segmented_radix_sort(keys: Input, segments: Segments, *, values: Input | None = None,
                         descending: bool = False, begin_bit: int = 0, end_bit: int | None = None,
                         fields: Fields = (), out_keys: Output = None, out_values: Output = None) -> Any:
    """radix_sort of each segment."""
    with Call("segmented_radix_sort") as call:
        columns = _Columns(call, keys, values)
        spans, _ = call.segments(segments, columns.n)
        options = _radix_options(call, columns.keys, descending, begin_bit, end_bit, fields)
        call.run(*columns.to(out_keys, out_values, columns.n, segments._may_leave_gaps), columns.n, spans,
                 options)
    return columns.result()


def _buffers(call: Call, name: str, pair: Sequence[Output], n: int | None) -> tuple[Any, Items]:
    call.argument = name
    if not isinstance(pair, (list, tuple)) or len(pair) != 2:
        raise ArgumentError("it takes a pair of arrays")
    one = call.writable(f"{name}[0]", pair[0], n)
    return call.c_array(JpView, (one.view, call.writable(f"{name}[1]", pair[1], one.n).view)), one


def radix_sort_buffers(keys: Sequence[Output], *, values: Sequence[Output] | None = None, current: int = 0,
                       descending: bool = False, begin_bit: int = 0, end_bit: int | None = None,
                       fields: Fields = ()) -> int:
    """Sorts keys[current] between a pair of arrays, with little scratch. Gives which holds the result."""
    with Call("radix_sort_buffers") as call:
        key_views, first = _buffers(call, "keys", keys, None)
        value_views = c_void_p() if values is None else _buffers(call, "values", values, first.n)[0]
        holder = ctypes.c_int(call.number("current", current, 1))
        options = _radix_options(call, first, descending, begin_bit, end_bit, fields)
        call.run(key_views, value_views, byref(holder), first.n, options)
    return holder.value


def merge(a: Input, b: Input, less: Operator = LESS, *, out: Output = None) -> Any:
    """Two sorted inputs as one. Among equal items, those of `a` come first."""
    with Call("merge") as call:
        left = call.input("a", a)
        right = input_like(call, "b", b, left)
        op = call.op("less", less, left)
        result = call.output("out", out, left.n + right.n, left.dtype)
        call.run(left, right, result, left.n, right.n, op)
    return result.array


def merge_pairs(a: Input, a_values: Input, b: Input, b_values: Input, less: Operator = LESS, *,
                out_keys: Output = None, out_values: Output = None) -> tuple[Any, Any]:
    """The same, and the values with them."""
    with Call("merge_pairs") as call:
        left = call.input("a", a)
        right = input_like(call, "b", b, left)
        left_values = call.input("a_values", a_values, left.n)
        right_values = input_like(call, "b_values", b_values, left_values, right.n)
        op = call.op("less", less, left)
        keys = call.output("out_keys", out_keys, left.n + right.n, left.dtype)
        values = call.output("out_values", out_values, keys.n, left_values.dtype)
        call.run(left, left_values, right, right_values, keys, values, left.n, right.n, op)
    return keys.array, values.array


def merge_in_place(items: Output, middle: int, less: Operator = LESS) -> None:
    """Merges the sorted items[:middle] and items[middle:] where they are."""
    with Call("merge_in_place") as call:
        both = call.writable("items", items)
        middle = call.number("middle", middle)
        if middle > both.n:
            raise ArgumentError(f"{middle} is past the {both.n} items")
        call.run(both, middle, both.n - middle, call.op("less", less, both))


def nth_element(items: Input, nth: int, less: Operator = LESS, *, out: Output = None) -> Any:
    """The items, with number nth as in sorted order, nothing greater before it and nothing less after."""
    return _reorder("nth_element", items, less, out, nth=nth)


def partial_sort(items: Input, k: int, less: Operator = LESS, *, out: Output = None) -> Any:
    """The items, with the first k as in sorted order."""
    return _reorder("partial_sort", items, less, out, k=k)


def topk(keys: Input, k: int, less: Operator, *, values: Input | None = None, out_keys: Output = None,
         out_values: Output = None) -> Any:
    """The first k keys of a sort, or with values a pair. GREATER gives the largest, and LESS the smallest."""
    with Call("topk") as call:
        columns = _Columns(call, keys, values)
        k = min(call.number("k", k), columns.n)
        op = call.op("less", less, columns.keys)
        call.run(*columns.to(out_keys, out_values, k), columns.n, k, op)
    return columns.result()


def segmented_topk(keys: Input, segments: Segments, k: int, less: Operator, *, values: Input | None = None,
                   out_keys: Output = None, out_values: Output = None) -> Any:
    """topk of each segment s, from s * k on."""
    with Call("segmented_topk") as call:
        columns = _Columns(call, keys, values)
        spans, count = call.segments(segments, columns.n)
        k = call.number("k", k)
        op = call.op("less", less, columns.keys)
        call.run(*columns.to(out_keys, out_values, count * k, zeroed=True), columns.n, k, spans, op)
    return columns.result()
