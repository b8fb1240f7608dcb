"""What the saved games are, and whose: enough for a list, without playing their moves."""

import os
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Generic, TypeVar

from mcuchess.formats.pgn import read_entry
from mcuchess.formats.textfile import printable
from mcuchess.game import MODE_NAMES
from mcuchess.problems import Problem, describe
from mcuchess.session.archive import games_folder
from mcuchess.session.items import ID_TAG, MACHINE, SIDES, SIDES_TAG, SavedGame
from mcuchess.session.seats import PLAYERS_TAG
from mcuchess.study import players
from mcuchess.study.openings import Opening, longest_line, opening_by_san
from mcuchess.study.players import Player

FILE_NAME = re.compile(r"....-..-..-.*\.pgn")
OWN_TAG = re.compile(r'^\[(\w+) "(.*)"\]$', re.MULTILINE)
ESCAPE = re.compile(r"\\(.)")
UNKNOWN = {"Event": "?", "Date": "????.??.??", "White": "?", "Black": "?", "Result": "*"}
OTHER_MODES = {f"{name} game" for mode, name in MODE_NAMES.items() if mode != "chess"}
POINTS = {"1-0": (1.0, 0.0), "0-1": (0.0, 1.0), "1/2-1/2": (0.5, 0.5)}
PLY_CHARACTERS = 10  # At most, with its share of the move's number.
NOTES = re.compile(r"[{(;$!?]")
SAN = re.compile(r"[a-hKQRBNO]\S*")

Summary = TypeVar("Summary")


@dataclass(frozen=True)
class Row:
    """A game of a file. With a fault, it cannot be opened."""

    path: Path
    tags: dict[str, str]
    opening: Opening | None = None
    fault: str = ""
    number: int = 1

    @property
    def result(self) -> str:
        return self.tags["Result"] if self.tags["Result"] in POINTS else ""

    @property
    def plies(self) -> int:
        count = self.tags.get("PlyCount", "")[:5]
        return int(count) if count.isdecimal() else 0

    @cached_property
    def date(self) -> str:
        """As far as it is known, with hyphens. A saved game's is in its file's name."""
        if FILE_NAME.fullmatch(name := self.path.name):
            return name[:10]
        return self.tags["Date"].partition("?")[0].strip(".").replace(".", "-")[:10]

    @property
    def game_id(self) -> str:
        return self.tags.get(ID_TAG, "").partition(" ")[0]

    @property
    def is_chess(self) -> bool:
        """Proper, and not one of the other modes."""
        return self.tags["Event"] not in OTHER_MODES

    @cached_property
    def saved(self) -> SavedGame:
        return SavedGame.from_tags(self.tags)

    def owners(self, everyone: Sequence[Player]) -> list[Player]:
        """A game that names no player of this computer is the first player's."""
        ids = self.tags.get(PLAYERS_TAG, "").split()
        return [player for player in everyone if player.id in ids] or [everyone[0]]

    def side_of(self, player: Player) -> str:
        """For one of its owners. Empty for self-play, and for one who moved for both sides."""
        ids = self.tags.get(PLAYERS_TAG, "").split()
        side = SIDES[ids.index(player.id)] if len(ids) == 2 and player.id in ids else ""
        stated = self.tags.get(SIDES_TAG)
        side = side or (stated if stated in SIDES else self.saved.person)
        name = self.tags.get(side.title(), "")
        machine = MACHINE.fullmatch(name) and name not in (player.name, *player.former_names)
        return "" if side == "manual" or machine else side

    def points_of(self, player: Player) -> float | None:
        side = self.side_of(player)
        return POINTS[self.result][side == "black"] if side and self.result else None

    def names(self, everyone: Sequence[Player] = ()) -> tuple[str, str]:
        """White's and Black's, as they are called now."""
        owners = self.owners(everyone) if everyone else []
        now = {name: player.name for player in owners for name in player.former_names}
        now |= {player.name: player.name for player in owners}
        white, black = (printable(now.get(self.tags[s], self.tags[s])) for s in ("White", "Black"))
        return white, black

    def matches(self, words: Iterable[str], player: Player | None, names: Iterable[str]) -> bool:
        """Each word must be in a name, the date, the event, the opening, or how it went."""
        text = [*names, self.date, self.result or "unfinished", self.tags["Event"]]
        text += [*(self.opening or ()), self.tags.get("Variant", "")]
        if player:
            went = {1.0: "won win", 0.5: "drew draw", 0.0: "lost loss", None: ""}
            text += [self.side_of(player), went[self.points_of(player)]]
        haystack = " ".join(text).casefold()
        return all(word in haystack for word in words)


