"""Keeps every game as a PGN file of its own, rewritten after each move.

The board gives each game an id, which its file carries. A file loses moves only to a take-back. If
this program has not seen that, a tag keeps them; after any greater difference the game goes on in
a new file. So it is too with a game that comes from the board's own archive.
"""

import contextlib
import datetime
import itertools
import json
import re
import threading
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from mcuchess.formats.output import append_text
from mcuchess.formats.textfile import write_text
from mcuchess.game import Game, shared_plies
from mcuchess.paths import data_dir
from mcuchess.problems import Problem, describe
from mcuchess.session.export import LONGEST_TAG, Exporter, closing_remark, tags_of, to_pgn
from mcuchess.session.items import ID_TAG, Item, load_item
from mcuchess.session.state import State

TAKEN_BACK_TAG = "MCUChessTakenBack"
UNKNOWN_DATE = "????.??.??"  # The board has no calendar.
SHORT_TAKE_BACK = 2  # Plies.
MOST_IDS = 15  # A game gets one more each time that `open` sets it up again.
USUAL_NAME = "Player"
MARK_VERSION = 1


def games_folder() -> Path:
    return data_dir() / "games"


def saved_games(folder: Path) -> list[Path]:
    """The archive's files, oldest first. An empty one is only a name that was reserved."""
    found = (path for path in folder.glob("????-??-??-*.pgn") if _mtime_and_size(path)[1])
    return sorted(found, key=lambda path: path.stem)


@dataclass(eq=False)
class _Record:
    """One game, and its file."""

    game: Game
    result: str = ""
    date: str = field(default_factory=lambda: f"{datetime.date.today():%Y.%m.%d}")
    ids: tuple[str, ...] = ()
    players: tuple[str, str] | None = None  # As its file had them.
    path: Path | None = None  # None until it has been written.
    text: str = ""
    final: bool = True  # False while its tags, such as the clocks, may lag behind its moves.
    taken_back: str = ""  # The moves that it has lost out of sight.
    waived: bool = False  # The player knows that it cannot be written.

    def goes_on_in(self, state: State) -> bool:
        """A finished game's file is never rewritten, even if the game is reopened."""
        game = state.game
        if state.game_id and state.game_id not in self.ids:
            return False
        if self.result:
            return (game, state.result) == (self.game, self.result)
        return game.until(1) == self.game.until(1) or bool(
            game.moves and self.is_false_start(state)
        )

    def is_false_start(self, state: State) -> bool:
        """Whether it is only a first move, which has been taken back or corrected."""
        same = state.game_id in self.ids and state.game.start == self.game.start
        return same and not self.result and len(self.game.moves) == 1

    def leads_to(self, state: State) -> bool:
        """The same, for a game that has been out of sight."""
        return self.goes_on_in(state) and state.game.extends(self.game)

    def lost_to(self, game: Game) -> str | None:
        """What `taken_back` would be if it went on as `game`; None if that is no take-back.

        A program that has the board may take a whole game back, and play its own under that id.
        """
        shared = shared_plies(self.game.moves, game.moves)
        lost = self.game.sans[shared:]
        if self.result or game.until(0) != self.game.until(0):
            return None
        text = " ".join([self.taken_back, self.game.label(shared) * bool(lost), *lost]).strip()
        short = len(lost) <= max(shared, SHORT_TAKE_BACK) and len(text) <= LONGEST_TAG
        return text if short else None


