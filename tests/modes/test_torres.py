"""El Ajedrecista as a person meets it: over the protocol, on the table and on the Pico."""

import re

import chess
import pytest

from mcuchess.sim.client import SimBoard
from tests.robot.talk import said
from tools.pico import Pico

AFTER_FIRST_MOVE = "K7/8/1R6/8/8/8/8/4k3 b - - 1 1"


def defend(send, after_each=lambda game: None):
    """Play Black's first legal move until the end; returns the game and all the lines."""
    game = chess.Board(said(send("fen"), "fen")[0])
    lines = []
    while not game.is_checkmate():
        replies = send("go" if game.turn else min(move.uci() for move in game.legal_moves))
        assert replies[-1] == "ok", replies
        for move in said(replies, "move"):
            game.push_uci(move.split()[0])
        lines += replies
        after_each(game)
    assert said(lines, "result") == ["1-0 checkmate"]
    return game, lines


@pytest.fixture
def torres(simulate):
    board = simulate("none")
    board.ok("mode torres")
    return board


@pytest.mark.parametrize("profile", ["cornell", "corexy"])
def test_a_whole_game_on_the_table(simulate, profile):
    board = simulate(profile)
    opening = board.ok("mode torres")
    assert [rule[0] for rule in said(opening, "rule")] == ["2"]
    assert board.value("fen") == AFTER_FIRST_MOVE

    def compare(game):
        assert board.value("sim board") == game.board_fen()

    game, lines = defend(board.send, compare)
    assert len(said(lines, "rule")) == len(game.move_stack) // 2 > 10
    report = board.report()
    assert (report.collisions, report.lost_steps) == (0, 0)
    assert report.worst_mm <= 0.5


def test_it_answers_moves_made_by_hand_and_counts_illegal_ones(simulate):
    board = simulate("corexy")
    board.ok("mode torres")
    lines = board.ok("sim move e1 e3") + board.ok("sim wait 2000")
    assert (said(lines, "move"), said(lines, "event lamp")) == ([], ["1"])
    lines = board.ok("sim move e3 e1") + board.ok("sim wait 2000")
    lines += board.ok("sim move e1 e2") + board.ok("sim wait 2000")
    assert said(lines, "move") == ["e1e2 Ke2", "b6b5 Rb5"]
    assert board.value("sim board") == board.value("fen").split()[0]


@pytest.mark.parametrize("mode", ["torres", "chess"])
def test_check_and_mate_sound_and_light(board, mode):
    def signals_after(*lines):
        for line in (*lines, "sim wait 3000"):
            board.send(line)
        return board.value("sim signals")

    board.ok(f"mode {mode}")
    board.ok("sides manual")
    assert signals_after("setup 8/8/8/8/4K3/1R6/3k4/8 w - -") == "lamp off beeps 0"
    assert signals_after("Kd4", "Kd1", "Kd3", "Ke1", "Ke3", "Kf1", "Rb1+") == "lamp on beeps 2"
    assert signals_after("Kg2") == "lamp off beeps 2"
    assert signals_after("setup k7/8/1K6/8/8/8/8/7R w - -", "Rh8#") == "lamp on beeps 5"


def test_an_illegal_move_lights_the_lamp(board):
    board.ok("mode torres")
    board.send("e1e3")
    assert board.value("sim signals").startswith("lamp on")


def test_three_illegal_moves_stop_it_until_a_new_game(torres):
    assert torres.send("nonsense")[-1].startswith("error syntax")
    for count in (1, 2, 3):
        replies = torres.send("e1e3")
        assert replies[-1].startswith("error illegal")
        assert (said(replies, "event lamp"), said(replies, "move")) == ([str(count)], [])
    for line in ("e1e2", "e1e3", "go"):
        assert torres.send(line)[-1].startswith("error stopped")
    assert torres.value("fen") == AFTER_FIRST_MOVE
    torres.ok("new")
    assert "lamp 0" in torres.ok("state")
    assert len(said(torres.ok("e1e2"), "move")) == 2