class Folder(Generic[Summary]):
    """A summary of each game's file in a folder, made again only when the file changes."""

    def __init__(self, summarise: Callable[[Path], Summary]) -> None:
        self._summarise = summarise
        self._known: dict[str, tuple[tuple[int, int, int], Summary]] = {}

    def read(self, folder: Path) -> dict[str, Summary]:
        """By the file's name less its suffix, oldest first. An empty file is a reserved name."""
        known, found = {}, {}
        for entry in os.scandir(folder) if folder.is_dir() else ():
            try:
                status = entry.stat()
            except OSError:
                continue
            if status.st_size and FILE_NAME.fullmatch(entry.name):
                stamp = status.st_mtime_ns, status.st_size, status.st_ino
                if not (old := self._known.get(entry.path)) or old[0] != stamp:
                    old = stamp, self._summarise(folder / entry.name)
                known[entry.path], found[entry.name[:-4]] = old, old[1]
        self._known = known
        return dict(sorted(found.items()))


def own_layout(path: Path) -> tuple[dict[str, str], str] | None:
    """The tags and the movetext of a file that is still as this program writes them."""
    try:
        with open(path, "rb", buffering=0) as file:
            text = file.read().decode()
    except (OSError, UnicodeError):
        return None
    head, _, movetext = text.replace("\r", "").partition("\n\n")
    tags = dict(OWN_TAG.findall(head))
    whole = len(tags) == head.count("\n") + 1 and UNKNOWN.keys() <= tags.keys()
    if "\\" in head:
        tags = {tag: ESCAPE.sub(r"\1", value) for tag, value in tags.items()}
    return (tags, movetext) if whole else None


def _row(path: Path) -> Row:
    own = own_layout(path)
    moves = own[1].rsplit("{", 1)[0] if own else ""  # Less the closing remark.
    if own and not NOTES.search(moves) and own[1].rstrip().endswith(own[0]["Result"]):
        tags, sans = own[0], SAN.findall(moves[: PLY_CHARACTERS * longest_line()])
    else:
        try:
            game = read_entry(path, 1).game
        except (Problem, OSError) as error:
            fault = printable(describe(error).partition("\n")[0])
            return Row(path, UNKNOWN, fault=fault)
        tags, sans = dict(game.headers), [node.san() for node in game.mainline()]
    return Row(path, tags, None if "FEN" in tags else opening_by_san(sans))


_games = Folder(_row)


def all_games() -> list[Row]:
    """Everyone's, oldest first."""
    return list(_games.read(games_folder()).values())


def row_of(path: Path) -> Row | None:
    """If that is a saved game's file."""
    own = path.is_file() and path.resolve().parent == games_folder().resolve()
    return _row(path) if own and FILE_NAME.fullmatch(path.name) else None


def games_of(player: Player) -> list[Row]:
    """Oldest first."""
    everyone, rows = players.everyone(), all_games()
    if len(everyone) == 1:
        return rows
    return [row for row in rows if any(one.id == player.id for one in row.owners(everyone))]


def search(rows: Iterable[Row], query: str, player: Player | None = None) -> list[Row]:
    """With a `player`, the rows are that player's saved games."""
    words, everyone = query.casefold().split(), players.everyone() if player else ()
    return [row for row in rows if not words or row.matches(words, player, row.names(everyone))]
