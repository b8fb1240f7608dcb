"""Each theme's detector, on a line that has the theme and on lines that nearly do."""

import chess
import pytest

from mcuchess.study.material import Gain, exchange, gain
from mcuchess.study.themes import in_words, themes

# For each theme: the position and line that have it, and then the near misses.
CASES = {
    "fork": [
        ("r3k3/7p/8/3N4/8/8/7P/4K3 w", "Nc7+ Kd7 Nxa8"),
        ("4k2r/7p/8/3N4/8/8/8/B3K3 w", "Nc7+ Kd7 Bxh8"),  # It attacks the king alone.
        ("r3k3/7p/8/3N4/8/8/7P/4K3 w", "Nc7+ Kd7 Nb5"),  # Nothing comes of it.
        ("4k3/8/p7/3N4/8/8/7P/4K3 w", "Nc7+ Kd7 Nxa6"),  # The other target is a pawn.
        ("6k1/8/1p6/n7/8/8/8/3QK3 w", "Qd5+ Kg7 Qxa5"),  # It is a defended lesser piece.
    ],
    "pin": [
        ("4k3/3p4/4q3/8/8/8/5K2/R7 w", "Re1 Qxe1+ Kxe1"),
        ("3k4/3p4/4q3/8/8/8/5K2/R7 w", "Re1 Qxe1+ Kxe1"),  # Nothing is behind it.
        ("4k3/4p3/4q3/8/8/8/5K2/R7 w", "Re1 Qxe1+ Kxe1"),  # A pawn shields the king.
        ("4k3/3p4/4n3/8/8/8/5K2/R7 w", "Re1 Kd8 Kf3"),  # The pin wins nothing.
    ],
    "pin, attacked again": [
        ("4k3/3p4/4n3/8/5P2/8/5K2/4R3 w", "f5 Kd8 fxe6"),
        ("4k3/3p4/4n3/8/5P2/8/5K2/7R w", "f5 Kd8 fxe6"),
    ],
    "pin, of a defender": [
        ("6k1/5pp1/6n1/8/8/1B1Q4/8/4K3 w", "Qxg6"),
        ("6k1/5pp1/6n1/8/8/B2Q4/8/4K3 w", "Qxg6"),
    ],
    "skewer": [
        ("8/8/8/q3k3/8/8/8/6KR w", "Rh5+ Kd4 Rxa5"),
        ("8/8/8/k3q3/8/8/6B1/6KR w", "Rh5 Kb4 Rxe5"),  # The other way round is a pin.
        ("8/8/8/p3k3/8/8/8/6KR w", "Rh5+ Kd4 Rxa5"),  # A pawn is behind.
        ("8/8/8/r3k3/8/8/5r2/6KR w", "Rh5+ Rf5 Rxf5+"),  # The check is blocked.
    ],
    "discoveredAttack": [
        ("3q2k1/5ppp/8/8/8/3B4/8/3R2K1 w", "Bxh7+ Kxh7 Rxd8"),
        ("3q2k1/5ppp/8/8/8/3B4/8/3R2K1 w", "Bxh7+ Kxh7 Re1"),  # It is not used.
        ("3q2k1/5ppp/8/8/8/8/2B5/3R2K1 w", "Bxh7+ Kxh7 Rxd8"),  # The file was open before.
        ("5k2/8/8/8/8/8/8/4K2R w K", "O-O+"),
    ],
    "discoveredCheck": [
        ("4k3/1q6/8/8/4N3/8/8/4R1K1 w", "Nc5+ Kd8 Nxb7+"),
        ("3k4/1q6/8/8/4N3/8/8/4R1K1 w", "Nc5 Kc8 Nxb7"),
        ("5k2/8/8/8/8/8/8/4K2R w K", "O-O+"),
    ],
    "doubleCheck": [
        ("4k3/8/8/8/4N3/8/8/4R1K1 w", "Nf6+"),
        ("4k3/8/8/8/4N3/8/8/4R1K1 w", "Nc5+"),
    ],
    "deflection": [
        ("3qk3/5p2/8/8/2B5/8/8/3QK3 w", "Bxf7+ Kxf7 Qxd8"),
        ("3q2k1/5p2/8/8/2B5/8/8/3QK3 w", "Bxf7+ Kxf7 Qxd8"),  # The king guarded nothing.
        ("3qk3/5p2/8/8/2B5/8/8/3QK3 w", "Bxf7+ Ke7 Qxd8+"),  # It stays on guard.
        ("r2qk3/5p2/8/8/2B5/8/8/3QK3 w", "Bxf7+ Kxf7 Qxd8"),  # There is a second guard.
        ("3qk3/5p2/8/8/2B5/8/7P/3QK3 w", "h3 Kf8 Qxd8+"),  # It leaves by choice.
        ("6k1/8/8/8/6nq/8/4QPPP/4R1K1 b", "Qxh2+ Kf1 Qh1#"),  # The king only runs.
    ],
    "capturingDefender": [
        ("6k1/5pp1/5n2/3b2B1/8/8/8/3R2K1 w", "Bxf6 gxf6 Rxd5"),
        ("6k1/5pp1/5n2/2b3B1/8/8/8/2R4K w", "Bxf6 gxf6 Rxc5"),  # The knight did not guard it.
        ("6k1/5pp1/2p2n2/3b2B1/8/8/8/3R2K1 w", "Bxf6 gxf6 Rxd5"),  # A pawn does too.
    ],
    "trappedPiece": [
        ("6k1/8/8/8/8/1P6/b1P5/2K5 w", "Kb2 Bxb3 cxb3"),
        ("6k1/8/8/8/8/8/b1P5/2K5 w", "Kb2 Kg7 Kxa2"),  # It could have left.
        ("6k1/8/8/8/8/1P6/b1P5/2K5 w", "Kb2 Kg7 Kc3"),  # It is not taken.
        ("4k3/3p4/4n3/8/5P2/8/5K2/4R3 w", "f5 Kd8 fxe6"),  # It is pinned.
    ],
    "hangingPiece": [
        ("6k1/8/8/3n4/8/8/8/3R2K1 w", "Rxd5"),
        ("6k1/8/4p3/3n4/8/8/8/3R2K1 w", "Rxd5"),
        ("6k1/8/8/3p4/8/8/8/3R2K1 w", "Rxd5"),
    ],
    "mateIn3": [
        ("2r3k1/3q1ppp/8/8/8/4R3/4Q3/4R1K1 w", "Re8+ Rxe8 Qxe8+ Qxe8 Rxe8#"),
        ("2r3k1/3q1pp1/7p/8/8/4R3/4Q3/4R1K1 w", "Re8+ Rxe8 Qxe8+ Qxe8 Rxe8+"),
        ("2r3k1/5ppp/8/8/8/8/4Q3/4R1K1 w", "Qe8+ Rxe8 Rxe8#"),
    ],
    "backRankMate": [
        ("6k1/5ppp/8/8/8/8/8/4R1K1 w", "Re8#"),
        ("6k1/8/6K1/8/8/8/8/4R3 w", "Re8#"),  # The other king shuts it in.
        ("6k1/5ppp/8/8/8/8/1B6/K5Q1 w", "Qxg7#"),
    ],
    "smotheredMate": [
        ("6rk/6pp/8/6N1/8/8/8/6K1 w", "Nf7#"),
        ("7k/6pp/8/6N1/8/8/8/6KB w", "Nf7+"),
        ("6rk/6p1/7p/6N1/8/8/8/1B4K1 w", "Nf7#"),
    ],
    "sacrifice": [
        ("2r3k1/5ppp/8/8/8/8/4Q3/4R1K1 w", "Qe8+ Rxe8 Rxe8#"),
        ("2r1q1k1/5ppp/8/8/8/8/4Q3/4R1K1 w", "Qxe8+ Rxe8 Rxe8#"),
    ],
    "promotion": [("8/P6k/8/8/8/8/8/K7 w", "a8=Q"), ("8/7k/8/8/8/8/6p1/K7 w", "Kb2 g1=Q Kb3")],
    "quietMove": [("8/P6k/8/8/8/8/8/K7 w", "Kb2"), ("8/P6k/8/8/8/8/8/K7 w", "a8=Q")],
    "endgame": [
        ("1nb1k2r/8/8/8/8/8/8/1NB1K2R w", "Ke2"),
        ("1nb1k2r/8/8/8/8/8/8/RNB1K2R w", "Ke2"),
    ],
    "rookEndgame": [("4k2r/p7/8/8/8/8/8/4K2R w", "Ke2"), ("4k2r/n7/8/8/8/8/8/4K2R w", "Ke2")],
    "pawnEndgame": [("4k3/p7/8/8/8/8/8/4K3 w", "Ke2"), ("4k3/pn6/8/8/8/8/8/4K3 w", "Ke2")],
}


