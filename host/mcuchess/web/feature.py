"""What a screen's Python module is made of: its screens, state, intents and routes."""

import importlib
import inspect
import pkgutil
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, TypeVar

from aiohttp import web

from mcuchess.session.state import State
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

    def __init__(self, hub: Hub) -> None:
        self.hub, self.session = hub, hub.session

    def view(self, state: State) -> Mapping[str, Json]:
        """Topics for every screen, after each change. Only those that differ are sent."""
        return {}

    def hear(self, line: str, state: State) -> None:
        """Each line of the board or the session, in order."""

    def routes(self) -> Iterable[web.RouteDef]:
        """Uploads and downloads. A Problem is answered with 400 and its text."""
        return ()

    def left(self, client: Client) -> None:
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


def feature_classes() -> Iterator[type[Feature]]:
    package = importlib.import_module("mcuchess.web.features")
    for found in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        for _, kind in inspect.getmembers(importlib.import_module(found.name), inspect.isclass):
            if issubclass(kind, Feature) and kind.__module__ == found.name:
                yield kind
