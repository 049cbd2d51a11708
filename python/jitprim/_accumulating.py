"""Reductions and scans: whole, by segment and by key."""

from ctypes import byref
from typing import Any

from ._call import Call, Count, Items
from ._errors import ArgumentError, TypeMismatchError
from ._library import lib
from ._operators import ARG_MAX, ARG_MIN, EQUAL, PRODUCT, SUM, Op, Operator
from ._types import INT64, c_type, spelled
from ._values import holds
from ._views import Input, Output, Segments


class _Accumulation:
    """The arguments that all of these share."""

    def __init__(self, call: Call, source: Items, n: int, combine: Operator, init: object, dtype: object,
                 out: Output, out_name: str = "out", at_least: bool = False, zeroed: bool = False) -> None:
        self.combine = call.op("combine", combine, source)
        gives_index = combine is ARG_MIN or combine is ARG_MAX
        widens = (combine is SUM or combine is PRODUCT) and source.dtype.kind in "biu" \
            and source.dtype.itemsize < INT64.itemsize
        total = call.dtype(dtype, INT64 if gives_index or widens else source.dtype)
        self.result = call.output(out_name, out, n, total, at_least=at_least, zeroed=zeroed)
        self.init = call.value("init", init, self.result.dtype)
        self.input, self.output = source.view, self.result.view
        if gives_index:
            if init is not None:
                raise ArgumentError("ARG_MIN and ARG_MAX take none")
            call.argument = out_name
            if not holds(self.result.dtype, source.n):
                raise TypeMismatchError(f"{spelled(self.result.dtype)} is no integer type that holds "
                                        f"{source.n}")
            indexed = call.keep(lib.jp_indexed_type(c_type(source.dtype).descriptor))
            self.input = lib.jp_indexed(source.view)
            self.output = lib.jp_map_output(self.output, call.op("combine", "a.index"), byref(indexed))


def reduce(items: Input, combine: Operator = SUM, *, init: object = None, dtype: object = None,
           out: Output = None) -> Any:
    """init, then all the items, combined. ARG_MIN and ARG_MAX give an index."""
    with Call("reduce") as call:
        source = call.input("items", items)
        work = _Accumulation(call, source, 1, combine, init, dtype, out)
        if source.n == 0 and init is None and not (isinstance(combine, Op) and combine._source is None):
            raise ArgumentError("there are no items, so your own operator needs one")
        call.run(work.input, work.output, source.n, work.combine, work.init)
    return work.result.only(out)


def _scan(algorithm: str, items: Input, combine: Operator, init: object, dtype: object, out: Output) -> Any:
    with Call(algorithm) as call:
        source = call.input("items", items)
        work = _Accumulation(call, source, source.n, combine, init, dtype, out)
        call.run(work.input, work.output, source.n, work.combine, work.init)
    return work.result.array


def inclusive_scan(items: Input, combine: Operator = SUM, *, init: object = None, dtype: object = None,
                   out: Output = None) -> Any:
    """For each item, all up to and including it, combined."""
    return _scan("inclusive_scan", items, combine, init, dtype, out)


def exclusive_scan(items: Input, combine: Operator = SUM, *, init: object = None, dtype: object = None,
                   out: Output = None) -> Any:
    """For each item, all before it, combined."""
    return _scan("exclusive_scan", items, combine, init, dtype, out)


def _segmented(algorithm: str, items: Input, segments: Segments, combine: Operator, init: object,
               dtype: object, out: Output) -> Any:
    with Call(algorithm) as call:
        source = call.input("items", items)
        spans, count = call.segments(segments, source.n)
        n = count if algorithm == "segmented_reduce" else source.n
        work = _Accumulation(call, source, n, combine, init, dtype, out, zeroed=segments._may_leave_gaps)
        call.run(work.input, work.output, source.n, spans, work.combine, work.init)
    return work.result.array


def segmented_reduce(items: Input, segments: Segments, combine: Operator = SUM, *, init: object = None,
                     dtype: object = None, out: Output = None) -> Any:
    """Each segment, combined."""
    return _segmented("segmented_reduce", items, segments, combine, init, dtype, out)


def segmented_inclusive_scan(items: Input, segments: Segments, combine: Operator = SUM, *,
                             init: object = None, dtype: object = None, out: Output = None) -> Any:
    """An inclusive scan of each segment."""
    return _segmented("segmented_inclusive_scan", items, segments, combine, init, dtype, out)


def segmented_exclusive_scan(items: Input, segments: Segments, combine: Operator = SUM, *,
                             init: object = None, dtype: object = None, out: Output = None) -> Any:
    """An exclusive scan of each segment."""
    return _segmented("segmented_exclusive_scan", items, segments, combine, init, dtype, out)


def reduce_by_key(keys: Input, values: Input, combine: Operator = SUM, *, equal: Operator = EQUAL,
                  dtype: object = None, out_keys: Output = None, out_values: Output = None,
                  out_count: Output = None) -> tuple[Any, Any]:
    """For each run of equal keys: its first key, and its values combined."""
    with Call("reduce_by_key") as call:
        labels = call.input("keys", keys)
        source = call.input("values", values, labels.n)
        same = call.op("equal", equal, labels)
        work = _Accumulation(call, source, source.n, combine, None, dtype, out_values, "out_values", True)
        heads = call.output("out_keys", out_keys, source.n, labels.dtype, at_least=True)
        count = Count(call, "out_count", out_count)
        call.run(labels, work.input, heads, work.output, count.view, source.n, work.combine, same)
    return heads.first(count.value), work.result.first(count.value)


def _scan_by_key(algorithm: str, keys: Input, values: Input, combine: Operator, equal: Operator, init: object,
                 dtype: object, out: Output) -> Any:
    with Call(algorithm) as call:
        labels = call.input("keys", keys)
        source = call.input("values", values, labels.n)
        same = call.op("equal", equal, labels)
        work = _Accumulation(call, source, source.n, combine, init, dtype, out)
        call.run(labels, work.input, work.output, source.n, work.combine, same, work.init)
    return work.result.array


def inclusive_scan_by_key(keys: Input, values: Input, combine: Operator = SUM, *, equal: Operator = EQUAL,
                          init: object = None, dtype: object = None, out: Output = None) -> Any:
    """An inclusive scan of the values of each run of equal keys."""
    return _scan_by_key("inclusive_scan_by_key", keys, values, combine, equal, init, dtype, out)


def exclusive_scan_by_key(keys: Input, values: Input, combine: Operator = SUM, *, equal: Operator = EQUAL,
                          init: object = None, dtype: object = None, out: Output = None) -> Any:
    """An exclusive scan of the values of each run of equal keys."""
    return _scan_by_key("exclusive_scan_by_key", keys, values, combine, equal, init, dtype, out)
