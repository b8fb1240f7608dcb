"""Turns, results, undo, self-play and clocks, through the protocol."""

import random
import re

import chess
import pytest

from tests.rules.positions import eager_move
from tests.support.talk import closings, history, only, play, refusal

FOOLS_MATE = "f3 e5 g4 Qh4"
SHUFFLE = "Nf3 Nf6 Ng1 Ng8 "
INFO = r"info depth \d+ score (cp|mate) -?\d+ nodes (\d+) ms \d+ pv( [a-h][1-8][a-h][1-8][qrbn]?)+"


def reference_result(game):
    if game.is_checkmate():
        return ("0-1" if game.turn else "1-0") + " checkmate"
    draws = {
        "stalemate": game.is_stalemate(),
        "insufficient": game.is_insufficient_material(),
        "repetition": game.is_repetition(3),
        "fifty": game.halfmove_clock >= 100,
    }
    return next((f"1/2-1/2 {reason}" for reason, holds in draws.items() if holds), None)


@pytest.mark.parametrize("seed", range(2))
def test_a_random_game_agrees_with_python_chess(bare, seed):
    rng, game = random.Random(seed), chess.Board()
    bare.ok("new manual")
    while not reference_result(game):
        move = eager_move(game, rng)
        said = bare.ok(rng.choice((game.san, game.uci))(move))
        assert only("move", said) == [f"{move} {game.san(move)}"]
        game.push(move)
        assert only("result", said) == [result for result in [reference_result(game)] if result]
        if rng.random() < 0.05:
            bare.ok("undo")
            game.pop()
        if rng.random() < 0.1:
            assert bare.value("fen") == game.fen()
            assert sorted(bare.value("moves").split()) == sorted(map(str, game.legal_moves))
    assert history(bare) == [move.uci() for move in game.move_stack]


def test_the_machine_replies_to_the_person(bare):
    first, reply = only("move", bare.ok("e2e4"))
    assert first == "e2e4 e4"
    assert history(bare) == ["e2e4", reply.split()[0]]


def test_new_black_closes_after_whites_move_and_undo_cannot_pass_it(bare):
    assert len(only("move", bare.ok("new black"))) == 1
    assert refusal(bare, "undo") == "undo"
    bare.ok("Nf6")
    assert len(history(bare)) == 3
    bare.ok("undo")
    assert len(history(bare)) == 1


def test_go_plays_one_move_and_the_last_info_has_the_totals(bare):
    *infos, move = bare.ok("go nodes 700")
    assert [re.fullmatch(INFO, info)[2] for info in infos][-1] == "700"
    assert move.split()[1] == infos[-1].split(" pv ")[1].split()[0]
    assert len(history(bare)) == 1
    assert only("info", bare.ok("go depth 3"))[-1].startswith("depth 3 ")


def test_setup_keeps_the_sides_and_starts_no_search(bare):
    said = bare.ok("setup 4r2k/8/8/8/8/8/8/K7  b - - 0 0")
    assert not only("move", said)
    assert only("move", bare.ok("e8g8")) == ["e8g8 Rg8"]
    assert len(only("move", bare.ok("Kb1"))) == 2
    play(bare, "undo undo")
    assert history(bare) == []


def test_after_a_result_only_queries_and_undo_are_taken(bare):
    bare.ok("new manual")
    assert play(bare, FOOLS_MATE)[-2:] == ["move d8h4 Qh4#", "result 0-1 checkmate"]
    assert {refusal(bare, line) for line in ("a3", "e2e5", "go", "resign", "hint")} == {"over"}
    assert (bare.value("moves"), bare.ok("evals")) == ("", [])
    assert " result 0-1 reason checkmate " in bare.ok("state")[0]
    bare.ok("undo")
    assert only("move", bare.ok("Nc6")) == ["b8c6 Nc6"]


@pytest.mark.parametrize(
    ("start", "moves", "reason"),
    [
        (chess.STARTING_FEN, SHUFFLE * 2, "repetition"),
        ("7k/8/8/8/8/8/R7/K7 w - - 99 80", "Rb2", "fifty"),
        ("7k/8/8/8/8/8/p7/K7 w - -", "Kxa2", "insufficient"),
    ],
)
def test_a_draw_ends_the_game_unless_draws_are_off(bare, start, moves, reason):
    bare.ok("new manual")
    bare.ok("setup " + start)
    assert play(bare, moves)[-1] == "result 1/2-1/2 " + reason
    assert refusal(bare, "go") == "over"
    bare.ok("set draws off")
    assert len(only("move", bare.ok("go"))) == 1


def test_a_position_that_is_already_over_says_so(bare):
    assert bare.ok("setup 7k/5Q2/8/8/8/8/8/K7 b - -")[-1] == "result 1/2-1/2 stalemate"


def test_history_names_promotions_but_not_a_rook_on_the_same_path(bare):
    bare.ok("new manual")
    bare.ok("setup 8/RP5k/P7/8/8/8/8/K7 w - -")
    play(bare, "Ra8 Kg7 b8=Q Kh7 Ra7 Kh6 Rb7 Kh5 a7 Kh4 a8=N")
    assert history(bare)[::2] == ["a7a8", "b7b8q", "a8a7", "a7b7", "a6a7", "a7a8n"]


