"""Chess960's castling on the gantry and by hand, and its start positions on the table."""

import chess
import pytest

from tests.robot.talk import assert_table_right, codes, hand, said
from tools.measure import chess960

# White's first rank, the rook's file, the move, and the ways in which a hand may make it.
CASTLINGS = {
    "swap": ("5KR1", "G", "f1g1", "lift f1, lift g1, put f1 R, put g1 K"),
    "swap on the other wing": ("2RK4", "C", "d1c1", "lift c1, lift d1, put c1 K, put d1 R"),
    "the king stays": ("6KR", "H", "g1h1", "lift h1, put f1"),
    "the rook stays": ("3RK3", "D", "e1d1", "lift e1, put c1"),
    "the king takes the rook's square": ("4K1R1", "G", "e1g1", "lift g1, put f1, lift e1, put g1"),
    "the rook takes the king's square": ("5K1R", "H", "f1h1", "lift f1, put g1, lift h1, put f1"),
}


def set_up(board, rank, rook):
    fen = f"rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/{rank} w {rook} - 0 1"
    board.ok(f"setup {fen}")
    return chess.Board(fen, chess960=True)


def test_the_machine_castles_in_every_way_and_takes_it_back(manual, profile):
    board = manual(profile)
    for rank, rook, move, _ in CASTLINGS.values():
        game = set_up(board, rank, rook)
        game.push_uci(move)
        assert codes(board.ok(move)) == []
        assert board.value("sim board") == game.board_fen()
        board.ok("undo")
        assert_table_right(board)


def test_a_hand_castles_in_every_way(manual):
    board = manual("corexy")
    for name, (rank, rook, move, gestures) in CASTLINGS.items():
        set_up(board, rank, rook)
        lines = hand(
            board, *(line for gesture in gestures.split(", ") for line in (gesture, "wait 700"))
        )
        assert (codes(lines, "move"), codes(lines)) == ([move], []), name
        assert_table_right(board)


def test_a_slow_swap_is_waited_for(manual):
    board = manual("corexy")
    set_up(board, "5KR1", "G")
    lines = hand(board, "lift f1", "move g1 f1", "wait 4000")
    assert said(lines, "ask") == ["finish the move is half made: put white king on g1"]
    assert codes(hand(board, "put g1 K"), "move") == ["f1g1"]
    assert_table_right(board)


def test_a_hand_that_does_not_castle(manual):
    board = manual("corexy")
    set_up(board, "5KR1", "G")
    assert hand(board, "lift f1", "put f1 K", "wait 100", "lift g1", "put g1 R") == []
    for rank, rook, move in (("4K1R1", "G", "e1f1"), ("5K1R", "H", "f1g1")):
        set_up(board, rank, rook)
        assert codes(hand(board, f"move {move[:2]} {move[2:]}", "wait 4000"), "move") == [move]


@pytest.mark.parametrize("variant", ["chess960", "standard"])
def test_pieces_put_back_by_hand_stand_as_the_game_began(manual, variant):
    board = manual("corexy", "100")
    for line in (f"set variant {variant}", "set seed 1", "e4"):
        board.ok(line)
    start = board.value("fen")
    hand(board, "move e4 e2")
    assert (board.value("history"), board.value("fen")[:8] != start[:8]) == ("", True)
    assert_table_right(board)


def test_random_games_on_the_table(profile):
    games = [chess960.castling_game(seed, 20) for seed in (1, 2)]
    assert any(map(chess960.castlings, games))
    assert chess960.play_on_table(profile, games)
