"""Histograms. Unlike NumPy's, the last bin too leaves out its upper edge."""

from typing import Any, Sequence

import numpy as np

from ._call import Call
from ._errors import ArgumentError, TypeMismatchError
from ._items import Computed, Items, Shortened, Stored, converted
from ._places import Array, Memory
from ._prepared import prepared
from ._trace import Slot
from ._types import FLOAT64, INT64, UINT64, DType, c_type, is_float
from ._values import holds, listed
from ._views import Counted, Input, Output


def _bound(call: Call, name: str, given: object, samples: DType) -> Slot:
    """The samples' own type is the fastest, and for wide integers only integers are exact."""
    exact = [dtype for dtype in (samples, INT64, UINT64) if samples.kind in "biu" and holds(dtype, given)]
    bound = call.value(name, given, exact[0] if exact else FLOAT64)
    if bound is None:
        raise TypeMismatchError("None is no number")
    return bound.view()


def _require_rising(algorithm: str, edges: Any) -> None:
    array = edges if isinstance(edges, (range, np.ndarray)) else listed(edges)
    if not (array.step > 0 if isinstance(array, range) else (array[:-1] <= array[1:]).all()):
        raise ArgumentError(f"{algorithm}: edges: they must rise, and none may be NaN")


def _edges(call: Call, given: Input, samples: DType) -> tuple[Slot, int]:
    """Edges are no items, so unlike needles they are not rounded to the samples' type."""
    edges = call.input("edges", given)
    if edges.n < 2:
        raise ArgumentError(f"it has {edges.n} items, and one bin takes 2")
    if isinstance(given, (range, list, tuple, np.ndarray)) and edges.dtype.kind in "biuf":
        call.trace.before(_require_rising, call.algorithm, tuple(given) if isinstance(given, list) else given)
    if isinstance(given, (range, list, tuple)) and edges.dtype.kind in "iu" and is_float(samples):
        edges = converted(call, edges, FLOAT64)
    return edges.view(), edges.n - 1


@prepared
def histogram_even(items: Input, bins: int, lower: object, upper: object, *, out: Output = None) -> Any:
    """How many items lie in each of `bins` bins of one width, from lower up to upper."""
    with Call("histogram_even") as call:
        source = call.any_input("items", items)
        bounds = _bound(call, "lower", lower, source.dtype), _bound(call, "upper", upper, source.dtype)
        counts = call.output("out", out, call.number("bins", bins), call.index_dtype)
        call.run(source, counts, source.n, counts.n, *bounds)
    return counts.result()


@prepared
def histogram_range(items: Input, edges: Input, *, out: Output = None) -> Any:
    """How many items lie from each of the rising edges up to the next."""
    with Call("histogram_range") as call:
        source = call.any_input("items", items)
        levels, bins = _edges(call, edges, source.dtype)
        counts = call.output("out", out, bins, call.index_dtype)
        call.run(source, counts, source.n, bins, levels)
    return counts.result()


def _first_samples(call: Call, samples: Items, count: object, most: int, step: int) -> Items:
    """Those of `count` places along the image's first axis."""
    scaled = call.c.jp_bind(call.c.jp_expr(b"a <= 0 ? 0 : (a < s.v[0] ? a : s.v[0]) * s.v[1]"),
                            call.trace.array(most, step), c_type(np.dtype((UINT64, (2,)))).descriptor)
    return Shortened(call, samples, Computed(call, scaled, [call.device_count(count)], UINT64,
                                             c_type(UINT64).descriptor))


def _image(call: Call, image: Array | Counted) -> tuple[Items, int]:
    """Its samples, and a pointer to its jp_image."""
    call.argument = "image"
    memory = call.memory(image._parts[0] if isinstance(image, Counted) else image)
    if len(memory.shape) not in (2, 3):
        raise ArgumentError(f"it has the shape {memory.shape}, not (height, width, channels) or "
                            "(pixels, channels)")
    height, width, channels = (1, *memory.shape)[-3:]
    row, sample = memory.dense_size(-2), memory.dtype.itemsize
    stride = memory.strides[0] if height > 1 and row else row
    if row is None or stride is None or stride < row or stride % sample:
        raise ArgumentError("its rows must each be contiguous, and in rising order in memory; give a "
                            "contiguous copy")
    samples: Items = Stored(call, Memory(memory.address, (height * stride // sample,), (sample,),
                                         memory.dtype))
    if isinstance(image, Counted):
        step = channels if len(memory.shape) == 2 else stride // sample
        samples = _first_samples(call, samples, image._parts[1], memory.shape[0], step)
    return samples, call.trace.array(width, height, channels, stride // sample, call.trace.data(bytes(32)))


def _per_channel(call: Call, name: str, given: Sequence[Any], count: int | None = None) -> Sequence[Any]:
    call.argument = name
    if not isinstance(given, (list, tuple)) or count is not None and len(given) != count:
        raise ArgumentError("it takes a list, with an entry for each channel that is counted")
    return given


def _run_on_channels(call: Call, samples: Items, layout: int, bins: Sequence[int], levels: Sequence[int],
                     out: Sequence[Output] | None) -> list[Any]:
    given = [None] * len(bins) if out is None else _per_channel(call, "out", out, len(bins))
    counts = [call.output(f"out[{c}]", given[c], n, call.index_dtype) for c, n in enumerate(bins)]
    call.run(samples, call.trace.array(*(each.view() for each in counts)), len(bins), layout,
             call.trace.array(*bins), *levels)
    results: list[Any] = call.trace.after(list, tuple(each.result() for each in counts))
    return results


@prepared
def multi_histogram_even(image: Array | Counted, bins: Sequence[int], lower: Sequence[object],
                         upper: Sequence[object], *, out: Sequence[Output] | None = None) -> list[Any]:
    """histogram_even of each of the first len(bins) channels, in one pass. Channels are the last axis."""
    with Call("multi_histogram_even") as call:
        samples, layout = _image(call, image)
        bins = [call.number("bins", each) for each in _per_channel(call, "bins", bins)]
        bounds = [call.trace.array(*(_bound(call, name, each, samples.dtype)
                                     for each in _per_channel(call, name, given, len(bins))))
                  for name, given in (("lower", lower), ("upper", upper))]
        return _run_on_channels(call, samples, layout, bins, bounds, out)


@prepared
def multi_histogram_range(image: Array | Counted, edges: Sequence[Input], *,
                          out: Sequence[Output] | None = None) -> list[Any]:
    """histogram_range of each of the first len(edges) channels, in one pass. Channels are the last axis."""
    with Call("multi_histogram_range") as call:
        samples, layout = _image(call, image)
        levels = [_edges(call, each, samples.dtype) for each in _per_channel(call, "edges", edges)]
        views = call.trace.array(*(view for view, _ in levels))
        return _run_on_channels(call, samples, layout, [n for _, n in levels], [views], out)
