"""What a screen's Python module is made of: its screens, state, intents and routes."""

import inspect
import math
import types
import typing
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Literal, TypeVar

from aiohttp import web

from mcuchess.problems import Problem
from mcuchess.session.state import State

if TYPE_CHECKING:
    from mcuchess.web.client import Client
    from mcuchess.web.hub import Hub

Json = Any
Method = TypeVar("Method", bound=Callable[..., Any])


@dataclass(frozen=True)
class Screen:
    """One entry of the navigation, at `#/name`. `module` and `styles` are paths in static/."""

    name: str
    title: str
    section: Literal["play", "study", "machine"]
    module: str
    styles: tuple[str, ...] = ()
    order: int = 50  # Within its section.
    listed: bool = True  # False if only links lead to it.


class Feature:
    """One is made for the server. Its methods run on the event loop, and must not block it."""

    screens: ClassVar[tuple[Screen, ...]] = ()

    def __init__(self, hub: "Hub") -> None:
        self.hub, self.session = hub, hub.session

    def view(self, state: State) -> Mapping[str, Json]:
        """Topics for every screen, after each change. Only those that differ are sent."""
        return {}

    def hear(self, line: str, state: State) -> None:
        """Each line of the board or the session, in order."""

    def routes(self) -> Iterable[web.RouteDef]:
        """Uploads and downloads. A Problem is answered with 400 and its text."""
        return ()

    def left(self, client: "Client") -> None:
        """A screen has gone."""

    def close(self) -> None:
        """The server ends."""


def intent(name: str, engine: bool = False) -> Callable[[Method], Method]:
    """Mark a method `(self, client, **arguments)`, plain or async, for `send(name, arguments)`.

    The arguments are checked against their annotations. Its result, or its Problem, goes to that
    screen alone. With `engine` it is help, which is refused during an online game.
    """

    def mark(method: Method) -> Method:
        vars(method)["intent"] = name, engine
        return method

    return mark


class Intent:
    def __init__(self, method: Callable[..., Any]) -> None:
        self.name, self.engine = vars(method)["intent"]
        self._method, self._signature = method, inspect.signature(method, eval_str=True)

    def __call__(self, client: "Client", arguments: dict[str, Json]) -> Any:
        try:
            self._signature.bind(client, **arguments)
        except TypeError:
            raise Problem(f"{self.name} takes other arguments", "Reload the page.") from None
        for key, value in arguments.items():
            if not fits(value, self._signature.parameters[key].annotation):
                raise Problem(f"{self.name} cannot take that {key}")
        return self._method(client, **arguments)


def fits(value: Json, kind: Any) -> bool:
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