def test_game_and_lamp_outlast_the_power(tmp_path):
    with SimBoard("none", state=tmp_path) as board:
        for line in ("mode torres", "e1e3", "e1e2", "e2e4"):
            board.send(line)
        position = board.value("fen")
    with SimBoard("none", state=tmp_path) as board:
        assert (board.value("mode"), board.value("fen")) == ("torres", position)
        assert "lamp 2" in board.ok("state")
        assert said(board.ok("e2e1"), "rule")


def test_it_plays_on_past_fifty_moves(torres):
    torres.ok("setup K7/1R6/3k4/8/8/8/8/8 w - - 99 60")
    game, _ = defend(torres.send)
    assert game.halfmove_clock > 110


def test_setup_takes_the_black_kings_square(torres):
    for square in ("d6", "A1", "h3"):
        assert not said(torres.ok(f"setup {square}"), "move")
        game = chess.Board(torres.value("fen"))
        assert game.king(chess.BLACK) == chess.parse_square(square.lower())
        assert (game.king(chess.WHITE), game.piece_type_at(chess.B7)) == (chess.A8, chess.ROOK)


def test_other_squares_and_material_are_refused(torres):
    refusals = dict.fromkeys(("b3", "e7", "i1", "e"), "ranks 1 to 6")
    for placement in ("K7/1Q6", "K7/1r6", "K7/1RR5", "K7/1Rp5", "K7/8"):
        refusals[f"{placement}/8/8/8/8/8/4k3 w - -"] = "only white king and rook"
    for start, reason in refusals.items():
        assert re.match(f"error fen .*{reason}", torres.send(f"setup {start}")[-1])
        assert torres.value("fen") == AFTER_FIRST_MOVE


def test_it_says_when_it_steers_and_then_follows_the_rules(torres):
    torres.ok("setup 4k3/8/8/8/8/8/8/R3K3 w Q - 0 1")
    rules = " ".join(rule.split()[0] for rule in said(defend(torres.send)[1], "rule"))
    assert re.fullmatch(r"(steer )+[1-6 ]+", rules)


def test_the_perfect_style_and_the_chess_engine_share_the_table(torres):
    longest = "8/8/8/8/8/8/2Rk4/1K6 b - - 0 1"
    torres.ok("set style perfect")
    for mode in ("torres", "chess"):
        torres.ok(f"mode {mode}")
        torres.ok(f"setup {longest}")
        replies = torres.ok("go nodes 100") + torres.ok("go nodes 100")
        assert " score mate 16 " in said(replies, "info")[-1]


def test_evals_scores_each_move_by_the_table(torres):
    torres.ok("setup k7/8/1K6/8/8/8/8/7R w - - 0 1")
    scores = [int(line.split()[1]) for line in said(torres.ok("evals"), "eval")]
    assert scores[:2] == [15999, 15997] and scores == sorted(scores, reverse=True)
    torres.ok("setup k7/8/1K6/8/8/8/8/7R b - - 0 1")
    assert torres.ok("evals") == ["eval a8b8 -15998"]


def test_taking_the_rook_is_a_draw(torres):
    torres.ok("setup 8/8/8/8/8/8/2Rk4/K7 b - - 0 1")
    assert said(torres.ok("Kxc2"), "result") == ["1/2-1/2 insufficient"]


def test_a_demo_ends_in_mate(torres):
    torres.ok("set style perfect")
    lines = torres.ok("new demo") + torres.ok("sim wait 0")
    announced = int(re.search(r"mate in (\d+)", said(lines, "rule")[0])[1])
    assert len(said(lines, "move")) == 2 * announced - 1
    assert said(lines, "result") == ["1-0 checkmate"]


@pytest.mark.pico
def test_whole_games_on_the_pico():
    with Pico() as pico:
        pico.expect("^ready")
        assert pico.command("mode torres")[-1] == "ok"
        defend(pico.command)
        pico.command("set style perfect")
        pico.command("setup 8/8/8/8/8/8/2Rk4/1K6 b - - 0 1")
        game, _ = defend(pico.command)
        assert len(game.move_stack) <= 32
