"""CuPy's arrays, from its CUDA and ROCm builds."""

import operator
import sys
from dataclasses import dataclass
from typing import Any, Callable

import numpy as np
from numpy.typing import NDArray

from ._places import Facts, Library, Place, Shape
from ._types import DType, is_number


@dataclass(frozen=True)
class CupyPlace(Place):
    index: int

    allocates_scalars = True

    def __str__(self) -> str:
        return f"a CuPy array on {self.device}"

    def element(self, item: DType) -> tuple[Any, Shape]:
        if is_number(item.base) or item.base.names:
            return super().element(item)
        return np.uint8, (item.itemsize,)

    def allocation(self, shape: Shape, element: Any, zeroed: bool) -> tuple[Any, ...]:
        cupy = sys.modules["cupy"]
        make = cupy.zeros if zeroed else cupy.ndarray

        def allocate(lengths: Shape) -> Any:
            with cupy.cuda.Device(self.index):
                return make(lengths, element)

        return allocate, shape

    def address_getter(self) -> Callable[[Any], int]:
        return operator.attrgetter("data.ptr")

    def upload(self, data: NDArray[np.uint8]) -> Any:
        with sys.modules["cupy"].cuda.Device(self.index):
            return sys.modules["cupy"].asarray(data, blocking=True)

    def stream_getter(self) -> Callable[[], int] | None:
        current, index = sys.modules["cupy"].cuda.get_current_stream, self.index
        return lambda: int(current(index).ptr)

    def release_spare_memory(self) -> bool:
        with sys.modules["cupy"].cuda.Device(self.index):
            sys.modules["cupy"].get_default_memory_pool().free_all_blocks()
        return True


def _describe(array: Any) -> tuple[Any, ...]:
    data = array.data
    return data.ptr, array.shape, array.strides, (array.dtype, data.device_id)


def _interpret(array: Any, kind: tuple[DType, int]) -> Facts:
    platform = "hip" if sys.modules["cupy"].cuda.runtime.is_hip else "cuda"
    return Facts(CupyPlace(f"{platform}:{kind[1]}", kind[1]), kind[0], True)


LIBRARY = Library(_describe, _interpret)
