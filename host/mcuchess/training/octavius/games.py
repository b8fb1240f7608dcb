"""Turns PGN files into shards of positions on disk, so memory does not grow with the games."""

import hashlib
import json
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TextIO

import chess
import chess.pgn
import numpy as np

from mcuchess.formats.pgn import read_games
from mcuchess.problems import Problem
from mcuchess.progress import progress
from mcuchess.training.octavius.positions import Positions
from mcuchess.training.octavius.recipe import Recipe, is_player
from mcuchess.training.octavius.watcher import Watcher
from mcuchess.training.run import Run

VERSION = 1  # of the shards
SHARD_POSITIONS = 25_000
SHARDS_AT_ONCE = 16  # mixed together, since a file is often sorted by player or year
VALIDATION_FROM_MOVE = 9  # earlier positions recur in the training games
VALIDATION_POSITIONS = 20_000
FAULTS_SHOWN = 10  # the log has the rest


def is_held_out(game: chess.pgn.Game, share: float) -> bool:
    """Decided by the moves alone, so copies of a game agree, whatever the file or the seed."""
    moves = " ".join(move.uci() for move in game.mainline_moves())
    return zlib.crc32(moves.encode()) < share * 2**32


def sides_of(game: chess.pgn.Game, player: str) -> list[chess.Color]:
    names = {chess.WHITE: game.headers["White"], chess.BLACK: game.headers["Black"]}
    return [side for side, name in names.items() if is_player(name, player)]


def choices(
    game: chess.pgn.Game, from_move: int, sides: Sequence[chess.Color] = chess.COLORS
) -> Iterator[tuple[chess.Board, list[chess.Move]]]:
    """What `Positions.of_game` gives, by python-chess: the measure and the tests judge by it."""
    board = game.board()
    for played in game.mainline_moves():
        if board.turn in sides and board.fullmove_number >= from_move:
            moves = list(board.generate_legal_moves())
            if len(moves) > 1:
                moves.remove(played)
                yield board, [played, *moves]
        board.push(played)


class Shards:
    """The positions of a run, in its `positions` folder."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.folder = run.folder / "positions"

    def fill(self, files: Sequence[Path], recipe: Recipe, watcher: Watcher) -> int:
        """Read the games unless an earlier run has, and count the training positions."""
        held_out = self.folder / "held-out.pgn"
        if held_out.exists() and any(map(held_out.samefile, files)):
            raise Problem(f"this run would write over {held_out}", "Train on a copy of it.")
        digests = [_digest(path) for path in files]
        source = json.dumps([VERSION, digests, recipe.player, recipe.from_move, recipe.validation])
        stamp = self.folder / "source.json"
        if stamp.exists() and stamp.read_bytes() == source.encode() and (count := self.count()):
            self.run.log("Games: those that the last run here read")
            return count
        self.folder.mkdir(exist_ok=True)
        for stale in (stamp, *self.folder.glob("*.npz")):
            stale.unlink(missing_ok=True)
        with held_out.open("w", encoding="utf-8") as file:
            self._read_games(files, recipe, watcher, file)
        if all(digests):
            stamp.write_bytes(source.encode())
        return self.count()

    def _read_games(
        self, files: Sequence[Path], recipe: Recipe, watcher: Watcher, held_out: TextIO
    ) -> None:
        tally: Counter[str] = Counter()
        training: list[Positions] = []
        validation: list[Positions] = []
        for game, sides in self._usable_games(files, recipe.player, tally, watcher):
            start, moves = game.board(), list(game.mainline_moves())
            if is_held_out(game, recipe.validation):
                tally["kept for validation"] += 1
                print(game, end="\n\n", file=held_out)
                if sum(map(len, validation)) < VALIDATION_POSITIONS:
                    from_move = max(recipe.from_move, VALIDATION_FROM_MOVE)
                    validation.append(Positions.of_game(start, moves, from_move, sides))
                continue
            tally["to train on"] += 1
            training.append(Positions.of_game(start, moves, recipe.from_move, sides))
            if sum(map(len, training)) >= SHARD_POSITIONS:
                self._write_training(training)
                training = []
        self._write_training(training)
        self._write("validation", validation)
        games = ", ".join(f"{count:,} {what}" for what, count in sorted(tally.items())[::-1])
        self.run.log(f"Games: {games or 'none'}")

    def count(self) -> int:
        """0 unless all the games have been read: the validation file is written last."""
        if not (self.folder / "validation.npz").exists():
            return 0
        return sum(len(np.load(path)["counts"]) for path in self._training_files())

    def validation(self) -> Positions:
        return _read(self.folder / "validation.npz")

    def shuffled(self) -> Iterator[Positions]:
        """Every training position once, a few random shards at a time."""
        files = self._training_files()
        order = self.run.rng.permutation(len(files))
        for group in np.array_split(order, -(-len(files) // SHARDS_AT_ONCE)):
            yield Positions.join([_read(files[index]) for index in group])

    def _usable_games(
        self, files: Sequence[Path], player: str, tally: Counter[str], watcher: Watcher
    ) -> Iterator[tuple[chess.pgn.Game, list[chess.Color]]]:
        with progress("reading", None, "games") as advance:
            for path in files:
                for entry in read_games(path):
                    advance(1)
                    watcher.read_game()
                    sides = sides_of(entry.game, player)
                    fault = entry.fault or ("" if entry.game.variations else "it has no moves")
                    if not sides:
                        tally[f"not played by {player}"] += 1
                    elif fault:
                        tally["skipped as bad"] += 1
                        shown = tally["skipped as bad"] <= FAULTS_SHOWN
                        self.run.log(f"Skipped {path.name}, game {entry.number}: {fault}", shown)
                    else:
                        yield entry.game, sides

    def _training_files(self) -> list[Path]:
        return sorted(self.folder.glob("training-*.npz"))

    def _write_training(self, games: list[Positions]) -> None:
        if any(games):
            self._write(f"training-{len(self._training_files()):05}", games)

    def _write(self, name: str, games: list[Positions]) -> None:
        np.savez(self.folder / name, **asdict(Positions.join(games)))


def _digest(path: Path) -> str | None:
    """None for a pipe, which can be read only once."""
    if not path.is_file():
        return None
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _read(path: Path) -> Positions:
    with np.load(path) as arrays:
        return Positions(**arrays)
