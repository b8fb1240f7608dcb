"""The names that annotations use. MicroPython has no `typing`, and never evaluates them."""

__all__ = ["Any", "Callable", "Iterable", "Iterator", "NoReturn", "Spec", "Task"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import Any, NoReturn

    Spec = dict[str, Any]  # a `Blueprint`'s fields
    Task = Iterator[int]  # yields the microseconds to wait
else:
    Any = Callable = Iterable = Iterator = NoReturn = Spec = Task = None
