"""Castling by touch, which the terminal and the page take from one place."""

import chess
import pytest

from mcuchess.game import Game
from mcuchess.web.boards import board_view
from tests.host.screen.test_screen import sit_down  # noqa: F401

# ruff: noqa: F811

USUAL = "4k3/8/8/8/8/8/8/R3K2R w KQ - 0 1"
FROM_B1 = "1k6/8/8/8/8/8/8/RK5R w HA - 0 1"


@pytest.mark.parametrize(
    ("fen", "king", "castling"),
    [
        (USUAL, "e1", {"g1": "O-O", "h1": "O-O", "c1": "O-O-O", "a1": "O-O-O"}),
        (FROM_B1, "b1", {"g1": "O-O", "h1": "O-O", "a1": "O-O-O"}),  # c1 is a plain step.
        ("6k1/8/8/8/8/8/8/R5KR w HA - 0 1", "g1", {"h1": "O-O", "c1": "O-O-O", "a1": "O-O-O"}),
        ("5kr1/8/8/8/8/8/8/5K2 b g - 0 1", "f8", {"g8": "O-O+"}),
    ],
)
def test_a_king_castles_onto_its_rook_or_to_its_new_square(fen, king, castling):
    game = Game().with_moves("chess", fen, [])
    offered = board_view(game)["moves"][king]
    sans = {end: game.played(move).sans[-1] for end, [move] in offered.items()}
    assert {end: san for end, san in sans.items() if "O" in san} == castling
    assert {
        move for ends in game.targets().values() for moves in ends.values() for move in moves
    } == {*map(chess.Move.uci, game.legal_moves())}


@pytest.mark.slow
async def test_castling_with_the_mouse(sit_down):
    async with sit_down() as player:
        for fen, source, target, san in (
            (FROM_B1, "b1", "a1", "O-O-O"),
            (FROM_B1, "b1", "g1", "O-O"),
            (FROM_B1, "b1", "c1", "Kc1"),
            (USUAL, "e1", "h1", "O-O"),
        ):
            player.game.submit("new manual", f"setup {fen}")
            await player.settle()
            assert (await player.click(source, target)).game.sans == (san,)
            await player.press("f3")
            assert (await player.drag(source, target)).game.sans == (san,)
