"""Each game has a file of its own, and nothing that replaces a game loses it."""

import contextlib
import gzip
import io
import re
import shutil
from pathlib import Path

import pytest

from mcuchess.board.discovery import open_link
from mcuchess.formats.pgn import read_game, read_games
from mcuchess.session.archive import games_folder, saved_games
from mcuchess.sim.simulator import Simulator
from tests.host.uci.test_uci import Gui
from tests.release.transcript import STORED
from tools.cable import Cable

OPEN_GAME = ("new manual", "e4", "e5", "Nf3", "Nc6")
MORPHY = '[White "Morphy"]\n[Black "Amateur"]\n[Result "1-0"]\n\n1. e4 e5 2. d4 exd4 3. c3 1-0\n'


def moves_of(game):
    return " ".join(node.san() for node in game.mainline())


def saved():
    return [moves_of(read_game(path, 1)) for path in saved_games(games_folder())]


def at_the_board(board, *lines):
    with open_link(board.port, 120) as link:
        return [said for line in lines for said in link.command(line)]


@pytest.fixture
def unplugged(play, simulator, tmp_path, monkeypatch, cleanup):
    """Types some lines, has others played with the cable out, and gives the session again."""

    def run(typed, meanwhile):
        monkeypatch.setattr("mcuchess.session.board.RETRY_SECONDS", 0.05)
        board, plug = simulator(), tmp_path / "tty"
        with Cable(board.port, plug):
            session = play(connect=lambda: open_link(str(plug), 120))
            session.do(*typed)
        session.wait(lambda state: bool(state.link_error))
        at_the_board(board, *meanwhile)
        cleanup.enter_context(Cable(board.port, plug))
        cleanup.callback(session.close)
        session.wait(lambda state: bool(state.link) and not state.busy)
        return session

    return run


@pytest.fixture
def full_disk(monkeypatch):
    def fail(path, *args, **options):
        raise OSError(28, "No space left on device")

    @contextlib.contextmanager
    def full():
        with monkeypatch.context() as patch:
            patch.setattr(Path, "write_bytes", fail)
            yield

    return full


@pytest.mark.parametrize(
    ("meanwhile", "games"),
    [
        (("new manual", "e4", "c5"), ["e4 e5 Nf3 Nc6", "e4 c5"]),
        (OPEN_GAME, ["e4 e5 Nf3 Nc6"] * 2),
        ((*OPEN_GAME, "d4"), ["e4 e5 Nf3 Nc6", "e4 e5 Nf3 Nc6 d4"]),
        (("undo 3", "c5"), ["e4 e5 Nf3 Nc6", "e4 c5"]),
        (("d4",), ["e4 e5 Nf3 Nc6 d4"]),
    ],
)
def test_what_was_played_with_the_cable_out_overwrites_nothing(unplugged, meanwhile, games):
    unplugged(OPEN_GAME, meanwhile)
    assert saved() == games


def test_a_game_that_was_played_behind_a_puzzles_back_is_saved(unplugged):
    unplugged(["puzzles"], OPEN_GAME)
    assert saved() == ["e4 e5 Nf3 Nc6"]


def test_a_game_finds_its_file_among_later_ones(play, simulator, connect_to):
    first, second = connect_to(simulator()), connect_to(simulator())
    for connect, lines in ((first, OPEN_GAME), (second, OPEN_GAME[:3]), (first, ["d4"])):
        session = play(connect=connect)
        session.do(*lines)
        session.close()
    assert saved() == ["e4 e5 Nf3 Nc6 d4", "e4 e5"]


def test_a_game_that_the_release_left_on_board_and_disk_goes_on_in_its_file(
    play, connect_to, cleanup, tmp_path
):
    board = Simulator(state=shutil.copytree(STORED / "chess", tmp_path / "state"), fast=True)
    connect = connect_to(cleanup.enter_context(board))
    session = play(connect=connect)
    session.close()
    path, before = session.archive.path, session.state.game
    assert "MCUChessGame" not in path.read_text()
    move = min(map(str, before.board().legal_moves))
    after = play(connect=connect).do("sides manual", move).game
    assert (saved_games(games_folder()), saved()) == ([path], [" ".join(after.sans)])


