"""Histograms. Unlike NumPy's, the last bin too leaves out its upper edge."""

from ctypes import byref, c_size_t
from typing import Any, Sequence

import numpy as np

from ._call import Call, Items
from ._errors import ArgumentError
from ._library import JpImage, JpView
from ._places import Array
from ._types import FLOAT64, INT64, DType, name_of
from ._values import holds, listed
from ._views import Input, Output


def _bound(call: Call, name: str, given: object, samples: DType) -> JpView:
    """The samples' own type is the fastest, and for wide integers only integers are exact."""
    exact = [dtype for dtype in (samples, INT64, np.dtype(np.uint64))
             if samples.kind in "biu" and holds(dtype, given)]
    return call.value(name, given, exact[0] if exact else FLOAT64).view


def _rise(edges: Any) -> bool:
    if isinstance(edges, range):
        return edges.step > 0
    array = edges if isinstance(edges, np.ndarray) else listed(edges)
    return bool((array[:-1] <= array[1:]).all())


def _edges(call: Call, given: Input, samples: DType) -> tuple[JpView, int]:
    """Edges are no items, so unlike needles they are not rounded to the samples' type."""
    edges = call.input("edges", given)
    if edges.n < 2:
        raise ArgumentError(f"it has {edges.n} items, and one bin takes 2")
    if isinstance(given, (range, list, tuple, np.ndarray)) and edges.dtype.kind in "biuf":
        if not _rise(given):
            raise ArgumentError("they must rise, and none may be NaN")
    if isinstance(given, (range, list, tuple)) and edges.dtype.kind in "iu" and "float" in name_of(samples):
        edges = call.converted(edges, FLOAT64)
    return edges.view, edges.n - 1


def histogram_even(items: Input, bins: int, lower: object, upper: object, *, out: Output = None) -> Any:
    """How many items lie in each of `bins` bins of one width, from lower up to upper."""
    with Call("histogram_even") as call:
        source = call.input("items", items)
        bounds = _bound(call, "lower", lower, source.dtype), _bound(call, "upper", upper, source.dtype)
        counts = call.output("out", out, call.number("bins", bins), INT64)
        call.run(source, counts, source.n, counts.n, *bounds)
    return counts.array


def histogram_range(items: Input, edges: Input, *, out: Output = None) -> Any:
    """How many items lie from each of the rising edges up to the next."""
    with Call("histogram_range") as call:
        source = call.input("items", items)
        levels, bins = _edges(call, edges, source.dtype)
        counts = call.output("out", out, bins, INT64)
        call.run(source, counts, source.n, bins, levels)
    return counts.array


def _image(call: Call, image: Array) -> tuple[JpView, DType, JpImage]:
    call.argument = "image"
    memory = call.memory(image)
    if len(memory.shape) not in (2, 3):
        raise ArgumentError(f"it has the shape {memory.shape}, not (height, width, channels) or "
                            "(pixels, channels)")
    height, width, channels = (1, *memory.shape)[-3:]
    row, sample = memory.dense_size(-2), memory.dtype.itemsize
    stride = memory.strides[0] if height > 1 and row else row
    if row is None or stride is None or stride < row or stride % sample:
        raise ArgumentError("its rows must each be contiguous, and in rising order in memory; give a "
                            "contiguous copy")
    view = call.strided(memory.address, sample, memory.dtype)
    return view, memory.dtype, JpImage(width, height, channels, stride // sample)


def _per_channel(call: Call, name: str, given: Sequence[Any], count: int | None = None) -> Sequence[Any]:
    call.argument = name
    if not isinstance(given, (list, tuple)) or count is not None and len(given) != count:
        raise ArgumentError("it takes a list, with an entry for each channel that is counted")
    return given


def _counts(call: Call, out: Sequence[Output] | None, bins: Sequence[int]) -> list[Items]:
    given = [None] * len(bins) if out is None else _per_channel(call, "out", out, len(bins))
    return [call.output(f"out[{c}]", given[c], n, INT64) for c, n in enumerate(bins)]


def multi_histogram_even(image: Array, bins: Sequence[int], lower: Sequence[object], upper: Sequence[object],
                         *, out: Sequence[Output] | None = None) -> list[Any]:
    """histogram_even of each of the first len(bins) channels, in one pass. Channels are the last axis."""
    with Call("multi_histogram_even") as call:
        view, samples, layout = _image(call, image)
        bins = [call.number("bins", each) for each in _per_channel(call, "bins", bins)]
        bounds = [call.c_array(JpView, (_bound(call, name, each, samples)
                                        for each in _per_channel(call, name, given, len(bins))))
                  for name, given in (("lower", lower), ("upper", upper))]
        counts = _counts(call, out, bins)
        call.run(view, call.c_array(JpView, (each.view for each in counts)), len(bins), byref(layout),
                 call.c_array(c_size_t, bins), *bounds)
    return [each.array for each in counts]


def multi_histogram_range(image: Array, edges: Sequence[Input], *,
                          out: Sequence[Output] | None = None) -> list[Any]:
    """histogram_range of each of the first len(edges) channels, in one pass. Channels are the last axis."""
    with Call("multi_histogram_range") as call:
        view, samples, layout = _image(call, image)
        levels = [_edges(call, each, samples) for each in _per_channel(call, "edges", edges)]
        bins = [n for _, n in levels]
        counts = _counts(call, out, bins)
        call.run(view, call.c_array(JpView, (each.view for each in counts)), len(bins), byref(layout),
                 call.c_array(c_size_t, bins), call.c_array(JpView, (each for each, _ in levels)))
    return [each.array for each in counts]
