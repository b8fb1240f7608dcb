"""Measures Connect Four as the firmware runs it: the network, the solver and the three players."""

import argparse
import random
import re
import sys
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mcuchess.sim.runtimes import fastest
from mcuchess.training.connect4 import games
from tools.learners import Learner, describe_match
from tools.pico import Pico

SOLVE_SECONDS = 5
SOLVE_TARGETS = {"Test_L3_R1": 0.99, "Test_L2_R1": 0.90, "Test_L1_R1": 0.90}
BEST_TARGETS = {"search": 0.60, "dqn": 0.50}
# No move is settled in these. The solver, whose nodes are slower, has a share in the second.
TIMED_POSITIONS = ("4453", "44444326")
SOLVER_DISCS = 8
TIMED_NODES = 20_000
MOVE_MS = 50
OPENING_PLIES = 4


class Speed(NamedTuple):
    """Nodes a second. The network's work is among them, as the firmware counts it."""

    players: dict[str, list[int]]  # before and from SOLVER_DISCS
    solve: int
    dqn_is_quick: bool = True


def pico_speed(seconds: float) -> Speed:
    """Time whole moves of that length on the emulated Pico."""
    rates: dict[str, list[int]] = {"search": [], "best": []}
    move_ms = []
    with Pico() as pico:

        def totals(player: str) -> tuple[int, int]:
            pico.command(f"use player {player}")
            reply = "\n".join(pico.command(f"analyse movetime {round(1000 * seconds)}"))
            nodes, ms = re.findall(r"nodes (\d+) ms (\d+)", reply)[-1]
            return int(nodes), int(ms)

        pico.expect("^ready")
        pico.command("mode connect4")
        pico.command("use book off")
        for position in TIMED_POSITIONS:
            pico.command(f"setup {position}")
            move_ms.append(totals("dqn")[1])
            for player, measured in rates.items():
                nodes, ms = totals(player)
                assert ms >= 999 * seconds, f"{player} settles {position}: time another position"
                measured.append(1000 * nodes // ms)
        pico.command(f"setup {TIMED_POSITIONS[0]}")
        started = pico.seconds
        assert "solve unknown" in pico.command(f"solve nodes {TIMED_NODES}")
        solve = int(TIMED_NODES / (pico.seconds - started))
    print(f"dqn on the emulated Pico: {max(move_ms)} ms a move at most")
    for player, (early, late) in rates.items():
        print(f"{player}: {early:,} nodes/s, and from {SOLVER_DISCS} discs on {late:,}")
    print(f"solve: {solve:,} nodes/s")
    return Speed(rates, solve, max(move_ms) <= MOVE_MS)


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


def duel(
    learner: Learner, rival: str, count: int, speed: Speed, seconds: float, seed: int
) -> list[float]:
    """`best`'s points in pairs of games from random openings, with the opening table off."""
    rng = random.Random(seed)
    points = []
    for _ in range(count // 2):
        opening = "".join(rng.choices("1234567", k=OPENING_PLIES))
        for order in (("best", rival), (rival, "best")):
            learner.ask("load", opening)
            outcome, discs = None, OPENING_PLIES
            while not outcome:
                player = order[discs % 2]
                rate = speed.players[player][discs >= SOLVER_DISCS] if player != "dqn" else 0
                learner.ask("configure", {"player": player, "book": False})
                outcome = learner.ask("play", learner.ask("choose", int(seconds * rate)))
                discs += 1
            first = {"1-0": 1, "1/2-1/2": 0.5, "0-1": 0}[outcome[0]]
            points.append(first if order[0] == "best" else 1 - first)
    return points


def measure_best(learner: Learner, speed: Speed, arguments: argparse.Namespace) -> bool:
    met = True
    for rival, count in (("search", arguments.duels), ("dqn", max(2, arguments.duels // 4))):
        points = duel(learner, rival, count, speed, arguments.seconds, arguments.seed)
        print(f"best against {rival} at {arguments.seconds} s a move: {describe_match(points)}")
        met = met and sum(points) >= BEST_TARGETS[rival] * len(points)
    return met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "sets", type=Path, nargs="?", help="for `solve`: the folder of Test_L1_R1, L2_R1 and L3_R1"
    )
    parser.add_argument("--network", type=Path, help="instead of the shipped one")
    parser.add_argument("--nps", type=int, help="a Pico's nodes/s, instead of timing the emulator")
    parser.add_argument("--games", type=int, default=1000, help="against each fixed opponent")
    parser.add_argument(
        "--duels", type=int, default=400, help="games of best against search; dqn gets a quarter"
    )
    parser.add_argument("--seconds", type=float, default=3, help="Pico time for a move in those")
    parser.add_argument("--seed", type=int, default=1, help="of their openings")
    arguments = parser.parse_args()
    if nps := arguments.nps:
        speed = Speed({"search": [nps, nps], "best": [nps, nps]}, nps)
    else:
        speed = pico_speed(arguments.seconds)
    build = fastest()
    with Learner("connect4", arguments.network, build.runtime, build.firmware) as learner:
        results = [speed.dqn_is_quick, measure_dqn(learner, arguments.games)]
        if arguments.sets:
            results.append(measure_solver(learner, arguments.sets, SOLVE_SECONDS * speed.solve))
        results.append(measure_best(learner, speed, arguments))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