def test_a_file_of_the_release_is_opened_and_then_known_by_the_board(play, simulator, connect_to):
    games_folder().mkdir(parents=True)
    shutil.copy(STORED / "2026-12-29-120000.pgn", games_folder())
    connect = connect_to(simulator())
    for lines in (["open 1", "sides manual", "Nc3"], ["Qa5"]):
        session = play(connect=connect)
        session.do(*lines)
        session.close()
    assert saved() == ["e4 d5 exd5 Qxd5 Nc3 Qa5"]


def test_notes_that_were_added_to_a_saved_game_stay(play):
    session = play()
    session.do(*OPEN_GAME)
    path = session.archive.path
    session.do("new manual")
    path.write_text(annotated := path.read_text().replace("Nf3", "Nf3 { my idea }"))
    session.do("open 1", "d4")
    assert (path.read_text(), saved()[1:]) == (annotated, ["e4 e5 Nf3 Nc6 d4"])


def test_a_first_move_that_is_corrected_leaves_no_file_behind(play):
    play().do("new manual", "e3", "undo", "e4", "new manual", "e3")
    assert saved() == ["e4", "e3"]


def test_trying_a_move_again_leaves_the_game_whole(play):
    play().do(*OPEN_GAME, "retry ply 2", "sides manual", "d4")
    assert saved() == ["e4 e5 Nf3 Nc6", "e4 e5 d4"]


def test_leaving_a_replay_by_a_move_leaves_the_earlier_game_whole(play, tmp_path):
    (tmp_path / "in.pgn").write_text(MORPHY)
    play().do(*OPEN_GAME, f"open {tmp_path}/in.pgn", "back", "Qxd4")
    assert saved() == ["e4 e5 Nf3 Nc6", "e4 e5 d4 exd4 Qxd4"]


def test_a_move_is_on_the_disk_when_it_is_shown(play):
    session, seen = play(), []
    session.listeners.append(lambda line, _: line[:5] == "move " and seen.append(saved()))
    sans = session.do("e4").game.sans
    assert seen == [["e4"], [" ".join(sans)]]


TAKERS = {
    "puzzles": (["puzzles"], "quit\n"),
    "uci": (["uci"], "position startpos moves d2d4\ngo nodes 50\n"),
    "uci, quitting at once": (["uci"], "position startpos moves d2d4\nquit\n"),
    "replay": (["replay", "in.pgn"], ""),
}


@pytest.fixture
def take_over(mcuchess, monkeypatch, tmp_path):
    def run(taker, board):
        words, typed = TAKERS[taker]
        (tmp_path / "in.pgn").write_text(MORPHY)
        monkeypatch.chdir(tmp_path)
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        return mcuchess(*words, "--port", board.port)

    return run


@pytest.mark.parametrize("taker", TAKERS)
def test_whatever_takes_the_board_saves_its_game_and_not_its_own(taker, take_over, simulator):
    board = simulator()
    at_the_board(board, *OPEN_GAME)
    assert take_over(taker, board).status == 0
    assert "history e2e4 e7e5 g1f3 b8c6" not in at_the_board(board, "history")
    assert saved() == ["e4 e5 Nf3 Nc6"]
    take_over("puzzles", board)
    assert saved() == ["e4 e5 Nf3 Nc6"]


@pytest.mark.parametrize("taker", TAKERS)
def test_a_game_that_cannot_be_saved_stays_on_the_board(taker, take_over, simulator, full_disk):
    board = simulator()
    at_the_board(board, *OPEN_GAME)
    with full_disk():
        ran = take_over(taker, board)
    assert "history e2e4 e7e5 g1f3 b8c6" in at_the_board(board, "history")
    assert (ran.status, "No space left" in ran.err) == (1, True)


def test_a_game_that_is_played_while_a_gui_is_idle_is_saved(simulator, connect_to, cleanup):
    board, links = simulator(), []

    @contextlib.contextmanager
    def connect():
        with connect_to(board)() as link:
            links.append(link)
            yield link

    gui = Gui(connect)
    cleanup.push(gui.engine)
    gui.send("setoption name UCI_AnalyseMode value true")  # Nothing is then sent after an answer.
    gui.ask("d2d4")
    for line in OPEN_GAME:
        links[0].command(line)
    gui.ask("c2c4")
    assert saved() == ["e4 e5 Nf3 Nc6"]


def test_other_commands_leave_the_game_on_the_board(mcuchess, simulator, tmp_path):
    board = simulator()
    at_the_board(board, *OPEN_GAME)
    (tmp_path / "a.toml").write_text('variant = "chess960"\nprofile = "corexy"')
    for words in (["network", "reset", "octavius"], ["settings", "load", tmp_path / "a.toml"]):
        assert mcuchess(*words, "--port", board.port).status == 0
    assert "history e2e4 e7e5 g1f3 b8c6" in at_the_board(board, "history")


