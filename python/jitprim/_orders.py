"""NumPy's order and equality, written out in C for the items that the built-in operators do not take: dates,
strings, structs and complex numbers, and 64-bit integers beside floats.

Two items are compared through a list of keys. In a key's text, @ stands for either item, so one function
serves with its operands both ways round.
"""

import functools
import math
from typing import Callable, Iterator, Sequence

import numpy as np

from ._errors import TypeMismatchError
from ._misreadings import refuse_mixed_units
from ._operators import Op, builtin_of, function
from ._types import DType, c_type, fields_of_zip, identifiers, is_float, is_number, is_zip, spelled

_PRELUDE = """\
#define LENGTH(array) (sizeof array / sizeof *array)
#define IF_FLOAT(x, then, otherwise) _Generic((x) + 0, float: then, double: then, default: otherwise)
/* What an integer loses when it becomes a double. */
#define REST(x) IF_FLOAT(x, 0, (int64_t)((uint64_t)(x) - low_bits((double)(x))))
static uint64_t low_bits(double x) { return x >= 0x1p64 ? 0 : x < 0 ? (uint64_t)(int64_t)x : (uint64_t)x; }
static uint64_t bits_of(double x) { uint64_t bits; x += 0.0; memcpy(&bits, &x, sizeof x); return bits; }
"""
_ATTOSECONDS = {"W": 604800 * 10**18, "D": 86400 * 10**18, "h": 3600 * 10**18, "m": 60 * 10**18,
                **{unit: 1000**power for power, unit in enumerate(("as", "fs", "ps", "ns", "us", "ms", "s"))}}
_MONTHS = {"Y": 12, "M": 1}
_LONGEST_PACKED_TEXT = 32  # in bytes


