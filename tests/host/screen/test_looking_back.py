"""Nothing is played in a position that is not on the screen."""

from tests.host.screen.test_screen import sit_down  # noqa: F401

# ruff: noqa: F811


async def test_a_move_that_is_typed_while_looking_back_is_refused(sit_down):
    async with sit_down() as player:
        for line in ("new manual", "e4", "e5", "Nf3", "Nc6"):
            game = (await player.type(line)).game
        await player.press("left", "left")
        for line in ("d4", "3. d4", "♘c3", "go"):
            assert (await player.type(line)).game == game
            assert "you are looking back" in player.text
            assert "ply 2 of 4" in player.text
        await player.press("down")
        assert (await player.type("d4")).game.sans[4:] == ("d4",)


async def test_so_are_a_column_and_the_machines_move(sit_down):
    async with sit_down() as player:
        for line in ("mode connect4", "sides manual", "4", "3", "sides black"):
            game = (await player.type(line)).game
        await player.press("left")
        assert (await player.type("5")).game == game
        assert (await player.press("enter")).game == game
