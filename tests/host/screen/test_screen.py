"""The full screen at 80x24, driven by Textual's pilot against the simulator."""

import asyncio
import contextlib

import chess
import pytest

from mcuchess.screen.app import ChessApp
from mcuchess.screen.dialogs import Page
from mcuchess.screen.picture import SCALES, centre_of, squares_at
from mcuchess.session.intents import new_game
from mcuchess.session.state import State
from mcuchess.session.words import q_value
from mcuchess.sim.simulator import Simulator
from mcuchess.study import analyst


class Player:
    def __init__(self, app, pilot):
        self.app, self.pilot, self.game = app, pilot, app.game

    async def until(self, condition):
        async with asyncio.timeout(120):
            while not condition():
                await asyncio.sleep(0.02)
        await self.pilot.pause()

    async def settle(self):
        await self.pilot.pause()
        session = self.game.session
        await self.until(lambda: self.game.state is session.state and not session.state.busy)
        return self.game.state

    async def type(self, line):
        entry = self.app.screen.query_one("Entry")
        entry.focus().fill(line)
        return await self.press("enter")

    async def press(self, *keys):
        await self.pilot.press(*keys)
        return await self.settle()

    def _spot(self, name):
        board = self.app.screen.query_one("BoardView")
        return board, centre_of(chess.parse_square(name), board.scale, board.scene.flipped)

    async def click(self, *squares):
        for name in squares:
            await self.pilot.click(*self._spot(name))
        return await self.settle()

    async def drag(self, source, target):
        await self.pilot.mouse_down(*self._spot(source))
        await self.pilot.mouse_up(*self._spot(target))
        return await self.settle()

    async def click_on(self, text):
        y, row = next((y, row) for y, row in enumerate(self.text.splitlines()) if text in row)
        await self.pilot.click(offset=(row.index(text) + 1, y))
        return await self.settle()

    @property
    def strips(self):
        return self.app.screen._compositor.render_strips()

    @property
    def text(self):
        return "\n".join(strip.text for strip in self.strips)

    def marked(self, mark):
        return {chess.square_name(square) for square in self.game.board.scene.marks.get(mark, ())}


@pytest.fixture
def sit_down(make_session):
    @contextlib.asynccontextmanager
    async def sit(*args, name="Ada", **options):
        session = make_session(*args, **options)
        session.archive.name = name
        app = ChessApp(session)
        async with app.run_test(size=(80, 24)) as pilot:
            player = Player(app, pilot)
            await player.settle()
            yield player

    return sit


async def test_a_game_to_mate_with_the_mouse_and_a_look_back(sit_down):
    async with sit_down("cornell") as player:
        for label in ("F2 New", "Both", "5 + 3", "Start"):
            await player.click_on(label)
        await player.click("f2")
        assert (player.marked("selected"), player.marked("target")) == ({"f2"}, {"f3", "f4"})
        await player.click("f3")
        await player.drag("e7", "e5")
        await player.click_on("F6 Flip")
        await player.click("g2", "g4")
        state = await player.click("d8", "h4")
        assert (state.result, state.time_control) == ("0-1", "300+3")
        assert (player.marked("last"), player.marked("decisive")) == ({"d8", "h4"}, {"e1"})
        assert all(text in player.text for text in ("Black wins by checkmate", "parked", "^Q Quit"))
        await player.click_on(" e5 ")
        assert player.marked("last") == {"e7", "e5"}
        await player.press("right")
        assert player.marked("last") == {"g2", "g4"}
        assert player.game.state.game == state.game


async def test_hint_ranking_undo_and_refusals(sit_down):
    async with sit_down(name="[red]Ada[/]") as player:
        await player.type("e4")
        assert ("depth" in player.text, "[red]Ada[/]" in player.text) == (False, True)
        await player.type("eval on")
        assert "depth" in player.text
        state = await player.press("f4", "f4", "f4")
        assert player.marked("hint") == {state.hint[:2], state.hint[2:4]}
        state = await player.press("f5")
        assert len(state.ranking) == state.game.board().legal_moves.count()
        assert all(entry.san in player.text for entry in state.ranking)
        state = await player.press("escape", "f3")
        assert state.game.moves == ()
        await player.click("e2", "e5")
        assert "cannot go to e5" in player.text
        await player.type("status")
        assert isinstance(player.app.screen, Page)


async def test_the_editor_and_a_promotion(sit_down):
    async with sit_down() as player:
        await player.press("f7")
        await player.click_on("Clear")
        await player.click("a7")
        await player.click_on("Set up")
        assert "Impossible position" in player.text
        await player.type("Ke1 kh7 rh2")
        state = await player.type("")
        assert state.game.start == "8/P6k/8/8/8/8/7r/4K3 w - - 0 1"
        await player.click("a7", "a8")
        assert (await player.click_on("Knight")).game.sans[0] == "a8=N"


