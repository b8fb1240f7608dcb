"""A trainer's settings, declared once as a dataclass and read from flags or a TOML file."""

import argparse
import dataclasses
import difflib
from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from mcuchess.problems import Problem

RecipeT = TypeVar("RecipeT")


def setting(
    default: Any, text: str, low: float = 0, high: float = 0, choices: Sequence[str] = ()
) -> Any:
    """A dataclass field: a switch; a string, perhaps one of `choices`; or a number or a tuple of
    numbers, each from `low` to `high`. With None as its default it is a number that may be missing.
    """
    metadata = {"help": text, "low": low, "high": high, "choices": choices}
    return dataclasses.field(default=default, metadata=metadata)


def add_flags(parser: argparse.ArgumentParser, recipe: type[Any]) -> None:
    for field in dataclasses.fields(recipe):
        default, flag = field.default, "--" + field.name.replace("_", "-")
        shown = ",".join(map(str, default)) if isinstance(default, tuple) else default
        if isinstance(default, bool):
            text = f"{field.metadata['help']} (default: {'yes' if default else 'no'})"
            parser.add_argument(flag, action=argparse.BooleanOptionalAction, help=text)
            continue
        metavar = {tuple: "N,N", int: "N", str: "TEXT"}.get(type(default), "X")
        parser.add_argument(
            flag,
            metavar="|".join(field.metadata["choices"]) or metavar,
            help=field.metadata["help"] + ("" if shown in ("", None) else f" (default: {shown})"),
        )


def build(
    recipe: type[RecipeT], arguments: argparse.Namespace, stored: Mapping[str, Any] | None = None
) -> RecipeT:
    """Take each setting from its flag, else from `stored`, else its default; check them all."""
    names = [field.name for field in dataclasses.fields(recipe)]  # type: ignore[arg-type]
    flags = {name: flag for name in names if (flag := getattr(arguments, name)) is not None}
    return checked(recipe, {**(stored or {}), **flags})


def checked(recipe: type[RecipeT], given: Mapping[str, Any]) -> RecipeT:
    """The recipe with these settings, which may be given as text."""
    fields = {field.name: field for field in dataclasses.fields(recipe)}  # type: ignore[arg-type]
    values = {name.replace("-", "_"): value for name, value in given.items()}
    for name in values.keys() - fields.keys():
        guesses = difflib.get_close_matches(name.lower(), fields, n=1)
        hint = f"; did you mean {guesses[0]}?" if guesses else ""
        raise Problem(f"there is no setting called {name!r}{hint}")
    return recipe(**{name: _checked(fields[name], value) for name, value in values.items()})


def _checked(field: "dataclasses.Field[Any]", value: Any) -> Any:
    if field.default is None:
        return None if value in ("", None) else _number(field, float, value)
    if isinstance(field.default, bool):
        if not isinstance(value, bool):
            raise Problem(f"{field.name} must be true or false, not {value!r}")
        return value
    if isinstance(field.default, str):
        if not isinstance(value, str):
            raise Problem(f"{field.name} must be text, not {value!r}")
        if (choices := field.metadata["choices"]) and value not in choices:
            raise Problem(f"{field.name} must be one of {', '.join(choices)}, not {value!r}")
        return value
    if isinstance(field.default, tuple):
        items = value if isinstance(value, list | tuple) else str(value).replace(",", " ").split()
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
