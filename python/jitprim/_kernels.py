"""The caller's own kernels. See docs/kernels.md."""

import ctypes
import numbers
from typing import Any, Mapping, Sequence

from ._binding import host_state
from ._call import Call
from ._errors import ArgumentError, TypeMismatchError
from ._libraries import is_array
from ._library import JpDefinition, JpDim, JpKernel, c_text
from ._operators import Composite, Number, Operator, as_number, describe_number
from ._prepared import prepared
from ._types import dtype_of
from ._values import whole_number
from ._views import Input, Output, Rows


class Kernel(Composite):
    """From kernel()."""


class Argument(Composite):
    """From reads(), writes() or typed_operator()."""


def kernel(name: str, source: str, block: int | Sequence[int],
           definitions: Mapping[str, object] | None = None, *, cplusplus: bool = False) -> Kernel:
    """The function of that name, for blocks of that shape. A definition is an int or a dtype."""
    return Kernel(name, source, _dimensions(block), tuple((definitions or {}).items()), bool(cplusplus))


def reads(items: Input) -> Argument:
    """For a parameter of type jp_view, which the kernel reads. Its items are in C's order."""
    return Argument("input", items)


def writes(out: Output) -> Argument:
    """For a parameter of type jp_view, which the kernel writes."""
    return Argument("output", out)


def typed_operator(f: Operator, result: object, *operands: object) -> Argument:
    """For a parameter of type jp_op, with the dtypes that it gives and takes."""
    return Argument("operator", f, result, *operands)


def launch(kernel: Kernel, grid: int | Sequence[int], *arguments: object) -> None:
    """Runs a grid of blocks. A contiguous array is a pointer, and a number is passed as Op.bind passes it."""
    _launch(kernel, [as_number(each) for each in _dimensions(grid)], *map(as_number, arguments))


def _dimensions(given: Any) -> tuple[Any, ...]:
    listed = given if isinstance(given, (tuple, list)) else (given,)
    return tuple(int(each) if isinstance(each, numbers.Integral) else each for each in listed)


def _three(sizes: Sequence[int]) -> list[int]:
    if not 1 <= len(sizes) <= 3:
        raise ArgumentError(f"it has {len(sizes)} dimensions, and takes 1 to 3")
    return [*sizes, 1, 1][:3]


def _definition(call: Call, name: object, value: object) -> JpDefinition:
    if not isinstance(value, numbers.Integral):
        return JpDefinition(c_text(name), call.type(dtype_of(value)).descriptor)
    if not -1 << 63 <= int(value) < 1 << 63:
        raise ArgumentError(f"int64 does not hold {value}")
    return JpDefinition(c_text(name), None, int(value))


def _described(call: Call, given: object) -> int:
    call.argument = "kernel"
    if not isinstance(given, Kernel):
        raise TypeMismatchError("it comes from jitprim.kernel")
    name, source, block, definitions, cplusplus = given._parts
    listed = call.trace.keep([_definition(call, *each) for each in definitions])
    table = call.trace.keep((JpDefinition * len(listed))(*listed))
    return ctypes.addressof(call.trace.keep(JpKernel(
        c_text(name), c_text(source), JpDim(*_three([whole_number(each, 32) for each in block])),
        ctypes.addressof(table) if listed else None, len(listed), cplusplus)))


def _grid(call: Call, given: Sequence[Any]) -> list[int]:
    call.argument = "grid"
    if not all(isinstance(each, Number) and type(each.like) is int for each in given):
        raise TypeMismatchError("it takes integers of 31 bits")
    sizes = _three([call.trace.describe(each, describe_number)[0] for each in given])
    if not all(0 <= size < 1 << 31 for size in sizes):
        raise ArgumentError(f"{sizes} has a size that is negative or too large")
    return sizes


def _argument(call: Call, name: str, given: Any) -> Any:
    call.argument, c = name, call.c
    if is_array(given) or isinstance(given, Rows):
        array = given._parts[0] if isinstance(given, Rows) else given
        memory = call.pointed_to(given, written=call.is_writable(array), may_overlap=True)
        return c.jp_pointer(memory.address, call.type(memory.dtype).descriptor)
    if not isinstance(given, Argument):
        pointer, host = host_state(call, given)
        return c.jp_value(pointer, call.type(host.dtype).descriptor)
    kind, what, *dtypes = given._parts
    if kind == "operator":
        result, *operands = map(dtype_of, dtypes)
        types = call.trace.array(*(call.type(each).descriptor for each in operands))
        return c.jp_operator(call.op_on(name, what, operands), call.result_type(result), types, len(operands))
    items = call.any_input(name, what) if kind == "input" else call.any_output(name, what)
    return (c.jp_input if kind == "input" else c.jp_output)(items.view(), items.n)


@prepared
def _launch(kernel: Kernel, grid: Sequence[Any], *arguments: object) -> None:
    with Call("launch") as call:
        described, (x, y, z) = _described(call, kernel), _grid(call, grid)
        passed = [_argument(call, f"argument {index + 1}", each) for index, each in enumerate(arguments)]
        call.run(described, call.trace.pack(x + y * (1 << 32), z), call.trace.array(*passed), len(passed))
