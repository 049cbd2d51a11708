"""The library's contexts. One serves one thread at a time, so each call borrows one and gives it back.

They are never destroyed: that waits for the device, and ends any graph that was captured from them.
"""

import contextlib
import os
from collections import defaultdict
from ctypes import byref, c_void_p
from typing import Any, Iterator, NamedTuple

from ._errors import ArgumentError
from ._library import c_text, check, lib
from ._values import whole_number

# What every context is told: the name of a C function, and its arguments up to the last, give the last.
_choices: dict[tuple[Any, ...], Any] = {}
_edition = object()  # a new one after each change


class Context(int):
    """Its address."""

    def __init__(self, address: int) -> None:
        self.edition: object = None
        self._told: dict[tuple[Any, ...], Any] = {}

    def tell(self, choice: tuple[Any, ...], value: Any) -> None:
        if choice not in self._told or self._told[choice] != value:
            arguments = choice[1:] if value is None else (*choice[1:], value)
            check(getattr(lib, choice[0])(self, *arguments))
            self._told[choice] = value

    def catch_up(self) -> None:
        edition = _edition
        for choice, value in _choices.copy().items():
            try:
                self.tell(choice, value)
            except ArgumentError:
                if choice[0] != "jp_add_include_directory":  # which may have been removed since
                    raise
        self.edition = edition


# A list's pop and append are atomic, so there is no lock for a fork to leave held.
idle: defaultdict[str, list[Context]] = defaultdict(list)


def borrow(device: str) -> Context:
    try:
        context = idle[device].pop()
    except IndexError:
        handle = c_void_p()
        check(lib.jp_context_create(byref(handle), device.encode()))
        context = Context(handle.value or 0)
    if context.edition is not _edition:
        try:
            context.catch_up()
        except BaseException:
            idle[device].append(context)
            raise
    return context


@contextlib.contextmanager
def borrowed(device: str) -> Iterator[Context]:
    context = borrow(device)
    try:
        yield context
    finally:
        idle[device].append(context)


def _choose(*choice: Any, value: Any = None) -> None:
    global _edition
    with borrowed("cpu") as context:  # to refuse a bad one now, and not in every later call
        context.tell(choice, value)
        _choices[choice] = value
        _edition = object()


def set_config(family: str, setting: str, value: int) -> None:
    """Gives a launch setting a value for later calls, on every thread and device. 0 takes it back."""
    if not all(isinstance(name, str) and "\0" not in name for name in (family, setting)):
        raise ArgumentError("set_config: families and settings go by name, such as 'scan' and 'block_size'")
    _choose("jp_set_config", c_text(family), c_text(setting), value=whole_number(value))


def set_deterministic(on: bool = True) -> None:
    """Keeps a tuning file from changing how later calls round floats, on every thread and device."""
    _choose("jp_set_deterministic", value=bool(on))


def set_debug(on: bool = True) -> None:
    """Has later calls log each launch on stderr, wait for it and check it, on every thread and device."""
    _choose("jp_set_debug", value=bool(on))


def add_header(name: str, text: str) -> None:
    """Lets later calls' snippets #include the text by that name. A name keeps its first text."""
    _choose("jp_add_header", c_text(name), value=c_text(text))


def add_include_directory(directory: "str | os.PathLike[str]") -> None:
    """Lets later calls' snippets #include the files in a directory."""
    _choose("jp_add_include_directory", c_text(os.fsdecode(os.path.abspath(directory))))


@contextlib.contextmanager
def _all_idle() -> Iterator[list[Context]]:
    with contextlib.ExitStack() as stack:
        yield [stack.enter_context(borrowed(device))
               for device, waiting in list(idle.items()) for _ in range(len(waiting))]


def trim_scratch() -> None:
    """Waits for the devices, and frees the scratch kept for later calls. Captured graphs become invalid."""
    with _all_idle() as contexts:
        for context in contexts:
            check(lib.jp_trim_scratch(context))


def scratch_size() -> int:
    """The bytes of scratch that are kept for later calls, on all devices."""
    with _all_idle() as contexts:
        return sum(lib.jp_scratch_size(context) for context in contexts)


class Counters(NamedTuple):
    """In the order of jp_counter."""

    compiles: int
    disk_hits: int
    launches: int


def counters() -> Counters:
    """The totals so far, on all devices. They are whole only while no other thread is in a call."""
    with _all_idle() as contexts:
        return Counters(*(sum(lib.jp_count(context, which) for context in contexts)
                          for which in range(len(Counters._fields))))
