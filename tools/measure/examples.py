"""Checks each example, and plays random games on the table that its profile describes.

The table must show the game after every move, take-back and reset. A person does what the machine
asks, which must be something that it could not do: bring a piece that is nowhere on the table, or
take one off a table that has neither a free place nor a drop.

A table with analog sensors goes through the wizard first, and is switched off and on. A clumsy hand
then makes moves on it too, while the sensors drift by more than their thresholds.
"""

import argparse
import contextlib
import random
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import chess

from mcuchess.calibration.steps import calibrate
from mcuchess.progress import track
from mcuchess.sim import profile_check
from mcuchess.sim.client import BoardError, SimBoard
from tools.builder import Builder
from tools.measure import sensor_board, wizard
from tools.measure.games import RANDOM_PLIES, random_game
from tools.measure.shipped import shipped
from tools.measure.soak import WORST_MM, Mismatch, Soak
from tools.person import ClumsyHand, Person

FOLDER = Path(__file__).parents[2] / "examples" / "profiles"
CHIPS = {"knightros": "esp32"}
DRIFT_MV = 300  # one way for ten games, and then the other


class Attended(SimBoard):
    """A table with a person beside it. `chores` counts the pieces that were put and taken."""

    def __init__(self, profile: Path, **options: Any) -> None:
        super().__init__(profile, chip=CHIPS.get(profile.stem), **options)
        self.chores: Counter[str] = Counter()

    def ok(self, line: str) -> list[str]:
        said, lines = [], super().ok(line)
        while any(each.startswith("ask ") for each in lines):
            self._judge(lines)
            said += [each for each in lines if not each.startswith("ask ")]
            super().ok("sim obey")
            lines = super().ok("placed")
        return said + lines

    def _judge(self, lines: list[str]) -> None:
        parked = "".join(place[-1] for place in self.value("sim parked").split())
        present = Counter(filter(str.isalpha, self.value("sim board") + parked))
        wanted = Counter(filter(str.isalpha, self.value("fen").split()[0]))
        allowed = {"put": wanted - present, "take": present - wanted}
        if self._has_room(len(parked)):
            allowed["take"] = Counter()
        request = next(each for each in lines if each.startswith("ask "))
        chores = [each.split()[1:] for each in lines if each.startswith(("note put", "note take"))]
        if request.split()[1] not in ("supply", "remove") or not chores:
            raise Mismatch(f"{request!r} in {self.value('fen')}")
        for verb, colour, kind, *where in chores:
            letter = chess.Piece(chess.PIECE_NAMES.index(kind), colour == "white").symbol()
            if allowed[verb][letter] < 1 or "from" in where:
                raise Mismatch(f"the machine could have done this itself: {request!r}")
            allowed[verb][letter] -= 1
            self.chores[verb] += 1

    def _has_room(self, parked: int) -> bool:
        places = f"{self.value('get parking_left')} {self.value('get parking_right')}".count(",")
        drops = {self.value("get drop_bin"), self.value("get drop_edge")} != {"none"}
        return drops or parked < places


def play(profile: Path, games: int, most_plies: int) -> bool:
    with Attended(profile, firmware=shipped()) as board:
        soak = Soak(board)
        for seed in track(range(games), profile.stem, games, "games"):
            soak.play(random_game(seed)[:most_plies])
        report = board.report()
    print(
        f"{profile.stem}: {games} games, {soak.moves} moves, {report.collisions} collisions, "
        f"{report.lost_steps} lost steps, worst {report.worst_mm} mm; the person brought "
        f"{board.chores['put']} pieces and took off {board.chores['take']}"
    )
    return not (report.collisions or report.lost_steps or report.worst_mm > WORST_MM)


@contextlib.contextmanager
def taught(profile: Path, chip: str | None = None, **options: Any) -> Iterator[SimBoard]:
    """A table whose sensors the wizard has learnt, after a power cut."""
    with tempfile.TemporaryDirectory() as state:
        with wizard.table(profile, None, state=state, chip=chip, **options) as link:
            builder = Builder(link)
            calibrate(link, builder, ["sensors"])
            builder.operator.tidy()
        with SimBoard(state=state, **options) as board:
            for key, value in sensor_board.SETTINGS.items():
                board.ok(f"set {key} {value}")
            yield board


def _obeying(board: SimBoard, lines: list[str]) -> None:
    """Only the places beside the board may need a person."""
    while asks := [each for each in lines if each.startswith(("ask ", "alarm "))]:
        if asks[-1].split()[1] not in ("supply", "remove", "parking"):
            raise Mismatch(f"{asks[-1]!r} in {board.value('fen')}")
        board.ok("sim obey")
        lines = board.ok("placed")


def share_game(table: SimBoard, number: int, plies: int, counts: Counter[str]) -> bool:
    """A hand makes one side's moves, and confirms them if it has to; the gantry makes the rest."""
    person, board = Person(table), chess.Board()
    hand, confirms = ClumsyHand(person, random.Random(number)), table.value("get confirm_moves")
    _obeying(table, table.ok("new manual"))
    for move in random_game(number, plies):
        if board.turn == number % 2 or move.promotion:
            _obeying(table, table.ok(move.uci()))
            counts["by the gantry"] += 1
        else:
            person.heard = []
            hand.make(board, move)
            person.do(*["press button"] * (confirms == "on"), "wait 400")
            if not person.moves_heard():
                person.do("wait 3000")
            if person.moves_heard() != [move.uci()]:
                raise BoardError(f"{move} in {board.fen()} was heard as {person.heard[-4:]}")
            counts["by hand"] += 1
        board.push(move)
        shown = chess.BaseBoard(table.value("sim board"))
        if shown.occupied_co != board.occupied_co or (shown != board and not board.promoted):
            return False
    return table.value("history").split() == [move.uci() for move in board.move_stack]


def play_sensed(profile: Path, games: int, plies: int) -> bool:
    counts = Counter[str]()
    with taught(profile, firmware=shipped()) as board:
        gantry = board.value("get gantry") == "on"
        for number in track(range(games), profile.stem, games, "games"):
            board.ok(f"sim fault drift {-DRIFT_MV if number // 10 % 2 else DRIFT_MV}")
            if not (
                share_game(board, number, plies, counts)
                if gantry
                else sensor_board.play(Person(board), number, plies, counts)
            ):
                raise Mismatch(f"game {number}: the record or the table is wrong")
        report = board.report()
    print(
        f"{profile.stem}: {games} games right, {counts.total()} moves {dict(counts)}, "
        f"{report.collisions} collisions, {report.lost_steps} lost steps, worst {report.worst_mm} "
        f"mm, in {report.seconds / 60:.0f} simulated minutes"
    )
    return not (report.collisions or report.lost_steps or report.worst_mm > WORST_MM)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("profiles", nargs="*", type=Path, help="default: every example")
    parser.add_argument("--games", type=int, default=50)
    parser.add_argument("--plies", type=int, default=RANDOM_PLIES[1], help="the most in a game")
    args = parser.parse_args()

    sound = True
    for profile in args.profiles or sorted(FOLDER.glob("*.conf")):
        found = profile_check.check(profile, CHIPS.get(profile.stem, profile_check.CHIPS[0]))
        faults = found.faults + found.missing
        for fault in faults:
            print(fault.format(profile))
        if faults:
            sound = False
        elif found.values["sensor_analog"]:
            sound &= play_sensed(profile, args.games, args.plies)
        elif found.values["gantry"]:
            sound &= play(profile, args.games, args.plies)
    return int(not sound)


if __name__ == "__main__":
    sys.exit(main())
