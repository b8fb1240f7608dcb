"""The overlays against python-chess. The witness here uses nothing of ours but the test positions.

It finds lines by python-chess's pins and by walking the squares, and exchanges by playing legal
moves, where the overlays lift a piece off the board and count with the reasons' own helpers.
"""

from collections import Counter

import chess
import pytest

from mcuchess.study.overlays import LAYERS, exchange_steps, overlay
from tests.rules.positions import random_positions

POINTS = {"p": 1, "n": 3, "b": 3, "r": 5, "q": 9, "k": 100}
STRAIGHT, SLANTED = [(1, 0), (-1, 0), (0, 1), (0, -1)], [(1, 1), (1, -1), (-1, 1), (-1, -1)]
WAYS = {chess.ROOK: STRAIGHT, chess.BISHOP: SLANTED, chess.QUEEN: STRAIGHT + SLANTED}


def points(board, square):
    return POINTS[board.piece_at(square).symbol().lower()]


def balance(pieces):
    return sum(POINTS[letter.lower()] * (1 if letter.isupper() else -1) for letter in pieces)


def lined_up(board):
    for slider, piece in board.piece_map().items():
        for right, up in WAYS.get(piece.piece_type, ()):
            places = ((slider % 8 + right * n, slider // 8 + up * n) for n in range(1, 8))
            squares = [8 * rank + file for file, rank in places if 0 <= file < 8 and 0 <= rank < 8]
            met = [square for square in squares if board.piece_at(square)]
            if len(met) > 1:
                yield slider, met[0], met[1]


def expected_rays(board):
    for slider, front, behind in lined_up(board):
        s, f, b = (points(board, square) for square in (slider, front, behind))
        foes = tuple(board.color_at(at) != board.color_at(slider) for at in (front, behind))
        in_turn = front in board.attackers(board.color_at(front), behind)
        if foes == (True, True) and f < b > s:
            yield "pin", slider, front, behind
        elif {
            (True, True): in_turn or max(f, b) > s,
            (False, True): in_turn or b > s,
            (True, False): in_turn and b < 100,
        }.get(foes):
            yield "xray", slider, front, behind


def outcomes(board, moves):
    """What the cheapest of these captures win. Equal pieces may take in any order."""
    least = min((points(board, move.from_square) for move in moves), default=0)
    found = set()
    for move in moves:
        if points(board, move.from_square) == least and move.promotion in (None, chess.QUEEN):
            won = 1 if board.is_en_passant(move) else points(board, move.to_square)
            board.push(move)
            replies = list(board.generate_legal_moves(to_mask=1 << move.to_square))
            lost = {max(0, value) for value in outcomes(board, replies)} or {0}
            board.pop()
            found |= {won + 8 * bool(move.promotion) - value for value in lost}
    return found


def expected_losses(board, square):
    board = board.copy()
    if board.color_at(square) == board.turn:
        board.push(chess.Move.null())
    direct = outcomes(board, list(board.generate_legal_moves(to_mask=1 << square)))
    passing = [m for m in board.generate_legal_ep() if m.to_square ^ 8 == square]
    aside = outcomes(board, passing)
    return {max(a, b) for a in direct for b in aside} or direct or aside, board


def check(board, seen):
    fen = board.fen()
    found = overlay(fen, tuple(LAYERS))
    counts = {side: Counter() for side in chess.COLORS}
    for square, piece in board.piece_map().items():
        counts[piece.color].update(board.attacks(square))
    white, black = counts.values()
    assert found.control == {at: (white[at], black[at]) for at in white + black}, fen

    assert sorted(found.rays) == sorted(expected_rays(board)), fen
    pinned = {at for at, piece in board.piece_map().items() if board.is_pinned(piece.color, at)}
    to_king = [ray for ray in found.rays if ray.kind == "pin" and board.kings >> ray.behind & 1]
    assert {ray.front for ray in to_king} == pinned, fen
    seen.update([ray.kind for ray in found.rays] + ["absolute"] * len(pinned))

    for square in chess.SquareSet(board.occupied & ~board.kings):
        losses, now = expected_losses(board, square)
        assert found.hanging.get(square, 0) in ({max(0, loss) for loss in losses} or {0}), fen
        if not losses:
            continue
        steps, sign = exchange_steps(fen, square), 1 if now.turn else -1
        for step in steps:
            assert step.pieces == {at: piece.symbol() for at, piece in now.piece_map().items()}, fen
            if step.next:
                assert now.is_legal(step.next) and now.is_capture(step.next), fen
                seen["en passant"] += now.is_en_passant(step.next)
                seen["promotion"] += bool(step.next.promotion)
                now.push(step.next)
        won = sign * (balance(steps[-1].pieces.values()) - balance(steps[0].pieces.values()))
        assert won in losses and max(0, won) == found.hanging.get(square, 0), fen
        seen.update(["exchange"] + ["hanging"] * (won > 0) + ["long"] * (len(steps) > 3))
        seen["order matters"] += len(losses) > 1
    assert all(board.piece_type_at(at) not in (None, chess.KING) for at in found.hanging), fen


@pytest.mark.parametrize("count", [100, pytest.param(1000, marks=pytest.mark.slow)])
def test_random_positions_agree_with_python_chess(count):
    seen = Counter()
    for board in random_positions(1990, count):
        check(board, seen)
    print(dict(seen))
    assert all(seen[kind] for kind in ("pin", "absolute", "xray", "hanging", "long"))
    assert count < 1000 or (seen["en passant"] and seen["promotion"])


def notes(fen, *layers):
    return [note.text for note in overlay(fen, layers).notes]


def texts(fen, square):
    return [step.text for step in exchange_steps(fen, chess.parse_square(square))]


def test_the_start_has_nothing_to_warn_of():
    assert notes(chess.STARTING_FEN, *LAYERS) == ["Nothing hangs", "Squares: White 22, Black 22"]


def test_a_pinned_defender_does_not_defend_and_each_layer_stands_alone():
    fen = "4k3/4n3/8/3p4/8/8/8/3QR1K1 b - - 0 1"
    assert notes(fen, "hanging") == ["Black's pawn d5 hangs: −1"]
    assert notes(fen, "pins") == ["Re1 pins Ne7 to Ke8"]
    assert notes(fen, "xrays") == []


def test_what_a_check_forks_hangs():
    assert notes("r3k3/2N5/8/8/8/8/8/4K3 b - - 0 1", "hanging") == ["Black's Ra8 hangs: −5"]


def test_an_exchange_in_words():
    assert texts("3rk3/8/8/3p4/8/8/3R4/3QK3 b - - 0 1", "d5") == [
        "White wins 1 by taking pawn d5, if it is White's move",
        "1. Rd2xd5 takes the pawn: White is 1 up",
        "2. Rd8xd5 takes the rook: Black is 4 up",
        "3. Qd1xd5 takes the rook: White is 1 up",
    ]
    assert texts("3qk3/8/8/3p4/4P3/8/8/3RK3 w - - 0 1", "d5")[1:] == [
        "1. e4xd5 takes the pawn: White is 1 up. Black stops, as Qd8xd5 loses 8"
    ]
    assert texts("4k3/8/4p3/3p4/8/8/8/3RK3 w - - 0 1", "d5")[0] == "White loses 4 by taking pawn d5"
    assert texts("4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 1", "d5")[1].startswith("1. e5xd6 takes the pawn")
    assert texts(chess.STARTING_FEN, "f3") == [
        "Nothing stands on f3. Bearing on it, White: e2 g2 Ng1; Black: none"
    ]
