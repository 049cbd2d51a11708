"""Arrays that show only some fields of their records, such as x[["a", "c"]].

Kernels write whole items, gaps and all. So they get a copy of such an output, and its fields go back singly.
"""

import functools
from typing import Any, Iterator

import numpy as np
from numpy.typing import NDArray

from ._types import DType


@functools.cache
def has_gaps(dtype: DType) -> bool:
    element = dtype.base
    members = [element[name] for name in element.names or ()]
    return bool(members) and (sum(member.itemsize for member in members) < element.itemsize
                              or any(has_gaps(member) for member in members))


def may_hide_fields(array: object) -> bool:
    """A gap that looks like C's padding may hold a field too, unless the memory's owner has the same gap."""
    if not isinstance(array, np.ndarray) or not has_gaps(array.dtype):
        return False
    owner: Any = array
    while isinstance(owner.base, np.ndarray):
        owner = owner.base
    return not (owner.flags.owndata and owner.dtype == array.dtype)


def columns(array: NDArray[Any]) -> Iterator[NDArray[Any]]:
    """Views of the fields that have no fields of their own."""
    if array.dtype.names is None:
        yield array
    for name in array.dtype.names or ():
        yield from columns(array[name])


def copy_fields(source: NDArray[Any], destination: NDArray[Any]) -> None:
    for column, place in zip(columns(source), columns(destination)):
        place[...] = column
