"""Groups, joins, expansions and sets."""

from typing import Any, Callable

from ._call import Call, Count
from ._errors import ArgumentError, Error
from ._items import Items
from ._like import input_like
from ._operators import LESS, Operator
from ._orders import hash_and_equal
from ._prepared import prepared
from ._trace import Slot
from ._values import whole_number
from ._views import DISCARD, Input, Output

_SET_KINDS = ("union", "intersection", "difference", "symmetric_difference")  # as in jp_set_kind


def _key_operators(call: Call, keys: Items, hash: Operator | None,
                   equal: Operator | None) -> tuple[Slot, Slot]:
    call.argument = "hash"
    if hash is None and equal is None:
        hash, equal = hash_and_equal(keys.dtype)
    if hash is None or equal is None:
        raise ArgumentError("give both hash and equal, or neither")
    return call.op("hash", hash, keys), call.op("equal", equal, keys, keys)


@prepared
def group(keys: Input, *, hash: Operator | None = None, equal: Operator | None = None,
          out_groups: Output = None, out_keys: Output = None, out_count: Output = None) -> tuple[Any, Any]:
    """Each key's group, and each group's key. Groups are numbered from 0 as they first appear."""
    with Call("group") as call:
        source = call.any_input("keys", keys)
        operators = _key_operators(call, source, hash, equal)
        groups = call.output("out_groups", out_groups, source.shape, call.index_dtype)
        distinct = call.output("out_keys", out_keys, source.n, source.dtype, at_least=True)
        count = Count(call, "out_count", out_count)
        call.run(source, groups, distinct, count.view, source.n, *operators)
    return groups.result(), distinct.result(count.value)


# The plans below take their room as a range, whose length may change from call to call.
def _pairs(call: Call, room: range, outputs: dict[str, Output],
           out_count: Output) -> tuple[list[Items], Count]:
    n = call.counting(room).n
    return ([call.output(name, given, n, call.index_dtype, at_least=True) for name, given in outputs.items()],
            Count(call, "out_count", out_count))


@prepared
def _expand(sizes: Input, room: range, out_items: Output, out_ranks: Output, out_count: Output) -> Any:
    with Call("expand") as call:
        source = call.input("sizes", sizes)
        outputs, count = _pairs(call, room, {"out_items": out_items, "out_ranks": out_ranks}, out_count)
        call.run(source, *outputs, count.view, source.n, call.counting(room).n)
    return count.value, tuple(each.result(count.value) for each in outputs)


@prepared
def _join(a: Input, b: Input, hash: Operator | None, equal: Operator | None, room: range, out_a: Output,
          out_b: Output, out_count: Output) -> Any:
    with Call("join") as call:
        left = call.input("a", a)
        right = input_like(call, "b", b, left)
        operators = _key_operators(call, left, hash, equal)
        outputs, count = _pairs(call, room, {"out_a": out_a, "out_b": out_b}, out_count)
        call.run(left, right, *outputs, count.view, left.n, right.n, call.counting(room).n, *operators)
    return count.value, tuple(each.result(count.value) for each in outputs)


def _with_room(name: str, run: Callable[..., Any], room: Any, *outputs: Output) -> tuple[Any, Any]:
    if room is None:
        room = run(range(0), DISCARD, DISCARD, None)[0]
    try:
        room = whole_number(room)
    except Error:
        raise ArgumentError(f"{name}: room: {room!r} is no count") from None
    count, results = run(range(room), *outputs)
    if count is not None and count > room:
        raise ArgumentError(f"{name}: room: it is {room}, and there are {count} results")
    return results[0], results[1]


def expand(sizes: Input, *, room: int | None = None, out_items: Output = None, out_ranks: Output = None,
           out_count: Output = None) -> tuple[Any, Any]:
    """Each index i repeated sizes[i] times, and with each its rank among those.

    Without `room`, which is the most that there may be, it counts them first.
    """
    return _with_room("expand", lambda *rest: _expand(sizes, *rest), room, out_items, out_ranks, out_count)


def join(a: Input, b: Input, *, hash: Operator | None = None, equal: Operator | None = None,
         room: int | None = None, out_a: Output = None, out_b: Output = None,
         out_count: Output = None) -> tuple[Any, Any]:
    """The indices i and j of all pairs with a[i] equal to b[j], ordered by i and then j.

    Without `room`, which is the most that there may be, it counts them first.
    """
    return _with_room("join", lambda *rest: _join(a, b, hash, equal, *rest), room, out_a, out_b, out_count)


@prepared
def set_operation(a: Input, b: Input, kind: str, less: Operator = LESS, *, a_values: Input | None = None,
                  b_values: Input | None = None, out: Output = None, out_values: Output = None,
                  out_count: Output = None) -> Any:
    """The "union", "intersection", "difference" or "symmetric_difference" of two sorted inputs, or with
    values a pair. Repeated keys are treated as in C++."""
    with Call("set_operation") as call:
        left = call.input("a", a)
        right = input_like(call, "b", b, left)
        call.argument = "kind"
        if kind not in _SET_KINDS:
            raise ArgumentError(f"{kind!r} is none of {', '.join(_SET_KINDS)}")
        room = min(left.n, right.n) if kind == "intersection" else left.n + (kind != "difference") * right.n
        op = call.op("less", less, left, left)
        keys = call.output("out", out, room, left.dtype, at_least=True)
        left_values = right_values = values = None
        if a_values is not None or b_values is not None or out_values is not None:
            left_values = call.input("a_values", a_values, left.n)
            right_values = input_like(call, "b_values", b_values, left_values, right.n)
            values = call.output("out_values", out_values, room, left_values.dtype, at_least=True)
        count = Count(call, "out_count", out_count)
        call.run(left, left_values, right, right_values, keys, values, count.view, left.n, right.n,
                 _SET_KINDS.index(kind), op)
    return (keys.result(count.value), values.result(count.value)) if values else keys.result(count.value)
