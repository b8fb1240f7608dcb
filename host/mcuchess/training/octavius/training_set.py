"""A training set as a TOML file: the PGN files and the recipe."""

import os
import tomllib
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

import tomlkit

from mcuchess.formats.textfile import PLAIN, read_lines, write_text
from mcuchess.problems import Problem
from mcuchess.training.octavius.recipe import Recipe

VERSION = 1
MOST_BYTES = 1_000_000


def read(path: Path) -> tuple[list[Path], dict[str, Any]]:
    """The games, which are named relative to the file, and the settings, still unchecked."""
    names, stored = read_names(path)
    return [path.parent / Path(name).expanduser() for name in names], stored


def read_names(path: Path) -> tuple[list[str], dict[str, Any]]:
    """As `read`, with the games as the file spells them."""
    if path.stat().st_size > MOST_BYTES:
        raise Problem(f"{path} is too big to be a training set")
    try:
        stored = tomllib.loads("\n".join(read_lines(path)).translate(PLAIN))
    except tomllib.TOMLDecodeError as error:
        raise Problem(f"{path} is not valid TOML: {error}") from error
    if str(version := stored.pop("version", VERSION)) != str(VERSION):
        raise Problem(f"{path} has version {version!r}; this mcuchess reads version {VERSION}")
    games = stored.pop("games", [])
    games = games if isinstance(games, list) else [games]
    if not all(isinstance(name, str) for name in games):
        raise Problem(f"{path}: games must be a list of file names, each in quotes")
    return games, stored


def write(path: Path, games: Sequence[Path], recipe: Recipe) -> None:
    write_text(path, text([_relative(name, path.parent) for name in games], recipe))


def text(games: list[str], recipe: Recipe) -> str:
    document = tomlkit.document()
    document.add(tomlkit.comment("Train with: mcuchess train octavius --set THIS_FILE"))
    document["version"] = VERSION
    document["games"] = games
    for field in fields(recipe):
        if (value := getattr(recipe, field.name)) is not None:
            document[field.name] = tomlkit.item(value).comment(field.metadata["help"])
    return tomlkit.dumps(document)


def _relative(path: Path, folder: Path) -> str:
    try:
        return Path(os.path.relpath(path.resolve(), folder.resolve())).as_posix()
    except ValueError:  # on another Windows drive
        return path.resolve().as_posix()
