"""Reductions and scans: whole, along axes, by segment, by key and by index."""

from ctypes import addressof
from typing import Any

import numpy as np

from ._call import Call, Count
from ._errors import ArgumentError, TypeMismatchError
from ._items import Computed, Items
from ._library import lib
from ._operators import EQUAL, SUM, Operator, builtin_of
from ._orders import time_key
from ._places import Shape
from ._prepared import prepared
from ._shapes import Axes, Lanes, Walk
from ._types import INT64, DType, c_type, fields_of_zip, is_zip, spelled, zip_of
from ._values import holds
from ._views import Input, Output, Segments


def _lacks_identity(combine: Operator, init: object, source: Items) -> bool:
    builtin = builtin_of(combine)
    return init is None and (builtin is None or builtin in ("min", "max") and source.dtype.kind in "mM")


def _type_of_sums(call: Call, dtype: DType) -> DType:
    if is_zip(dtype):
        return zip_of([_type_of_sums(call, field) for field in fields_of_zip(dtype)])
    return call.index_dtype if dtype.kind in "biu" and dtype.itemsize < call.index_dtype.itemsize else dtype


class _Accumulation:
    """The arguments that all of these share."""

    def __init__(self, call: Call, source: Items, size: int | Shape, combine: Operator, init: object,
                 dtype: object, out: Output, out_name: str = "out", at_least: bool = False,
                 zeroed: bool = False, lanes: Lanes | None = None, out_walk: Walk | None = None) -> None:
        builtin = builtin_of(combine)
        gives_index = builtin in ("arg_min", "arg_max")
        if gives_index and source.dtype.kind in "mM":
            key = call.op("combine", time_key(builtin == "arg_max", "a"), source)
            source = Computed(call, key, [source], INT64)
        self.combine, total = call.accumulating("combine", combine, source)
        if gives_index and is_zip(total):
            raise TypeMismatchError("ARG_MIN and ARG_MAX take one array at a time, not a zip")
        if gives_index:
            total = call.index_dtype
        elif builtin in ("sum", "product"):
            total = _type_of_sums(call, total)
        self.result = call.output(out_name, out, size, call.dtype(dtype, total), at_least=at_least,
                                  zeroed=zeroed)
        self.init = call.value("init", init, self.result.dtype)
        self.input, self.output = source.view(lanes.walk if lanes else None), self.result.view(out_walk)
        if gives_index:
            if init is not None:
                raise ArgumentError("ARG_MIN and ARG_MAX take none")
            call.argument = out_name
            self._take_indices(call, source, lanes.length if lanes else source.n)

    def _take_indices(self, call: Call, source: Items, length: int) -> None:
        if not holds(self.result.dtype, length):
            raise TypeMismatchError(f"{spelled(self.result.dtype)} is no integer type that holds {length}")
        c = call.c
        indexed = call.trace.keep(lib.jp_indexed_type(call.type(source.dtype).descriptor))
        in_lane = c.jp_bind(c.jp_expr(b"a.index < s || a.index == UINT64_MAX ? a.index : a.index % s"),
                            call.trace.array(length), c_type(np.dtype(np.uint64)).descriptor)
        self.input = c.jp_indexed(self.input)
        self.output = c.jp_map_output(self.output, in_lane, addressof(indexed))


@prepared
def reduce(items: Input, combine: Operator = SUM, *, axis: Axes = None, keepdims: bool = False,
           init: object = None, dtype: object = None, out: Output = None) -> Any:
    """init, then all the items along those axes, combined. ARG_MIN and ARG_MAX give an index."""
    with Call("reduce") as call:
        source = call.any_input("items", items)
        lanes = call.lanes(source, axis, several=True)
        work = _Accumulation(call, source, lanes.reduced(keepdims).shape, combine, init, dtype, out,
                             lanes=lanes)
        if _lacks_identity(combine, init, source) and lanes.length == 0 and lanes.count:
            raise ArgumentError("there are no items, and this operator has no value to give for none")
        call.run_on(lanes, [work.input, work.output], [], [work.combine, work.init])
    return work.result.result()


def _scan(algorithm: str, items: Input, combine: Operator, axis: int | None, init: object, dtype: object,
          out: Output) -> Any:
    with Call(algorithm) as call:
        source = call.any_input("items", items)
        lanes = call.lanes(source, axis)
        walk = lanes.resized(lanes.length)
        work = _Accumulation(call, source, walk.shape, combine, init, dtype, out, lanes=lanes, out_walk=walk)
        call.run_on(lanes, [work.input, work.output], [], [work.combine, work.init])
    return work.result.result()


