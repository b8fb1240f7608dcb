"""Measures Connect Four as the firmware runs it: the network, the solver and the three players."""

import argparse
import random
import re
import sys
from collections import Counter
from pathlib import Path

import numpy as np

from mcuchess.training.connect4 import games
from tools.learners import Learner, describe_match
from tools.pico import Pico

SOLVE_SECONDS = 5
SOLVE_TARGETS = {"Test_L3_R1": 0.99, "Test_L2_R1": 0.90, "Test_L1_R1": 0.90}
TIMED_POSITIONS = ("4", "44535", "44444433322")  # no search settles these within a second
TIMED_NODES = 5000
MOVE_MS = 50
OPENING_PLIES = 4


def pico_speed() -> tuple[int, bool]:
    """The lowest nodes/s of any search on the emulated Pico, and whether `dqn` is quick enough."""
    rates: dict[str, list[int]] = {"search": [], "best": [], "solve": []}
    move_ms = []
    with Pico() as pico:

        def totals(player: str) -> tuple[int, int]:
            pico.command(f"use player {player}")
            reply = "\n".join(pico.command(f"analyse nodes {TIMED_NODES}"))
            nodes, ms = re.findall(r"nodes (\d+) ms (\d+)", reply)[-1]
            return int(nodes), int(ms)

        pico.expect("^ready")
        pico.command("mode connect4")
        for position in TIMED_POSITIONS:
            pico.command(f"setup {position}")
            move_ms.append(totals("dqn")[1])
            for player in ("search", "best"):
                nodes, ms = totals(player)
                rates[player].append(1000 * nodes // ms)
            started = pico.seconds
            assert "solve unknown" in pico.command(f"solve nodes {TIMED_NODES}")
            rates["solve"].append(int(TIMED_NODES / (pico.seconds - started)))
    print(f"dqn on the emulated Pico: {max(move_ms)} ms a move at most")
    for name, measured in rates.items():
        print(f"{name} on the emulated Pico: {min(measured):,} to {max(measured):,} nodes/s")
    return min(min(measured) for measured in rates.values()), max(move_ms) <= MOVE_MS


def against(learner: Learner, opponent: games.Player, count: int) -> games.Tally:
    """`dqn` against a fixed opponent, starting every other game. The host is the referee."""
    learner.ask("configure", {"player": "dqn"})
    rng = np.random.default_rng(1)
    results: Counter[int] = Counter()
    for number in range(count):
        learner.ask("load", "")
        game, ours = games.Games.new(1), number % 2 == 0
        while not game.over()[0]:
            column = int(learner.ask("choose", 0)) - 1 if ours else opponent(game, rng)[0]
            learner.ask("play", str(column + 1))
            game, ours = game.play(np.array([column])), not ours
        results[0 if not game.lost()[0] else -1 if ours else 1] += 1
    return games.Tally(results[1], results[0], results[-1])


def measure_dqn(learner: Learner, count: int) -> bool:
    easy = against(learner, games.random_player, count)
    hard = against(learner, games.two_ply_player, count)
    print(f"dqn against random play: wins {easy.win_rate:.1%}, {easy}")
    print(f"dqn against the two-ply search: scores {hard.score:.1%}, {hard}")
    return easy.win_rate >= 0.97 and hard.score >= 0.60


def measure_solver(learner: Learner, folder: Path, nodes: int) -> bool:
    met = True
    for name, target in SOLVE_TARGETS.items():
        lines = (folder / name).read_text().splitlines()
        settled = wrong = spent = 0
        for position, score in map(str.split, lines):
            learner.ask("load", position)
            verdict, used = learner.ask("solve", nodes)
            spent += used
            if verdict != "unknown":
                settled += 1
                wrong += verdict != ("loss", "draw", "win")[np.sign(int(score)) + 1]
        print(
            f"solve {name} within {nodes:,} nodes: {settled} of {len(lines)} settled, "
            f"{wrong} wrong, {spent // len(lines):,} nodes on average"
        )
        met = met and not wrong and settled >= target * len(lines)
    return met


def duel(learner: Learner, rival: str, count: int, nodes: int, seed: int) -> list[float]:
    """`best`'s points in pairs of games from random openings."""
    rng = random.Random(seed)
    points = []
    for _ in range(count // 2):
        opening = "".join(rng.choices("1234567", k=OPENING_PLIES))
        for order in (("best", rival), (rival, "best")):
            learner.ask("load", opening)
            outcome, turn = None, 0
            while not outcome:
                learner.ask("configure", {"player": order[turn]})
                outcome, turn = learner.ask("play", learner.ask("choose", nodes)), 1 - turn
            first = {"1-0": 1, "1/2-1/2": 0.5, "0-1": 0}[outcome[0]]
            points.append(first if order[0] == "best" else 1 - first)
    return points


def measure_best(learner: Learner, count: int, nodes: int) -> bool:
    met = True
    for rival in ("search", "dqn"):
        points = duel(learner, rival, count, nodes, seed=1)
        print(f"best against {rival} at {nodes:,} nodes a move: {describe_match(points)}")
        met = met and sum(points) >= len(points) / 2
    return met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path, help="the folder of Test_L1_R1, Test_L2_R1, Test_L3_R1")
    parser.add_argument("--network", type=Path, help="instead of the shipped one")
    parser.add_argument("--nps", type=int, help="a Pico's nodes/s, instead of timing the emulator")
    parser.add_argument("--games", type=int, default=1000, help="against each fixed opponent")
    parser.add_argument("--duels", type=int, default=400, help="games of best against each player")
    parser.add_argument("--seconds", type=float, default=3, help="Pico time for a move in those")
    arguments = parser.parse_args()
    nps, quick = (arguments.nps, True) if arguments.nps else pico_speed()
    with Learner("connect4", arguments.network) as learner:
        results = [
            quick,
            measure_dqn(learner, arguments.games),
            measure_solver(learner, arguments.sets, SOLVE_SECONDS * nps),
            measure_best(learner, arguments.duels, int(arguments.seconds * nps)),
        ]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
