"""Runs under MicroPython: plays the game of each seed on stdin, and lists its tempting bad moves.

They look fine, or now and then do not, until a search finds the one way to punish them. Each is
printed as `FEN,MOVE LINE`. The line goes on, with the replies, as long as one move alone wins.
An empty line ends the game.
"""

import sys

import search as kernel
from chess0x88 import (
    KIND,
    PAWN,
    PLY,
    QUEEN,
    move_from,
    move_to,
)
from engine.deepening import Engine
from engine.prng import random_below
from engine.scores import PROMOTED_SHIFT, coordinate
from kernels.node import (
    MATE,
    ROOT_SCORE,
    SELECTIVE,
    ZERO,
)
from rules import fen
from rules.board import Board

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator
    from typing import TypeVar

    Result = TypeVar("Result")


class Attack:
    """Both sides go for the king, and trade pawns rather than pieces. Scores are centipawns."""

    lead = 300  # that one side is let have: against a lead, few things win
    tempting = 330  # a move that plainly loses more is not tried
    approach, queen, pawn_trade, trade, noise = 50, 0, 130, 200, 150
    open_pieces = 27  # with more on the board, blunders are too rare to try every move
    fewest_pieces, longest = 12, 130
    deep = True


class Rout(Attack):
    lead = 450


class Raid(Attack):
    """The queen goes pawn-hunting on a crowded board, where pieces get pinned and trapped."""

    lead, tempting = 100, 120
    approach, queen, noise = 15, 120, 80
    open_pieces, fewest_pieces, longest = 32, 24, 50
    deep = False


STYLES = (Attack(), Raid(), Rout(), Raid())
OPENING_PLIES = 10
LEVEL_CP, PROMISING_CP, WINNING_CP, DECIDED_CP = 100, 120, 240, 1400
MOST_NODES, FULL_DEPTH, WIN_DEPTH, OTHERS_DEPTH, REPLY_DEPTH = 3000, 2, 7, 6, 4
LONGEST_LINE, LONG_LINE = 8, 5  # plies
MOST_TRIES = 6  # for one first move in one game; three times as many if it starts a long line

board = Board()
engine = Engine(board)
style = STYLES[0]


def finish(task: "Generator[int, None, Result]") -> "Result":
    while True:
        try:
            next(task)
        except StopIteration as end:
            return end.value  # type: ignore[no-any-return]


def name(move: int) -> str:
    return coordinate(move | board.promotion(move) << PROMOTED_SHIFT)


def search(depth: int, alpha: int = -MATE, beta: int = MATE) -> int:
    """The score, or 0 if that takes too long to tell.

    Most take a few nodes, so the kernel is called directly: `alpha_beta` would double the time.
    """
    ply = engine.open_root(depth, alpha, beta, 0)
    if kernel.run(board.state, MOST_NODES, engine.tt, engine.weights) >= 0:
        return board.get(ROOT_SCORE) - ZERO
    while board.get(PLY) > ply:
        board.unmake()
    return 0


def score_after(move: int, depth: int, *window: int) -> int:
    """For the other side."""
    board.make(move)
    score = search(depth, *window)
    board.unmake()
    return score


def winning_move() -> int:
    """Or 0. The window is wider than a null window, since only a PV node always names a move."""
    depth, bars = (
        (WIN_DEPTH, (PROMISING_CP, WINNING_CP)) if style.deep else (FULL_DEPTH, (WINNING_CP,))
    )
    board.put(SELECTIVE, style.deep)  # Pruning hides the quiet moves that pin or trap a piece.
    wins = all(search(depth, least - 2, least) >= least for least in bars)
    board.put(SELECTIVE, 1)
    return engine.root_result()[0] if wins else 0


def wins_alone(move: int) -> bool:
    others = [other for other in board.legal_moves() if other != move]
    for other in others:
        if score_after(other, OTHERS_DEPTH, -LEVEL_CP - 1, -LEVEL_CP) < -LEVEL_CP:
            return False
    return bool(others)


def only_line(move: int) -> list[str]:
    line: list[str] = []
    while move and wins_alone(move):
        line.append(name(move))
        board.make(move)
        if board.outcome() or len(line) + 1 == LONGEST_LINE or not search(REPLY_DEPTH):
            break
        reply = engine.root_result()[0]
        line.append(name(reply))
        board.make(reply)
        move = winning_move()
    for _ in line:
        board.unmake()
    return line


def loses(move: int, ply: int, found: dict[int, list[int]]) -> bool:
    """`found` has, for each winning answer in this game, the length of each of its lines."""
    board.make(move)
    answer = winning_move()
    lengths = found.setdefault(answer, [0])
    wanted = answer and len(lengths) <= MOST_TRIES * (1 + 2 * (max(lengths) >= LONG_LINE))
    line = only_line(answer) if wanted else []
    board.unmake()
    if len(line) > max(lengths) or (len(line) > 2 and len(line) + 1 >= max(lengths)):
        print(fen.write(board, ply // 2 + 1) + "," + name(move), " ".join(line))
    if wanted:
        lengths.append(len(line))
    return bool(answer)


def distance(a: int, b: int) -> int:
    return max(abs((a >> 4) - (b >> 4)), abs((a & 7) - (b & 7)))


def appeal(move: int, leads: bool, seed: int) -> int:
    king, origin, target = board.king(board.side() ^ 1), move_from(move), move_to(move)
    points = style.approach * (distance(origin, king) - distance(target, king))
    if victim := board.piece_at(target) & KIND:
        points += style.pawn_trade if victim == PAWN else -style.trade
    if leads and board.piece_at(origin) & KIND == QUEEN:
        points += style.queen
    return points + random_below(seed, move, style.noise)


def play(seed: int) -> None:
    """Only the moves of the side that leads are tried. It plays none that loses."""
    engine.clear()
    fen.load(board, fen.START)
    found: dict[int, list[int]] = {}
    lead = style.lead
    for ply in range(style.longest):
        if board.outcome() or board.piece_count() < style.fewest_pieces:
            return
        if ply < OPENING_PLIES:
            board.play(finish(engine.think(bool, nodes=MOST_NODES, level=3, book=True, seed=seed)))
            continue
        engine.begin(bool)
        looks = [(score_after(move, 0), move) for move in board.legal_moves()]
        leads, least, salted = ply % 2 == seed % 2, min(looks)[0], seed ^ board.key()
        goal = max(least, -lead if leads else lead)
        worst = style.tempting + (0 if leads else lead)
        tempting = [(abs(cp - goal) - appeal(m, leads, salted), m) for cp, m in looks if cp < worst]
        safe = []
        for _, move in sorted(tempting):
            if not (leads and loses(move, ply, found)):
                safe.append(move)
                if not leads or board.piece_count() > style.open_pieces:
                    break
        if not safe or least < -DECIDED_CP:
            return
        board.play(safe[0])


engine.configure(256, True)
while text := sys.stdin.readline():
    style = STYLES[int(text) // 2 % len(STYLES)]
    play(int(text) * 7919)
    print()
    if hasattr(sys.stdout, "flush"):
        sys.stdout.flush()
