"""Copies, transforms and differences."""

from dataclasses import replace
from typing import Any, Sequence

from ._call import Call
from ._items import Items
from ._operators import MINUS, Operator
from ._prepared import prepared
from ._shapes import Walk, broadcast, in_order
from ._trace import Slot
from ._views import DISCARD, Input, Output


@prepared
def copy(items: Input, *, dtype: object = None, out: Output = None) -> Any:
    """The items, in a type that loses none of their range. They broadcast to `out`."""
    with Call("copy") as call:
        source = call.any_input("items", items)
        result = call.broadcast_output("out", out, source.shape, call.dtype(dtype, source.dtype))
        call.run(source.view(in_order(result.shape)), result, result.n)
    return result.result()


def _run_transform(call: Call, inputs: Sequence[tuple[Items, Walk]], result: Items, walk: Walk,
                   f: Slot) -> None:
    views = [items.view(own) for items, own in inputs]
    if call.algorithm == "transform":
        call.run(views[0], result.view(walk), walk.n, f)
    else:
        call.run(call.trace.array(*views), len(views), result.view(walk), walk.n, f, algorithm="transform_n")


def _transform(call: Call, sources: list[Items], f: Operator, dtype: object, out: Output) -> Items:
    shape = broadcast([each.shape for each in sources])
    if dtype is None and (out is None or out is DISCARD):
        op, sources, chosen = call.inferring("f", f, sources)
    else:
        op, chosen = call.elementwise("f", f, sources), call.dtype(dtype, sources[0].dtype)
    result = call.broadcast_output("out", out, shape, chosen)
    walk = in_order(result.shape)
    _run_transform(call, [(each, walk) for each in sources], result, walk, op)
    return result


@prepared
def transform(items: Input, f: Operator, *, dtype: object = None, out: Output = None) -> Any:
    """f(item) for each item, in f's own type. It is converted as in C to a dtype that is given."""
    with Call("transform") as call:
        result = _transform(call, [call.any_input("items", items)], f, dtype, out)
    return result.result()


@prepared
def transform_n(inputs: Sequence[Input], f: Operator, *, dtype: object = None, out: Output = None) -> Any:
    """f(a, b ...) of up to 16 inputs' items. The inputs broadcast."""
    with Call("transform_n") as call:
        result = _transform(call, call.operands("inputs", inputs), f, dtype, out)
    return result.result()


@prepared
def for_each(items: Input, f: Operator) -> None:
    """Runs f once on each item, in any order. f may write to the array that is bound to it."""
    with Call("for_each") as call:
        source = call.any_input("items", items)
        call.run(source, source.n, call.op("f", f, source, writes_state=True))


def _differences(algorithm: str, items: Input, f: Operator, axis: int, dtype: object, out: Output) -> Any:
    with Call(algorithm) as call:
        source = call.any_input("items", items)
        lanes = call.lanes(source, axis)
        op, own = call.accumulating("f", f, source)
        result = call.output("out", out, lanes.resized(lanes.length).shape, call.dtype(dtype, own))
        if lanes.count == 1:
            call.run(source, result, source.n, op)
        elif source.n:
            # The library has no differences by segment, so these are a transform and a copy.
            def part(start: int, length: int) -> Walk:
                return replace(in_order(source.shape), cut=(lanes.axes[0], start, length))

            looks_left, rest = algorithm == "adjacent_difference", lanes.length - 1
            later, earlier, end = part(1, rest), part(0, rest), part(0 if looks_left else rest, 1)
            here, there = (later, earlier) if looks_left else (earlier, later)
            _run_transform(call, [(source, here), (source, there)], result, here, op)
            call.run(source.view(end), result.view(end), end.n, algorithm="copy")
    return result.result()


@prepared
def adjacent_difference(items: Input, f: Operator = MINUS, *, axis: int = -1, dtype: object = None,
                        out: Output = None) -> Any:
    """f(items[i], items[i - 1]) along the axis, with the first item copied."""
    return _differences("adjacent_difference", items, f, axis, dtype, out)


@prepared
def adjacent_difference_right(items: Input, f: Operator = MINUS, *, axis: int = -1, dtype: object = None,
                              out: Output = None) -> Any:
    """f(items[i], items[i + 1]) along the axis, with the last item copied."""
    return _differences("adjacent_difference_right", items, f, axis, dtype, out)
