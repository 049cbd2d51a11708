"""The C library, and the structs of jitprim.h."""

import ctypes
import os
import re
from ctypes import c_bool, c_char_p, c_int, c_int64, c_size_t, c_uint, c_uint64, c_void_p
from pathlib import Path
from typing import Any

from ._errors import BY_STATUS, ArgumentError, Error, TypeMismatchError

BUNDLE = Path(__file__).with_name("bundle")  # in a wheel, the library and its programs


class JpType(ctypes.Structure):
    _fields_ = [("name", c_char_p), ("source", c_char_p), ("size", c_size_t), ("align", c_size_t),
                ("uses", c_void_p), ("reserved", c_uint64 * 4)]


class JpOp(ctypes.Structure):
    _fields_ = [("private", c_uint64 * 12)]


class JpView(ctypes.Structure):
    _fields_ = [("private", c_uint64 * 64)]


class JpSegments(ctypes.Structure):
    _fields_ = [("private", c_uint64 * 136)]


class JpArgument(ctypes.Structure):
    _fields_ = [("private", c_uint64 * 72)]


class JpDim(ctypes.Structure):
    _fields_ = [("x", c_uint), ("y", c_uint), ("z", c_uint)]


class JpDefinition(ctypes.Structure):
    _fields_ = [("name", c_char_p), ("type", c_void_p), ("value", c_int64)]


class JpKernel(ctypes.Structure):
    _fields_ = [("name", c_char_p), ("source", c_char_p), ("block", JpDim), ("definitions", c_void_p),
                ("definition_count", c_size_t), ("cplusplus", c_bool), ("reserved", c_uint64 * 4)]


_KINDS_BY_TYPE: dict[Any, str] = {
    None: "nothing",
    c_bool: "flag",
    c_int: "status counter set_kind",
    c_uint: "unsigned",
    c_int64: "int64 stride",
    c_uint64: "uint64 setting size count bins",
    c_char_p: "text optional_text name",
    c_void_p: "out_size out_type type_to_fill "
              "context const_context out_context out_unsigned address const_address out_address buffer "
              "const_buffer allocator type types views view_pair optional_view_pair radix_options image "
              "kernel kernel_arguments current bins_list borrowed_view",
    JpType: "type_by_value",
    JpOp: "op",
    JpView: "view",
    JpSegments: "segments",
    JpArgument: "kernel_argument",
    JpDim: "grid",
}


def _declare_functions(library: ctypes.CDLL) -> None:
    """functions.def is a link to the library's own table, which pip copies."""
    types = {kind: c_type for c_type, kinds in _KINDS_BY_TYPE.items() for kind in kinds.split()}
    with open(os.path.join(os.path.dirname(__file__), "functions.def"), encoding="ascii") as file:
        table = re.sub(r"(?m)^ALGORITHM\((\w+)", r"FUNCTION(status, \1, (context, ctx)", file.read())
    for result, name, parameters in re.findall(r"(?ms)^FUNCTION\((\w+), (\w+)(.*?)\)$", table):
        function = getattr(library, "jp_" + name)
        function.restype = types[result]
        function.argtypes = [types[kind] for kind in re.findall(r"\((\w+),", parameters)]


def _load() -> ctypes.CDLL:
    soname = "libjitprim.so.0"
    try:
        own = str(BUNDLE / soname) if BUNDLE.exists() else soname
        library = ctypes.CDLL(os.environ.get("JITPRIM_LIBRARY") or own)
        _declare_functions(library)
    except (OSError, AttributeError) as error:
        raise ImportError(f"jitprim's C library does not load ({error}). Install it with `make install` and "
                          f"`ldconfig`, or set JITPRIM_LIBRARY to the path of its file, {soname}.") from None
    return library


lib = _load()


def check(status: int) -> None:
    if status:
        raise BY_STATUS.get(lib.jp_status_name(status), Error)(lib.jp_last_error().decode(errors="replace"))


def c_text(text: object) -> bytes:
    if not isinstance(text, str):
        raise TypeMismatchError(f"{text!r} is no string")
    if "\0" in text:
        raise ArgumentError("its text holds a NUL")
    try:
        return text.encode(errors="surrogateescape")
    except UnicodeEncodeError as error:
        raise ArgumentError(f"its text is not Unicode: {error}") from None


def library_version() -> str:
    """The version of the C library in use."""
    return str(lib.jp_version().decode())
