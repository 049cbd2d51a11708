"""Copies, transforms and differences."""

from typing import Any, Sequence

from ._call import Call
from ._library import JpView
from ._operators import MINUS, Operator
from ._views import Input, Output


def copy(items: Input, *, dtype: object = None, out: Output = None) -> Any:
    """The items, in a type that loses none of their range."""
    with Call("copy") as call:
        source = call.input("items", items)
        result = call.output("out", out, source.n, call.dtype(dtype, source.dtype))
        call.run(source, result, source.n)
    return result.array


def _each(algorithm: str, items: Input, f: Operator, dtype: object, out: Output) -> Any:
    with Call(algorithm) as call:
        source = call.input("items", items)
        op = call.op("f", f, source)
        result = call.output("out", out, source.n, call.dtype(dtype, source.dtype))
        call.run(source, result, source.n, op)
    return result.array


def transform(items: Input, f: Operator, *, dtype: object = None, out: Output = None) -> Any:
    """f(item) for each item, converted as in C to dtype, which defaults to the items'."""
    return _each("transform", items, f, dtype, out)


def transform_n(inputs: Sequence[Input], f: Operator, *, dtype: object = None, out: Output = None) -> Any:
    """f(a, b ...) of up to 16 inputs' items. dtype defaults to the first input's."""
    with Call("transform_n") as call:
        sources = call.inputs("inputs", inputs)
        op = call.op("f", f, *sources)
        result = call.output("out", out, sources[0].n, call.dtype(dtype, sources[0].dtype))
        call.run(call.c_array(JpView, (each.view for each in sources)), len(sources), result, result.n, op)
    return result.array


def for_each(items: Input, f: Operator) -> None:
    """Runs f once on each item, in any order. f may write to the array that is bound to it."""
    with Call("for_each") as call:
        source = call.input("items", items)
        call.run(source, source.n, call.op("f", f, source, writes_state=True))


def adjacent_difference(items: Input, f: Operator = MINUS, *, dtype: object = None,
                        out: Output = None) -> Any:
    """f(items[i], items[i - 1]), with the first item copied."""
    return _each("adjacent_difference", items, f, dtype, out)


def adjacent_difference_right(items: Input, f: Operator = MINUS, *, dtype: object = None,
                              out: Output = None) -> Any:
    """f(items[i], items[i + 1]), with the last item copied."""
    return _each("adjacent_difference_right", items, f, dtype, out)
