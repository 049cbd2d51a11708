"""The layouts of types that are written in C, from which the caller can make dtypes."""

from ctypes import byref, c_size_t
from typing import NamedTuple

from . import _contexts
from ._library import JpType, c_text, check, lib


class Layout(NamedTuple):
    size: int
    align: int


def lay_out(name: str, source: str) -> Layout:
    """sizeof and alignof, for the type of that name in some C."""
    described = JpType(c_text(name), c_text(source))
    with _contexts.borrowed("cpu") as context:
        check(lib.jp_lay_out(context, byref(described)))
    return Layout(described.size, described.align)


def member_offset(name: str, source: str, member: str) -> int:
    """offsetof, for a member such as "low.x" of the type of that name in some C."""
    described, offset = JpType(c_text(name), c_text(source)), c_size_t()
    with _contexts.borrowed("cpu") as context:
        check(lib.jp_member_offset(context, byref(described), c_text(member), byref(offset)))
    return offset.value
