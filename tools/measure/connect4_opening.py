"""Does Connect Four keep the first player's win? Every opening, and games against perfect play."""

import argparse
import csv
import gzip
import hashlib
import json
import random
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Self

from mcuchess.formats.textfile import write_bytes
from mcuchess.paths import cache_dir
from mcuchess.training.connect4 import bitboards, solver
from mcuchess.training.connect4.bitboards import CELLS, Position
from tools.learners import Learner
from tools.pico import Pico

PLIES = 8
TIMED_NODES = 10_000
TARGET = 0.80


class Oracle:
    """The PC's solver. Its answers stay on disk for as long as its source is the same."""

    def __init__(self) -> None:
        source = b"".join(Path(str(one.__file__)).read_bytes() for one in (bitboards, solver))
        self._file = cache_dir() / f"connect4-{hashlib.sha256(source).hexdigest()[:16]}.json"
        self._known: dict[str, bool] = (
            json.loads(self._file.read_bytes()) if self._file.exists() else {}
        )
        self._solver = solver.Solver()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.parent.mkdir(parents=True, exist_ok=True)
        write_bytes(self._file, json.dumps(self._known).encode())

    def reaches(self, position: Position, target: int) -> bool:
        question = f"{position.key()} {target}"
        if question not in self._known:
            self._known[question] = self._solver.reaches(position, target)
        return self._known[question]

    def move(self, position: Position, rng: random.Random) -> tuple[int, bool]:
        """A perfect move, and whether the position was lost.

        It is drawn evenly from the moves that win, or else draw, or else lose at most one move
        sooner than the longest defence.
        """
        lost = not self.reaches(position, 0)
        if lost:
            target = next(n for n in range(-1, -CELLS, -1) if self.reaches(position, n)) - 1
        else:
            target = int(self.reaches(position, 1))
        columns = position.open_columns()
        rng.shuffle(columns)
        return next(n for n in columns if not self.reaches(position.play(n), 1 - target)), lost


def pico_rate() -> int:
    """The solver's nodes/s on an open grid, where it is slowest, with the command's own time."""
    with Pico() as pico:
        pico.expect("^ready")
        for line in ("mode connect4", "setup 4"):
            pico.command(line)
        started = pico.seconds
        assert "solve unknown" in pico.command(f"solve nodes {TIMED_NODES}")
        return int(TIMED_NODES / (pico.seconds - started))


def machine_move(learner: Learner, moves: str, nodes: int) -> str:
    learner.ask("load", moves)
    return str(learner.ask("choose", nodes))


def openings(learner: Learner, nodes: int, moves: str = "") -> Iterator[str]:
    """The games after PLIES plies against every sequence of replies, or at a four before that."""
    if len(moves) < PLIES and not Position.after(moves).is_lost():
        moves += machine_move(learner, moves, nodes)
        if not (position := Position.after(moves)).is_lost():
            for column in position.open_columns():
                yield from openings(learner, nodes, moves + str(column + 1))
            return
    yield moves


def read_tromp(path: Path) -> dict[int, bool]:
    """By key, whether the first player wins. Cells go up each column; 2 is its disc, or a win."""
    wins = {}
    with gzip.open(path, "rt") as file:
        rows = csv.reader(file, delimiter="\t")
        next(rows)
        for *cells, result in rows:
            discs = {1 << n + n // 6: cell for n, cell in enumerate(cells) if cell != "0"}
            own = sum(bit for bit, cell in discs.items() if cell == "2")
            wins[Position(own, sum(discs)).key()] = result == "2"
    return wins


def measure_openings(learner: Learner, oracle: Oracle, tromp: Path, nodes: int) -> bool:
    games = [Position.after(moves) for moves in openings(learner, nodes)]
    going = [game for game in games if game.discs() == PLIES]
    won = sum(oracle.reaches(game, 1) for game in going) + sum(game.discs() % 2 for game in games)
    print(
        f"after {PLIES} plies, by our solver: {won:,} of {len(games):,} sequences of replies are "
        f"won ({len(games) - len(going)} already with a four)"
    )
    table = read_tromp(tromp)
    listed = [table[game.key()] for game in going if game.key() in table]
    missing = [game for game in going if game.key() not in table]
    forced = sum(
        game.can_make_four() or Position(game.filled ^ game.own, game.filled).can_make_four()
        for game in missing
    )
    print(
        f"by Tromp's table: {sum(listed):,} of the {len(listed):,} that it lists are won; "
        f"of the other {len(missing):,}, {forced:,} have a four to make or block, which it omits"
    )
    return won == len(games) and all(listed) and forced == len(missing)


def measure_games(learner: Learner, oracle: Oracle, count: int, nodes: int, seed: int) -> bool:
    rng = random.Random(seed)
    results: Counter[str] = Counter()
    games, slipped = [], 0
    for _ in range(count):
        moves, kept = "", True
        while not (position := Position.after(moves)).is_lost() and len(moves) < CELLS:
            if len(moves) % 2:
                column, lost = oracle.move(position, rng)
                moves, kept = moves + str(column + 1), kept and lost
            else:
                moves += machine_move(learner, moves, nodes)
        results["-+"[len(moves) % 2] if position.is_lost() else "="] += 1
        games.append(moves)
        slipped += not kept
    print(
        f"against perfect play at {nodes:,} nodes a move: +{results['+']} ={results['=']} "
        f"-{results['-']}, with a slip in {slipped}; {len(set(games))} different games, "
        f"of {sum(map(len, games)) / count:.1f} plies on average"
    )
    return results["+"] >= TARGET * count


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tromp", type=Path, help="John Tromp's 8-ply table, as uci-8ply.tsv.gz")
    parser.add_argument("--nps", type=int, help="a Pico's nodes/s, instead of timing the emulator")
    parser.add_argument("--seconds", type=float, default=3, help="Pico time for a move")
    parser.add_argument("--games", type=int, default=100, help="against the perfect player")
    parser.add_argument("--seed", type=int, default=1, help="for that player's choices")
    parser.add_argument("--book", choices=("on", "off"), default="on", help="the opening table")
    arguments = parser.parse_args()
    if not (nps := arguments.nps):
        print(f"the solver on the emulated Pico: {(nps := pico_rate()):,} nodes/s", flush=True)
    nodes = int(arguments.seconds * nps)
    with Learner("connect4") as learner, Oracle() as oracle:
        learner.ask("configure", {"player": "best", "level": 10, "book": arguments.book == "on"})
        results = [
            measure_openings(learner, oracle, arguments.tromp, nodes),
            measure_games(learner, oracle, arguments.games, nodes, arguments.seed),
        ]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
