"""Plays whole games on a simulated table, which must show the game's position after every move.

Master and random games alternate. Each has some take-backs and ends with a reset, all made by
the machine. Times are simulated seconds from a command to its `ok`.
"""

import argparse
import random
import statistics
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import chess

from mcuchess.formats.fen import fen_of
from mcuchess.progress import track
from mcuchess.sim.client import SimBoard
from tools.measure.games import Game, mixed_games
from tools.measure.shipped import shipped

WORST_MM = 0.5
TAKE_BACK_CHANCE = 0.02  # after each move

WIDE = {"square_mm": 50, "piece_mm": 30}
WIDE_TRAVEL = {"x_min": -160, "x_max": 510, "y_min": -35, "y_max": 385}
WIDE_TRAVEL |= {"home_x": -165, "home_y": -40}  # where that table has its switches


class Mismatch(Exception):
    """The table does not show the game, or the machine asked for a hand."""


@dataclass
class Soak:
    """One table and the games played on it."""

    board: SimBoard
    seed: int = 0
    game: chess.Board = field(default_factory=chess.Board)
    moves: int = 0
    take_backs: int = 0
    heat_pauses: int = 0
    move_seconds: list[float] = field(default_factory=list)  # of master games
    reset_seconds: list[float] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._random = random.Random(self.seed)
        self._stand_ins = chess.SquareSet()
        self.board.ok("set draws off")
        self.board.ok("new manual")
        self._clock = self.board.report().seconds

    def set_up(self, start: chess.Board) -> None:
        self.game = start
        self._command(f"setup {fen_of(start)}")

    def play_on(self, game: Game, timed: bool = False) -> None:
        for move in game:
            seconds = self._push(move)
            if timed:
                self.move_seconds.append(seconds)
            if self._random.random() < TAKE_BACK_CHANCE:
                self._take_back(self._random.randint(1, min(4, self.game.ply())))

    def play(self, game: Game, timed: bool = False) -> None:
        self.play_on(game, timed)
        self.game.reset()
        seconds = self._command("new manual")
        if timed:
            self.reset_seconds.append(seconds)

    def _push(self, move: chess.Move) -> float:
        self.moves += 1
        if move.from_square in self._stand_ins:
            self._stand_ins.add(move.to_square)
        else:
            self._stand_ins.discard(move.to_square)
        self.game.push(move)
        return self._command(move.uci())

    def _take_back(self, plies: int) -> None:
        self.take_backs += 1
        undone = [self.game.pop() for _ in range(plies)]
        self._command(f"undo {plies}")
        for move in reversed(undone):
            self._push(move)

    def _command(self, line: str) -> float:
        """Send a line, compare table and game, and give the time that it took."""
        for reply in self.board.ok(line):
            if reply.startswith(("ask", "alarm")):
                raise Mismatch(f"{line!r} in {self.game.fen()} gave {reply!r}")
            if "stands in" in reply:
                self._stand_ins.add(chess.parse_square(reply.split()[4]))
            self.heat_pauses += reply.startswith("note heat")
        self._compare(self.board.value("sim board"), line)
        before, self._clock = self._clock, self.board.report().seconds
        return self._clock - before

    def _compare(self, placement: str, line: str) -> None:
        """A pawn may stand for another piece only where the machine has said so."""
        if placement == self.game.board_fen():
            self._stand_ins.clear()
            return
        table = chess.BaseBoard(placement)
        expected = self.game.copy(stack=False)
        self._stand_ins &= table.pawns & ~expected.pawns & expected.occupied
        for square in self._stand_ins:
            expected.set_piece_at(square, chess.Piece(chess.PAWN, bool(expected.color_at(square))))
        if placement != expected.board_fen():
            raise Mismatch(f"after {line!r} the table shows {placement}, not {self.game.fen()}")


def open_board(
    profile: str,
    wide: bool = False,
    changes: Mapping[str, str] | None = None,
    firmware: Path | None = None,
) -> SimBoard:
    settings = {**(WIDE | WIDE_TRAVEL if wide else {}), **(changes or {})}
    return SimBoard(profile, settings=settings, table=WIDE if wide else {}, firmware=firmware)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pgn", type=Path, help="master games")
    parser.add_argument("--profile", choices=("cornell", "corexy"), default="cornell")
    parser.add_argument("--games", type=int, default=500)
    parser.add_argument("--wide", action="store_true", help="30 mm pieces on 50 mm squares")
    parser.add_argument(
        "--set", nargs=2, action="append", metavar=("KEY", "VALUE"), help="change a setting"
    )
    args = parser.parse_args()

    with open_board(args.profile, args.wide, dict(args.set or ()), shipped()) as board:
        soak = Soak(board)
        for is_master, game in track(
            mixed_games(args.pgn, args.games), "soak", args.games, "games"
        ):
            soak.play(game, is_master)
        report = board.report()
    move, reset = statistics.median(soak.move_seconds), statistics.median(soak.reset_seconds)
    print(
        f"{args.games} games, {soak.moves} moves, {soak.take_backs} take-backs: the table was right"
        f" after each\n{report.collisions} collisions, {report.lost_steps} lost steps, worst"
        f" {report.worst_mm} mm, {soak.heat_pauses} pauses for heat\n"
        f"master games: median move {move:.2f} s, median reset {reset:.1f} s"
    )
    return bool(report.collisions or report.lost_steps or report.worst_mm > WORST_MM)


if __name__ == "__main__":
    sys.exit(main())
