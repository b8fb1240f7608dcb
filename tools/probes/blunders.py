"""Runs under MicroPython: plays the game of each seed on stdin, and lists its tempting bad moves.

They look fine, or now and then do not, until a search finds the one way to punish them. Each is
printed as `FEN,MOVE LINE`. The line goes on, with the replies, as long as one move alone wins.
An empty line ends the game.
"""

import sys
from struct import pack_into

import search as kernel
from chess0x88 import FRAME_SIZE, FRAMES, KIND, PAWN, PLY, REFRESH, SPECIAL, move_from, move_to
from engine.deepening import Engine
from engine.prng import random_below
from engine.scores import PROMOTED_SHIFT, coordinate
from kernels.node import (
    ALPHA,
    BETA,
    CUT_NODE,
    DEPTH,
    HEIGHT,
    MATE,
    MOVES_START,
    PV_NODE,
    ROOT_MOVE,
    ROOT_SCORE,
    ZERO,
)
from rules import fen
from rules.board import Board

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator
    from typing import TypeVar

    Result = TypeVar("Result")

OPENING_PLIES, LONGEST_GAME, FEWEST_PIECES = 10, 130, 12
LEVEL_CP, PROMISING_CP, WINNING_CP, TEMPTING_CP, DECIDED_CP = 100, 120, 240, 330, 1400
LEADS_CP = (300, 450)
# A player goes for the king, trades pawns rather than pieces, and errs.
APPROACH_CP, PAWN_TRADE_CP, TRADE_CP, NOISE_CP = 50, 130, 200, 150
OPEN_PIECES = 27  # with more on the board, blunders are too rare to try every move
MOST_NODES, WIN_DEPTH, OTHERS_DEPTH, REPLY_DEPTH = 3000, 7, 6, 4
LONGEST_LINE, LONG_LINE = 8, 5  # plies
MOST_TRIES = 6  # for one first move in one game; three times as many if it starts a long line

board = Board()
engine = Engine(board)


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
    ply = board.get(PLY)
    frame = FRAMES + ply * FRAME_SIZE
    board.put(ROOT_MOVE, 0)
    board.set_field(SPECIAL, board.field(SPECIAL) | REFRESH)
    for field, value in (
        (ALPHA, ZERO + alpha),
        (BETA, ZERO + beta),
        (DEPTH, depth),
        (HEIGHT, 0),
        (PV_NODE, beta - alpha > 1),
        (MOVES_START, 0),
        (CUT_NODE, 0),
    ):
        pack_into("<H", board.state, frame + 2 * field, value)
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
    for least in (PROMISING_CP, WINNING_CP):  # The further off it is, the more is pruned.
        if search(WIN_DEPTH, least - 2, least) < least:
            return 0
    return engine.root_result()[0]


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


def appeal(move: int, seed: int) -> int:
    king, origin, target = board.king(board.side() ^ 1), move_from(move), move_to(move)
    points = APPROACH_CP * (distance(origin, king) - distance(target, king))
    if victim := board.piece_at(target) & KIND:
        points += PAWN_TRADE_CP if victim == PAWN else -TRADE_CP
    return points + random_below(seed, move, NOISE_CP)


def play(seed: int) -> None:
    """One side is let get ahead, and its moves are tried: against a lead, few things win."""
    engine.clear()
    fen.load(board, fen.START)
    found: dict[int, list[int]] = {}
    lead = LEADS_CP[seed // 2 % len(LEADS_CP)]
    for ply in range(LONGEST_GAME):
        if board.outcome() or board.piece_count() < FEWEST_PIECES:
            return
        if ply < OPENING_PLIES:
            board.play(finish(engine.think(bool, nodes=MOST_NODES, level=3, book=True, seed=seed)))
            continue
        engine.begin(bool)
        looks = [(score_after(move, 0), move) for move in board.legal_moves()]
        leads, least, salted = ply % 2 == seed % 2, min(looks)[0], seed ^ board.key()
        goal = max(least, -lead if leads else lead)
        worst = TEMPTING_CP if leads else TEMPTING_CP + lead
        tempting = [(abs(cp - goal) - appeal(m, salted), m) for cp, m in looks if cp < worst]
        safe = []
        for _, move in sorted(tempting):
            if not (leads and loses(move, ply, found)):
                safe.append(move)
                if not leads or board.piece_count() > OPEN_PIECES:
                    break
        if not safe or least < -DECIDED_CP:
            return
        board.play(safe[0])


engine.configure(256, True)
while text := sys.stdin.readline():
    play(int(text) * 7919)
    print()
    if hasattr(sys.stdout, "flush"):
        sys.stdout.flush()
