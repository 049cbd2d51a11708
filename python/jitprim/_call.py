"""One call of an algorithm: it checks the arguments, and plans the library's descriptors and the call itself.

The library takes pointers and counts on trust, so every length is settled here.
"""

import functools
from typing import Sequence

from . import _contexts
from ._errors import ArgumentError, CompileError, Error, OutOfMemoryError, TypeMismatchError
from ._items import Computed, Items
from ._library import check
from ._operators import Number, describe_number
from ._outputs import Outputs
from ._places import Place
from ._prepared import current_trace
from ._shapes import Axes, Lanes
from ._trace import Slot
from ._types import INT64, DType, c_type, dtype_of, in_numpys_words, spelled
from ._values import whole_number
from ._views import Segments


def _report(place: Place, spellings: dict[str, str], status: int, earlier_failures: int) -> None:
    """Returns only if the call is worth another try."""
    try:
        check(status)
    except Error as error:
        if isinstance(error, OutOfMemoryError) and not earlier_failures and place.release_spare_memory():
            return
        # A compiler's log quotes the caller's own C.
        error.args = (in_numpys_words(str(error), spellings, not isinstance(error, CompileError)),)
        raise


class Call(Outputs):
    """A context manager, which puts the algorithm's and the argument's names before our messages."""

    def __init__(self, algorithm: str) -> None:
        super().__init__(current_trace.get())
        self.algorithm = algorithm

    def __enter__(self) -> "Call":
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if error is None:
            try:
                self._finish()
            except Error as refusal:
                self._name_argument(refusal)
                raise
        elif isinstance(error, Error):
            self._name_argument(error)

    def _name_argument(self, error: Error) -> None:
        if self.argument:
            error.args = (f"{self.algorithm}: {self.argument}: {error}",)

    def _finish(self) -> None:
        self.refuse_overlap(in_place=True)
        for dtype in self.results if self._fills_by_position else ():
            if c_type(dtype).out_of_order:
                self.argument = self._fills_by_position
                raise TypeMismatchError(f"C fills fields in the order of memory, which is not that of "
                                        f"{spelled(dtype)}; name them, as in {{.x = 1, .y = 2}}")
        for copy in self.staged:
            self.launch("copy", *copy)
        place = self.place
        if place.must_wait():
            self.launch("synchronize")
        self.trace.use_contexts(functools.partial(_contexts.borrow, place.device),
                                _contexts.idle[place.device].append,
                                functools.partial(_report, place, self.spellings))

    def run(self, *arguments: object, algorithm: str | None = None) -> None:
        """Takes the C function's arguments after the context. Items go in order, and None is JP_NONE."""
        self.launch(algorithm or self.algorithm,
                    *(each.view() if isinstance(each, Items) else self.c.jp_none() if each is None else each
                      for each in arguments))

    def run_on(self, lanes: Lanes, views: Sequence[object], sizes: Sequence[int], rest: Sequence[object],
               whole: str | None = None, segmented: str | None = None) -> None:
        """The algorithm, or for several lanes its segmented form. n comes before `sizes`."""
        if lanes.count == 1:
            self.run(*views, lanes.length, *sizes, *rest, algorithm=whole)
        else:
            self.run(*views, lanes.walk.n, *sizes, self.c.jp_fixed(lanes.length, lanes.count), *rest,
                     algorithm=segmented or "segmented_" + self.algorithm)

    def number(self, name: str, given: object, bits: int = 63) -> int:
        self.argument = name
        if not isinstance(given, Number):
            return whole_number(given, bits)
        whole_number(given.value, bits)
        word: int = self.trace.describe(given, describe_number)[0]
        self.trace.expect("at_least", word, 0)
        self.trace.expect("at_least", (1 << bits) - 1, word)
        return word

    def length(self, inputs: Sequence[Items]) -> int:
        """Of inputs that go together. If any is counted, the device adds up ones, and the call waits."""
        if not self.is_counted:
            return inputs[0].n
        total, ones = Count(self, "", None), Computed(self, self.c.jp_expr(b"1"), inputs, INT64)
        self.run(ones, total.view, ones.n, self.c.jp_builtin_op(b"sum"), None, algorithm="reduce")
        assert total.value is not None
        return total.value

    def dtype(self, given: object, default: DType) -> DType:
        self.argument = "dtype"
        return default if given is None else dtype_of(given)

    def lanes(self, items: Items, axis: Axes, several: bool = False) -> Lanes:
        self.argument = "axis"
        return Lanes(items.shape, axis, several)

    def segments(self, given: object, n: int) -> tuple[Slot, int]:
        """Gives their count too, which for head flags is not known."""
        self.argument = name = "segments"
        if not isinstance(given, Segments):
            raise TypeMismatchError("they come from jitprim.offsets, ranges, fixed or head_flags")
        kind, first, *others = given._parts
        if kind == "counted":
            spans, capacity = self.segments(first, n)
            return self.c.jp_counted_segments(spans, self.device_count(others[0]).borrowed()), capacity
        if kind == "fixed":
            length = whole_number(first)
            if length == 0 or n % length:
                raise ArgumentError(f"a length of {length} does not divide {n} items")
            return self.c.jp_fixed(length, n // length), n // length
        if kind == "head_flags":
            return self.c.jp_head_flags(self.input(name, first, n).view()), 0
        bounds = self.input(name, first)
        if kind == "ranges":
            ends = self.input(name, others[0], bounds.n)
            return self.c.jp_ranges(bounds.view(), ends.borrowed(), bounds.n), bounds.n
        if bounds.n == 0:
            raise ArgumentError("there are no offsets; it takes one more than there are segments")
        return self.c.jp_offsets(bounds.view(), bounds.n - 1), bounds.n - 1


class Count:
    """How many items a call wrote. It comes to the host, unless the caller gives an array for it."""

    def __init__(self, call: Call, name: str, given: object) -> None:
        self.value: int | None = None
        if given is None:
            self.value = call.trace.variable()
            self.view: Slot = call.c.jp_result(call.trace.pointer(self.value), c_type(INT64).descriptor)
        else:
            self.view = call.output(name, given, 1, INT64).view()
