"""The library's contexts. One serves one thread at a time, so each call borrows one and gives it back.

They are never destroyed: that waits for the device, and ends any graph that was captured from them.
"""

from collections import defaultdict
from ctypes import byref, c_void_p

from ._library import check, lib

# A list's pop and append are atomic, so there is no lock for a fork to leave held.
_idle: defaultdict[str, list[c_void_p]] = defaultdict(list)


def _borrow(device: str) -> c_void_p:
    try:
        return _idle[device].pop()
    except IndexError:
        context = c_void_p()
        check(lib.jp_context_create(byref(context), device.encode()))
        return context


def run(device: str, stream: int, algorithm: str, arguments: list[object]) -> None:
    context = _borrow(device)
    try:
        check(lib.jp_set_stream(context, c_void_p(stream)))
        check(getattr(lib, "jp_" + algorithm)(context, *arguments))
    finally:
        _idle[device].append(context)


def trim_scratch() -> None:
    """Waits for the devices, and frees the scratch kept for later calls. Captured graphs become invalid."""
    for device, idle in list(_idle.items()):
        contexts = [_borrow(device) for _ in range(len(idle))]
        try:
            for context in contexts:
                check(lib.jp_trim_scratch(context))
        finally:
            idle.extend(reversed(contexts))