@prepared
def inclusive_scan(items: Input, combine: Operator = SUM, *, axis: int | None = None, init: object = None,
                   dtype: object = None, out: Output = None) -> Any:
    """For each item, all up to and including it, combined. With no axis, the items are flattened."""
    return _scan("inclusive_scan", items, combine, axis, init, dtype, out)


@prepared
def exclusive_scan(items: Input, combine: Operator = SUM, *, axis: int | None = None, init: object = None,
                   dtype: object = None, out: Output = None) -> Any:
    """For each item, all before it, combined. With no axis, the items are flattened."""
    return _scan("exclusive_scan", items, combine, axis, init, dtype, out)


def _segmented(algorithm: str, items: Input, segments: Segments, combine: Operator, init: object,
               dtype: object, out: Output) -> Any:
    with Call(algorithm) as call:
        source = call.input("items", items)
        spans, count = call.segments(segments, source.n)
        n = count if algorithm == "segmented_reduce" else source.n
        work = _Accumulation(call, source, n, combine, init, dtype, out, zeroed=segments._may_leave_gaps)
        call.run(work.input, work.output, source.n, spans, work.combine, work.init)
    return work.result.result()


@prepared
def segmented_reduce(items: Input, segments: Segments, combine: Operator = SUM, *, init: object = None,
                     dtype: object = None, out: Output = None) -> Any:
    """Each segment, combined."""
    return _segmented("segmented_reduce", items, segments, combine, init, dtype, out)


@prepared
def segmented_inclusive_scan(items: Input, segments: Segments, combine: Operator = SUM, *,
                             init: object = None, dtype: object = None, out: Output = None) -> Any:
    """An inclusive scan of each segment."""
    return _segmented("segmented_inclusive_scan", items, segments, combine, init, dtype, out)


@prepared
def segmented_exclusive_scan(items: Input, segments: Segments, combine: Operator = SUM, *,
                             init: object = None, dtype: object = None, out: Output = None) -> Any:
    """An exclusive scan of each segment."""
    return _segmented("segmented_exclusive_scan", items, segments, combine, init, dtype, out)


@prepared
def reduce_by_key(keys: Input, values: Input, combine: Operator = SUM, *, equal: Operator = EQUAL,
                  dtype: object = None, out_keys: Output = None, out_values: Output = None,
                  out_count: Output = None) -> tuple[Any, Any]:
    """For each run of equal keys: its first key, and its values combined."""
    with Call("reduce_by_key") as call:
        labels = call.input("keys", keys)
        source = call.input("values", values, labels.n)
        same = call.op("equal", equal, labels, labels)
        work = _Accumulation(call, source, source.n, combine, None, dtype, out_values, "out_values", True)
        heads = call.output("out_keys", out_keys, source.n, labels.dtype, at_least=True)
        count = Count(call, "out_count", out_count)
        call.run(labels, work.input, heads, work.output, count.view, source.n, work.combine, same)
    return heads.result(count.value), work.result.result(count.value)


def _scan_by_key(algorithm: str, keys: Input, values: Input, combine: Operator, equal: Operator, init: object,
                 dtype: object, out: Output) -> Any:
    with Call(algorithm) as call:
        labels = call.input("keys", keys)
        source = call.input("values", values, labels.n)
        same = call.op("equal", equal, labels, labels)
        work = _Accumulation(call, source, source.n, combine, init, dtype, out)
        call.run(labels, work.input, work.output, source.n, work.combine, same, work.init)
    return work.result.result()


@prepared
def inclusive_scan_by_key(keys: Input, values: Input, combine: Operator = SUM, *, equal: Operator = EQUAL,
                          init: object = None, dtype: object = None, out: Output = None) -> Any:
    """An inclusive scan of the values of each run of equal keys."""
    return _scan_by_key("inclusive_scan_by_key", keys, values, combine, equal, init, dtype, out)


@prepared
def exclusive_scan_by_key(keys: Input, values: Input, combine: Operator = SUM, *, equal: Operator = EQUAL,
                          init: object = None, dtype: object = None, out: Output = None) -> Any:
    """An exclusive scan of the values of each run of equal keys."""
    return _scan_by_key("exclusive_scan_by_key", keys, values, combine, equal, init, dtype, out)


@prepared
def reduce_by_index(indices: Input, values: Input, bins: int, combine: Operator = SUM, *, init: object = None,
                    dtype: object = None, out: Output = None) -> Any:
    """For each bin: init, then the values whose index it is, combined in order. Other indices are dropped."""
    with Call("reduce_by_index") as call:
        labels = call.any_input("indices", indices)
        source = call.spread("values", values, labels.shape)
        bins = call.number("bins", bins)
        work = _Accumulation(call, source, bins, combine, init, dtype, out,
                             zeroed=_lacks_identity(combine, init, source))
        call.run(labels, work.input, work.output, labels.n, bins, work.combine, work.init)
    return work.result.result()
