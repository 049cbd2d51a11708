"""Making a plan: a straight program that python/extension/ runs on a frame of bytes.

The frame begins with the context, and then the words of the call's leaves. A plan has four parts, in order:
guards, actions of Python's such as allocating, the library's functions, and actions again.
"""

import ctypes
import functools
import struct
from collections import Counter
from dataclasses import dataclass
from typing import Any, Callable, NamedTuple, TypeAlias

from . import _native
from ._library import lib
from ._words import Word

# An address, a shape, strides, and a kind that holds all else that a plan may depend on.
Description: TypeAlias = tuple[Any, ...]

_STEP = struct.Struct("PP16I")  # extension.h's
_ALIGN = 8


class Plan(NamedTuple):
    frame: bytes
    guards: bytes
    before: tuple[Any, ...]
    steps: bytes
    after: tuple[Any, ...]
    result: Any
    held_count: int
    borrow: Callable[[], int]
    give_back: Callable[[Any], None]
    on_failure: Callable[[int, int], None]
    kept: list[object]  # what the frame points to


@dataclass(frozen=True)
class Slot:
    """Bytes of the frame, such as a view."""

    at: int
    size: int


@dataclass(frozen=True)
class Held:
    """What an action will give."""

    index: int


@functools.cache
def _function(name: str) -> tuple[int, int]:
    """Its address, and its result's size."""
    function = getattr(lib, name)
    return ctypes.cast(function, ctypes.c_void_p).value or 0, ctypes.sizeof(function.restype)


class _Functions:
    """The library's functions, whose calls go into the plan."""

    def __init__(self, trace: "Trace") -> None:
        self._trace = trace

    def __getattr__(self, name: str) -> Callable[..., Slot]:
        return functools.partial(self._trace.call, name)


class Trace:
    def __init__(self, leaves: list[tuple[object, Description]], arrays: list[object]) -> None:
        """`arrays` are those among the arguments, as often as they are given."""
        self.arrays = arrays
        self._undescribed = Counter(map(id, arrays))
        self._is_reusable = True
        self._frame = bytearray()
        self._guards: list[bytes] = []
        self._steps: list[bytes] = []
        self._before: list[Any] = []
        self._after: list[Any] = []
        self._kept: list[object] = []
        self._integers: dict[int, int] = {}
        self.context = self.variable()
        self._indices = {id(leaf): index for index, (leaf, _) in enumerate(leaves)}
        self._descriptions = [self._in_words(*description[:4]) for _, description in leaves]
        self._held_count = len(leaves)

    @property
    def is_reusable(self) -> bool:
        """An array that was never described was read on the host, as a count of no dimensions is."""
        return self._is_reusable and not +self._undescribed

    def serve_once(self) -> None:
        self._is_reusable = False

    @property
    def c(self) -> Any:
        return _Functions(self)

    def _word(self, value: int | None) -> Any:
        return Word(self, self.data(bytes(8)).at, value)

    def _in_words(self, address: int, shape: Any, strides: Any, kind: object) -> Description:
        return self._word(address), tuple(map(self._word, shape)), tuple(map(self._word, strides)), kind

    def describe(self, leaf: object, describer: Callable[[Any], Description]) -> Description:
        """In words, if it is among the call's leaves."""
        self._undescribed[id(leaf)] -= 1
        if id(leaf) in self._indices:
            return self._descriptions[self._indices[id(leaf)]]
        self.serve_once()
        description: Description = self.keep((leaf, describer(leaf)))[1]
        return description[:4]

    def keep(self, value: Any) -> Any:
        self._kept.append(value)
        return value

    def data(self, initial: bytes) -> Slot:
        slot = Slot(len(self._frame), len(initial))
        self._frame += initial + bytes(-len(initial) % _ALIGN)
        return slot

    def variable(self, initial: int = 0) -> Any:
        """A word for the library to write."""
        return Word(self, self.data(struct.pack("q", initial)).at, None)

    def _at(self, value: Any) -> int:
        if isinstance(value, (Word, Slot)):
            return value.at
        if isinstance(value, bytes):
            value = ctypes.cast(ctypes.c_char_p(self.keep(value)), ctypes.c_void_p).value
        value = value or 0
        if value not in self._integers:
            self._integers[value] = self.data(struct.pack("Q", value % (1 << 64))).at
        return self._integers[value]

    def _step(self, name: str, *operands: Any, function: int = 0) -> bytes:
        """The first operand is the result."""
        offsets = [self._at(each) for each in operands]
        return _STEP.pack(_native.STEPS[name], function, *offsets, *[0] * (16 - len(offsets)))

    def compute(self, operation: str, a: Any, b: Any, value: int | None) -> Any:
        result = self._word(value)
        (self._steps if value is None else self._guards).append(self._step(operation, result, a, b))
        return result

    def expect(self, relation: str, a: Any, b: Any) -> None:
        guard = self._step("expect_" + relation, a, a, b)
        if guard not in self._guards:
            self._guards.append(guard)

    def call(self, name: str, *arguments: Any) -> Slot:
        """Takes slots, words, ints, None for NULL and bytes for a string."""
        function, size = _function(name)
        result = self.data(bytes(size))
        self._steps.append(self._step(name, result, *arguments, function=function))
        return result

    def pointer(self, value: Any) -> Any:
        return self.compute("point_to", value, 0, None)

    def pack(self, *members: Any) -> Slot:
        """An array or a struct of slots and of 8-byte numbers."""
        sizes = [member.size if isinstance(member, Slot) else 8 for member in members]
        whole = self.data(bytes(sum(sizes)))
        at = whole.at
        for member, size in zip(members, sizes):
            self._steps.append(self._step("move", Slot(at, size), member, size))
            at += size
        return whole

    def array(self, *members: Any) -> Any:
        """A pointer to them."""
        return self.pointer(self.pack(*members))

    def _reference(self, value: Any) -> Any:
        if isinstance(value, Word):
            return -value.at
        if isinstance(value, Held):
            return value.index
        if isinstance(value, tuple):
            return tuple(self._reference(each) for each in value)
        return self._indices.get(id(value), [value])

    def _act(self, actions: list[Any], function: Callable[..., Any], arguments: Any,
             result: Any = None) -> Any:
        if result is None:
            result = Held(self._held_count)
            self._held_count += 1
        actions.append((function, self._reference(arguments), self._reference(result)))
        return result

    def before(self, function: Callable[..., Any], *arguments: Any) -> Any:
        return self._act(self._before, function, arguments)

    def word_before(self, function: Callable[..., int], *arguments: Any) -> Any:
        return self._act(self._before, function, arguments, self.variable())

    def after(self, function: Callable[..., Any], *arguments: Any) -> Any:
        return self._act(self._after, function, arguments)

    def use_contexts(self, borrow: Callable[[], int], give_back: Callable[[Any], None],
                     on_failure: Callable[[int, int], None]) -> None:
        self._contexts = borrow, give_back, on_failure

    def plan(self, result: object) -> Plan:
        return Plan(bytes(self._frame), b"".join(self._guards), tuple(self._before), b"".join(self._steps),
                    tuple(self._after), self._reference(result), self._held_count, *self._contexts,
                    self._kept)

    def close(self) -> None:
        """Its words refer back to it, so the caller's arrays would else last until Python collects cycles."""
        vars(self).clear()
