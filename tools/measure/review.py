"""Whether review finds the moves that Stockfish says lose 300 centipawns, and how long it takes.

The master games are the first decisive ones of moderate length in GAMES; the weak ones are such
games between Stockfish's levels 0 and 1. Games and scores are kept in --cache, so it can go on.
"""

import argparse
import itertools
import json
import resource
import sys
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import chess
import chess.engine

from mcuchess.formats.textfile import write_text
from mcuchess.paths import cache_dir
from mcuchess.study.analyst import Analyst
from mcuchess.study.review import JUDGEMENTS, review_game
from mcuchess.training.labelling import find_stockfish, usable_games
from tools.engine.match import play_game
from tools.engine.players import open_player

PLIES = range(40, 65)
DEPTH, LOSS_CP, OPEN_CP = 16, 300, 300
TARGET, MOST_SECONDS = 0.85, 30
Moves = list[str]


def master_games(path: Path) -> Iterator[Moves]:
    for game in usable_games(path):
        if game.headers["Result"] in ("1-0", "0-1"):
            yield [move.uci() for move in game.mainline_moves()]


def weak_games() -> Iterator[Moves]:
    with closing(open_player("stockfish=0")) as one, closing(open_player("stockfish=1")) as other:
        for players in itertools.cycle([(one, other), (other, one)]):
            game = play_game(*players, chess.STARTING_FEN, 0, adjudicate=False)
            if game.headers["Result"] != "1/2-1/2":
                yield [move.uci() for move in game.mainline_moves()]


def scores(stockfish: chess.engine.SimpleEngine, moves: Moves) -> list[int]:
    """White's, in each position."""
    board, found = chess.Board(), []
    for move in moves:
        board.push_uci(move)
    while True:
        limit, wanted = chess.engine.Limit(depth=DEPTH), chess.engine.INFO_SCORE
        score = stockfish.analyse(board, limit, info=wanted)["score"].white()
        found.append(score.score(mate_score=10_000))
        if not board.move_stack:
            return found[::-1]
        board.pop()


def labelled(path: Path, source: Iterator[Moves], count: int) -> list[dict[str, Any]]:
    games: list[dict[str, Any]] = json.loads(path.read_text()) if path.exists() else []
    known = [game["moves"] for game in games]
    fitting = (moves for moves in source if len(moves) in PLIES and moves not in known)
    with chess.engine.SimpleEngine.popen_uci(find_stockfish(), timeout=None) as stockfish:
        for moves in itertools.islice(fitting, max(0, count - len(games))):
            games.append({"moves": moves, "scores": scores(stockfish, moves)})
            write_text(path, json.dumps(games))
            print(f"{path.stem}: Stockfish has scored {len(games)} games", file=sys.stderr)
    return games[:count]


def cpu_seconds() -> float:
    """Of this process, and of its children that have ended."""
    used = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in used)


def check(kind: str, games: list[dict[str, Any]]) -> tuple[int, int, float]:
    """The blunders, those that were found, and the slowest CPU seconds for 40 moves."""
    wanted = found = marked = alarms = false_alarms = 0
    paces, began = [], time.monotonic()
    for game in games:
        before = cpu_seconds()
        with closing(Analyst()) as analyst:
            review = review_game(chess.STARTING_FEN, tuple(game["moves"]), analyst)
        paces.append((cpu_seconds() - before) * 80 / len(game["moves"]))
        for ply, (was, now) in enumerate(itertools.pairwise(game["scores"])):
            loss, fault = (was - now) * (-1 if ply % 2 else 1), review.judgement(ply)
            if abs(was) <= OPEN_CP and loss >= LOSS_CP:
                wanted += 1
                found += fault in JUDGEMENTS[:2]
                marked += fault is not None
            alarms += fault == JUDGEMENTS[0]
            false_alarms += fault == JUDGEMENTS[0] and loss < LOSS_CP // 3
    print(
        f"{len(games)} {kind} games: of {wanted} such moves, {found} are called a mistake or a "
        f"blunder and {marked} have some mark; {false_alarms} of {alarms} blunders lose less "
        f"than {LOSS_CP // 3}; CPU for 40 moves {sum(paces) / len(paces):.1f} s, at worst "
        f"{max(paces):.1f} s; {time.monotonic() - began:.0f} s in all",
        flush=True,
    )
    return wanted, found, max(paces)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", metavar="GAMES", type=Path, help="a PGN file of master games")
    parser.add_argument("--count", type=int, default=20, help="games of each kind")
    parser.add_argument(
        "--kinds", nargs="+", choices=("master", "weak"), default=("master", "weak")
    )
    parser.add_argument("--cache", type=Path, default=cache_dir() / "measure-review")
    parser.add_argument("--score-only", action="store_true", help="only fill the cache")
    args = parser.parse_args()
    args.cache.mkdir(parents=True, exist_ok=True)
    sources = {"master": master_games(args.games), "weak": weak_games()}
    games = {k: labelled(args.cache / f"{k}.json", sources[k], args.count) for k in args.kinds}
    sources["weak"].close()  # type: ignore[attr-defined]
    if args.score_only:
        return 0
    Analyst().close()  # So that its first build is not timed.
    wanted, found, slowest = zip(*(check(*item) for item in games.items()), strict=True)
    print(f"found {sum(found)} of {sum(wanted)}: {sum(found) / max(1, sum(wanted)):.1%}")
    return int(sum(found) < TARGET * max(1, sum(wanted)) or max(slowest) >= MOST_SECONDS)


if __name__ == "__main__":
    sys.exit(main())
