"""How many of the blunders in 40 games get a reason, and whether any reason is false.

The weak games are between our levels 1 to 4, and the strong ones are the first decisive games of
moderate length in GAMES, or else between our levels 7 to 9. Reviews are kept in --cache.
"""

import argparse
import itertools
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import chess
import chess.engine

from mcuchess.paths import cache_dir
from mcuchess.study import reasons, report
from mcuchess.study.analyst import Analyst
from mcuchess.study.lines import Line
from mcuchess.study.review import JUDGEMENTS, Review, review_game
from mcuchess.training.labelling import find_stockfish
from tools import claims
from tools.engine.players import Firmware, Options
from tools.measure.review import PLIES, Moves, master_games
from tools.puzzles.checkpoint import Checkpoint

TARGET = 0.8
WEAK, STRONG = (1, 2, 3, 4), (7, 8, 9)
OPENING_PLIES, OPENING_LEVEL, MOST_NODES = 6, 3, 100_000
MATE_DEPTH, LINE_DEPTHS = 30, (10, 18)
GIFT_CP, DECIDED_CP = 300, 800


def own_games(levels: tuple[int, ...], first_seed: int) -> Iterator[Moves]:
    """Each to its end, or as far as the longest master game. A casual level varies the openings."""
    options, pairs = Options(MOST_NODES), itertools.cycle(itertools.permutations(levels, 2))
    with closing(Firmware(options)) as engine:
        for seed, pair in enumerate(pairs, first_seed):
            board = chess.Board()
            engine.start(board, 7919 * seed)
            while board.ply() < PLIES[-1] and not board.is_game_over():
                level = pair[board.ply() % 2]
                options.level = min(level, OPENING_LEVEL) if board.ply() < OPENING_PLIES else level
                board.push(engine.choose(board).move)
            yield [move.uci() for move in board.move_stack]


def reviewed(moves: Moves, analyst: Analyst, known: Checkpoint) -> Review:
    start = chess.STARTING_FEN
    stored = known.get(" ".join(moves), lambda: review_game(start, tuple(moves), analyst).lines)
    lines = (Line(cp, mate, tuple(line), depth) for cp, mate, line, depth in stored)
    return Review(start, tuple(moves), tuple(lines), analyst.name)


class Referee:
    """Stockfish, for what the board alone cannot show: that a line is forced."""

    def __init__(self) -> None:
        self._engine = chess.engine.SimpleEngine.popen_uci(find_stockfish(), timeout=None)

    def mates(self, board: chess.Board, first: chess.Move, moves: int) -> bool:
        limit = chess.engine.Limit(mate=moves, depth=MATE_DEPTH)
        score = self._engine.analyse(board, limit, root_moves=[first])["score"]
        return 0 < (score.relative.mate() or 0) <= moves

    def check_defence(self, start: chess.Board, shown: str) -> None:
        """The gain must not come from an error of the other side, later in the line."""
        if len(line := claims.line_of(start, shown)) < 3:
            return
        ends = claims.after_moves(start, line[0]), claims.after_moves(start, *line)
        for depth in LINE_DEPTHS:  # A quick look may itself miss why the defence was forced.
            first, last = (self._score(board, start.turn, depth) for board in ends)
            if last - first < GIFT_CP:
                return
        raise claims.Untrue(f"it is a gift, from {first} to {last}")

    def _score(self, board: chess.Board, side: chess.Color, depth: int) -> int:
        score = self._engine.analyse(board, chess.engine.Limit(depth=depth))["score"]
        return min(max(score.pov(side).score(mate_score=10_000), -DECIDED_CP), DECIDED_CP)

    def close(self) -> None:
        self._engine.quit()


def check(review: Review, referee: Referee, verbose: bool) -> Counter[str]:
    """Every reason is checked: also those for lesser faults, and those that a hint would give."""
    counts = Counter[str]()
    for ply, board in enumerate(report.boards(review)):
        bad, good = reasons.of_review(review, ply), reasons.of_good_move(board, review.lines[ply])
        move = board.parse_uci(review.moves[ply])
        if review.judgement(ply) == JUDGEMENTS[0]:
            counts.update(["blunders", *["explained"] * bool(bad)])
            if verbose:
                print(board.fen(), report.verdict(review, ply, board), report.why(review, ply))
        for reason in filter(None, (bad, good)):
            counts["reasons"] += 1
            try:
                if reason is bad:
                    claims.check_bad_move(board, move, str(reason), referee.mates)
                else:
                    claims.check_good_move(board, str(reason), referee.mates)
                if reason.line and not reason.theme.startswith("mate"):
                    answers = reason is bad and not reason.text.startswith("This misses")
                    start = chess.Board(review.positions[ply + answers])
                    referee.check_defence(start, reason.line)
            except claims.Untrue as untrue:
                counts["false"] += 1
                print(f"FALSE, {untrue}: {board.fen()} {board.san(move)} {reason}")
    return counts


def in_words(counts: Counter[str]) -> str:
    share = counts["explained"] / max(1, counts["blunders"])
    return (
        f"{counts['explained']} of {counts['blunders']} blunders get a reason ({share:.0%}); "
        f"{counts['false']} of {counts['reasons']} reasons are false"
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", metavar="GAMES", type=Path, nargs="?", help="master games, as PGN")
    parser.add_argument("--count", type=int, default=20, help="games of each kind")
    parser.add_argument("--seed", type=int, default=1, help="of our first game")
    parser.add_argument("--cache", type=Path, default=cache_dir() / "measure-reasons.jsonl")
    parser.add_argument("--verbose", action="store_true", help="print each blunder's reason")
    args = parser.parse_args()
    strong = own_games(STRONG, args.seed)
    if args.games:
        strong = (moves for moves in master_games(args.games) if len(moves) in PLIES)
    known, total = Checkpoint(args.cache), Counter[str]()
    with closing(Referee()) as referee, closing(Analyst()) as analyst:
        for kind, games in (("weak", own_games(WEAK, args.seed)), ("strong", strong)):
            counts = Counter[str]()
            for moves in itertools.islice(games, args.count):
                counts += check(reviewed(moves, analyst, known), referee, args.verbose)
            print(f"{args.count} {kind} games: {in_words(counts)}", flush=True)
            total += counts
    print(f"in all: {in_words(total)}")
    return int(total["false"] > 0 or total["explained"] < TARGET * max(1, total["blunders"]))


if __name__ == "__main__":
    sys.exit(main())