async def test_keys_work_while_the_board_thinks_and_an_alarm_says_what_to_do(sit_down):
    async with sit_down("corexy") as player:
        player.game.submit("go infinite")
        await player.until(lambda: player.game.state.search)
        await player.pilot.press("f6", "x")
        assert player.game.state.busy
        assert player.game.board.scene.flipped
        assert "❯ x" in player.text
        await player.press("ctrl+x")
        assert "F9 Resume  Emergency stop." in player.text
        assert not (await player.press("f9")).alarm


async def test_torres_shows_zones_rules_and_lamp(sit_down):
    async with sit_down() as player:
        await player.type("mode torres")
        await player.click("e1", "e3")
        assert {square[0] for square in player.marked("left")} == set("abc")
        assert "Lamp ●○○" in player.text
        rules = player.game.query_one("#thinking").shown
        lit = [
            rules.plain[span.start : span.end] for span in rules.spans if "reverse" in span.style
        ]
        assert lit == ["2 Rook 2+ ranks above: rook down"]


async def test_octavius_and_connect_four_show_their_networks(sit_down):
    async with sit_down() as player:
        await player.type("mode octavius")
        state = await player.type("e4")
        assert len(state.ranking) == 20
        assert all(text in player.text for text in ("Output nodes", f" 1 {state.game.sans[1]} "))
        await player.type("mode connect4")
        state = await player.click("d5")
        assert state.game.moves[0] == "4"
        assert all(q_value(q) in player.text for q in state.q_values)
        assert len(state.q_values) == 7
        await player.type("setup 121212")
        await player.click("a6")
        assert player.marked("won") == {"a1", "a2", "a3", "a4"}
        assert "Red wins with four in a row" in player.text
        assert player.game.session.archive.path.read_text().endswith("{ setup 1212121 } 1-0\n\n")


async def test_no_color(sit_down, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with sit_down() as player:
        await player.click("e2")
        assert all(text in player.text for text in ("<P>", "(·)", "r    n    b    q    k"))
        styles = [segment.style for strip in player.strips for segment in strip if segment.style]
        colours = [colour for style in styles for colour in (style.color, style.bgcolor) if colour]
        assert all(colour.is_default for colour in colours)


@pytest.mark.parametrize("scale", SCALES)
@pytest.mark.parametrize("flipped", [False, True])
def test_each_square_is_found_where_it_is_drawn(scale, flipped):
    for square in chess.SQUARES:
        assert squares_at(*centre_of(square, scale, flipped), scale, flipped) == [square]
    assert squares_at(0, 1, scale, flipped) == squares_at(5, scale.height - 1, scale, flipped) == []


def test_a_new_game_changes_only_what_was_chosen():
    state = State(level="10")
    assert new_game(state, "chess", "black", "3", "") == ("set level 3", "new black")
    assert new_game(state, "torres", "white", "10", "") == ("mode torres",)


async def test_hint_and_ranking_judge_the_position_that_is_viewed(sit_down):
    async with sit_down() as player:
        for line in ("new manual", "f3", "e5", "g4", "a6", "h3"):
            await player.type(line)
        state = await player.press("left", "left", "f4", "f4", "f4")
        assert (player.marked("hint"), "Qh4# is checkmate" in player.text) == ({"d8", "h4"}, True)
        assert (state.search.score, state.search.mate) == (-1, True)
        state = await player.press("f5")
        assert (state.ranking[0].san, len(state.game.moves)) == ("Qh4#", 5)
        await player.press("escape", "down")
        assert "Qh4#" not in str(player.game._panel("thinking").render())
        assert (await player.press("f4")).examined is None
        await player.type("hint move ply 3")
        assert player.marked("hint") == {"d8", "h4"}


async def test_a_note_from_the_boot_is_shown_though_a_request_is_open(
    sit_down, tmp_path, cleanup, connect_to
):
    with Simulator("cornell", tmp_path, fast=True):
        pass
    for copy in (tmp_path / "flash/saved").glob("game.*"):
        copy.write_text("rubbish")
    board = cleanup.enter_context(Simulator(state=tmp_path, fast=True))
    async with sit_down(connect=connect_to(board)) as player:
        assert "the saved game is damaged" in player.text
        assert isinstance(player.app.screen, Page)


async def test_a_finished_game_is_reviewed_and_tried_again_with_one_key(sit_down, monkeypatch):
    monkeypatch.setattr(analyst, "NODES", dict.fromkeys(analyst.NODES, 2000))
    async with sit_down() as player:
        player.game.submit("new manual", "f3", "e5", "g4", "Qh4")
        await player.settle()
        await player.click_on("F9 Review")
        await player.click_on("g4?? blunder")
        assert all(
            text in player.text for text in ("Better: 2.", "allows mate in one", "F9 Try again")
        )
        state = await player.press("f9")
        assert (state.game.sans, state.person) == (("e5",), "white")
        await player.type("e4")
        assert "e4 is" in player.text and player.game.state.activity.kind == "solved"
