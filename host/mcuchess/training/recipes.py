"""A trainer's settings, declared once as a dataclass and read from flags or a TOML file."""

import argparse
import dataclasses
import difflib
from collections.abc import Mapping
from typing import Any, TypeVar

from mcuchess.problems import Problem

RecipeT = TypeVar("RecipeT")


def setting(default: Any, text: str, low: float = 0, high: float = 0) -> Any:
    """A dataclass field: a number or a tuple of numbers, each from `low` to `high`, or a string."""
    return dataclasses.field(default=default, metadata={"help": text, "low": low, "high": high})


def add_flags(parser: argparse.ArgumentParser, recipe: type[Any]) -> None:
    for field in dataclasses.fields(recipe):
        default = field.default
        shown = ",".join(map(str, default)) if isinstance(default, tuple) else default
        parser.add_argument(
            "--" + field.name.replace("_", "-"),
            metavar={tuple: "N,N", int: "N", float: "X", str: "TEXT"}[type(default)],
            help=field.metadata["help"] + (f" (default: {shown})" if shown != "" else ""),
        )


def build(
    recipe: type[RecipeT], arguments: argparse.Namespace, stored: Mapping[str, Any] | None = None
) -> RecipeT:
    """Take each setting from its flag, else from `stored`, else its default; check them all."""
    fields = {field.name: field for field in dataclasses.fields(recipe)}  # type: ignore[arg-type]
    values = {name.replace("-", "_"): value for name, value in (stored or {}).items()}
    for name in values.keys() - fields.keys():
        guesses = difflib.get_close_matches(name.lower(), fields, n=1)
        hint = f"; did you mean {guesses[0]}?" if guesses else ""
        raise Problem(f"there is no setting called {name!r}{hint}")
    for name in fields:
        if (flag := getattr(arguments, name)) is not None:
            values[name] = flag
    return recipe(**{name: _checked(fields[name], value) for name, value in values.items()})


def _checked(field: "dataclasses.Field[Any]", value: Any) -> Any:
    if isinstance(field.default, str):
        if not isinstance(value, str):
            raise Problem(f"{field.name} must be text, not {value!r}")
        return value
    if isinstance(field.default, tuple):
        items = value if isinstance(value, list) else str(value).replace(",", " ").split()
        return tuple(_number(field, int, item) for item in items)
    return _number(field, type(field.default), value)


def _number(field: "dataclasses.Field[Any]", kind: type, value: Any) -> Any:
    low, high = field.metadata["low"], field.metadata["high"]
    try:
        number = kind(str(value))
    except ValueError:
        number = None
    if number is None or not low <= number <= high:
        what = "a whole number" if kind is int else "a number"
        raise Problem(f"{field.name} must be {what} from {low} to {high}, not {value!r}")
    return number
