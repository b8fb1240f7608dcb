"""Training sets: which games, and how to learn from them. They suit any network."""

import tempfile
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path, PureWindowsPath
from typing import Any

from mcuchess.formats.textfile import printable
from mcuchess.problems import Problem
from mcuchess.training import recipes
from mcuchess.training.octavius import training_set
from mcuchess.training.octavius.recipe import Recipe
from mcuchess.training.octavius.summary import NETWORK_SETTINGS
from mcuchess.workbench import sources
from mcuchess.workbench.records import Record, Records

LONGEST_TEXT = 200
RECORDS = Records("training set")


@dataclass(frozen=True)
class TrainingSet:
    games: list[str]  # The ids of sources.
    settings: dict[str, Any]  # A recipe's, less those of the network.

    def recipe(self, network: Mapping[str, Any]) -> Recipe:
        """For a network with these settings, whose outputs decide which tests can pass."""
        if any(len(str(value)) > LONGEST_TEXT for value in self.settings.values()):
            raise Problem(f"a setting has at most {LONGEST_TEXT} characters")
        return recipes.checked(Recipe, {**self.settings, **network})


def settings_of(recipe: Recipe) -> dict[str, Any]:
    return {name: value for name, value in asdict(recipe).items() if name not in NETWORK_SETTINGS}


def keep(name: str, wanted: TrainingSet, network: Mapping[str, Any], replace: bool) -> Record:
    games = [source.id for source in sources.chosen(wanted.games)]
    settings = settings_of(wanted.recipe(network))
    if replace and (old := RECORDS.named(name)):
        return old.update(games=games, settings=settings)
    return RECORDS.add(name, games=games, settings=settings)


def as_toml(wanted: TrainingSet, network: Mapping[str, Any]) -> str:
    """For `mcuchess train octavius --set`, in a folder with the downloaded games."""
    names = [source.file_name for source in sources.chosen(wanted.games)]
    return training_set.text(names, wanted.recipe(network))


def from_toml(data: bytes) -> tuple[TrainingSet, list[str]]:
    """Also gives the games that are missing. No path of the file is opened: its games are looked
    for, by their bare names, among the sources.
    """
    with tempfile.TemporaryDirectory() as scratch:
        (draft := Path(scratch, "set.toml")).write_bytes(data)
        try:
            paths, stored = training_set.read_names(draft)
        except Problem as problem:
            raise Problem(problem.fault.replace(str(draft), "the file")) from problem
    known = {source.file_name: source.id for source in reversed(sources.every())}
    names = [printable(PureWindowsPath(path).name)[:LONGEST_TEXT] for path in paths]
    found = [known[name] for name in names if name in known]
    settings = settings_of(recipes.checked(Recipe, stored))
    missing = [name for name in names if name not in known]
    return TrainingSet(found, settings), missing[: sources.MOST_SOURCES]
