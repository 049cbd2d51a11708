"""Which library an array is from. None of them is imported here: whoever has their arrays has done that."""

import sys

import numpy as np

from . import _cupy, _dlpack, _torch
from ._places import NUMPY_LIBRARY, Library


def library_of(kind: type) -> Library | None:
    torch, cupy = sys.modules.get("torch"), sys.modules.get("cupy")
    if issubclass(kind, np.ndarray):
        return NUMPY_LIBRARY
    if torch and issubclass(kind, torch.Tensor):
        return _torch.library(torch)
    if cupy and issubclass(kind, cupy.ndarray):
        return _cupy.LIBRARY
    if kind.__module__.partition(".")[0] in ("jax", "jaxlib") and hasattr(kind, "__dlpack__"):
        return _dlpack.JAX_LIBRARY
    return _dlpack.LIBRARY if hasattr(kind, "__dlpack__") else None


def is_array(given: object) -> bool:
    return library_of(type(given)) is not None
