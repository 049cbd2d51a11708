"""Selecting, partitioning and runs.

These wait for their counts, and cut their results to length. Given out_count, they leave the count there, do
not wait, and give their outputs whole.
"""

from typing import Any

from ._call import Call, Count
from ._errors import ArgumentError
from ._items import Items
from ._operators import EQUAL, Operator
from ._prepared import prepared
from ._views import Input, Output


def _room(call: Call, name: str, given: Output, like: Items) -> Items:
    return call.output(name, given, like.n, like.dtype, at_least=True)


def _thin_out(algorithm: str, items: Input, name: str, test: Operator, out: Output, out_count: Output) -> Any:
    with Call(algorithm) as call:
        source = call.any_input("items", items) if algorithm == "select" else call.input("items", items)
        op = call.op(name, test, source) if algorithm == "select" else call.op(name, test, source, source)
        result, count = _room(call, "out", out, source), Count(call, "out_count", out_count)
        call.run(source, result, count.view, source.n, op)
    return result.result(count.value)


@prepared
def select(items: Input, keep: Operator, *, out: Output = None, out_count: Output = None) -> Any:
    """The items that pass, in order. They are flattened."""
    return _thin_out("select", items, "keep", keep, out, out_count)


@prepared
def select_flagged(items: Input, flags: Input, *, out: Output = None, out_count: Output = None) -> Any:
    """The items whose flags are not zero, in order. Both are flattened."""
    with Call("select_flagged") as call:
        source = call.any_input("items", items)
        marks = call.spread("flags", flags, source.shape)
        result, count = _room(call, "out", out, source), Count(call, "out_count", out_count)
        call.run(source, marks, result, count.view, source.n)
    return result.result(count.value)


@prepared
def partition(items: Input, keep: Operator, *, out: Output = None,
              out_count: Output = None) -> tuple[Any, Any]:
    """The items that pass, then the rest in reverse order; and how many passed."""
    with Call("partition") as call:
        source = call.input("items", items)
        op = call.op("keep", keep, source)
        result, count = call.output("out", out, source.n, source.dtype), Count(call, "out_count", out_count)
        call.run(source, result, count.view, source.n, op)
    return result.result(), count.value if out_count is None else out_count


@prepared
def partition_flagged(items: Input, flags: Input, *, out: Output = None,
                      out_count: Output = None) -> tuple[Any, Any]:
    """The items whose flags are not zero, then the rest in reverse order; and how many came first."""
    with Call("partition_flagged") as call:
        source = call.input("items", items)
        marks = call.input("flags", flags, source.n)
        result, count = call.output("out", out, source.n, source.dtype), Count(call, "out_count", out_count)
        call.run(source, marks, result, count.view, source.n)
    return result.result(), count.value if out_count is None else out_count


def _left_over(call: Call, inputs: list[Items], *counts: Count) -> int | None:
    known = [count.value for count in counts if count.value is not None]
    return call.length(inputs) - sum(known) if known else None


@prepared
def partition_two_way(items: Input, keep: Operator, *, out: Output = None, out_rest: Output = None,
                      out_count: Output = None) -> tuple[Any, Any]:
    """The items that pass, and the rest, each in order."""
    with Call("partition_two_way") as call:
        source = call.input("items", items)
        op = call.op("keep", keep, source)
        passed, rest = _room(call, "out", out, source), _room(call, "out_rest", out_rest, source)
        count = Count(call, "out_count", out_count)
        call.run(source, passed, rest, count.view, source.n, op)
        left = _left_over(call, [source], count)
    return passed.result(count.value), rest.result(left)


