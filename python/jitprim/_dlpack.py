"""Any array that speaks DLPack. Its library's results come from the array API's namespace."""

import functools
import operator
import sys
from dataclasses import dataclass, field
from typing import Any, Callable

import numpy as np
from numpy.typing import NDArray

from ._errors import ArgumentError, TypeMismatchError
from ._native import describe_capsule
from ._places import NUMPY, Facts, Library, Place, Shape
from ._types import DType, dtype_of, is_number, name_of

_DEVICES = {1: "cpu", 2: "cuda:{}", 3: "cpu", 10: "hip:{}", 11: "cpu", 13: "cuda:{}"}
_CODES = {0: "int{}", 1: "uint{}", 2: "float{}", 4: "bfloat{}", 5: "complex{}", 6: "bool"}


def device_name(device_type: int, device_id: int) -> str:
    if device_type not in _DEVICES:
        raise ArgumentError(f"DLPack's device type {device_type} is no CPU, CUDA or ROCm device")
    return _DEVICES[device_type].format(device_id)


def _export(array: Any) -> Any:
    """With no stream named, the library orders its work before that of the default stream."""
    try:
        return array.__dlpack__(max_version=(1, 0))
    except TypeError:  # from before DLPack 1
        return array.__dlpack__()


def _describe(array: Any) -> tuple[Any, ...]:
    try:
        capsule = _export(array)
        address, shape, strides, kind = describe_capsule(capsule)
    except (AttributeError, BufferError, RuntimeError, TypeError, ValueError) as error:
        raise ArgumentError(f"DLPack does not give its memory: {error}") from None
    own_device = getattr(array, "device", None)  # of which the CPU may have several
    key = own_device if type(own_device).__hash__ is not None else repr(own_device)
    return address, shape, strides, (kind, key), capsule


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


def _read_kind(code: int, bits: int, lanes: int, device_type: int, device_id: int,
               writable: bool) -> tuple[DType, str, bool]:
    if code not in _CODES or lanes != 1 or code == 6 and bits != 8:
        raise TypeMismatchError(f"jitprim has no type for DLPack's code {code}, with {lanes} of {bits} bits")
    return dtype_of(_CODES[code].format(bits)), device_name(device_type, device_id), writable


def _interpret(array: Any, kind: tuple[Any, ...]) -> Facts:
    dtype, device, writable = _read_kind(*kind[0])
    namespace = array.__array_namespace__() if hasattr(array, "__array_namespace__") else None
    place = (NUMPY if device == "cpu" and namespace in (None, np)
             else ForeignPlace(device, namespace, getattr(array, "device", None)))
    return Facts(place, dtype, writable)


LIBRARY = Library(_describe, _interpret)


@dataclass(frozen=True)
class JaxPlace(ForeignPlace):
    is_committed: bool = field(compare=False)  # to its device, as JAX's own results would then be

    def allocation(self, shape: Shape, element: Any, zeroed: bool) -> tuple[Any, ...]:
        on_own_device, _ = super().allocation(shape, element, zeroed)

        def allocate(lengths: Shape) -> Any:
            """Naming a device commits the array to it, and takes JAX twice as long."""
            array = self.namespace.zeros(lengths, element)
            return array if getattr(array, "device", None) == self.own_device else on_own_device(lengths)

        return on_own_device if self.is_committed else allocate, shape

    def scalar_getter(self, row: Shape) -> Callable[[Any], Any]:
        return operator.methodcaller("reshape", row)  # in half the time of an index

    def narrowed(self, dtype: DType) -> DType:
        """Unless told otherwise, JAX has no numbers of 64 bits."""
        if dtype.base.kind not in "iufc":
            return dtype
        return np.dtype((sys.modules["jax"].dtypes.canonicalize_dtype(dtype.base), dtype.shape))


def _describe_jax(array: Any) -> tuple[Any, ...]:
    address, shape, strides, kind, capsule = _describe(array)
    kind = *kind, sys.modules["jax"].config.jax_enable_x64, getattr(array, "committed", True)
    return address, shape, strides, kind, capsule


def _interpret_jax(array: Any, kind: tuple[Any, ...]) -> Facts:
    """Its arrays never change, though its capsules do not say so."""
    dtype, device, _ = _read_kind(*kind[0])
    return Facts(JaxPlace(device, array.__array_namespace__(), array.device, kind[-1]), dtype, False)


JAX_LIBRARY = Library(_describe_jax, _interpret_jax)
