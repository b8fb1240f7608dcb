"""Measures Octavius as the firmware runs it: against the masters' moves, the trainer, a plain
material search and the emulated Pico's clock. Needs the `train` extra.
"""

import argparse
import itertools
import random
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import chess

from mcuchess.formats import netfile
from mcuchess.formats.pgn import read_games
from mcuchess.link import fields
from mcuchess.training.octavius import games
from mcuchess.training.octavius.model import Model
from mcuchess.training.octavius.recipe import MODES, Recipe
from tools.learners import Learner, describe_match, mean_and_error
from tools.pico import Pico

MATCH_TARGET = 0.38
AGREEMENT_TARGET = 0.99
SCORING_MS = 750
TIMED_POSITION = "r1bq1rk1/pp2bppp/2n1pn2/2pp4/2PP4/2N1PN2/PP2BPPP/R1BQ1RK1 w - - 0 9"
LONGEST_GAME_PLIES = 400  # a longer game counts as a draw


def time_on_pico() -> tuple[bool, dict[str, Any]]:
    """Whether the network is quick enough, and the firmware's default settings."""
    with Pico() as pico:
        pico.expect("^ready")
        for line in ("mode octavius", "use book off", f"setup {TIMED_POSITION}"):
            pico.command(line)
        blend = {
            "material": float(pico.command("get material")[0].split()[1]),
            "material_depth": int(pico.command("get material_depth")[0].split()[1]),
        }
        times = []
        for weight in (0, blend["material"]):
            pico.command(f"use material {weight}")
            started = pico.seconds
            moves = sum(line.startswith("eval ") for line in pico.command("evals"))
            times.append(1000 * (pico.seconds - started))
    print(
        f"evals of {moves} moves on the emulated Pico: {times[0]:.0f} ms; blend {times[1]:.0f} ms"
    )
    return times[0] <= SCORING_MS, blend


def held_out(path: Path) -> Iterator[tuple[chess.Board, list[chess.Move]]]:
    for entry in read_games(path):
        if not entry.fault and games.is_held_out(entry.game, Recipe().validation):
            yield from games.choices(entry.game, games.VALIDATION_FROM_MOVE)


def material_best(ranking: list[tuple[str, int, str]]) -> list[str]:
    """The moves that a ranking's material search, by itself, likes best."""
    values = {move: int(fields(details)["material"]) for move, _, details in ranking}
    return sorted(move for move, value in values.items() if value == max(values.values()))


def ranks_as_trainer(model: Model, board: chess.Board, moves: list[str]) -> bool:
    """Whether the trainer puts all the moves in this order; those that it ties may swap."""
    keys = {move.uci(): float(model.sort_key(nodes, "raw")) for move, nodes in model.rank(board)}
    return [keys[move] for move in moves] == list(keys.values())


def measure_choices(
    learner: Learner, model: Model, path: Path, every: int, blend: dict[str, Any]
) -> bool:
    hits: dict[str, list[float]] = defaultdict(list)
    agreement = []
    for board, (played, *others) in itertools.islice(held_out(path), 0, None, every):
        learner.ask("load", board.fen())
        for mode in MODES:
            learner.ask("configure", {"material": 0, "output": mode})
            moves = [move for move, _, _ in learner.ask("rank", 0)]
            hits[f"the network alone, output {mode}"].append(moves[0] == played.uci())
            if mode == "raw":
                agreement.append(ranks_as_trainer(model, board, moves))
        learner.ask("configure", {**blend, "output": "raw"})
        ranking = learner.ask("rank", 0)
        hits["the blend"].append(ranking[0][0] == played.uci())
        best = material_best(ranking)
        hits["material alone"].append((played.uci() in best) / len(best))
        hits["a random mover"].append(1 / (1 + len(others)))
    print(f"The master's move, in {len(agreement):,} positions kept out of training:")
    for name, samples in hits.items():
        print("  {}: {:.1%} ± {:.1%}".format(name, *mean_and_error(samples)))
    print(f"The firmware ranks every move as the trainer does in {sum(agreement):,} of them")
    match, _ = mean_and_error(hits["the network alone, output raw"])
    return match >= MATCH_TARGET and sum(agreement) >= AGREEMENT_TARGET * len(agreement)


def play(learner: Learner, start: str, blend_side: chess.Color, rng: random.Random) -> float:
    """The blend's points from one game, with python-chess as referee."""
    board = chess.Board(start)
    learner.ask("load", start)
    for _ in range(LONGEST_GAME_PLIES):
        ranking = learner.ask("rank", 0)
        move = ranking[0][0] if board.turn == blend_side else rng.choice(material_best(ranking))
        board.push_uci(move)
        if learner.ask("play", move):
            break
    return float(board.turn != blend_side) if board.is_checkmate() else 0.5


def measure_blend(learner: Learner, openings: Path, count: int, blend: dict[str, Any]) -> bool:
    learner.ask("configure", {**blend, "output": "raw"})
    rng = random.Random(1)
    starts = [line.split("\t")[0] for line in openings.read_text().splitlines()[: count // 2]]
    points = [play(learner, start, side, rng) for start in starts for side in chess.COLORS]
    print(f"The blend against its material search alone: {describe_match(points)}")
    return sum(points) > len(points) / 2


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pgn", type=Path, help="the games that the network was trained from")
    parser.add_argument("openings", type=Path, help="lines that start with a FEN and a tab")
    parser.add_argument("--network", type=Path, help="instead of the shipped one")
    parser.add_argument(
        "--every", type=int, default=37, help="try every Nth held-out position; 0 for none"
    )
    parser.add_argument("--games", type=int, default=200, help="in the match; 0 for none")
    arguments = parser.parse_args()
    model = Model.read(arguments.network or netfile.find("octavius"))
    quick, blend = time_on_pico()
    with Learner("octavius", arguments.network) as learner:
        learner.ask("configure", {"material_captures": False})
        results = [quick]
        if arguments.every:
            results.append(measure_choices(learner, model, arguments.pgn, arguments.every, blend))
        if arguments.games:
            results.append(measure_blend(learner, arguments.openings, arguments.games, blend))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
