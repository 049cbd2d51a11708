"""From NumPy's dtypes, which describe every item here, to C's types."""

import ctypes
import functools
import hashlib
import re
from collections import Counter
from dataclasses import dataclass, field
from typing import Any, Sequence, TypeAlias

import numpy as np

from ._errors import ArgumentError, TypeMismatchError
from ._library import JpType, lib

DType: TypeAlias = np.dtype[Any]

BFLOAT16: DType = np.dtype([("jitprim's bfloat16", "u2")])  # NumPy has none
INT64: DType = np.dtype(np.int64)
UINT64: DType = np.dtype(np.uint64)
FLOAT32: DType = np.dtype(np.float32)
FLOAT64: DType = np.dtype(np.float64)

_NUMBERS = {"bool": ("bool", "bool"), "float16": ("f16", "jp_f16"), "bfloat16": ("bf16", "jp_bf16"),
            "float32": ("f32", "float"), "float64": ("f64", "double"),
            "complex64": ("c64", "jp_c64"), "complex128": ("c128", "jp_c128"),
            **{f"int{bits}": (f"i{bits}", f"int{bits}_t") for bits in (8, 16, 32, 64)},
            **{f"uint{bits}": (f"u{bits}", f"uint{bits}_t") for bits in (8, 16, 32, 64)}}

_BY_BUILTIN = {builtin: name for name, (builtin, _) in _NUMBERS.items()}

_KEYWORDS = frozenset("""auto bool break case char const continue default do double else enum extern false
    float for goto if inline int long register restrict return short signed sizeof static struct switch true
    typedef union unsigned void volatile while""".split())


@dataclass(frozen=True)
class CType:
    name: str
    align: int
    descriptor: int  # its address
    out_of_order: bool = False  # some dtype in it lists its fields otherwise than memory holds them
    spellings: dict[str, str] = field(default_factory=dict)  # the dtypes behind its structs' names
    owned: object = field(default=None, repr=False)  # what the descriptor points into


def name_of(dtype: DType) -> str:
    return "bfloat16" if dtype == BFLOAT16 else dtype.name


def is_float(dtype: DType) -> bool:
    return dtype.kind == "f" or name_of(dtype) == "bfloat16"


def is_number(dtype: DType) -> bool:
    return dtype.kind in "biuc" or is_float(dtype)


def keeps_range(number: DType, other: DType) -> bool:
    """Whether the library converts the first to the second unasked."""
    if other.kind in "fc" and other.itemsize >= 4 and (number.kind in "iu" or name_of(number) == "bfloat16"):
        return True
    return is_number(other) and bool(np.can_cast(number, other))


_ZIP = "jitprim's zip"  # a first field that marks the items of a zip, which have no descriptor


def zip_of(fields: Sequence[DType]) -> DType:
    return np.dtype([(_ZIP, "V0"), *((f"f{index}", field) for index, field in enumerate(fields))])


def is_zip(dtype: DType) -> bool:
    return _ZIP in (dtype.names or ())


def fields_of_zip(dtype: DType) -> list[DType]:
    return [dtype[name] for name in (dtype.names or ())[1:]]


def spelled(dtype: DType) -> str:
    """As the caller would write it."""
    if is_zip(dtype):
        return f"zip({', '.join(map(spelled, fields_of_zip(dtype)))})"
    return str(dtype).replace(str(BFLOAT16), "bfloat16")


def in_numpys_words(message: str, spellings: dict[str, str], numbers: bool) -> str:
    """One of the library's messages, whose i8 is NumPy's int8 and not its "i8"."""
    if numbers:
        message = re.sub(r"(?<![\w./-])\w+", lambda word: _BY_BUILTIN.get(word[0], word[0]), message)
    return re.sub(r"\bdtype_[0-9a-f]{12}\b", lambda name: spellings.get(name[0], name[0]), message)


def dtype_of(given: Any) -> DType:
    """Takes NumPy's ways to name a type, and PyTorch's."""
    if type(given).__module__ == "torch":
        given = str(given).removeprefix("torch.")
    try:
        return BFLOAT16 if isinstance(given, str) and given == "bfloat16" else np.dtype(given)
    except (TypeError, ValueError):
        raise TypeMismatchError(f"{given!r} is no dtype that jitprim knows") from None


def identifiers(names: Sequence[str]) -> dict[str, str]:
    """A name that C allows stays. One that must change never becomes what another field could be called."""
    changed = [name + "_" if name in _KEYWORDS else re.sub(r"[^A-Za-z0-9_]|^(?=[0-9])|^$", "_", name)
               for name in names]
    uses = Counter(changed)
    chosen = {}
    for index, (name, identifier) in enumerate(zip(names, changed)):
        if identifier != name and uses[identifier] > 1:
            while identifier in uses:
                identifier += f"_{index}"
        chosen[name] = identifier
    return chosen


def _member(dtype: DType) -> tuple[CType, str]:
    """A member's type, and the dimensions that follow its name."""
    if dtype.subdtype:
        base, dimensions = _member(dtype.base)
        return base, "".join(f"[{length}]" for length in dtype.shape) + dimensions
    if dtype.names is not None or name_of(dtype) in _NUMBERS or dtype.kind == "c":
        return c_type(dtype), ""
    require_native(dtype)
    if dtype.kind in "mM":
        return c_type(INT64), ""
    if dtype.kind == "S":
        return CType("char", 1, 0), f"[{dtype.itemsize}]"
    if dtype.kind == "U" or dtype.type is np.void:
        unit = np.dtype("u4" if dtype.kind == "U" else "u1")
        return c_type(unit), f"[{dtype.itemsize // unit.itemsize}]"
    raise TypeMismatchError(f"{dtype} has no counterpart on the device")