class Archive:
    """Any thread may use it. What cannot be written is held, and tried again at every chance."""

    def __init__(self, folder: Path | None = None, name: str = "") -> None:
        """Without the player's `name`, a game keeps the names that its file has."""
        self.name = name or USUAL_NAME
        self._folder = folder or games_folder()
        self._renames = bool(name)
        self._lock = threading.RLock()
        self._exporter = Exporter()
        self._current: _Record | None = None
        self._false_start: _Record | None = None  # Its file waits for another first move.
        self._watched: str | None = None  # The id of the game that has been in sight all along.
        self._last_path: Path | None = None
        self._unwritten: list[_Record] = []
        self._ignored = self._stored_mark = _read_mark()

    @property
    def path(self) -> Path | None:
        """The file of the game in progress, if that file is up to date."""
        with self._lock:
            current = self._current
            return current.path if current and current not in self._unwritten else None

    def save(self, state: State, final: bool = True) -> None:
        self.update(state, final)
        self.flush()

    def update(self, state: State, final: bool = True) -> None:
        """Not `final`: a move is only just heard of, and the board's report is yet to come."""
        with self._lock:
            record = self._current or self._false_start
            self._current = record if record and record.goes_on_in(state) else None
            self._false_start = record if record and record.is_false_start(state) else None
            if not self._current and state.game.moves and state.game_id != self._watched:
                self._current = self._find(state)
            self._watched = state.game_id
            is_own = not state.script and _mark(state) != self._ignored
            if not self._current and state.game.moves and is_own:
                self._current = _Record(state.game, final=False)
            record = self._current
            same = record and (record.game, record.result) == (state.game, state.result)
            if record and not (same and record.final):
                self._revise(record, state, final)

    def ignore(self, state: State) -> None:
        """The board shows a replay, a puzzle or another program's game: none of the player's."""
        self._ignored = _mark(state)
        if self._ignored[:1] != self._stored_mark[:1]:  # Now, in case this program is killed.
            self._store_mark()

    def is_ignored(self, state: State) -> bool:
        """Whether that is still the board's game, though it may have moved on."""
        compared = 1 if state.game_id else None
        return _mark(state)[:compared] == self._ignored[:compared]

    def is_current(self, game: Game) -> bool:
        current = self._current
        return bool(current and current.game == game)

    def detach(self) -> None:
        """The game goes out of sight. What the board holds next must prove to be the same."""
        with self._lock:
            self._last_path = self._current.path if self._current else self._last_path
            self._current = self._false_start = self._watched = None

    def resume(self, path: Path, state: State) -> None:
        """Go on in this file, if it is one of the archive's; else in a new one."""
        with self._lock:
            own = self._own(path)
            record = own and next(self._records([own]), None)
            fits = record and not record.result and state.game.extends(record.game)
            self._current = record if record and fits else None
            if self._current:
                self._current.ids, self._current.final = _with_id(self._current, state), False
            self._watched, self._ignored = state.game_id, []

    def flush(self) -> None:
        """Write all that is due, or raise the first Problem."""
        with self._lock:
            faults = []
            for record in tuple(self._unwritten):
                try:
                    self._write(record)
                    self._unwritten.remove(record)
                except (Problem, OSError) as error:
                    faults.append(describe(error))
            if faults:
                raise Problem(faults[0])

    def ensure_saved(self) -> None:
        """Before the board's game is replaced. If it cannot be written, refuse, but only once."""
        with self._lock:
            try:
                self.flush()
            except Problem as problem:
                at_risk = [record for record in self._unwritten if not record.waived]
                for record in at_risk:
                    record.waived = True
                if at_risk:
                    raise Problem(
                        f"the board's game is not saved, so it stays: {problem.fault}",
                        "Make room, or set MCUCHESS_DATA to a folder that can be written",
                    ) from problem

    def close(self) -> list[str]:
        """Gives the PGN of each game that still cannot be written."""
        with self._lock:
            with contextlib.suppress(Problem):
                self.flush()
            self._store_mark()
            return [record.text for record in self._unwritten]

    def _store_mark(self) -> None:
        with contextlib.suppress(Problem, OSError):  # The cost is one saved game too many.
            if self._ignored != self._stored_mark and any(self._ignored[:1]):
                _write_mark(self._ignored)
                self._stored_mark = self._ignored

    def add_to(self, path: Path, state: State) -> None:
        """Append the game, as chess programs do, so that no earlier one is lost."""
        with self._lock:
            held = self._current if self.is_current(state.game) else None
            date = (held or _Record(state.game)).date
            self._append(path, to_pgn(state, self.name, date))
            if held:
                held.waived = True

    def copy_to(self, path: Path, item: Item) -> None:
        """Append all of a game that is being replayed, with its own tags."""
        self._append(path, Exporter().pgn(item.game(), dict(item.tags)))

    def files_by_id(self) -> dict[str, list[Path]]:
        """Under "" is the latest that has none, which a game from release 0.1.0 may go on from."""
        found: dict[str, list[Path]] = {"": []}
        for path in saved_games(self._folder):
            tag = re.search(rf'\[{ID_TAG} "([^"]*)"', _read(path).decode(errors="replace"))
            for game_id in tag[1].split() if tag else ():
                found.setdefault(game_id, []).append(path)
            found[""] = found[""] if tag else [path]
        return found

    def adopt(self, state: State, files: list[Path]) -> bool:
        """Save a game that the board has kept, unless one of `files`, which have its id, holds it.

        Gives whether anything was written. A new file joins `files`.
        """
        with self._lock:
            self.flush()
            live = self._current
            # The board may have kept its game unfinished, as when the power failed, and gone on.
            is_live = live and state.game_id in live.ids
            if (
                live
                and is_live
                and _Record(state.game, state.result).lost_to(live.game) is not None
            ):
                return False
            if any(_holds(path, state) for path in files):
                return False
            closed = [path for path in files if not (live and path == live.path)]
            record = _begun(state, list(self._records(closed)))
            tags = tags_of(state, self.name, UNKNOWN_DATE)
            if record and record.path:
                tags = _completed(record.path, tags, record.taken_back)
            elif state.game_id:
                tags[ID_TAG] = state.game_id
            record = record or _Record(state.game)
            record.text = Exporter().pgn(state.game, tags, closing_remark(state))
            self._write(record)
            if record.path and record.path not in files:
                files.append(record.path)
            return True

    def _append(self, path: Path, text: str) -> None:
        if path.is_file() and path.suffix.lower() != ".pgn":
            raise Problem(f"{path} exists and is not a .pgn file")
        if self._own(path):
            raise Problem(f"{path} is a saved game's own file: choose another")
        append_text(path, text)

    def _own(self, path: Path) -> Path | None:
        files = saved_games(self._folder) if path.exists() else ()
        return next((file for file in files if file.samefile(path)), None)

    def _revise(self, record: _Record, state: State, final: bool) -> None:
        record.waived = record.waived and record.game == state.game
        record.game, record.result, record.final = state.game, state.result, final
        record.ids = _with_id(record, state)
        tags = tags_of(state, self.name, record.date)
        if record.players and not self._renames:
            tags["White"], tags["Black"] = record.players
        if record.ids:
            tags[ID_TAG] = " ".join(record.ids)
        if record.taken_back:
            tags[TAKEN_BACK_TAG] = record.taken_back
        text = self._exporter.pgn(state.game, tags, closing_remark(state))
        if text != record.text and record not in self._unwritten:
            self._unwritten.append(record)
        record.text = text

    def _write(self, record: _Record) -> None:
        path = record.path or self._reserve_path()
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            write_text(path, record.text)
        except (Problem, OSError):
            if not record.path:
                path.unlink()
            raise
        record.path = path

    def _reserve_path(self) -> Path:
        self._folder.mkdir(parents=True, exist_ok=True)
        stamp = f"{datetime.datetime.now():%Y-%m-%d-%H%M%S}"
        for count in itertools.count():
            path = self._folder / (f"{stamp}-{count:03}.pgn" if count else f"{stamp}.pgn")
            try:
                path.touch(exist_ok=False)
            except FileExistsError:
                continue
            break
        return path

    def _find(self, state: State) -> _Record | None:
        """The record that the board's game continues. Without an id, only the latest can be."""
        files = saved_games(self._folder)
        if state.game_id:
            files.sort(key=_mtime_and_size, reverse=True)
            likely = (path for path in files if state.game_id.encode() in _read(path))
        else:
            likely = (path for path in (self._last_path, *files[-1:]) if path)
        others = []
        for record in itertools.chain(reversed(self._unwritten), self._records(likely)):
            if record.leads_to(state):
                return record
            if state.game_id in record.ids:
                others.append(record)
        return None if self.is_ignored(state) else _begun(state, others)

    def _records(self, paths: Iterator[Path] | list[Path]) -> Iterator[_Record]:
        for path in paths:
            waiting = [record for record in self._unwritten if record.path == path]
            if record := waiting[0] if waiting else _read_record(path):
                yield record


