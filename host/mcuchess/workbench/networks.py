"""The workbench's networks. Each one's folder is that of a run of `mcuchess train octavius`."""

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mcuchess.formats import netfile
from mcuchess.formats.netfile import NetworkFile
from mcuchess.formats.textfile import printable, read_lines
from mcuchess.problems import Problem
from mcuchess.training import layers, recipes
from mcuchess.training.octavius import summary
from mcuchess.training.octavius.encoding import INPUTS, Encoding
from mcuchess.training.octavius.recipe import Recipe
from mcuchess.workbench.records import Record, Records

SHIPPED = "shipped"  # In place of an id.
LOG_LINES = 200
FILE, LOG = "octavius.net", "train.log"
RECORDS = Records("network")


@dataclass(frozen=True)
class Network:
    """Until it is first trained, a new one has settings but no weights."""

    id: str
    name: str
    settings: dict[str, Any]  # Those of `summary.NETWORK_SETTINGS`.
    path: Path
    record: Record | None = None  # The shipped one has none.

    def file(self) -> NetworkFile:
        if not self.path.exists():
            raise Problem(f"{self.name} has no weights yet", "Train it first.")
        return netfile.read(self.path, "octavius")

    def own(self) -> Record:
        if not self.record:
            raise Problem("the shipped network stays as it is", "Make a copy of it.")
        return self.record

    def log(self) -> list[str]:
        """Its last lines."""
        if not (self.record and (path := self.record.folder / LOG).exists()):
            return []
        return [printable(line) for line in deque(read_lines(path), LOG_LINES)]


def find(id_: str) -> Network:
    if id_ != SHIPPED:
        return _network(RECORDS.find(id_))
    path = netfile.find("octavius")
    return Network(SHIPPED, "The shipped network", summary.settings_of(netfile.read(path)), path)


def every() -> list[Network]:
    return [find(SHIPPED), *map(_network, RECORDS.all())]


def make(name: str, settings: Mapping[str, Any]) -> Network:
    recipe = check(settings)
    kept = {"layers": recipe.layers, "outputs": recipe.outputs, **Encoding.of(recipe).settings()}
    return _network(RECORDS.add(name, settings=kept))


def adopt(name: str, file: NetworkFile) -> Network:
    """A network that has these weights."""
    if file.kind != "octavius":
        raise Problem(f"that is a network for {file.kind}, not for octavius")
    network = _network(RECORDS.add(name, settings=summary.settings_of(file)))
    file.write(network.path)
    return network


def rows(settings: Mapping[str, Any]) -> dict[str, str]:
    """What `mcuchess network show` says of a network with these settings."""
    recipe = recipes.checked(Recipe, settings)
    sizes = [INPUTS, *recipe.layers, recipe.outputs]
    return layers.size_rows("octavius", sizes) | Encoding.of(recipe).rows()


def check(settings: Mapping[str, Any]) -> Recipe:
    """Refuse a design that the board could not run."""
    recipe = recipes.checked(Recipe, settings)
    summary.sizes_for(recipe)
    return recipe


def _network(record: Record) -> Network:
    return Network(record.id, record.name, record.values["settings"], record.folder / FILE, record)
