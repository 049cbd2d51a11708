from typing import Any, Callable

STEPS: dict[str, int]

def describe_buffer(array: Any) -> tuple[Any, ...]: ...
def dispatch(plans: dict[Any, Any], make_plan: Callable[..., Any], describers: dict[type, Any],
             args: tuple[Any, ...], kwargs: dict[str, Any], /) -> Any: ...
