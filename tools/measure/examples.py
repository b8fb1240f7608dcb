"""Checks each example gantry, and plays random games on the table that its profile describes.

The table must show the game after every move, take-back and reset. A person does what the machine
asks, which must be something that it could not do: bring a piece that is nowhere on the table, or
take one off a table that has neither a free place nor a drop.
"""

import argparse
import sys
from collections import Counter
from pathlib import Path
from typing import Any

import chess

from mcuchess.progress import track
from mcuchess.sim import profile_check
from mcuchess.sim.client import SimBoard
from tools.measure.games import RANDOM_PLIES, random_game
from tools.measure.shipped import shipped
from tools.measure.soak import WORST_MM, Mismatch, Soak

FOLDER = Path(__file__).parents[2] / "examples" / "profiles"
CHIPS = {"knightros": "esp32"}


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
        if faults or (found.values["gantry"] and not play(profile, args.games, args.plies)):
            sound = False
    return int(not sound)


if __name__ == "__main__":
    sys.exit(main())