def _with_id(record: _Record, state: State) -> tuple[str, ...]:
    known = not state.game_id or state.game_id in record.ids
    return record.ids if known else (*record.ids, state.game_id)[-MOST_IDS:]


def _holds(path: Path, state: State) -> bool:
    """Whether the file has all of that game, with or without someone's notes."""
    try:
        item = load_item(path, 1)
        result, game = item.saved and item.saved.result, item.game()
    except (Problem, OSError, ValueError):
        return False
    return (
        (game, result) == (state.game, state.result) if state.result else game.extends(state.game)
    )


def _begun(state: State, records: list[_Record]) -> _Record | None:
    """The unfinished record that this game went on from, with any moves taken back noted in it."""
    whole = [record for record in records if state.game.extends(record.game)]
    for record in whole + records * bool(state.game_id):
        if (lost := record.lost_to(state.game)) is not None:
            record.taken_back = lost
            return record
    return None


def _completed(path: Path, tags: dict[str, str], taken_back: str) -> dict[str, str]:
    """The file's own tags, but for those that the rest of the game changes."""
    own = {tag: text for tag, text in load_item(path, 1).tags if not tag.endswith("Clock")}
    own |= {tag: tags[tag] for tag in ("Result", "PlyCount", "Termination")}
    return own | ({TAKEN_BACK_TAG: taken_back} if taken_back else {})


