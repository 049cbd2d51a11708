"""The library's contexts. One serves one thread at a time, so each call borrows one and gives it back.

They are never destroyed: that waits for the device, and ends any graph that was captured from them.
"""

from collections import defaultdict
from ctypes import byref, c_uint64, c_void_p
from typing import NamedTuple

from ._errors import ArgumentError
from ._library import check, lib
from ._values import whole_number


class _Context(NamedTuple):
    handle: c_void_p
    settings: dict[tuple[str, str], int]  # that it has been given

    def configure(self, family: str, setting: str, value: int) -> None:
        names = (name.encode(errors="replace") for name in (family, setting))
        check(lib.jp_set_config(self.handle, *names, c_uint64(value)))
        self.settings[family, setting] = value


# A list's pop and append are atomic, so there is no lock for a fork to leave held.
_idle: defaultdict[str, list[_Context]] = defaultdict(list)
_settings: dict[tuple[str, str], int] = {}


def _borrow(device: str) -> _Context:
    try:
        return _idle[device].pop()
    except IndexError:
        handle = c_void_p()
        check(lib.jp_context_create(byref(handle), device.encode()))
        return _Context(handle, {})


def run(device: str, stream: int, algorithm: str, arguments: list[object]) -> None:
    context = _borrow(device)
    try:
        if context.settings != _settings:
            for names, value in _settings.copy().items():
                context.configure(*names, value)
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


def trim_scratch() -> None:
    """Waits for the devices, and frees the scratch kept for later calls. Captured graphs become invalid."""
    for device, idle in list(_idle.items()):
        contexts = [_borrow(device) for _ in range(len(idle))]
        try:
            for context in contexts:
                check(lib.jp_trim_scratch(context.handle))
        finally:
            idle.extend(reversed(contexts))
