"""A method that a screen may call, and the check of its arguments."""

import inspect
import math
import types
import typing
from collections.abc import Callable
from typing import Any, Literal

from mcuchess.problems import Problem
from mcuchess.web.client import Client


class Intent:
    def __init__(self, method: Callable[..., Any]) -> None:
        self.name, self.engine = vars(method)["intent"]
        self._method, self._signature = method, inspect.signature(method, eval_str=True)

    def __call__(self, client: Client, arguments: dict[str, Any]) -> Any:
        try:
            self._signature.bind(client, **arguments)
        except TypeError:
            raise Problem(f"{self.name} takes other arguments", "Reload the page.") from None
        for key, value in arguments.items():
            if not fits(value, self._signature.parameters[key].annotation):
                raise Problem(f"{self.name} cannot take that {key}")
        return self._method(client, **arguments)


def fits(value: Any, kind: Any) -> bool:
    """Whether a value from JSON has that type."""
    origin, parts = typing.get_origin(kind), typing.get_args(kind)
    if origin in (types.UnionType, typing.Union):
        return any(fits(value, part) for part in parts)
    if origin is Literal:
        return any(type(value) is type(part) and value == part for part in parts)
    if origin is list:
        return isinstance(value, list) and all(fits(item, parts[0]) for item in value)
    if origin is dict:
        return isinstance(value, dict) and all(fits(item, parts[1]) for item in value.values())
    if kind is float:
        return type(value) is int or (type(value) is float and math.isfinite(value))
    return type(value) is kind