@prepared
def partition_two_way_flagged(items: Input, flags: Input, *, out: Output = None, out_rest: Output = None,
                              out_count: Output = None) -> tuple[Any, Any]:
    """The items whose flags are not zero, and the rest, each in order."""
    with Call("partition_two_way_flagged") as call:
        source = call.input("items", items)
        marks = call.input("flags", flags, source.n)
        passed, rest = _room(call, "out", out, source), _room(call, "out_rest", out_rest, source)
        count = Count(call, "out_count", out_count)
        call.run(source, marks, passed, rest, count.view, source.n)
        left = _left_over(call, [source, marks], count)
    return passed.result(count.value), rest.result(left)


@prepared
def partition_three_way(items: Input, first: Operator, second: Operator, *, out_first: Output = None,
                        out_second: Output = None, out_rest: Output = None, out_first_count: Output = None,
                        out_second_count: Output = None) -> tuple[Any, Any, Any]:
    """The items that pass `first`, those of the others that pass `second`, and the rest."""
    with Call("partition_three_way") as call:
        source = call.input("items", items)
        tests = call.op("first", first, source), call.op("second", second, source)
        parts = (_room(call, "out_first", out_first, source), _room(call, "out_second", out_second, source),
                 _room(call, "out_rest", out_rest, source))
        counts = (Count(call, "out_first_count", out_first_count),
                  Count(call, "out_second_count", out_second_count))
        if (out_first_count is None) != (out_second_count is None):
            raise ArgumentError("give both out_first_count and out_second_count, or neither")
        call.run(source, *parts, counts[0].view, counts[1].view, source.n, *tests)
        left = _left_over(call, [source], *counts)
    return parts[0].result(counts[0].value), parts[1].result(counts[1].value), parts[2].result(left)


@prepared
def unique(items: Input, equal: Operator = EQUAL, *, out: Output = None, out_count: Output = None) -> Any:
    """The first item of each run of equal neighbours. Unlike numpy.unique, it does not sort."""
    return _thin_out("unique", items, "equal", equal, out, out_count)


@prepared
def unique_by_key(keys: Input, values: Input, equal: Operator = EQUAL, *, out_keys: Output = None,
                  out_values: Output = None, out_count: Output = None) -> tuple[Any, Any]:
    """The first key and value of each run of equal keys."""
    with Call("unique_by_key") as call:
        labels = call.input("keys", keys)
        source = call.input("values", values, labels.n)
        op = call.op("equal", equal, labels, labels)
        heads = _room(call, "out_keys", out_keys, labels)
        result = _room(call, "out_values", out_values, source)
        count = Count(call, "out_count", out_count)
        call.run(labels, source, heads, result, count.view, source.n, op)
    return heads.result(count.value), result.result(count.value)


@prepared
def run_length_encode(items: Input, equal: Operator = EQUAL, *, out: Output = None,
                      out_lengths: Output = None, out_count: Output = None) -> tuple[Any, Any]:
    """The first item and the length of each run."""
    with Call("run_length_encode") as call:
        source = call.input("items", items)
        op = call.op("equal", equal, source, source)
        heads = _room(call, "out", out, source)
        lengths = call.output("out_lengths", out_lengths, source.n, call.index_dtype, at_least=True)
        count = Count(call, "out_count", out_count)
        call.run(source, heads, lengths, count.view, source.n, op)
    return heads.result(count.value), lengths.result(count.value)


@prepared
def non_trivial_runs(items: Input, equal: Operator = EQUAL, *, out_offsets: Output = None,
                     out_lengths: Output = None, out_count: Output = None) -> tuple[Any, Any]:
    """The offset and the length of each run of two items or more."""
    with Call("non_trivial_runs") as call:
        source = call.input("items", items)
        op = call.op("equal", equal, source, source)
        offsets = call.output("out_offsets", out_offsets, source.n // 2, call.index_dtype, at_least=True)
        lengths = call.output("out_lengths", out_lengths, source.n // 2, call.index_dtype, at_least=True)
        count = Count(call, "out_count", out_count)
        call.run(source, offsets, lengths, count.view, source.n, op)
    return offsets.result(count.value), lengths.result(count.value)
