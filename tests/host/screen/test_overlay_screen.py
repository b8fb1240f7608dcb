"""The overlays and an exchange at 80x24."""

import chess

from mcuchess.screen.picture import SCALES, Picture, Scene
from tests.host.screen.test_screen import sit_down  # noqa: F401

# ruff: noqa: F811

FEN = "3rk3/4n3/8/3p4/8/8/3R4/3QR1K1 w - - 0 1"


async def test_overlays_and_an_exchange_in_the_game_and_on_the_analysis_board(sit_down):
    async with sit_down() as player:
        player.game.submit(f"setup {FEN}")
        await player.press("ctrl+o")
        assert player.marked("hanging") == {"d5"}
        said = ("Black's pawn d5 hangs", "Re1 pins Ne7 to Ke8", "Qd1 X-rays d5 through Rd2", "♟ !")
        assert all(text in player.text for text in said)
        await player.click_on("pawn d5 hangs")
        assert "White wins 1 by taking pawn d5" in player.text
        state = await player.press("right", "right")
        assert player.game.board.scene.pieces[chess.D5] == "r" and not state.game.moves
        await player.press("escape")
        assert player.game.board.scene.pieces[chess.D5] == "p"

        await player.type("explore")
        assert "hangs" not in player.text
        await player.type("overlay pins")
        assert "Re1 pins" in player.text
        await player.type("exchange d5")
        await player.press("right")
        assert "1. Rd2xd5 takes the pawn" in player.text
        await player.press("escape", "escape")

        await player.type("exchange d5")
        await player.type("online white abc")
        scene = player.game.board.scene
        assert not (scene.rays or scene.leads or scene.badges or "pawn d5" in player.text)


def test_without_colour_signs_and_strokes_say_it_all():
    scene = Scene(
        {chess.E1: "R", chess.E4: "n", chess.A1: "B"},
        leads={chess.H1: 2, chess.H2: -1},
        badges={chess.E4: "#"},
        rays=(("pin", chess.E1, chess.E8), ("xray", chess.A1, chess.D4)),
    )
    for scale in SCALES[-2:]:
        picture = Picture(scene, scale, colour=False)
        text = "".join(part.text for y in range(scale.height) for part in picture.row(y))
        assert all(sign in text for sign in "+-#┃⋰RnB")
