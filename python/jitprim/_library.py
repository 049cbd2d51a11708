"""The C library, and the structs of jitprim.h."""

import ctypes
import os
from ctypes import c_bool, c_char_p, c_size_t, c_uint, c_uint64, c_void_p

from ._errors import BY_STATUS, Error


class JpType(ctypes.Structure):
    _fields_ = [("name", c_char_p), ("source", c_char_p), ("size", c_size_t), ("align", c_size_t),
                ("uses", c_void_p), ("reserved", c_uint64 * 4)]


class JpOp(ctypes.Structure):
    _fields_ = [("private", c_uint64 * 12)]


class JpView(ctypes.Structure):
    _fields_ = [("private", c_uint64 * 64)]


class JpSegments(ctypes.Structure):
    _fields_ = [("private", c_uint64 * 136)]


class JpRadixOptions(ctypes.Structure):
    _fields_ = [("descending", c_bool), ("begin_bit", c_uint), ("end_bit", c_uint), ("fields", c_void_p),
                ("field_types", c_void_p), ("field_count", c_size_t), ("reserved", c_uint64 * 4)]


class JpImage(ctypes.Structure):
    _fields_ = [("width", c_size_t), ("height", c_size_t), ("channels", c_size_t), ("row_stride", c_size_t),
                ("reserved", c_uint64 * 4)]


# The functions that give no status. Arguments are always passed as ctypes' own types, so need no declaring.
_RESULTS = {
    c_char_p: "status_name last_error version",
    c_void_p: "builtin_type",
    JpType: "indexed_type",
    JpOp: "expr function bind bind_array not builtin_op",
    JpView: "none array strided constant counting result map map_n map_output indexed",
    JpSegments: "offsets ranges fixed head_flags",
}


def _load() -> ctypes.CDLL:
    soname = "libjitprim.so.0"
    try:
        library = ctypes.CDLL(os.environ.get("JITPRIM_LIBRARY") or soname)
        for result, names in _RESULTS.items():
            for name in names.split():
                getattr(library, "jp_" + name).restype = result
    except (OSError, AttributeError) as error:
        raise ImportError(f"jitprim's C library does not load ({error}). Install it with `make install` and "
                          f"`ldconfig`, or set JITPRIM_LIBRARY to the path of its file, {soname}.") from None
    return library


lib = _load()


def check(status: int) -> None:
    if status:
        raise BY_STATUS.get(lib.jp_status_name(status), Error)(lib.jp_last_error().decode(errors="replace"))


def library_version() -> str:
    """The version of the C library in use."""
    return str(lib.jp_version().decode())