@pytest.mark.slow
def test_a_game_of_1000_plies_is_kept_whole(simulate, tmp_path):
    board = simulate("none", state=tmp_path, settings={"draws": "off"})
    board.ok("new manual")
    play(board, "g1f3 g8f6 f3g1 f6g8 " * 250 + "e4")
    board.ok("undo")
    board.ok("sim cut 0")
    board.send("fen")
    assert history(board) == ["g1f3", "g8f6", "f3g1", "f6g8"] * 250
    assert board.value("fen").endswith(" w KQkq - 1000 501")


def test_a_refused_line_changes_nothing(bare):
    bare.ok("e4")
    before = bare.ok("state"), history(bare)
    refused = {
        "setup k7/8/8/8/8/8/8/R3K3 w - -": "fen",
        "setup": "argument",
        "new purple": "argument",
        "new demo e4 e4": "illegal",
        "undo 3": "argument",
        "go nodes -1": "argument",
        "go quickly": "argument",
        "analyse moves Nf3 Nf3": "illegal",
        "analyse fen nonsense": "fen",
        "mode draughts": "argument",
        "solve": "mode",
        "fen now": "argument",
        "Ke3": "illegal",
        "hello": "syntax",
        "x" * 201: "limit",
    }
    assert {line: refusal(bare, line) for line in refused} == refused
    assert (bare.ok("state"), history(bare)) == before


def test_advice_leaves_the_game_alone(bare):
    bare.ok("set level 1")
    bare.ok("setup 6k1/5ppp/8/8/8/8/8/R3K3 w - -")
    assert bare.ok("hint")[-1] == "hint a1a8 Ra8#"
    ranked = [line.split() for line in only("eval", bare.ok("evals nodes 2000"))]
    assert ranked[0][0] == "a1a8" and len(ranked) == len(bare.value("moves").split())
    scores = [int(score) for _, score in ranked]
    assert scores == sorted(scores, reverse=True)
    bare.ok("set level 10")
    said = bare.ok(f"analyse depth 2 fen {chess.STARTING_FEN} moves f3 e7e5 g4")
    assert said[-1] == "best d8h4 Qh4#" and " score mate 1 " in said[-2]
    assert bare.value("fen") == "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1"


def test_equal_limits_give_equal_games(bare):
    games = []
    for _ in range(2):
        bare.ok("new demo 4")
        bare.ok("sim wait 0")
        games.append(history(bare))
    assert len(games[0]) == 8 and games[0] == games[1]


def test_a_demo_plays_on_from_an_opening_to_a_result(bare):
    bare.ok("new demo 1. f3 e5 2. g4")
    assert bare.read_until("result")[-2:] == ["move d8h4 Qh4#", "result 0-1 checkmate"]


def test_a_demo_answers_queries_refuses_moves_and_ends_at_stop(machine):
    machine.write(b"new demo\nstate\na3\n")
    machine.reply()
    assert " demo on " in only("state", machine.reply())[0]
    assert closings(machine, 1) == ["turn"]
    machine.read_until("move ")
    machine.ok("stop")
    played = history(machine)
    machine.ok("sim wait 20000")
    assert history(machine) == played


def test_resigning_loses_and_can_be_taken_back(bare):
    bare.ok("e4")
    assert bare.ok("resign") == ["result 0-1 resignation"]
    bare.ok("undo")
    assert len(history(bare)) == 2
    bare.ok("d4")


def clock_of(board):
    _, white, _, black, _, running = board.value("clock").split()
    return int(white), int(black), running


def test_clocks_count_thought_and_increment_but_not_travel(machine):
    machine.ok("set clock 60")
    machine.ok("set increment 2")
    machine.ok("new manual")
    machine.ok("sim wait 5000")
    machine.ok("e4")
    machine.ok("sim wait 10000")
    before = machine.report().seconds
    machine.ok("e5")
    assert machine.report().seconds - before > 2  # enough to show in the clocks
    white, black, running = clock_of(machine)
    assert (round(white, -3), round(black, -3), running) == (62000, 52000, "white")


def test_no_clock_runs_after_halt_until_resume(bare):
    bare.ok("set clock 30")
    bare.ok("e4")
    bare.ok("halt")
    assert not only("result", bare.ok("sim wait 31000"))
    bare.ok("resume")
    assert clock_of(bare)[2] == "white"


@pytest.mark.parametrize(("rook", "result"), [("r", "0-1 time"), ("1", "1/2-1/2 time")])
def test_a_fallen_flag_ends_the_game(bare, rook, result):
    bare.ok("set clock 30")
    bare.ok("new manual")
    bare.ok(f"setup {rook}k6/8/8/8/8/8/6P1/7K b - -")
    bare.ok("Kc8")
    assert only("result", bare.ok("sim wait 31000")) == [result]
    assert (clock_of(bare)[0], refusal(bare, "g3")) == (0, "over")
    bare.ok("undo")
    bare.ok("g3")


def test_the_machine_answers_from_pondering_when_its_guess_is_played(simulate):
    board = simulate("none", settings={"book": "off", "movetime": 40})
    board.ok("use ponder on")
    guess = only("info", board.ok("e4"))[-1].split(" pv ")[1].split()[1]
    position = board.value("fen")
    board.ok("sim wait 300")
    assert board.value("fen") == position
    (info,) = only("info", board.ok(guess))
    assert int(info.split(" ms ")[1].split()[0]) >= 40
