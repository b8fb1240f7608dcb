"""The games that the board keeps."""

import shutil

import chess
import pytest

from mcuchess.link import fields
from tests.release.transcript import STORED
from tests.support.talk import history, only, play, refusal
from tools.measure import archive as measure

FOOLS_MATE = "f3 e5 g4 Qh4"
PROMOTIONS = "8/PPPP4/8/6k1/K7/8/4pppp/8 w - - 0 1"


def kept(board):
    """Each game's fields, with its start and its moves."""
    games = []
    for line in only("archive", board.ok("archive"))[:-1]:
        head, _, start = line.partition(" start ")
        first, *rest = only("archive", board.ok(f"archive {fields(head)['game']}"))
        assert first == line
        moves = [move for part in rest for move in part.split()[1:]]
        games.append(fields(head) | {"start": start, "moves": " ".join(moves)})
    return games


def outline(board):
    return [(game["result"], game["moves"]) for game in kept(board)]


def test_every_mode_and_start_comes_back_as_it_was_played(bare):
    played = []
    for lines in (
        ["set level 3", "set clock 300", "set increment 2", "new black", "a6", "resign"],
        ["set clock 0", "set elo 1500", "new white", "a3"],
        ["sides manual", "setup 77", "e4", "e5"],
        ["set draws off", f"setup {PROMOTIONS}", "a8=N", "e1=R", "b8=B", "f1=Q", "c8=Q"],
        ["new demo 2", "sim wait 5000"],
        ["mode torres", "go"],
        ["mode octavius", "e4"],
        ["mode connect4", "4"],
    ):
        for line in lines:
            bare.ok(line)
        state = bare.ok("state")
        played.append(
            fields(only("state", state)[0])
            | {"start": only("start", state)[0], "moves": " ".join(history(bare))}
        )
    bare.ok("new")
    games = kept(bare)
    same = "id", "mode", "level", "elo", "plies", "result", "reason", "start", "moves"
    assert [[game.get(key) for key in same] for game in games] == [
        [game.get(key) for key in same] for game in played
    ]
    assert [game["game"] for game in games] == list("12345678")
    assert [game["person"] for game in games[:5]] == ["black", "white", "manual", "manual", "demo"]
    assert [game.get("clock") for game in games[:2]] == ["300+2", None]


def test_a_game_that_had_ended_stays_when_its_end_is_taken_back(bare):
    bare.ok("new manual")
    play(bare, FOOLS_MATE)
    mate = ("0-1", "f2f3 e7e5 g2g4 d8h4")
    assert outline(bare) == [mate]
    play(bare, "undo Qh4 undo new")
    assert outline(bare) == [mate]
    bare.ok("new manual")
    play(bare, "e4 resign undo e5 new")
    assert outline(bare) == [mate, ("1-0", "e2e4"), ("*", "e2e4 e7e5")]


def test_a_refused_start_and_a_game_without_moves_add_nothing(bare):
    play(bare, "resign new e4")
    assert refusal(bare, "setup 8/8 w - -") == "fen"
    assert bare.ok("archive") == ["archive last 0 fetched 0 id -"]
    for line in ("archive 1", "archive 0", "archive x", "archive fetched 1", "archive off"):
        assert refusal(bare, line) == "argument"


def test_a_programs_own_games_are_not_kept_but_the_persons_is(bare):
    bare.ok("new manual")
    play(bare, "e4 e5")
    for line in ("lease 600", "archive off", "undo 2", "d4", "new manual", "c4", "lease off"):
        bare.ok(line)
    play(bare, "c5 new")
    for line in ("sides manual", "online white", "h4", "online off", "new"):
        bare.ok(line)
    assert outline(bare) == [("*", "e2e4 e7e5"), ("*", "c2c4 c7c5")]


def test_a_cut_at_any_time_as_a_game_is_replaced_leaves_it_there_once(bare):
    wanted, went_on = [], 0
    for ms in range(0, 160, 12):
        bare.ok("new manual")
        bare.ok("e4")
        bare.ok(f"sim cut {ms}")
        bare.send("new manual")
        if goes_on := bool(history(bare)):
            bare.ok("e5")
        went_on += goes_on
        wanted.append(("*", "e2e4" + " e7e5" * goes_on))
    bare.ok("new")
    assert outline(bare) == wanted and 0 < went_on < len(wanted)


def test_damage_costs_one_game_and_a_later_versions_file_is_left_alone(simulate, tmp_path):
    board = simulate("none", state=tmp_path)
    for move in ("a3", "b3", "c3"):
        board.ok("new manual")
        board.ok(move)
    board.ok("new manual")
    segment = tmp_path / "flash" / "archive" / "1"
    whole = segment.read_bytes()
    for at in range(11 + 34, 11 + 2 * 34, 3):
        segment.write_bytes(whole[:at] + bytes([whole[at] ^ 16]) + whole[at + 1 :])
        assert outline(board) == [("*", "a2a3"), ("*", "c2c3")]
    segment.write_bytes(later := whole.replace(b"MCUA\x01", b"MCUA\x02"))
    play(board, "d3 new")
    assert (outline(board), segment.read_bytes()) == ([("*", "d2d3")], later)


def test_the_game_that_the_release_left_on_the_board_is_kept(simulate, tmp_path):
    board = simulate(state=shutil.copytree(STORED / "chess", tmp_path / "state"))
    moves = " ".join(history(board))
    board.send("setup " + chess.STARTING_FEN)
    assert [(game["id"], game["moves"]) for game in kept(board)] == [("-", moves)] and moves


def test_the_archive_gives_way_to_the_game_and_the_settings(micropython):
    assert measure.probe("giving_way")["giving_way"]


@pytest.mark.slow
def test_a_pico_w_keeps_500_games_and_littlefs_loses_none_in_a_cut(micropython):
    figures = measure.probe("pico_w_chess960", "few_cuts")
    assert figures["pico_w_chess960"] >= measure.FEWEST_ON_A_PICO_W and figures["few_cuts"] > 50


@pytest.mark.slow
def test_games_without_a_pc_reach_two_pcs_once_each():
    assert measure.run(games=8, most_plies=8, seed=1)
