"""Bounds and searches. A search gives an index, which is len(items) if it finds nothing."""

from typing import Any

import numpy as np

from ._call import Call
from ._like import any_input_like, input_like, refuse_unlike_signs, value_like
from ._operators import EQUAL, IDENTITY, LESS, Operator
from ._prepared import prepared
from ._views import Input, Output


def _bounds(algorithm: str, items: Input, needles: Input, less: Operator, out: Output) -> Any:
    with Call(algorithm) as call:
        source = call.input("items", items)
        wanted = any_input_like(call, "needles", needles, source)
        refuse_unlike_signs(needles, wanted, source, less)
        op = call.op("less", less, source, wanted)
        result = call.output("out", out, wanted.shape,
                             np.dtype(np.bool_) if algorithm == "binary_search" else call.index_dtype)
        call.run(source, wanted, result, source.n, wanted.n, op)
    return result.result()


@prepared
def lower_bound(items: Input, needles: Input, less: Operator = LESS, *, out: Output = None) -> Any:
    """For each needle, the index of the first of the sorted items that is not less."""
    return _bounds("lower_bound", items, needles, less, out)


@prepared
def upper_bound(items: Input, needles: Input, less: Operator = LESS, *, out: Output = None) -> Any:
    """For each needle, the index of the first of the sorted items that is greater."""
    return _bounds("upper_bound", items, needles, less, out)


@prepared
def binary_search(items: Input, needles: Input, less: Operator = LESS, *, out: Output = None) -> Any:
    """For each needle, whether it is among the sorted items."""
    return _bounds("binary_search", items, needles, less, out)


def _find(algorithm: str, items: Input, match: Operator, out: Output, **others: Input) -> Any:
    with Call(algorithm) as call:
        source = call.input("items", items)
        inputs = [source]
        for name, given in others.items():
            inputs.append(input_like(call, name, given, source))
            refuse_unlike_signs(given, inputs[-1], source, match)
        op = call.op("match", match, *inputs * (2 if algorithm == "adjacent_find" else 1))
        index = call.output("out", out, (), call.index_dtype)
        call.run(*inputs, index, *(each.n for each in inputs), op)
    return index.result()


@prepared
def find_if(items: Input, match: Operator = IDENTITY, *, out: Output = None) -> Any:
    """The first item that passes; by default, that is not zero."""
    return _find("find_if", items, match, out)


@prepared
def adjacent_find(items: Input, match: Operator = EQUAL, *, out: Output = None) -> Any:
    """The first item that matches the next."""
    return _find("adjacent_find", items, match, out)


@prepared
def find_first_of(items: Input, keys: Input, match: Operator = EQUAL, *, out: Output = None) -> Any:
    """The first item that matches any of the keys."""
    return _find("find_first_of", items, match, out, keys=keys)


@prepared
def search(items: Input, pattern: Input, match: Operator = EQUAL, *, out: Output = None) -> Any:
    """Where the pattern first begins."""
    return _find("search", items, match, out, pattern=pattern)


@prepared
def find_end(items: Input, pattern: Input, match: Operator = EQUAL, *, out: Output = None) -> Any:
    """Where the pattern last begins."""
    return _find("find_end", items, match, out, pattern=pattern)


@prepared
def search_n(items: Input, count: int, value: object, match: Operator = EQUAL, *, out: Output = None) -> Any:
    """Where `count` items in a row first match the value."""
    with Call("search_n") as call:
        source = call.input("items", items)
        wanted = value_like(call, "value", value, source)
        refuse_unlike_signs(value, wanted, source, match)
        op = call.op("match", match, source, wanted)
        index = call.output("out", out, (), call.index_dtype)
        call.run(source, wanted, index, source.n, call.number("count", count), op)
    return index.result()
