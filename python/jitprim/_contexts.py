"""The library's contexts. One serves one thread at a time, so each call borrows one and gives it back.

They are never destroyed: that waits for the device, and ends any graph that was captured from them.
"""

import os
from collections import defaultdict
from ctypes import byref, c_uint64, c_void_p
from typing import NamedTuple

from ._errors import ArgumentError
from ._library import check, lib
from ._values import whole_number


class _Context(NamedTuple):
    handle: c_void_p
    settings: dict[tuple[str, str], int]  # that it has been given
    headers: list[tuple[bytes, ...]]  # likewise

    def add(self, header: tuple[bytes, ...]) -> None:
        check((lib.jp_add_header if len(header) == 2 else lib.jp_add_include_directory)(self.handle, *header))
        self.headers.append(header)

    def catch_up_on_headers(self) -> None:
        for header in _headers[:]:
            if header not in self.headers:
                self.add(header)

    def configure(self, family: str, setting: str, value: int) -> None:
        names = (name.encode(errors="replace") for name in (family, setting))
        check(lib.jp_set_config(self.handle, *names, c_uint64(value)))
        self.settings[family, setting] = value


# A list's pop and append are atomic, so there is no lock for a fork to leave held.
_idle: defaultdict[str, list[_Context]] = defaultdict(list)
_settings: dict[tuple[str, str], int] = {}
_headers: list[tuple[bytes, ...]] = []  # a name and a text, or a directory


def _borrow(device: str) -> _Context:
    try:
        return _idle[device].pop()
    except IndexError:
        handle = c_void_p()
        check(lib.jp_context_create(byref(handle), device.encode()))
        return _Context(handle, {}, [])


def run(device: str, stream: int, algorithm: str, arguments: list[object]) -> None:
    context = _borrow(device)
    try:
        if context.settings != _settings:
            for names, value in _settings.copy().items():
                context.configure(*names, value)
        if len(context.headers) != len(_headers):
            context.catch_up_on_headers()
        check(lib.jp_set_stream(context.handle, c_void_p(stream)))
        check(getattr(lib, "jp_" + algorithm)(context.handle, *arguments))
    finally:
        _idle[device].append(context)


def set_config(family: str, setting: str, value: int) -> None:
    """Gives a launch setting a value for later calls, on every thread and device. 0 takes it back."""
    if not all(isinstance(name, str) and "\0" not in name for name in (family, setting)):
        raise ArgumentError("set_config: families and settings go by name, such as 'scan' and 'block_size'")
    value = whole_number(value)
    context = _borrow("cpu")  # to refuse a bad one now, and not in every later call
    try:
        context.configure(family, setting, value)
        _settings[family, setting] = value
    finally:
        _idle["cpu"].append(context)


def _add(header: tuple[bytes, ...]) -> None:
    if any(b"\0" in part for part in header):
        raise ArgumentError("a header's name, text or directory cannot hold a NUL")
    context = _borrow("cpu")  # to refuse a bad one now, and not in every later call
    try:
        context.catch_up_on_headers()
        if header not in context.headers:
            context.add(header)
            _headers.append(header)
    finally:
        _idle["cpu"].append(context)


def add_header(name: str, text: str) -> None:
    """Lets later calls' snippets #include the text by that name. A name keeps its first text."""
    if not (isinstance(name, str) and isinstance(text, str)):
        raise ArgumentError("add_header: the name and the text must be strings")
    _add((os.fsencode(name), text.encode(errors="surrogateescape")))


def add_include_directory(directory: "str | os.PathLike[str]") -> None:
    """Lets later calls' snippets #include the files in a directory."""
    _add((os.fsencode(os.path.abspath(directory)),))


def trim_scratch() -> None:
    """Waits for the devices, and frees the scratch kept for later calls. Captured graphs become invalid."""
    for device, idle in list(_idle.items()):
        contexts = [_borrow(device) for _ in range(len(idle))]
        try:
            for context in contexts:
                check(lib.jp_trim_scratch(context.handle))
        finally:
            idle.extend(reversed(contexts))
