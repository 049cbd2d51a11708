"""Any array that speaks DLPack. Its library's results come from the array API's namespace."""

import ctypes
import functools
import math
import sys
from ctypes import POINTER, c_int32, c_int64, c_uint8, c_uint16, c_uint32, c_uint64, c_void_p
from dataclasses import dataclass
from typing import Any, Callable, Hashable

import numpy as np
from numpy.typing import NDArray

from ._errors import ArgumentError, TypeMismatchError
from ._places import NUMPY, Facts, Library, Place, Shape
from ._types import DType, dtype_of, is_number, name_of


class _Tensor(ctypes.Structure):
    """The first member of a DLManagedTensor."""

    _fields_ = [("data", c_void_p), ("device_type", c_int32), ("device_id", c_int32), ("ndim", c_int32),
                ("code", c_uint8), ("bits", c_uint8), ("lanes", c_uint16), ("shape", POINTER(c_int64)),
                ("strides", POINTER(c_int64)), ("byte_offset", c_uint64)]


class _VersionedTensor(ctypes.Structure):
    _fields_ = [("major", c_uint32), ("minor", c_uint32), ("manager", c_void_p), ("deleter", c_void_p),
                ("flags", c_uint64), ("tensor", _Tensor)]


_READ_ONLY, _IS_COPIED = 1, 2
_DEVICES = {1: "cpu", 2: "cuda:{}", 3: "cpu", 10: "hip:{}", 11: "cpu", 13: "cuda:{}"}
_CODES = {0: "int{}", 1: "uint{}", 2: "float{}", 4: "bfloat{}", 5: "complex{}", 6: "bool"}

_capsule_name = ctypes.PYFUNCTYPE(ctypes.c_char_p, ctypes.py_object)(("PyCapsule_GetName", ctypes.pythonapi))
_capsule_pointer = ctypes.PYFUNCTYPE(c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi))


def device_name(device_type: int, device_id: int) -> str:
    if device_type not in _DEVICES:
        raise ArgumentError(f"DLPack's device type {device_type} is no CPU, CUDA or ROCm device")
    return _DEVICES[device_type].format(device_id)


def open_capsule(capsule: object) -> tuple[Any, bool]:
    """The DLTensor, which lasts as long as the capsule, and whether writing to it changes the array."""
    if _capsule_name(capsule) == b"dltensor":
        return _Tensor.from_address(_capsule_pointer(capsule, b"dltensor")), True
    versioned = _VersionedTensor.from_address(_capsule_pointer(capsule, b"dltensor_versioned"))
    if versioned.major != 1:
        raise ArgumentError(f"it speaks DLPack {versioned.major}, and jitprim DLPack 1")
    return versioned.tensor, not versioned.flags & (_READ_ONLY | _IS_COPIED)


def _export(array: Any) -> Any:
    """With no stream named, the library orders its work before that of the default stream."""
    try:
        return array.__dlpack__(max_version=(1, 0))
    except TypeError:  # from before DLPack 1
        return array.__dlpack__()


def _describe(array: Any) -> tuple[Any, ...]:
    try:
        capsule = _export(array)
        tensor, writable = open_capsule(capsule)
    except (AttributeError, BufferError, RuntimeError, TypeError, ValueError) as error:
        raise ArgumentError(f"DLPack does not give its memory: {error}") from None
    shape = tuple(tensor.shape[:tensor.ndim]) if tensor.ndim else ()
    counts = tensor.strides[:len(shape)] if tensor.strides else [math.prod(shape[axis + 1:])
                                                                 for axis in range(len(shape))]
    # CuPy's negative strides are right only once they wrap, as they do in C.
    strides = tuple(c_int64(count * (tensor.bits // 8)).value for count in counts)
    own_device = getattr(array, "device", None)  # of which the CPU may have several
    kind = (tensor.code, tensor.bits, tensor.lanes, device_name(tensor.device_type, tensor.device_id),
            writable, own_device if isinstance(own_device, Hashable) else repr(own_device))
    return (tensor.data or 0) + tensor.byte_offset, shape, strides, kind, capsule


@dataclass(frozen=True)
class ForeignPlace(Place):
    namespace: Any  # or None
    own_device: Any

    def __str__(self) -> str:
        return f"an array of {getattr(self.namespace, '__name__', 'another library')} on {self.device}"

    def _require_namespace(self) -> None:
        if self.namespace is None:
            raise TypeMismatchError("these arrays have no __array_namespace__, from which to make another; "
                                    "give every input and output as an array")

    def element(self, item: DType) -> tuple[Any, Shape]:
        self._require_namespace()
        if not is_number(item.base):
            return self.namespace.uint8, (item.itemsize,)
        if not hasattr(self.namespace, name_of(item.base)):
            raise TypeMismatchError(f"{self.namespace.__name__} has no {name_of(item.base)}")
        return getattr(self.namespace, name_of(item.base)), item.shape

    def allocation(self, shape: Shape, element: Any, zeroed: bool) -> tuple[Any, ...]:
        make = self.namespace.zeros if zeroed else self.namespace.empty
        return functools.partial(make, dtype=element, device=self.own_device), shape

    def address_getter(self) -> Callable[[Any], int]:
        return lambda array: int(_describe(array)[0])

    def upload(self, data: NDArray[np.uint8]) -> Any:
        self._require_namespace()
        return self.namespace.asarray(data, device=self.own_device)

    def must_wait(self) -> bool:
        return self.device != "cpu"


def _dtype(code: int, bits: int, lanes: int) -> DType:
    if code not in _CODES or lanes != 1 or code == 6 and bits != 8:
        raise TypeMismatchError(f"jitprim has no type for DLPack's code {code}, with {lanes} of {bits} bits")
    return dtype_of(_CODES[code].format(bits))


def _interpret(array: Any, kind: tuple[Any, ...]) -> Facts:
    dtype, (device, writable) = _dtype(*kind[:3]), kind[3:5]
    namespace = array.__array_namespace__() if hasattr(array, "__array_namespace__") else None
    place = (NUMPY if device == "cpu" and namespace in (None, np)
             else ForeignPlace(device, namespace, getattr(array, "device", None)))
    return Facts(place, dtype, writable)


LIBRARY = Library(_describe, _interpret)


@dataclass(frozen=True)
class JaxPlace(ForeignPlace):
    def narrowed(self, dtype: DType) -> DType:
        """Unless told otherwise, JAX has no numbers of 64 bits."""
        if dtype.base.kind not in "iufc":
            return dtype
        return np.dtype((sys.modules["jax"].dtypes.canonicalize_dtype(dtype.base), dtype.shape))


def _describe_jax(array: Any) -> tuple[Any, ...]:
    address, shape, strides, kind, capsule = _describe(array)
    return address, shape, strides, (*kind, sys.modules["jax"].config.jax_enable_x64), capsule


def _interpret_jax(array: Any, kind: tuple[Any, ...]) -> Facts:
    """Its arrays never change, though its capsules do not say so."""
    return Facts(JaxPlace(kind[3], array.__array_namespace__(), array.device), _dtype(*kind[:3]), False)


JAX_LIBRARY = Library(_describe_jax, _interpret_jax)
