"""Where arrays live, and where their bytes are: NumPy's on the CPU, and PyTorch's on any device."""

import ctypes
import functools
import sys
from ctypes import POINTER, c_int32, c_int64, c_uint32, c_uint64, c_void_p
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from ._errors import ArgumentError, TypeMismatchError
from ._types import BFLOAT16, DType, dtype_of, name_of


class Array(Protocol):
    """A NumPy array or a PyTorch tensor."""

    def __dlpack_device__(self) -> Any: ...


@dataclass(frozen=True)
class Place:
    """NumPy's arrays. All the arrays of a call have one place."""

    device: str  # as jp_context_create names it

    def __str__(self) -> str:
        return "a NumPy array"

    def allocate(self, n: int, item: DType, zeroed: bool) -> Any:
        if item.base == BFLOAT16:
            raise TypeMismatchError("NumPy has no bfloat16; use tensors, or the dtype of ml_dtypes")
        return (np.zeros if zeroed else np.empty)(n, item)

    def upload(self, array: NDArray[Any]) -> Any:
        return array

    def stream(self) -> int:
        return 0

    def note_written(self, array: Any) -> None:
        """Tells the array's owner that it has changed."""

    def release_spare_memory(self) -> bool:
        """Whether there may have been some."""
        return False


@dataclass(frozen=True)
class TorchPlace(Place):
    """PyTorch's tensors on one device."""

    torch_device: Any

    def __str__(self) -> str:
        return f"a tensor on {self.torch_device}"

    def allocate(self, n: int, item: DType, zeroed: bool) -> Any:
        torch = sys.modules["torch"]
        element, row = _torch_dtype(item.base), item.shape
        if element is None:
            element, row = torch.uint8, (item.itemsize,)
        return (torch.zeros if zeroed else torch.empty)((n, *row), dtype=element, device=self.torch_device)

    def upload(self, array: NDArray[Any]) -> Any:
        return sys.modules["torch"].from_numpy(array).to(self.torch_device)

    def stream(self) -> int:
        if self.device == "cpu":
            return 0
        return int(sys.modules["torch"].cuda.current_stream(self.torch_device).cuda_stream)

    def note_written(self, array: Any) -> None:
        sys.modules["torch"].autograd.graph.increment_version(array)

    def release_spare_memory(self) -> bool:
        if self.device != "cpu":
            sys.modules["torch"].cuda.empty_cache()
        return self.device != "cpu"


NUMPY = Place("cpu")


class Memory(NamedTuple):
    place: Place
    address: int
    shape: tuple[int, ...]
    strides: tuple[int, ...]  # in bytes
    dtype: DType
    writable: bool

    def dense_size(self, first_axis: int = 0) -> int | None:
        """The bytes that the axes from that one on take, or None unless they are contiguous in C's order."""
        size = self.dtype.itemsize
        for length, stride in zip(self.shape[first_axis:][::-1], self.strides[first_axis:][::-1]):
            if length != 1 and stride != size and 0 not in self.shape:
                return None
            size *= length
        return size


class _DLTensor(ctypes.Structure):
    """The first member of a DLManagedTensor."""

    _fields_ = [("data", c_void_p), ("device_type", c_int32), ("device_id", c_int32), ("ndim", c_int32),
                ("dtype", c_uint32), ("shape", POINTER(c_int64)), ("strides", POINTER(c_int64)),
                ("byte_offset", c_uint64)]


_DLPACK_DEVICES = {1: "cpu", 2: "cuda:{}", 10: "hip:{}"}
_capsule_pointer = ctypes.PYFUNCTYPE(c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi))
_numpy_dtype = functools.cache(dtype_of)


@functools.cache
def _torch_dtype(dtype: DType) -> Any:
    is_number = dtype.kind in "biufc" or dtype == BFLOAT16
    return getattr(sys.modules["torch"], name_of(dtype), None) if is_number else None


def _tensor_memory(torch: Any, tensor: Any) -> Memory:
    if tensor.requires_grad and torch.is_grad_enabled():
        raise ArgumentError("it requires grad, and jitprim computes none; give x.detach()")
    if tensor.is_conj() or tensor.is_neg():
        raise ArgumentError("its memory does not hold its values; give x.resolve_conj().resolve_neg()")
    dtype = _numpy_dtype(tensor.dtype)
    try:
        # Unlike __dlpack__, this takes a tensor on any device. No stream waits: we use PyTorch's own.
        capsule = torch.utils.dlpack.to_dlpack(tensor)
    except (BufferError, RuntimeError, TypeError, ValueError) as error:
        raise ArgumentError(f"it is no dense tensor in memory: {error}") from None
    exported = _DLTensor.from_address(_capsule_pointer(capsule, b"dltensor"))
    if exported.device_type not in _DLPACK_DEVICES:
        raise ArgumentError(f"it is on {tensor.device}, which is no CPU, CUDA or ROCm device")
    place = TorchPlace(_DLPACK_DEVICES[exported.device_type].format(exported.device_id), tensor.device)
    return Memory(place, (exported.data or 0) + exported.byte_offset, tuple(exported.shape[:exported.ndim]),
                  tuple(stride * dtype.itemsize for stride in exported.strides[:exported.ndim]), dtype, True)


def is_array(given: object) -> bool:
    torch = sys.modules.get("torch")
    return isinstance(given, np.ndarray) or torch is not None and isinstance(given, torch.Tensor)


def memory_of(array: Any) -> Memory:
    if not is_array(array):
        advice = "torch.from_dlpack" if hasattr(array, "__dlpack__") else "numpy.asarray"
        raise TypeMismatchError(f"it is a {type(array).__name__}, not a NumPy array or a PyTorch tensor; "
                                f"{advice} may make one of it")
    if not isinstance(array, np.ndarray):
        return _tensor_memory(sys.modules["torch"], array)
    if type(array) is not np.ndarray and isinstance(array, np.ma.MaskedArray):
        raise TypeMismatchError("its mask would be ignored; give x.compressed() or x.filled()")
    # Not by DLPack, which has no structs.
    return Memory(NUMPY, array.ctypes.data, array.shape, array.strides, array.dtype, array.flags.writeable)
