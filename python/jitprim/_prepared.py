"""What makes a warm call cheap. An algorithm's Python runs once for each kind of call, and leaves a plan.

Such a function runs nothing itself. What it returns stands for the result, which the plan then gives.
"""

import contextvars
import functools
import inspect
from typing import Any, Callable, Iterator, ParamSpec, TypeVar

import numpy as np

from ._libraries import is_array, library_of
from ._native import dispatch
from ._operators import Composite, Number, as_number, describe_number
from ._trace import Description, Plan, Trace

_MOST_SIGNATURES = 256  # of one function
_MOST_PLANS = 16  # of one signature, which differ in their guards
# Parameters that a planner gets as Numbers, and must pass to Call.number or Inputs.value.
_CHANGING = frozenset({"bins", "count", "init", "k", "middle", "nth"})

current_trace: contextvars.ContextVar[Trace] = contextvars.ContextVar("current_trace")


def describe_range(numbers: range) -> Description:
    return numbers.start, (len(numbers),), (0,), numbers.step


def _describe_value(value: Any) -> Description:
    """For those whose own equality will not do: 0j and -0j are equal, and a record can change."""
    array = np.asarray(value)
    return 0, (), (), (array.dtype, array.tobytes())


class _Describers(dict[type, Any]):
    """See python/extension/signature.c."""

    def __missing__(self, kind: type) -> Any:
        describer: Any
        if issubclass(kind, Composite):
            describer = True
        elif issubclass(kind, (type, np.dtype)) or (kind.__module__, kind.__name__) == ("torch", "dtype"):
            describer = None
        elif issubclass(kind, (np.generic, complex)):
            describer = _describe_value
        elif library := library_of(kind):
            describer = library.describe
        else:
            raise KeyError(kind)
        self[kind] = describer
        return describer


_describers = _Describers({type(None): None, bool: None, int: None, str: None, bytes: None,
                           range: describe_range, Number: describe_number})


def _arrays_in(given: object) -> Iterator[object]:
    parts = given._parts if isinstance(given, Composite) else given
    if isinstance(parts, (tuple, list)):
        for part in parts:
            if not isinstance(part, (int, float)):  # as the many of a long list are
                yield from _arrays_in(part)
    elif is_array(given):
        yield given


_Parameters = ParamSpec("_Parameters")
_Result = TypeVar("_Result")


def prepared(planner: Callable[_Parameters, _Result]) -> Callable[_Parameters, _Result]:
    plans: dict[Any, tuple[Plan, ...]] = {}

    def make_plan(key: Any, leaves: list[tuple[object, Description]], args: Any, kwargs: Any) -> Plan:
        trace = Trace(leaves, list(_arrays_in((*args, *kwargs.values()))))
        token = current_trace.set(trace)
        try:
            plan, is_reusable = trace.plan(planner(*args, **kwargs)), trace.is_reusable
        finally:
            current_trace.reset(token)
            trace.close()
        if key is not None and is_reusable:
            for oldest in list(plans)[:-_MOST_SIGNATURES]:
                plans.pop(oldest, None)
            plans[key] = (plan, *plans.get(key, ()))[:_MOST_PLANS]
        return plan

    changing = [(at, name) for at, name in enumerate(inspect.signature(planner).parameters)
                if name in _CHANGING]

    @functools.wraps(planner)
    def call(*args: Any, **kwargs: Any) -> Any:
        for at, name in changing:
            if at < len(args):
                args = (*args[:at], as_number(args[at]), *args[at + 1:])
            elif name in kwargs:
                kwargs[name] = as_number(kwargs[name])
        return dispatch(plans, make_plan, _describers, args, kwargs)

    return call