def read(fen, sans):
    board = chess.Board(fen)
    assert board.is_valid()
    end = board.copy()
    return board, [end.push_san(san) for san in sans.split()]


def mirrored(board, line):
    flip = chess.square_mirror
    return board.mirror(), [
        chess.Move(flip(move.from_square), flip(move.to_square), move.promotion) for move in line
    ]


@pytest.mark.parametrize("name", CASES)
def test_a_theme_is_found_for_either_colour_and_not_in_its_near_misses(name):
    theme, cases = name.partition(",")[0], [read(*case) for case in CASES[name]]
    wanted = [True] + [False] * (len(cases) - 1)
    assert [theme in themes(*case) for case in cases] == wanted
    assert [theme in themes(*mirrored(*case)) for case in cases] == wanted


@pytest.mark.parametrize(
    ("fen", "san", "pawns"),
    [
        ("6k1/8/4p3/3n4/8/8/8/3R2K1 w", "Rxd5", -2),
        ("3r2k1/8/8/3n4/8/8/3R4/3R2K1 w", "Rxd5", 3),  # The second rook is behind the first.
        ("6k1/5pp1/6n1/8/8/1B1Q4/8/4K3 w", "Qxg6", 3),  # The pawn is pinned.
        ("6k1/8/8/3pP3/8/8/8/6K1 w - d6", "exd6", 1),
        ("7r/P5k1/8/8/8/8/8/K7 w", "a8=Q", -1),
    ],
)
def test_an_exchange_is_counted_to_its_end(fen, san, pawns):
    board, [move] = read(fen, san)
    assert exchange(board, move) == pawns


@pytest.mark.parametrize(
    ("fen", "sans", "won"),
    [
        ("r3k3/7p/8/3N4/8/8/7P/4K3 w", "Nc7+ Kd7 Nxa8 Kc6 Kd2", Gain(5, 3)),
        ("r3k3/7p/8/3N4/8/8/7P/4K3 w", "Nc7+ Kd7", None),
        ("6k1/8/4p3/3r4/8/8/8/3R2K1 w", "Rxd5", None),  # The line ends before the recapture.
        ("6k1/8/4p3/3q4/8/8/8/3R2K1 w", "Rxd5 exd5 Kf2", Gain(4, 2)),
        ("6k1/8/8/3n4/8/8/8/3R2K1 w", "Rxd5 Kf7 Rd7+ Ke6 Rd6+ Kxd6", None),  # It is given back.
    ],
)
def test_a_gain_counts_once_it_is_kept(fen, sans, won):
    assert gain(*read(fen, sans)) == won


def test_a_theme_in_words():
    assert [in_words(t) for t in ("mateIn2", "trappedPiece")] == ["mate in 2", "trapped piece"]
