"""New games, side lines, players and progress at 80x24."""

import pytest

from mcuchess.problems import Problem
from mcuchess.session import progress
from mcuchess.session.intents import new_game
from mcuchess.session.state import State
from mcuchess.study import players, syllabus
from mcuchess.study.practice import FAILED, Practice
from tests.host.screen.test_screen import sit_down  # noqa: F401

# ruff: noqa: F811


@pytest.mark.parametrize(
    ("typed", "seconds"), [("15+10", (900, 10)), ("7", (420, 0)), ("0:30 + 1", (30, 1))]
)
def test_a_clock_of_ones_own_is_in_minutes(typed, seconds):
    lines = new_game(State(level="3"), "chess", "white", "3", "own", own_clock=typed)
    assert lines == (f"set clock {seconds[0]}", f"set increment {seconds[1]}", "new white")


@pytest.mark.parametrize("typed", [{"rating": "599"}, {"rating": "high"}, {"own_clock": "soon"}])
def test_a_bad_answer_changes_nothing(typed):
    with pytest.raises(Problem):
        new_game(State(level="3"), "chess", "white", "rated", "own", **{"own_clock": "5"} | typed)


@pytest.mark.slow
async def test_a_new_game_with_a_rating_a_clock_and_chess960_then_one_for_two(sit_down):
    players.add("[b]Ben")
    async with sit_down() as player:
        for label in ("F2 New", "Chess960", "Your own", "Rated…"):
            await player.click_on(label)
        player.app.screen.query_one("#rating").value = "1350"
        state = await player.click_on("Start")
        assert (state.elo, state.time_control) == ("1350", "900+10")
        assert state.game.board().chess960
        for label in ("F2 New", "[b]Ben", "Start"):
            state = await player.click_on(label)
        assert (state.person, state.seats.names[1]) == ("manual", "[b]Ben")
        await player.type("player remove [b]Ben")
        assert "Are you sure?" in player.text
        await player.press("enter")
        assert len(players.everyone()) == 2


@pytest.mark.slow
async def test_a_side_line_goes_onto_the_table_and_a_missed_theme_is_one_key_away(sit_down):
    fork = next(one for one in syllabus.shipped() if "fork" in one.themes)
    Practice.of(players.current()).tried(fork, FAILED)
    async with sit_down() as player:
        for line in ("new manual", "e4", "e5"):
            game = (await player.type(line)).game
        await player.press("left")
        await player.type("explore")
        assert (await player.click("c7", "c5")).game == game
        assert "│ 1...c5" in player.text
        state = await player.press("f9")
        assert state.game.start.startswith("rnbqkbnr/pp1ppppp/8/2p5/4P3/")
        await player.type("progress")
        key = player.text.partition("  Puzzles: Fork (missed 1 of 1)")[0][-1]
        state = await player.press(key)
        posed = next(one for one in syllabus.shipped() if state.game.starts_at(one.start))
        assert "fork" in posed.themes


@pytest.mark.slow
async def test_a_side_line_is_deleted_only_after_a_question(sit_down):
    async with sit_down() as player:
        explorer = player.game.session.explorer
        await player.type("explore e4 e5 Nf3")
        await player.press("left", "f3")
        assert "Delete 1... e5 and all that follows it?" in player.text
        await player.press("enter")
        assert len(explorer.view.tokens) == 3
        await player.press("f3")
        await player.press("down", "enter")
        assert [token.text for token in explorer.view.tokens] == ["e4"]


def test_a_graph_of_one_value_has_no_span():
    points = [progress.Point("2027-01-01", value) for value in (49, 49, 60)]
    assert (progress.span_of(points[:2]), progress.span_of(points)) == ("", "49 to 60")
