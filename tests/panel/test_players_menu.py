"""Opponents, Chess960, replays and puzzles, chosen with the keys."""

import chess
import pytest

from mcuchess.link import fields
from tests.support.talk import assert_table_shows_game, history, play
from tools import board_puzzles
from tools.person import ADVICE, FROM, TO


def state(person):
    return fields(person.board.value("state"))


def test_an_opponent_by_rating_the_one_that_adapts_and_chess960(visit):
    person = visit("sensor-board", sensors="none", display="ssd1306")
    person.menu("New game", "White", "By rating", "1500")
    assert state(person)["elo"] == "1500" and "Rating 1500" in person.screen()
    person.menu("Chess960", "White", "Adapts")
    assert person.board.value("get elo") == "auto"
    assert chess.Board(person.board.value("fen"), chess960=True).chess960_pos() not in (None, 518)
    person.press("select select select")
    person.menu("Resign", "Yes")
    person.menu("Standard chess", "White", "Adapts")
    assert (state(person)["elo"], person.board.value("fen")) == ("1000", chess.STARTING_FEN)
    person.menu("Replay")
    assert person.screen()[1] == ">1 lost in 1"


@pytest.mark.slow
def test_a_kept_game_is_replayed_by_the_gantry(visit):
    person = visit("standalone")
    table = person.board
    table.ok("new manual")
    play(table, "f3 e5 g4 Qh4")
    person.menu("Replay", "1 0-1 in 2")
    person.do("wait 30000")
    assert person.screen()[:3] == ["Black wins 0-1", "checkmate", "Game 1: 4/4"]
    person.menu("Back a move")
    assert person.screen() == ["Game 1: 3/4", "Last g2g4", "OK: next move"]
    person.press("select")
    assert history(table)[-1] == "d8h4"
    assert_table_shows_game(table)


def test_the_list_of_games_goes_back_a_page_at_a_time(visit):
    person = visit("sensor-board", sensors="none")
    person.menu("Replay")
    assert person.screen()[0] == "No game is kept"
    for _ in range(11):
        person.board.ok("new manual")
        person.board.ok("e4")
        person.board.ok("sides white")
        person.board.ok("go")
    person.menu("Replay", "Earlier")
    assert person.screen()[1:] == [">2 open in 1 L10", " 1 open in 1 L10", " (back)"]


def test_the_lights_lead_a_hand_through_a_replay_and_a_puzzle(visit):
    person = visit("sensor-board")
    table = person.board
    person.menu("Colour", "Two players")
    person.move("g1 f3")
    person.move("g8 f6")
    person.menu("Resign", "Yes")
    person.menu("Replay", "1 ")
    person.do("arrange " + chess.STARTING_BOARD_FEN, "wait 1500")
    for source, target in (("g1", "f3"), ("g8", "f6")):
        assert person.lights() == {source: FROM, target: TO}
        person.move(f"{source} {target}")
        person.do("wait 1200")
    assert person.screen()[:2] == ["Black wins 0-1", "resignation"]

    puzzle = board_puzzles.chosen()[0]
    board, line = board_puzzles.posed(puzzle), puzzle.lines[0]
    person.menu("Puzzles", "Easy")
    person.do("clear", "wait 500", "arrange " + board.board_fen(), "wait 1500")
    side = chess.COLOR_NAMES[board.turn].title()
    assert person.screen() == [f"{side} to move", f"Puzzle 1: {puzzle.rating}"]
    quiet = (move for move in board.legal_moves if not board.is_capture(move))
    wrong = next(m.uci() for m in quiet if not board.gives_check(m) and m.uci() != line[0])
    person.move(f"{wrong[:2]} {wrong[2:4]}")
    person.do("wait 5000")
    assert person.lights() == {wrong[2:4]: FROM, wrong[:2]: TO} and history(table) == []
    person.move(f"{wrong[2:4]} {wrong[:2]}")
    person.menu("Hint")
    assert person.lights()[line[0][:2]] == ADVICE and person.screen()[1].endswith(line[0][:2])
    for move in line:
        taken = [f"{move[2:4]} box"] * bool(board.piece_at(chess.parse_square(move[2:4])))
        person.move(*taken, f"{move[:2]} {move[2:4]}")
        person.do("wait 5000")
        board.push_uci(move)
    assert person.screen()[:2] == ["Solved!", "OK: next puzzle"]
    person.press("select")
    assert "note puzzle 2" in " ".join(person.heard)
