"""Views and segments, as the caller describes them. The call that uses one checks it."""

from dataclasses import dataclass
from typing import Any, TypeAlias

from ._operators import Operator
from ._places import Array


@dataclass(frozen=True, eq=False)
class Rows:
    array: Array
    dtype: object


@dataclass(frozen=True, eq=False)
class Mapped:
    f: Operator
    inputs: tuple["Input", ...]
    dtype: object


Input: TypeAlias = Array | Rows | Mapped | range | list[Any] | tuple[Any, ...]
Output: TypeAlias = Array | Rows | None


def rows(array: Array, dtype: object = None) -> Rows:
    """Each row of an array as one item: a struct whose member `v` is the row, or a dtype of that size."""
    return Rows(array, dtype)


def mapped(f: Operator, *inputs: Input, dtype: object = None) -> Mapped:
    """f of the inputs' items, computed inside the kernel that reads it. dtype defaults to the first's."""
    return Mapped(f, inputs, dtype)


@dataclass(frozen=True, eq=False)
class Segments:
    """Stretches of an input: from offsets(), ranges(), fixed() or head_flags()."""

    _kind: str
    _parts: tuple[Any, ...]

    @property
    def _may_leave_gaps(self) -> bool:
        return self._kind in ("offsets", "ranges")


def offsets(offsets: Input) -> Segments:
    """Segment s goes from offsets[s] up to offsets[s + 1]."""
    return Segments("offsets", (offsets,))


def ranges(begins: Input, ends: Input) -> Segments:
    """Segment s goes from begins[s] up to ends[s]."""
    return Segments("ranges", (begins, ends))


def fixed(length: int) -> Segments:
    """Segments of one length, which must divide the input's."""
    return Segments("fixed", (length,))


def head_flags(flags: Input) -> Segments:
    """For scans only: a segment begins at each flag that is not zero."""
    return Segments("head_flags", (flags,))
