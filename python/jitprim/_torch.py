"""PyTorch's tensors, from its CPU, CUDA and ROCm builds."""

import functools
import sys
from dataclasses import dataclass
from typing import Any, Callable

import numpy as np
from numpy.typing import NDArray

from ._dlpack import device_name
from ._errors import ArgumentError
from ._native import describe_capsule
from ._places import Facts, Library, Place, Shape
from ._types import DType, dtype_of, is_number, name_of


@dataclass(frozen=True)
class TorchPlace(Place):
    torch_device: Any

    allocates_scalars = True

    def __str__(self) -> str:
        return f"a tensor on {self.torch_device}"

    def element(self, item: DType) -> tuple[Any, Shape]:
        torch = sys.modules["torch"]
        if is_number(item.base) and hasattr(torch, name_of(item.base)):
            return getattr(torch, name_of(item.base)), item.shape
        return torch.uint8, (item.itemsize,)

    def allocation(self, shape: Shape, element: Any, zeroed: bool) -> tuple[Any, ...]:
        # PyTorch reads bare lengths much faster than a tuple or keywords.
        like = sys.modules["torch"].empty(0, dtype=element, device=self.torch_device)
        return like.new_zeros if zeroed else like.new_empty, *(shape or [()])

    def address_getter(self) -> Callable[[Any], int]:
        getter: Callable[[Any], int] = sys.modules["torch"].Tensor.data_ptr
        return getter

    def upload(self, data: NDArray[np.uint8]) -> Any:
        return sys.modules["torch"].from_numpy(data).to(self.torch_device)

    def stream_getter(self) -> Callable[[], int] | None:
        if self.device == "cpu":
            return None
        # As Triton does. torch.cuda.current_stream would double the cost of a call.
        return functools.partial(sys.modules["torch"]._C._cuda_getCurrentRawStream, self.torch_device.index)

    def write_notifier(self) -> Callable[[Any], None] | None:
        notifier: Callable[[Any], None] = sys.modules["torch"].autograd.graph.increment_version
        return notifier

    def release_spare_memory(self) -> bool:
        if self.device != "cpu":
            sys.modules["torch"].cuda.empty_cache()
        return self.device != "cpu"


@functools.cache
def library(torch: Any) -> Library:
    def describe(tensor: Any) -> tuple[Any, ...]:
        if tensor.requires_grad and torch.is_grad_enabled():
            raise ArgumentError("it requires grad, and jitprim computes none; give x.detach()")
        if tensor.is_conj() or tensor.is_neg():
            raise ArgumentError("its memory does not hold its values; give x.resolve_conj().resolve_neg()")
        try:
            return tensor.data_ptr(), tensor.shape, tensor.stride(), (tensor.dtype, tensor.device)
        except RuntimeError as error:
            raise ArgumentError(f"it is no dense tensor in memory: {error}") from None

    def interpret(tensor: Any, kind: tuple[Any, Any]) -> Facts:
        dtype = dtype_of(kind[0])
        try:
            # Unlike __dlpack__, this takes a tensor on any device. It tells ROCm from CUDA.
            capsule = torch.utils.dlpack.to_dlpack(tensor)
        except (BufferError, RuntimeError, TypeError, ValueError) as error:
            raise ArgumentError(f"it is no dense tensor in memory: {error}") from None
        place = TorchPlace(device_name(*describe_capsule(capsule)[3][3:5]), kind[1])
        return Facts(place, dtype, True, dtype.itemsize)

    return Library(describe, interpret)
