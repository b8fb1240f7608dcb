"""What both terminals share, against the real firmware on the simulator."""

import shutil
import sys

import chess
import pytest

from mcuchess.board.discovery import open_link
from mcuchess.formats.pgn import read_game, read_games
from mcuchess.game import Game, drop_discs, winning_line
from mcuchess.link import value_of
from mcuchess.problems import Problem
from mcuchess.session import speech
from mcuchess.session.archive import Archive, games_folder, saved_games
from mcuchess.session.opponent import Opponent
from mcuchess.session.readers import after
from mcuchess.session.state import State
from tools.cable import Cable

FOOLS_MATE = ("f3", "e5", "g4", "Qh4")
# Always plays its first legal move in alphabetical order.
ENGINE = """
import sys, chess
for line in sys.stdin:
    word, *rest = line.split()
    if word == "position":
        board = chess.Board()
        for move in rest[2:]:
            board.push_uci(move)
    answer = {"uci": 'id name The "First"\\nuciok', "isready": "readyok"}.get(word)
    if word == "go":
        move = min(map(str, board.legal_moves))
        answer = f"info depth 1 score cp 25 pv {move}\\nbestmove {move}"
    if answer:
        print(answer, flush=True)
"""


def saved():
    return [read_game(path, 1) for path in saved_games(games_folder())]


def test_every_game_is_saved_and_a_finished_one_is_never_rewritten(play):
    session = play()
    session.do("new manual", *FOOLS_MATE, "undo", "d5", "new white", "e4")
    mated, reopened, last = saved()
    assert (mated.headers["Result"], mated.headers["Termination"]) == ("0-1", "normal")
    assert mated.end().board().is_checkmate()
    assert (reopened.headers["Result"], reopened.end().san()) == ("*", "d5")
    assert (last.headers["White"], last.headers["Black"]) == ("Ada", "MCU Chess level 10")


def test_a_game_that_is_picked_up_goes_on_in_its_file(play, simulator, connect_to):
    board = simulator()
    for move in ("e4", "d4"):
        session = play(connect=connect_to(board))
        session.do(move)
        session.close()
    [game] = saved()
    assert game.headers["PlyCount"] == "4"


def test_a_demo_is_known_as_one_from_its_first_line(board):
    [event] = [line for line in board.ok("new demo 1") if line.startswith("event game")]
    assert after(after(State(), event), "move e2e4 e4").self_played


def test_self_play_is_saved_under_the_machines_name(play):
    session = play()
    session.do("new demo 2")
    session.wait(lambda state: len(state.game.moves) == 4 and not state.demo)
    session.close()
    [game] = saved()
    assert game.headers["White"] == game.headers["Black"] == "MCU Chess level 10"


def test_text_in_tags_stays_text(tmp_path):
    name = 'A "B" \\ [Result "1-0"]\n{c}'
    archive = Archive(tmp_path, name)
    archive.save(State(game=Game().played("e2e4")))
    tags = read_game(archive.path, 1).headers
    assert (tags["White"], tags["Result"]) == (name.replace("\n", " "), "*")


