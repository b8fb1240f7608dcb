"""Files of games or positions that a player has sent to the page. They are no saved games."""

import contextlib
import itertools
import re
import secrets
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path, PureWindowsPath

from mcuchess.formats.epd import holds_positions, parse_record, position_lines
from mcuchess.formats.pgn import read_games
from mcuchess.formats.textfile import printable, read_lines, write_bytes
from mcuchess.problems import Problem
from mcuchess.session.catalogue import UNKNOWN, Row
from mcuchess.session.items import MOST_PLIES, Item, load_item
from mcuchess.study.openings import DEEPEST_PLY, Opening, opening_by_san
from mcuchess.study.players import Player, read_record, write_record

MOST_BYTES = 2_000_000  # Also once it is unpacked.
MOST_GAMES, MOST_FILES, LONGEST_NAME = 1000, 100, 80
LISTED_TAGS = (*UNKNOWN, "Variant")
LIMITS = f"{MOST_BYTES // 10**6} MB or {MOST_GAMES:,} games"
PICTURE = "Picture"  # Beside a row's tags: its last position.
ID = re.compile("[0-9a-f]{16}")


@dataclass(frozen=True)
class Upload:
    id: str
    name: str  # As its sender called it. It is never used as a path.
    added: float
    path: Path
    rows: tuple[Row, ...]

    def item(self, row: Row) -> Item:
        item = load_item(self.path, row.number)
        return replace(item, title=item.title.replace(self.path.name, self.name))


def add(player: Player, name: str, data: bytes) -> Upload:
    """It is kept byte for byte, so that it reads as it does on the command line."""
    name = printable(PureWindowsPath(name[:1000]).name)[:LONGEST_NAME] or "pasted.pgn"
    if len(data) > MOST_BYTES:
        raise too_large(name)
    if len(list(_folder(player).glob("*.json"))) >= MOST_FILES:
        raise Problem(f"you have {MOST_FILES} uploads, which is the most: remove one first")
    suffix = ".epd" if {".epd", ".fen"} & {*PureWindowsPath(name.lower()).suffixes} else ".pgn"
    with tempfile.TemporaryDirectory() as scratch:
        draft = Path(scratch, "upload" + suffix)
        draft.write_bytes(data)
        try:
            games = _index(draft)
        except Problem as problem:
            raise Problem(problem.fault.replace(str(draft), name), problem.remedy) from problem
    path = _folder(player) / (secrets.token_hex(8) + suffix)
    path.parent.mkdir(parents=True, exist_ok=True)
    write_bytes(path, data)
    record = {"name": name, "added": time.time(), "suffix": suffix, "games": games}
    write_record(path.with_suffix(".json"), record)
    return find(player, path.stem)


def find(player: Player, id_: str) -> Upload:
    with contextlib.suppress(KeyError, TypeError, ValueError):
        record = read_record(_folder(player) / f"{id_}.json") if ID.fullmatch(id_) else {}
        path = _folder(player) / (id_ + (".epd" if record["suffix"] == ".epd" else ".pgn"))
        rows = (
            Row(path, tags, Opening(*opening) if opening else None, fault, number)
            for number, (tags, opening, fault) in enumerate(record["games"], 1)
        )
        return Upload(id_, record["name"], record["added"], path, tuple(rows))
    raise Problem("there is no such upload")


def of_player(player: Player) -> list[Upload]:
    """Newest first."""
    found = []
    for path in _folder(player).glob("*.json"):
        with contextlib.suppress(Problem):
            found.append(find(player, path.stem))
    return sorted(found, key=lambda upload: -upload.added)


def remove(upload: Upload) -> None:
    upload.path.with_suffix(".json").unlink()
    upload.path.unlink(missing_ok=True)


def _folder(player: Player) -> Path:
    return player.folder / "uploads"


def too_large(name: str) -> Problem:
    fault = f"{name} is over {LIMITS}"
    return Problem(fault, "Split it, or open it in the terminal, which reads any size.")


Listed = tuple[dict[str, str], Opening | None, str]


def _index(path: Path) -> list[Listed]:
    """A file that is damaged part of the way gives the games before that."""
    too_long = False
    with contextlib.suppress(Problem):
        sizes = itertools.accumulate(len(line) + 1 for line in read_lines(path))
        too_long = any(size > MOST_BYTES for size in sizes)
    if too_long:
        raise too_large(str(path))
    games: list[Listed] = []
    try:
        reader = _positions(path) if holds_positions(path) else _games(path)
        games.extend(itertools.islice(reader, MOST_GAMES + 1))
    except Problem as problem:
        if not games:
            raise
        games.append((UNKNOWN, None, problem.fault.replace(str(path), "the file")))
    if len(games) > MOST_GAMES:
        raise too_large(str(path))
    if not games:
        raise Problem(f"{path} holds no game", "Give a PGN, EPD or FEN file.")
    if all(fault for _, _, fault in games):
        raise Problem(f"{path}, game 1: {games[0][2]}")
    return games


def _games(path: Path) -> Iterator[Listed]:
    for entry in read_games(path, chess960=True):
        headers, moves = entry.game.headers, list(entry.game.mainline_moves())
        tags = {tag: headers[tag][:LONGEST_NAME] for tag in LISTED_TAGS if tag in headers}
        fault = entry.fault and f"{entry.fault} (line {entry.line})"
        if len(moves) > MOST_PLIES:
            fault = f"it has {len(moves)} plies, and the board holds {MOST_PLIES}"
        board = entry.game.board()
        sans = [board.san_and_push(move) for move in moves[:DEEPEST_PLY]]
        for move in moves[DEEPEST_PLY:]:
            board.push(move)
        opening = None if "FEN" in headers else opening_by_san(sans)
        yield tags | {"PlyCount": str(len(moves)), PICTURE: board.fen()}, opening, fault or ""


def _positions(path: Path) -> Iterator[Listed]:
    for number, (line_number, line) in enumerate(position_lines(path), 1):
        try:
            record = parse_record(line)
            name = record.name[:LONGEST_NAME] or f"Position {number}"
            yield UNKNOWN | {"Event": name, PICTURE: record.fen}, None, ""
        except ValueError as error:
            yield UNKNOWN, None, f"{printable(str(error))} (line {line_number})"
