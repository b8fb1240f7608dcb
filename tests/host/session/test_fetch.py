"""The games that a board has kept become saved games, each once."""

import shutil

import pytest

from mcuchess.formats.pgn import read_game
from mcuchess.paths import data_dir
from mcuchess.session.archive import games_folder, saved_games
from mcuchess.session.items import load_item
from mcuchess.sim.simulator import Simulator
from tests.host.session.test_saved_games import OPEN_GAME, at_the_board, full_disk, saved  # noqa: F401
from tests.release.transcript import STORED


@pytest.fixture
def connect(play, connect_to):
    """A PC connects to a board, types these lines, fetches all and leaves."""

    def run(board, *lines):
        session = play(connect=connect_to(board))
        session.do(*lines, "games")
        session.close()
        return session

    return run


def tags(number):
    return read_game(saved_games(games_folder())[number], 1).headers


def test_games_come_with_result_sides_and_opponent(simulator, connect):
    board = simulator(level=2, clock=300)
    at_the_board(board, "new black", "a6", "resign", "set level 9", "sides manual", "setup 77")
    at_the_board(board, "e4", "mode connect4", "sides manual", "4", "3", "mode torres", "go")
    at_the_board(board, "mode chess")
    assert "note fetched 4 games from the board: type `games`" in connect(board).heard
    wanted = {"White": "MCU Chess level 2", "Black": "Ada", "Result": "1-0"}
    assert wanted | {"TimeControl": "300+0", "Date": "????.??.??"} == {
        tag: tags(0)[tag] for tag in (*wanted, "TimeControl", "Date")
    }
    games = [load_item(path, 1).game() for path in saved_games(games_folder())]
    assert [game.mode for game in games] == ["chess", "chess", "connect4", "torres"]
    assert (tags(1)["Variant"], games[2].moves) == ("Chess960", ("4", "3"))
    assert "last 4 fetched 4 " in at_the_board(board, "archive last")[0]


@pytest.mark.parametrize(
    ("meanwhile", "games", "taken_back"),
    [
        ((), ["e4 e5 Nf3 Nc6"], None),
        (("d4", "resign"), ["e4 e5 Nf3 Nc6 d4"], None),
        (("undo 2", "f4", "resign"), ["e4 e5 f4"], "2. Nf3 Nc6"),
        (("resign", "undo", "d4"), ["e4 e5 Nf3 Nc6", "e4 e5 Nf3 Nc6 d4"], None),
    ],
)
@pytest.mark.parametrize("then", [(), ("new",)])
def test_a_game_that_was_seen_in_part_is_completed(
    simulator, connect, meanwhile, then, games, taken_back
):
    board = simulator()
    connect(board, *OPEN_GAME)
    date = tags(0)["Date"]
    at_the_board(board, *meanwhile, *then)
    connect(board)
    assert (sorted(saved()), tags(0)["Date"]) == (games, date)
    assert tags(0).get("MCUChessTakenBack") == taken_back
    results = [tags(at)["Result"] for at in range(len(games))]
    assert len(results) - results.count("*") == meanwhile.count("resign")


def test_two_boards_and_two_pcs(simulator, connect, monkeypatch, tmp_path):
    first, second = simulator(), simulator()
    for board, move in ((first, "a3"), (second, "b3"), (first, "c3")):
        at_the_board(board, "new manual", move, "new manual")
        connect(board)
    assert saved() == ["a3", "b3", "c3"]
    saved_games(games_folder())[0].unlink()
    connect(first)
    assert saved() == ["b3", "c3"]  # What the player has deleted stays so.
    shutil.rmtree(data_dir() / "fetched")
    connect(second)
    assert saved() == ["b3", "c3"]
    monkeypatch.setenv("MCUCHESS_DATA", str(tmp_path / "another"))
    connect(first)
    assert saved() == ["a3", "c3"]


def test_numbers_that_a_restored_flash_gives_again_are_fetched(cleanup, connect, tmp_path):
    board = cleanup.enter_context(Simulator("none", fast=True, state=tmp_path / "state"))
    segment = tmp_path / "state" / "flash" / "archive" / "1"
    at_the_board(board, "new manual", "a3", "new manual")
    backup = segment.read_bytes()
    at_the_board(board, "b3", "new manual")
    connect(board)
    segment.write_bytes(backup)
    for path in segment.parents[1].glob("saved/archive.*"):
        path.unlink()
    at_the_board(board, "c3", "new manual")
    connect(board)
    assert saved() == ["a3", "b3", "c3"]


def test_live_games_puzzles_and_replays_add_nothing(simulator, connect):
    board = simulator()
    connect(board, *OPEN_GAME, "resign", "puzzles", "solution", "open 1", "new manual", "d4", "new")
    at_the_board(board, "puzzle", "puzzle solution", "sim wait 9000")
    connect(board, "replay 1", "sim wait 9000")
    assert saved() == ["e4 e5 Nf3 Nc6", "d4"]
    assert len(at_the_board(board, "archive")) == 3


def test_the_board_is_not_told_of_a_game_that_the_disk_refused(simulator, connect, full_disk):  # noqa: F811
    board = simulator()
    at_the_board(board, *OPEN_GAME, "new")
    with full_disk():
        assert any("stay on the board" in line for line in connect(board).heard)
    assert "fetched 0" in at_the_board(board, "archive last")[0]
    connect(board)
    assert saved() == ["e4 e5 Nf3 Nc6"]


def test_the_first_move_does_not_wait_for_the_games(simulator, make_session, connect_to):
    board = simulator()
    at_the_board(board, *("new manual", "a3") * 3, "new manual")
    session = make_session(connect=connect_to(board))
    session.submit("e4")
    session.submit("games")
    session.start()
    session.wait()
    assert saved() == ["e4", "a3", "a3", "a3"]


def test_the_releases_game_that_both_have_is_saved_once(cleanup, connect, tmp_path):
    state = shutil.copytree(STORED / "chess", tmp_path / "state")
    board = cleanup.enter_context(Simulator(state=state, fast=True))
    connect(board)
    before = saved()
    at_the_board(board, "mode connect4")
    connect(board)
    assert saved() == before and len(before) == 1