def require_native(dtype: DType) -> None:
    if not dtype.isnative:
        raise TypeMismatchError(f"{dtype} is not in this machine's byte order; convert the array with "
                                "x.astype(x.dtype.newbyteorder('='))")


def _fields(dtype: DType) -> list[tuple[str, DType, int]]:
    """The name, type and offset of each member, in the order of memory."""
    if dtype.kind == "c":
        part = np.dtype(f"f{dtype.itemsize // 2}")
        return [("real", part, 0), ("imag", part, part.itemsize)]
    if dtype.fields is None or dtype.names is None:
        return [("v", dtype, 0)]
    fields = [(name, dtype.fields[name][0], dtype.fields[name][1]) for name in dtype.names]
    return sorted((each for each in fields if each[1].itemsize), key=lambda each: each[2])


def _meaning(member: DType) -> object:
    """What a member's integers stand for, if not for themselves."""
    element = member.base
    return np.datetime_data(element) if element.kind in "mM" else "text" if element.kind == "U" else None


def _struct(dtype: DType) -> CType:
    fields = _fields(dtype)
    members = [_member(member) for _, member, _ in fields]
    align = max((member.align for member, _ in members), default=1)
    packed = dtype.itemsize % align != 0 or any(offset % member.align
                                                for (_, _, offset), (member, _) in zip(fields, members))
    names = identifiers(dtype.names or [name for name, _, _ in fields])
    lines, end = [], 0

    def pad_to(offset: int, boundary: int) -> None:
        # Only where C would not, and with no name, since an initializer skips only such members.
        if offset - end >= (1 if packed else boundary):
            lines.append("uint8_t " + ", ".join([": 8"] * (offset - end)) + ";")

    for (name, member_dtype, offset), (member, dimensions) in zip(fields, members):
        if offset < end:
            raise TypeMismatchError(f"the fields of {dtype} overlap")
        pad_to(offset, member.align)
        lines.append(f"{member.name} {names[name]}{dimensions};")
        end = offset + member_dtype.itemsize
    pad_to(dtype.itemsize, align)

    source = "typedef struct @ {\n    " + "\n    ".join(lines) + "\n} @;\n"
    if packed:
        source, align = f"#pragma pack(push, 1)\n{source}#pragma pack(pop)\n", 1
    # Structs of one name are copied to each other byte for byte, so it covers what C does not see.
    in_memory = [name for name, _, _ in fields]
    listed = [name for name in dtype.names or in_memory if name in in_memory]
    meaning = [_meaning(member) for _, member, _ in fields], [names[name] for name in listed]
    name = "dtype_" + hashlib.sha256(f"{source}{meaning}".encode()).hexdigest()[:12]
    used = list(dict.fromkeys(member.descriptor for member, _ in members if member.owned))
    uses = (ctypes.c_void_p * (len(used) + 1))(*used)
    struct = JpType(name.encode(), source.replace("@", name).encode(), dtype.itemsize, align,
                    ctypes.addressof(uses))
    out_of_order = listed != in_memory or any(member.out_of_order for member, _ in members)
    spellings = {name: spelling for member, _ in members for name, spelling in member.spellings.items()}
    return CType(name, align, ctypes.addressof(struct), out_of_order,
                 {**spellings, name: spelled(dtype)}, (struct, uses, members))


_known: dict[DType, CType] = {}


def c_type(dtype: DType) -> CType:
    """Descriptors are kept for ever, since views hold only their addresses."""
    return _known.get(dtype) or _known.setdefault(dtype, _describe(dtype))


@functools.cache
def typedefs(named: tuple[tuple[str, DType], ...]) -> Any:
    """A list for jp_using, of types that give those names to the dtypes. It is kept for ever."""
    types = []
    for name, dtype in named:
        if identifiers([name])[name] != name:
            raise ArgumentError(f"{name!r} cannot name a type in C")
        own = c_type(dtype)
        uses = (ctypes.c_void_p * 2)(own.descriptor)
        types.append(ctypes.pointer(JpType(name.encode(), f"typedef {own.name} {name};".encode(),
                                           dtype.itemsize, own.align, ctypes.cast(uses, ctypes.c_void_p))))
    return (ctypes.POINTER(JpType) * (len(types) + 1))(*types)


def described_by(descriptor: int) -> DType | None:
    """None for a built-in type that NumPy lacks."""
    for name, (builtin, _) in _NUMBERS.items():
        if lib.jp_builtin_type(builtin.encode()) == descriptor:
            return dtype_of(name)
    return next((dtype for dtype, known in _known.copy().items() if known.descriptor == descriptor), None)


def _describe(dtype: DType) -> CType:
    if is_zip(dtype):
        raise TypeMismatchError(f"the items of {spelled(dtype)} cannot be used here; give a structured dtype")
    require_native(dtype)
    if dtype.itemsize == 0:
        raise TypeMismatchError(f"an item of {dtype} has no bytes")
    if name_of(dtype) not in _NUMBERS:
        return _struct(dtype)
    builtin, spelling = _NUMBERS[name_of(dtype)]
    align = dtype.itemsize // (2 if dtype.kind == "c" else 1)
    return CType(spelling, align, lib.jp_builtin_type(builtin.encode()))
