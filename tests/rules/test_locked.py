"""Locked pawns draw a game on time, and no position that is still alive is taken for dead."""

import random
from pathlib import Path

import chess
import pytest

from mcuchess.sim.runtimes import run_script
from tests.support.talk import only
from tools.pico import Pico

PROBE = Path(__file__).parents[1] / "play" / "material_probe.py"
WALL = "4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/4K3 w - - 0 1"
CROWDED = "2b2k2/8/8/1p1p1p1p/pPpPpPpP/P1P1P1P1/8/2B1K3 w - - 0 1"
KNOWN = {  # Whether White, and Black, can mate.
    WALL: (False, False),
    CROWDED: (False, False),
    "2k5/8/8/1p1p1pBp/pPpPpPpP/P1P1P1P1/8/6K1 w - - 0 1": (True, False),  # It can give check.
    "4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/2B1K3 w - - 0 1": (True, True),  # It can take a pawn.
    "4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/3BK3 w - - 0 1": (False, False),  # This one cannot.
    "4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/3NK3 w - - 0 1": (True, True),
    "4k3/p7/8/p1p1p1p1/P1P1P1P1/8/8/4K3 w - - 0 1": (False, False),  # A move to spare.
    "4k3/8/8/p1p1p3/P1P1P3/8/8/4K3 w - - 0 1": (True, True),  # The kings walk round.
    "4k3/8/8/1p1p1p1p/pPpPpPpP/P1P1P1P1/8/4K3 b - - 0 1": (False, False),
    "4k3/8/8/1p1p1p1p/pPpPpPpP/P1P1P1P1/8/4K3 b - b3 0 1": (True, True),
    "4k3/8/8/p1p1p1p1/P1P1P1P1/8/7P/4K3 w - - 0 1": (True, True),
}


def verdicts(fens):
    said = run_script(PROBE, stdin="".join(fen + "\n" for fen in fens)).splitlines()
    return [tuple(word == "True" for word in line.split()) for line in said]


def near_a_wall(chance):
    """Pairs of blocked pawns across the board, some with a flaw, and a few more men anywhere."""
    board, rank = chess.Board(None), chance.randint(2, 4)
    zigzag, first = chance.random() < 0.5, chance.randrange(2)
    for file in range(8) if zigzag else range(first, 8, 2):
        low = rank - (zigzag and (file + first) % 2)
        if chance.random() < 0.97:
            gap = low > 1 and chance.random() < 0.06
            board.set_piece_at(chess.square(file, low - gap), chess.Piece.from_symbol("P"))
            board.set_piece_at(chess.square(file, low + 1), chess.Piece.from_symbol("p"))
    for letter in ["K", "k", *chance.choices("BBBBBbbbbbPPPpppNnRrQq", k=chance.randrange(3))]:
        own_half = range(8 * rank) if letter.isupper() else range(8 * rank + 8, 64)
        squares = own_half if chance.random() < (0.5 if letter in "Bb" else 0.9) else range(64)
        free = [square for square in squares if not board.piece_at(square)]
        board.set_piece_at(chance.choice(free), chess.Piece.from_symbol(letter))
    board.turn = chance.random() < 0.5
    board.ep_square = chance.choice([None, chess.square(chance.randrange(8), 2 + 3 * board.turn)])
    return board


def way_out(board, side, chance, most):
    """A position, among so many that legal moves reach, where `side` checks or a pawn is gone.

    Every mate is a check, so where the search ends without one, none is possible.
    """
    pawns, seen, edge = chess.popcount(board.pawns), set(), [board]
    while edge and len(seen) < most:
        here = edge.pop(chance.randrange(len(edge)) if chance.random() < 0.3 else -1)
        moves = list(here.legal_moves)
        chance.shuffle(moves)
        for move in moves:
            here.push(move)
            if chess.popcount(here.pawns) != pawns or (here.turn != side and here.is_check()):
                return here.fen()
            key = here.turn, here.occupied_co[0], here.occupied, here.kings, here.pawns
            if key not in seen:
                seen.add(key)
                edge.append(here.copy(stack=False))
            here.pop()
    return None


def check_seed(seed, count, most):
    """How many sides were called dead, and how many alive."""
    chance = random.Random(seed)
    boards = [near_a_wall(chance) for _ in range(count)]
    boards = [board for board in boards if board.is_valid() and _is_an_army(board)]
    dead = alive = 0
    for board, told in zip(boards, verdicts(board.fen() for board in boards), strict=True):
        for side, can_mate in zip(chess.COLORS, told, strict=True):
            alive, dead = alive + can_mate, dead + (not can_mate)
            if not can_mate:
                assert not board.is_checkmate()
                assert way_out(board.copy(), side, chance, most) is None, board.fen()
    return dead, alive


def _is_an_army(board):
    """The firmware refuses more promoted men than there are pawns missing."""
    return all(
        len(board.pieces(chess.PAWN, side)) < 8 or len(board.pieces(chess.QUEEN, side)) < 2
        for side in chess.COLORS
    )


def test_known_positions():
    assert dict(zip(KNOWN, verdicts(KNOWN), strict=True)) == KNOWN


def test_no_legal_moves_lead_out_of_a_position_that_is_called_dead():
    dead, alive = check_seed(1, 260, 500)
    assert min(dead, alive) > 60


@pytest.mark.parametrize(
    ("fen", "score"), [(WALL, "1/2-1/2"), (WALL.replace("4K3", "3NK3"), "1-0")]
)
def test_a_flag_falls(bare, fen, score):
    for line in ("set clock 5", "new manual", f"setup {fen}", "Kf1"):
        bare.ok(line)
    assert only("result", bare.ok("sim wait 6000") + bare.ok("fen")) == [f"{score} time"]


@pytest.mark.pico
def test_a_flag_falls_on_a_pico():
    with Pico() as pico:
        pico.expect("^ready")
        for line in ("use nodes 200", "use book off", "new white", "a3", "use clock 2"):
            assert pico.command(line, seconds=60)[-1] == "ok"
        for fen, score in {CROWDED: "1/2-1/2", WALL.replace("4K3", "3NK3"): "1-0"}.items():
            for line in ("new manual", f"setup {fen}", "Kf1"):
                assert pico.command(line, seconds=60)[-1] == "ok"
            began = pico.seconds
            assert pico.expect("^result")[-1] == f"result {score} time"
            print(f"{score} after {pico.seconds - began:.2f} s")
            assert pico.seconds - began < 3
