"""Views and segments, as the caller describes them. The call that uses one checks it."""

from typing import Any, TypeAlias

import numpy as np

from ._operators import Composite, Operator, as_number
from ._places import Array


class Rows(Composite):
    """From rows()."""


class Mapped(Composite):
    """From mapped()."""


class MappedOutput(Composite):
    """From mapped_output()."""


class Zipped(Composite):
    """From zip()."""


class Permuted(Composite):
    """From permute()."""


class Counted(Composite):
    """From counted()."""


class Discard(Composite):
    """An output that keeps nothing, and is returned as None."""


DISCARD = Discard()

Input: TypeAlias = (Array | Rows | Mapped | Zipped | Permuted | Counted | range | np.generic | complex
                    | list[Any] | tuple[Any, ...])
Output: TypeAlias = Array | Rows | MappedOutput | Zipped | Permuted | Counted | Discard | None


def rows(array: Array, dtype: object = None) -> Rows:
    """Each row of an array as one item: a struct whose member `v` is the row, or a dtype of that size."""
    return Rows(array, dtype)


def mapped(f: Operator, *inputs: Input, dtype: object = None) -> Mapped:
    """f of the inputs' items, computed inside the kernel that reads it. The inputs broadcast."""
    return Mapped(f, inputs, dtype)


def mapped_output(f: Operator, out: Output, dtype: object) -> MappedOutput:
    """An output that takes results of that dtype, and writes f of each to `out`."""
    return MappedOutput(f, out, dtype)


def zip(*fields: Input | Output) -> Zipped:
    """Arrays of one shape as one, whose items have the members f0, f1 ... Results are tuples of arrays."""
    return Zipped(*fields)


def permute(items: Input | Output, indices: Input) -> Permuted:
    """items[indices]: a gather as an input, and a scatter as an output. An index out of range is an error."""
    return Permuted(items, indices)


def counted(items: Input | Output, count: Input) -> Counted:
    """items[:count], for a count that stays on the device, such as an earlier call's out_count.

    Results have room for len(items). A count below 0 is 0.
    """
    return Counted(items, as_number(count))


class Segments(Composite):
    """Stretches of an input: from offsets(), ranges(), fixed(), head_flags() or counted_segments()."""

    @property
    def _may_leave_gaps(self) -> bool:
        return self._parts[0] in ("offsets", "ranges", "counted")


def offsets(offsets: Input) -> Segments:
    """Segment s goes from offsets[s] up to offsets[s + 1]."""
    return Segments("offsets", offsets)


def ranges(begins: Input, ends: Input) -> Segments:
    """Segment s goes from begins[s] up to ends[s]."""
    return Segments("ranges", begins, ends)


def fixed(length: int) -> Segments:
    """Segments of one length, which must divide the input's."""
    return Segments("fixed", length)


def head_flags(flags: Input) -> Segments:
    """For scans only: a segment begins at each flag that is not zero."""
    return Segments("head_flags", flags)


def counted_segments(segments: Segments, count: Input) -> Segments:
    """Only the first `count` of the segments, for a count that stays on the device."""
    return Segments("counted", segments, as_number(count))