def _read_record(path: Path) -> _Record | None:
    """None also if someone has added games or notes, which writing it again would lose."""
    try:
        item = load_item(path, 1)
    except (Problem, OSError):
        return None
    if not (saved := item.saved):
        return None
    game = item.game()
    movetext = _read(path).replace(b"\r", b"").partition(b"\n\n")[2]
    if not saved.result and set(movetext) & set(b"[{(;$!?" if game.is_chess else b"["):
        return None
    tags = dict(item.tags)
    ids, lost = tuple(tags.get(ID_TAG, "").split()), tags.get(TAKEN_BACK_TAG, "")
    return _Record(game, saved.result, saved.date, ids, item.players, path, taken_back=lost)


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError:
        return b""


def _mtime_and_size(path: Path) -> tuple[int, int]:
    """When it was written, and its size."""
    try:
        status = path.stat()
    except OSError:
        return 0, 0
    return status.st_mtime_ns, status.st_size


def _mark(state: State) -> list[str]:
    game = state.game
    return [state.game_id, str(len(game.moves)), game.positions[-1]]


def _read_mark() -> list[str]:
    """What the last program left on the board that was not the player's."""
    with contextlib.suppress(ValueError, KeyError, TypeError):
        stored = json.loads(_read(data_dir() / "borrowed.json"))
        if stored["version"] == MARK_VERSION:
            return list(stored["game"])
    return []


def _write_mark(mark: list[str]) -> None:
    data_dir().mkdir(parents=True, exist_ok=True)
    text = json.dumps({"version": MARK_VERSION, "game": mark})
    write_text(data_dir() / "borrowed.json", text)