def test_save_adds_to_a_pgn_file_and_spoils_no_other(play, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    session = play()
    session.do("e4", f"save {tmp_path}/my games.pgn", f"save '{tmp_path}/my games.pgn'")
    session.do(f"save {tmp_path}/notes.txt")
    assert [entry.fault for entry in read_games(tmp_path / "my games.pgn")] == [None, None]
    assert (tmp_path / "notes.txt").read_text() == "mine"
    assert "not a .pgn file" in session.refusal.fault


def test_the_machines_first_move_lands_in_the_new_game(play):
    session = play()
    session.do("e4")
    games = []
    session.listeners.append(lambda line, state: line[:4] == "move" and games.append(state.game))
    assert [session.do("new black").game] == games


def test_the_game_is_picked_up_after_an_unplug(play, simulator, cleanup, tmp_path, monkeypatch):
    monkeypatch.setattr("mcuchess.session.board.RETRY_SECONDS", 0.05)
    board, plug = simulator(), tmp_path / "tty"
    with Cable(board.port, plug):
        session = play(connect=lambda: open_link(str(plug), 120))
        session.do("new manual", "e4")
    session.wait(lambda state: bool(state.link_error))
    with open_link(board.port) as meanwhile:
        meanwhile.command("c5")
    with Cable(board.port, plug):
        session.wait(lambda state: bool(state.link) and not state.busy)
        assert session.do("Nf3").game.sans == ("e4", "c5", "Nf3")
        session.close()


def test_halt_raises_an_alarm_and_the_simulated_hand_mends_a_power_cut(play):
    session = play("cornell")
    assert session.do("halt").alarm.startswith("halted")
    assert not session.do("resume").needs_hand
    session.submit("sim cut 2000", "e4")
    session.wait(lambda state: state.needs_hand and not state.busy)
    assert session.do("fen").chores == ("put white pawn on e4 from e2",)
    state = session.do("placed", "resume")
    assert (len(state.game.moves), state.needs_hand) == (2, False)
    session.do("sim board")
    assert value_of("sim", session.heard) == f"board {state.game.board().board_fen()}"


def test_a_replay_pauses_steps_and_plays_past_a_repetition(play, tmp_path):
    path = tmp_path / "games.pgn"
    path.write_text("1. d4 *\n\n" + "Nf3 Nf6 Ng1 Ng8 " * 3 + "e4 *")
    session = play()
    assert session.do(f"open {path}").game.sans == ("d4",)
    assert len(session.do("next").game.moves) == 13
    assert len(session.do("back", "back", "step").game.moves) == 12
    assert session.state.activity.paused
    assert session.do("continue").game.sans[-1] == "e4"
    assert saved() == []
    session.do("new white", "get draws")
    assert "draws on" in session.heard


def test_a_puzzle_is_set_up_for_the_side_to_move_and_judged(play, tmp_path):
    path = tmp_path / "mates.epd"
    path.write_text('r5k1/8/8/8/8/8/5PPP/6K1 b - - bm Ra1#; id "Back rank";')
    session = play()
    state = session.do(f"open {path}")
    assert (state.title, state.person) == ("Back rank", "black")
    assert session.do("Ra2", "undo", "Ra1").result == "0-1"
    verdicts = [line.split(".")[0].split("!")[0] for line in session.heard if "advice Ra" in line]
    assert verdicts == ["advice Ra2 is not the move", "advice Ra1# is right"]


def test_another_engine_plays_through_the_robot(play, cleanup, tmp_path):
    (tmp_path / "engine.py").write_text(ENGINE)
    opponent = Opponent(f"'{sys.executable}' '{tmp_path}/engine.py'", [], 0.1)
    cleanup.callback(opponent.close)
    session = play("cornell", opponent)
    state = session.do("e4")
    assert (state.game.sans, state.search.score) == (("e4", "a5"), -25)
    session.submit("d4")
    assert session.do("Nc3").game.sans[2::2] == ("d4", "Nc3")
    assert session.do("undo", "undo").game.sans == ("e4", "a5")
    state = session.do("new black", "sim board")
    assert state.game.sans == ("a3",)
    assert value_of("sim", session.heard) == f"board {state.game.board().board_fen()}"
    assert saved()[-1].headers["White"] == 'The "First"'


@pytest.mark.parametrize(
    ("command", "words"),
    [("no-such-engine; true", "there is no program"), (f"{sys.executable} -V", "does not start")],
)
def test_a_program_that_is_no_engine(command, words):
    with pytest.raises(Problem, match=words):
        Opponent(command, [], 1)


def test_torres_lights_its_rule_and_lamp_and_speaks(play, monkeypatch):
    spoken = []
    monkeypatch.setattr(shutil, "which", lambda name: name if name == "espeak" else None)
    monkeypatch.setattr(speech, "_speak", lambda *words: spoken.append(words))
    session = play()
    session.listeners.append(speech.Announcer(always=False))
    session.do("new manual", *FOOLS_MATE)
    state = session.do("mode torres", "e1e3")
    assert (state.rule, state.lamp, spoken) == ("2", 1, [])
    assert session.do("setup 8/8/8/8/8/4K3/R7/4k3 w - - 0 1", "go").result == "1-0"
    assert spoken == [("espeak", "Checkmate")]


@pytest.mark.parametrize(
    ("columns", "line"),
    [
        ("1212121", "a1 a2 a3 a4"),
        ("4455667", "d1 e1 f1 g1"),
        ("12233434474", "a1 b2 c3 d4"),
        ("76655454414", "g1 f2 e3 d4"),
        ("6271112", ""),
    ],
)
def test_winning_lines(columns, line):
    assert winning_line(drop_discs(columns)) == set(map(chess.parse_square, line.split()))


@pytest.mark.parametrize(
    "line", ["move", "move e2e5 x", "info depth", "clock white x", "event carriage 1", "new thing"]
)
def test_garbled_and_unknown_lines_change_nothing(line):
    assert after(State(), line) == State()


def test_a_saved_game_goes_on_with_its_sides_level_and_clocks_in_its_own_file(play):
    session = play()
    session.do("set level 3", "set clock 600", "set increment 5", "new black", "e6")
    before = session.do("clock 321000 123500", "d6")
    path = session.archive.path
    session.do("set level 9", "set clock 0", "set increment 0", "new white", "h4")
    state = session.do(f"open {path}")
    assert (state.game, state.person, state.level) == (before.game, "black", "3")
    assert (state.time_control, state.title) == ("600+5", "")
    assert state.clock.ms == pytest.approx(before.clock.ms, abs=2000)
    assert len(session.do("a6").game.moves) == 7
    assert [game.headers["PlyCount"] for game in saved()] == ["7", "2"]


RELEASED = """[Event "{} game"]
[Site "MCU Chess board"]
[White "{}"]
[Black "Ada"]
[Result "*"]
[TimeControl "300+2"]
[MCUChess "1"]
{}
"""


@pytest.mark.parametrize(
    ("fills", "mode", "moves", "level"),
    [
        (("Chess", "MCU Chess level 4", "\n1. d4 *"), "chess", ("d2d4",), "4"),
        (("Connect Four", "MCU Chess", '[Variant "Connect Four"]\n\n{ setup 435 } *'),
         "connect4", ("4", "3", "5"), "10"),
    ],
)  # fmt: skip
def test_a_game_that_the_release_saved_goes_on(play, tmp_path, fills, mode, moves, level):
    (tmp_path / "old.pgn").write_text(RELEASED.format(*fills))
    state = play().do(f"open {tmp_path}/old.pgn")
    assert (state.game.mode, state.game.moves, state.level) == (mode, moves, level)
    assert (state.person, state.time_control) == ("black", "300+2")