def test_a_game_keeps_its_players_when_another_command_brings_it_up_to_date(
    play, simulator, connect_to, take_over
):
    session = play(connect=connect_to(board := simulator()))
    session.do(*OPEN_GAME)
    session.close()
    at_the_board(board, "d4")
    take_over("puzzles", board)
    assert saved() == ["e4 e5 Nf3 Nc6 d4"]
    assert read_game(session.archive.path, 1).headers["White"] == "Ada"


def test_save_says_saved_only_when_it_is(play, full_disk):
    session = play()
    session.do(*OPEN_GAME[:3])
    with full_disk():
        session.do("Nf3", "save")
    assert not any(line.startswith("note saved") for line in session.heard)
    assert "No space left" in session.refusal.fault
    session.do("save")
    assert (session.heard[-1][:13], saved()) == ("note saved in", ["e4 e5 Nf3"])


def test_a_full_disk_holds_a_new_game_back_once_and_loses_nothing_when_there_is_room(
    play, full_disk
):
    session = play()
    with full_disk():
        assert len(session.do(*OPEN_GAME, "new manual").game.moves) == 4
        assert session.do("new manual", "d4").game.sans == ("d4",)
        assert list(games_folder().iterdir()) == []
    session.do("d5")
    assert saved() == ["e4 e5 Nf3 Nc6", "d4 d5"]


def test_a_game_that_cannot_be_saved_is_handed_over_at_the_end(play, full_disk):
    session = play()
    with full_disk():
        session.do(*OPEN_GAME)
        [text] = session.close()
    assert text.endswith("1. e4 e5 2. Nf3 Nc6 *\n\n")


@pytest.mark.parametrize(
    "data",
    [
        *(f"\ufeff{MORPHY}".encode(code) for code in ("utf-16-le", "utf-16-be", "utf-32-le")),
        f"\ufeff{MORPHY}".encode(),
        MORPHY.encode("utf-16-le"),
        MORPHY.replace("Amateur", "Légal").replace("\n", "\r").encode("latin-1"),
    ],
    ids=["utf-16-le", "utf-16-be", "utf-32", "bom", "no bom", "latin-1"],
)
def test_a_game_that_is_added_to_a_file_can_be_read_back(play, tmp_path, data):
    (path := tmp_path / "mine.pgn").write_bytes(data)
    play().do(*OPEN_GAME, f"save {path}")
    games = [moves_of(entry.checked(path)) for entry in read_games(path)]
    assert games == ["e4 e5 d4 exd4 c3", "e4 e5 Nf3 Nc6"]


def test_no_game_is_added_where_it_would_be_lost(play, tmp_path):
    session = play()
    session.do(*OPEN_GAME)
    (tmp_path / "packed.pgn").write_bytes(gzip.compress(MORPHY.encode()))
    (tmp_path / "cut.pgn").write_bytes(MORPHY.encode("utf-16")[:-1])
    for path in (tmp_path / "packed.pgn", tmp_path / "cut.pgn", session.archive.path):
        before = path.read_bytes()
        session.do(f"save {path}")
        assert (path.read_bytes(), bool(session.refusal)) == (before, True)


def test_save_in_a_replay_writes_all_of_the_game(play, tmp_path):
    (tmp_path / "in.pgn").write_text(MORPHY)
    play().do(f"open {tmp_path}/in.pgn", "back", "back", f"save {tmp_path}/out.pgn")
    game = read_game(tmp_path / "out.pgn", 1)
    assert (game.headers["White"], game.headers["Result"]) == ("Morphy", "1-0")
    assert moves_of(game) == "e4 e5 d4 exd4 c3"


def test_a_long_game_is_wrapped_and_read_back_after_a_take_back(play):
    session = play()
    start = "setup r3k2r/8/8/8/8/8/8/R3K2R b KQkq - 0 98"
    session.do("new manual", "use draws off", start, *["Rb8", "Rb1", "Ra8", "Ra1"] * 6, "undo 3")
    assert [" ".join(session.do("Rc1").game.sans)] == saved()
    text = session.archive.path.read_text()
    assert re.search(r"\n\n98\.\.\. Rb8 99\. Rb1", text)
    assert max(map(len, text.splitlines())) < 80
