"""Where arrays live, and where their bytes are. This has NumPy's, and other libraries follow its pattern."""

import operator
from dataclasses import dataclass
from typing import Any, Callable, ClassVar, NamedTuple, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._errors import TypeMismatchError
from ._native import describe_buffer
from ._types import BFLOAT16, DType

Shape: TypeAlias = tuple[int, ...]


class Array(Protocol):
    """An array of NumPy's, PyTorch's, CuPy's or JAX's, or any other that speaks DLPack."""

    def __dlpack_device__(self) -> Any: ...


@dataclass(frozen=True)
class Place:
    """NumPy's arrays. All the arrays of a call have one place. The functions that it gives run on every call,
    so they do the least."""

    device: str  # as jp_context_create names it

    # Whether a result of no dimensions is allocated so. If not, it is taken from an array of one item.
    allocates_scalars: ClassVar[bool] = False

    def __str__(self) -> str:
        return "a NumPy array"

    def narrowed(self, dtype: DType) -> DType:
        """The type that the library has in its stead."""
        return dtype

    def element(self, item: DType) -> tuple[Any, Shape]:
        """The library's dtype for such items, and the axes that each takes."""
        if item.base == BFLOAT16:
            raise TypeMismatchError("NumPy has no bfloat16; use tensors, or the dtype of ml_dtypes")
        return item.base, item.shape

    def allocation(self, shape: Shape, element: Any, zeroed: bool) -> tuple[Any, ...]:
        """A function that makes such an array, and its arguments."""
        make: Any = np.zeros if zeroed else np.empty
        if element.names:  # each gets a copy, since its fields can be renamed in place
            return lambda lengths: make(lengths, element.newbyteorder("|")), shape
        return make, shape, element

    def address_getter(self) -> Callable[[Any], int]:
        return lambda array: int(describe_buffer(array)[0])

    def scalar_getter(self, row: Shape) -> Callable[[Any], Any]:
        """From an array of one item, which has those axes."""
        return operator.itemgetter(0)

    def upload(self, data: NDArray[np.uint8]) -> Any:
        return data

    def stream_getter(self) -> Callable[[], int] | None:
        """None for the default stream."""
        return None

    def must_wait(self) -> bool:
        """Whether the library may use or free the arrays on a stream that we do not know."""
        return False

    def write_notifier(self) -> Callable[[Any], None] | None:
        """What tells an array's owner that it has changed."""
        return None

    def release_spare_memory(self) -> bool:
        """Whether there may have been some."""
        return False


NUMPY = Place("cpu")


class Facts(NamedTuple):
    place: Place
    dtype: DType
    writable: bool
    stride_unit: int = 1  # in bytes


class Library(NamedTuple):
    describe: Callable[[Any], tuple[Any, ...]]
    interpret: Callable[[Any, Any], Facts]  # from an array, and the kind in its description


def _interpret(array: Any, kind: tuple[DType, bool]) -> Facts:
    if type(array) is not np.ndarray and isinstance(array, np.ma.MaskedArray):
        raise TypeMismatchError("its mask would be ignored; give x.compressed() or x.filled()")
    return Facts(NUMPY, kind[0], not kind[1])


NUMPY_LIBRARY = Library(describe_buffer, _interpret)  # not by DLPack, which has no structs


class Memory(NamedTuple):
    address: int
    shape: Shape
    strides: Shape  # in bytes
    dtype: DType

    def dense_size(self, first_axis: int = 0) -> int | None:
        """The bytes that the axes from that one on take, or None unless they are contiguous in C's order."""
        size = self.dtype.itemsize
        for length, stride in zip(self.shape[first_axis:][::-1], self.strides[first_axis:][::-1]):
            if stride != size and length != 1 and 0 not in self.shape:
                return None
            size *= length
        return size


def dense(address: int, shape: Shape, dtype: DType) -> Memory:
    strides = [dtype.itemsize]
    for length in shape[:0:-1]:
        strides.insert(0, strides[0] * length)
    return Memory(address, shape, tuple(strides[:len(shape)]), dtype)
