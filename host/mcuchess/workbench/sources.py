"""The games that the page can train on: the current player's saved games and uploads."""

import re
import shutil
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from mcuchess.formats.textfile import read_lines, write_text
from mcuchess.game import CONNECT_FOUR
from mcuchess.problems import Problem
from mcuchess.session import catalogue, roster, uploads
from mcuchess.session.catalogue import Row
from mcuchess.study import players
from mcuchess.training.octavius.recipe import is_player

SAVED = "saved"  # In place of an upload's id.
MOST_SOURCES = 20  # In one training.
LISTED_PLAYERS = 30


@dataclass(frozen=True)
class Source:
    id: str
    title: str
    file_name: str  # What it is called once it is downloaded, and so in a training set's file.
    rows: Sequence[Row]

    def players(self) -> list[str]:
        """Those with the most games."""
        names = Counter(name for name in _names(self.rows) if name.strip("?"))
        return [name for name, _ in names.most_common(LISTED_PLAYERS)]


def every() -> list[Source]:
    player = players.current()
    saved = [
        row
        for row in catalogue.games_of(player)
        if not row.fault and row.saved.mode != CONNECT_FOUR
    ]
    return [
        Source(SAVED, "Your saved games", roster.file_name(player, ".pgn"), saved),
        *(
            Source(one.id, one.name, one.name, one.rows)
            for one in uploads.of_player(player)
            if one.path.suffix == ".pgn"
        ),
    ]


def chosen(ids: Sequence[str]) -> list[Source]:
    known = {source.id: source for source in every()}
    if not known.keys() >= set(ids):
        raise Problem("some of those games are no longer there", "Choose them again.")
    if len(set(ids)) > MOST_SOURCES:
        raise Problem(f"choose at most {MOST_SOURCES} files", "The command line takes any number.")
    return [known[id_] for id_ in dict.fromkeys(ids)]


def check_games(sources: Sequence[Source], player: str) -> None:
    if not (rows := [row for source in sources for row in source.rows]):
        raise Problem("choose some games to learn from")
    if not any(is_player(name, player) for name in _names(rows)):
        raise Problem(f"none of those games was played by {player}")


def copy(sources: Sequence[Source], folder: Path) -> list[Path]:
    """A run keeps its own games, since it can only go on with the same ones."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    paths = []
    for number, source in enumerate((one for one in sources if one.rows), 1):
        stem = re.sub("[^A-Za-z0-9]+", "-", source.title.partition(".")[0])
        paths.append(folder / f"{number}-{stem}.pgn")
        if source.id == SAVED:
            games = ("\n".join(read_lines(row.path)) for row in source.rows)
            write_text(paths[-1], "\n\n".join(games))
        else:
            shutil.copyfile(source.rows[0].path, paths[-1])
    return paths


def _names(rows: Iterable[Row]) -> Iterable[str]:
    return (name for row in rows for name in row.names())