class _Keys:
    """Gives lines of C: `use` of each key, the most significant first. With `ties`, a NaN or a NaT ranks last
    and equals another. Without, it equals nothing."""

    def __init__(self, use: Callable[[str], str], ties: bool) -> None:
        self._use, self._ties = use, ties

    def of_items(self, a: DType, b: DType, at: str, depth: int = 0) -> Iterator[str]:
        if is_zip(a) and is_zip(b) and len(fields_of_zip(a)) == len(fields_of_zip(b)):
            for index, pair in enumerate(zip(fields_of_zip(a), fields_of_zip(b))):
                yield from self.of_items(*pair, f"{at}.f{index}", depth)
        elif a.kind == b.kind and a.kind in "mM" and a != b:
            yield from self._of_times_in_two_units(a, b, at)
        else:
            yield from self._of_members(a, b, at if is_number(a) or a.names else at + ".v", depth)

    def _of_members(self, a: DType, b: DType, at: str, depth: int) -> Iterator[str]:
        if is_number(a) and is_number(b):
            yield from map(self._use, self._of_numbers(a, b, at))
        elif a.subdtype and a.shape == b.shape:
            yield f"for (size_t i{depth} = 0; i{depth} < {a.shape[0]}; i{depth}++) {{"
            inner = (np.dtype((each.base, each.shape[1:])) for each in (a, b))
            yield from self._of_members(next(inner), next(inner), f"{at}[i{depth}]", depth + 1)
            yield "}"
        elif a.names and a.names == b.names and not is_zip(a):
            for name, identifier in identifiers(a.names).items():
                if a[name].itemsize:
                    yield from self._of_members(a[name], b[name], f"{at}.{identifier}", depth)
        elif a.kind == b.kind and a.kind in "mM":
            refuse_mixed_units([a, b])
            yield from self._of_time(at, f"(int64_t)((uint64_t){at} - 1)")
        elif a.kind in "SU" and b.kind in "SU" or a == b and a.type is np.void:
            yield from self._of_text(a, b, at)
        else:
            raise TypeMismatchError(f"{spelled(a)} and {spelled(b)} cannot be compared")

    def _of_numbers(self, a: DType, b: DType, at: str) -> list[str]:
        is_complex = "c" in (a.kind, b.kind)
        parts = [f"__real__ {at}", f"__imag__ {at}"] if is_complex else [at]
        if not is_complex and not is_float(a) and not is_float(b):
            return [at if a.kind == b.kind else f"(__int128){at}"]
        has_integer = a.kind in "biu" or b.kind in "biu"
        floats = [f"(double){part}" if has_integer else part for part in parts]
        rests = [f"REST({parts[0]})"] if has_integer else []
        if not self._ties:
            return floats + rests
        values = [f"(isnan({each}) ? 0 : {each})" for each in floats]
        return [*(f"!!isnan({each})" for each in floats), values[0], *rests, *values[1:]]

    def _of_time(self, count: str, key: str) -> Iterator[str]:
        if not self._ties:
            yield f"if ({count.replace('@', '(*a)')} == INT64_MIN) return false;"
        yield self._use(key)

    def _of_times_in_two_units(self, a: DType, b: DType, at: str) -> Iterator[str]:
        units = [np.datetime_data(each) for each in (a, b)]
        table = _MONTHS if units[0][0] in _MONTHS else _ATTOSECONDS
        if any(unit not in table for unit, _ in units):
            refuse_mixed_units([a, b])
        sizes = [1 if "generic" in dict(units) else table[unit] * count for unit, count in units]
        common = math.gcd(*sizes)
        if max(sizes) // common >= 1 << 63:
            refuse_mixed_units([a, b])
        scale = f"_Generic({at}, {c_type(a).name}: {sizes[0] // common}L, default: {sizes[1] // common}L)"
        key = f"{at}.v == INT64_MIN ? (__int128)1 << 126 : (__int128){at}.v * {scale}"
        yield from self._of_time(f"{at}.v", key)

    def _of_text(self, a: DType, b: DType, at: str) -> Iterator[str]:
        bits = 32 if a.kind == "U" else 8
        if a == b and a.itemsize <= _LONGEST_PACKED_TEXT:
            length, per_word = a.itemsize * 8 // bits, 64 // bits
            for first in range(0, length, per_word):
                places = range(first, min(first + per_word, length))
                yield self._use(" | ".join(f"(uint64_t)(uint{bits}_t){at}[{i}] << {bits * (places[-1] - i)}"
                                           for i in places))
            return
        longest = max(each.itemsize // (4 if each.kind == "U" else 1) for each in (a, b))
        yield f"for (size_t i = 0; i < {longest}; i++) {{"
        yield self._use(f"i >= LENGTH({at}) ? 0 : sizeof *{at} == 1 ? (uint8_t){at}[i] : (uint32_t){at}[i]")
        yield "}"


def _of(item: str, key: str) -> str:
    return "(" + key.replace("@", f"(*{item})") + ")"


def _function(name: str, head: str, lines: Sequence[str]) -> Op:
    return function(name, _PRELUDE + head + "\n{\n" + "".join(f"    {line}\n" for line in lines) + "}\n")


def _less(a: DType, b: DType, first: str, second: str) -> list[str]:
    keys = _Keys(lambda key: f"if ({_of('a', key)} != {_of('b', key)}) "
                             f"return {_of(first, key)} < {_of(second, key)};", ties=True)
    return [*keys.of_items(a, b, "@"), "return false;"]


def _equal(a: DType, b: DType, ties: bool) -> Op:
    keys = _Keys(lambda key: f"if ({_of('a', key)} != {_of('b', key)}) return false;", ties)
    return _function("equal", "bool equal(const jp_type_a *a, const jp_type_b *b)",
                     [*keys.of_items(a, b, "@"), "return true;"])


def _is_built_in(a: DType, b: DType, is_order: bool) -> bool:
    if is_zip(a) or is_zip(b):
        return a == b and all(_is_built_in(field, field, is_order) for field in fields_of_zip(a))
    if not is_number(a) or not is_number(b) or is_order and "c" in (a.kind, b.kind):
        return False
    return not any(one.kind in "iu" and one.itemsize == 8 and other.kind not in "biu"
                   for one, other in ((a, b), (b, a)))


@functools.cache
def _comparison(name: str, a: DType, b: DType, is_elementwise: bool) -> Op | None:
    if _is_built_in(a, b, name in ("less", "greater")):
        return None
    if name in ("equal", "not_equal"):
        return _equal(a, b, ties=False) if name == "equal" else ~_equal(a, b, ties=False)
    lines = _less(a, b, *("ab" if name == "less" else "ba"))
    if is_elementwise and a.kind in "mM":
        lines.insert(0, "if (a->v == INT64_MIN || b->v == INT64_MIN) return false;")
    elif is_elementwise and is_number(a):
        lines.insert(0, "if (*a != *a || *b != *b) return false;")
    return _function(name, f"bool {name}(const jp_type_a *a, const jp_type_b *b)", lines)


def time_key(is_for_maximum: bool, item: str) -> str:
    """NaT wins both ways, as NaN does."""
    return f"(int64_t)((uint64_t){item}.v - 1)" if is_for_maximum else f"{item}.v"


def written_out(op: Op, dtypes: Sequence[DType], is_elementwise: bool) -> Op | None:
    """What stands for a built-in operator on these operands, unless the library has it."""
    name, own = builtin_of(op), None
    if len(dtypes) != 2 or op._state is not None:
        return None
    if name in ("less", "greater", "equal", "not_equal"):
        own = _comparison(name, dtypes[0], dtypes[1], is_elementwise)
    elif name in ("min", "max") and dtypes[0].kind in "mM":
        refuse_mixed_units(dtypes)
        a, b = (time_key(name == "max", item) for item in "ab")
        own = Op(None, f"{b} {'>' if name == 'max' else '<'} {a} ? b : a")
    return ~own if own and op._negated else own


@functools.cache
def hash_and_equal(dtype: DType) -> tuple[Op, Op]:
    """For grouping, where all NaNs are one key."""
    if _is_built_in(dtype, dtype, is_order=True):
        return Op("default", None), Op("default", None)
    mix = "hash = (hash ^ hash >> 29) * 0x9e3779b97f4a7c15 + IF_FLOAT({0}, bits_of{0}, (uint64_t){0});"
    keys = _Keys(lambda key: mix.format(_of("a", key)), ties=True)
    return (_function("hash_of", "uint64_t hash_of(const jp_type_a *a)",
                      ["uint64_t hash = 0;", *keys.of_items(dtype, dtype, "@"), "return hash;"]),
            _equal(dtype, dtype, ties=True))
