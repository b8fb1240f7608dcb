"""The coach and a hint's steps at 80x24."""

from mcuchess.study import analyst
from tests.host.screen.test_screen import sit_down  # noqa: F401

# ruff: noqa: F811


async def test_the_coachs_question_its_reason_and_a_hint_are_all_in_view(sit_down, monkeypatch):
    monkeypatch.setattr(analyst, "NODES", dict.fromkeys(analyst.NODES, 2000))
    async with sit_down("cornell") as player:
        player.game.submit("coach on", "setup r3k3/7p/8/3N4/8/8/7P/4K3 w - - 0 1")
        await player.settle()
        await player.press("f4", "f4")
        assert player.marked("hint") == {"d5"}
        assert all(text in player.text for text in ("knight on d5", "`hint` gives the move"))
        await player.type("Ne7")
        assert "about Ne7? F9 takes it back, F4 says why, Enter plays on." in player.text
        await player.press("f4")
        assert "This leaves the knight on e7" in player.text
        assert (await player.press("f9")).game.moves == ()
