"""The people who share this computer's board: their names, folders and choices.

Each has a folder in `players/`. The first needs none until there is something to put in it, and
owns what was stored before there were players, which stays where it is.
"""

import contextlib
import json
import math
import secrets
import shutil
import threading
import time
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from mcuchess.formats.textfile import printable, write_text
from mcuchess.paths import data_dir
from mcuchess.problems import Problem

VERSION = 1
FIRST_ID, FIRST_NAME = "first", "Player"
MOST_PLAYERS, LONGEST_NAME = 50, 30

_lock = threading.RLock()
_chosen: dict[Path, str] = {}  # By data folder. Another program's choice does not change ours.


@dataclass(frozen=True)
class Player:
    """As stored when it was read."""

    id: str
    name: str
    added: float = 0
    former_names: tuple[str, ...] = ()
    choices: Mapping[str, str] = field(default_factory=dict)

    @property
    def folder(self) -> Path:
        """For this player's own files, which are exported and removed with it. It may not exist."""
        return _root() / self.id

    @property
    def solved(self) -> Path:
        """The list of solved puzzles."""
        return (data_dir() if self.id == FIRST_ID else self.folder) / "solved.json"

    def remember(self, **choices: str) -> "Player":
        with _lock:
            stored = by_id(self.id) or self
            changed = replace(stored, choices={**stored.choices, **choices})
            return stored if changed == stored else _store(changed)


def everyone() -> list[Player]:
    """In the order in which they were added. Never empty."""
    found = [_load(path) for path in _root().glob("*/player.json")]
    found.sort(key=lambda player: (player.id != FIRST_ID, player.added, player.id))
    return found or [Player(FIRST_ID, FIRST_NAME)]


def by_id(id_: str) -> Player | None:
    return next((player for player in everyone() if player.id == id_), None)


def named(name: str) -> Player | None:
    wanted = _tidy(name).casefold()
    return next((player for player in everyone() if player.name.casefold() == wanted), None)


def find(name: str) -> Player:
    if player := named(name):
        return player
    names = ", ".join(player.name for player in everyone())
    raise Problem(f"nobody is called {printable(name)[:LONGEST_NAME]}: the players are {names}")


def current() -> Player:
    """Who is playing."""
    if (root := _root()) not in _chosen:
        with contextlib.suppress(Problem):
            _chosen[root] = str(read_record(root / "current.json").get("id", ""))
    return by_id(_chosen.get(root, "")) or everyone()[0]


def choose(player: Player, lasting: bool = True) -> None:
    """If it is not `lasting`, the next program starts with whoever was chosen before."""
    if lasting:
        write_record(_root() / "current.json", {"id": player.id})
    _chosen[_root()] = player.id


def add(name: str) -> Player:
    with _lock:
        name, others = _checked(name), everyone()
        if len(others) >= MOST_PLAYERS:
            raise Problem(f"there can be {MOST_PLAYERS} players at most: remove one first")
        if not (others[0].folder / "player.json").exists():
            _store(others[0])
        last = max((one.added for one in others if math.isfinite(one.added)), default=0)
        added = max(time.time(), last + 1)  # A Raspberry Pi's clock may go back.
        return _store(Player(secrets.token_hex(4), name, added))


def rename(player: Player, name: str) -> Player:
    with _lock:
        stored = by_id(player.id) or player
        former = tuple(dict.fromkeys((*stored.former_names, stored.name)))
        return _store(replace(stored, name=_checked(name, stored), former_names=former))


def delete(player: Player) -> None:
    """The player's record goes last, so that after a kill it can be removed again."""
    with _lock:
        player.solved.unlink(missing_ok=True)
        for path in sorted(player.folder.glob("*"), key=lambda path: path.name == "player.json"):
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink()
        player.folder.rmdir()


def read_record(path: Path) -> dict[str, Any]:
    """A JSON file with a version. It is empty if there is no file."""
    with contextlib.suppress(ValueError, KeyError, TypeError):
        try:
            record: dict[str, Any] = json.loads(path.read_bytes())
        except (FileNotFoundError, NotADirectoryError):
            return {}
        if record["version"] == VERSION:
            return record
    raise Problem(f"{path} is damaged or from a later version, so it is left as it is")


def write_record(path: Path, record: Mapping[str, object]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    write_text(path, json.dumps({"version": VERSION, **record}))


def _root() -> Path:
    return data_dir() / "players"


def _tidy(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).split())


def _checked(name: str, owner: Player | None = None) -> str:
    name = _tidy(name)
    if not (0 < len(name) <= LONGEST_NAME and name.isprintable()):
        raise Problem(f"a name has 1 to {LONGEST_NAME} characters, all of them printable")
    if (other := named(name)) and not (owner and other.id == owner.id):
        raise Problem(f"there is a player called {other.name} already")
    return name


def _load(path: Path) -> Player:
    """One whose record cannot be read is still a player, so that the games stay apart."""
    id_ = path.parent.name
    try:
        record = read_record(path)
        former = tuple(map(str, record["former_names"]))
        choices = {key: str(value) for key, value in dict(record["choices"]).items()}
        return Player(id_, printable(record["name"]), float(record["added"]), former, choices)
    except (Problem, OSError, KeyError, TypeError, ValueError):
        return Player(id_, f"{FIRST_NAME} {id_}", math.inf)


def _store(player: Player) -> Player:
    path = player.folder / "player.json"
    read_record(path)
    kept = ("name", "added", "former_names", "choices")
    write_record(path, {key: getattr(player, key) for key in kept})
    return player
