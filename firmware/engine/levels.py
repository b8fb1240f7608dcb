"""Choosing a move without the full search: the book, the tablebases and the lower levels.

A weaker level errs as people do. It sees less far, misjudges each move a little, so that small
errors are common and large ones rare, and a beginner sometimes forgets that the other side will
reply: then it grabs a guarded pawn or leaves a piece hanging. In the opening it follows principles.

A strength is a level, or from ratings.LOWEST up a rating.
"""

from kernels.node import MATE
from micropython import const

from engine.prng import random_below
from engine.scores import add_mate_plies, mate_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Generator, Iterator

    from engine.searcher import Searcher

FULL_STRENGTH = const(10)

# Levels 1 to 5 look at every move. For each: the plies that it sees after the move, besides
# captures; the most noise in its scores, in centipawns; and how many turns in 100 forget replies.
_CASUAL = ((0, 400, 50), (0, 260, 22), (0, 160, 7), (1, 110, 2), (1, 30, 0))
# Levels 6 to 9 search as level 10 does, for at most this many nodes.
_NODES = (700, 1800, 4500, 12000)
_RATED_NODES = const(34000)  # with which level 10 has its rating
_PRINCIPLE_SHARE = const(5)  # a point of `principles.bonus` weighs this part of the noise


def node_limit(strength: int, asked: int) -> int:
    """A rating between two levels that search gets a budget between theirs."""
    level, percent = strength, 0
    if strength > FULL_STRENGTH:
        from engine import ratings

        level, percent = ratings.place(strength)
    if level + percent // 100 == FULL_STRENGTH or level + (percent > 0) <= len(_CASUAL):
        return asked
    budgets = _NODES[:1] + _NODES + (_RATED_NODES,)
    low, high = budgets[level - len(_CASUAL) :][:2]
    own = low + (high - low) * percent * (100 + percent) // 200 // 100  # close to geometric
    return min(own, asked or own)


def _score(
    engine: Searcher, move: int, depth: int, careless: bool = False
) -> "Generator[int, None, int | None]":
    """The move's score for the side that plays it, or None when a limit comes first."""
    board = engine.board
    board.make(move)
    try:
        if board.outcome() not in (None, "checkmate"):
            return 0
        if careless and not board.in_check():
            return -engine.static_eval()
        score = yield from engine.alpha_beta(depth)
    finally:
        board.unmake()
    return None if score is None else add_mate_plies(-score, 1)


def rank(
    engine: Searcher, stopping: "Callable[[], bool]", ms: int = 0, nodes: int = 0
) -> "Generator[int, None, Iterator[tuple[int, int]]]":
    """(score, move) for every legal move, best first.

    Each iteration goes a ply deeper, and the last whole one counts.
    """
    from engine.ranking import pack, unpack

    engine.begin(stopping, ms, nodes)
    board = engine.board
    ranked = []
    for move in board.legal_moves():
        board.make(move)
        ranked.append(pack(0 if board.in_check() else -engine.static_eval(), move))
        board.unmake()
        yield 0
    for depth in range(20):
        ranked.sort(reverse=True)
        deeper = []
        for _, move in map(unpack, ranked):
            score = yield from _score(engine, move, depth)
            if score is None:
                return map(unpack, ranked)
            deeper.append(pack(score, move))
        ranked = deeper
        yield 0
    return map(unpack, sorted(ranked, reverse=True))


def _casual(
    engine: Searcher, level: int, seed: int
) -> "Generator[int, None, tuple[int, int, int]]":
    from engine import principles

    depth, noise, forgets = _CASUAL[level - 1]
    seed ^= engine.board.key()
    careless = random_below(seed, 0, 100) < forgets
    moves = engine.board.legal_moves()
    best = (-2 * MATE, 0, moves[0])
    weight = noise // _PRINCIPLE_SHARE if engine.board.piece_count() >= principles.MIN_PIECES else 0
    for move in moves:
        score = yield from _score(engine, move, depth, careless)
        if score is None:
            break
        error = random_below(seed, move, noise) - random_below(seed, move + 1, noise)
        error += weight * principles.bonus(engine.board, move)
        best = max(best, (score if mate_in(score) else score + error, score, move))
        yield 0
    return depth + 1, best[1], best[2]


def choose(
    engine: Searcher, strength: int, use_book: bool, seed: int
) -> "Generator[int, None, tuple[int, int, int] | None]":
    """(depth, score, move), or None where it is for the full search to choose."""
    level, salted = strength, seed ^ engine.board.key()
    if strength > FULL_STRENGTH:
        from engine import ratings

        level = ratings.level_for_move(strength, salted)
    if use_book and (
        level > 2 or random_below(salted, 3, 3) < level
    ):  # a beginner forgets the book
        from engine import book

        move = book.choose(engine.board, seed)
        if move:
            return 1, engine.static_eval(), move
    if level <= len(_CASUAL):
        return (yield from _casual(engine, level, seed))
    if level == FULL_STRENGTH and engine.board.piece_count() == 3:
        from engine import tablebase

        if tablebase.covers(engine.board):
            mate, move = (yield from tablebase.rank(engine.board))[0]
            return 1, tablebase.score(mate), move
        from engine import kpk

        if kpk.covers(engine.board):
            score, move = yield from kpk.best(engine.board)
            return 1, score, move
    return None
