"""The board as a UCI engine, and the table that follows the GUI."""

import queue
import sys

import chess
import chess.engine
import pytest

from mcuchess.board.discovery import open_link
from mcuchess.game import Game
from mcuchess.link import MAX_LINE_BYTES
from mcuchess.problems import Problem
from mcuchess.session.follower import splice
from mcuchess.session.sync import batch
from mcuchess.uci.engine import Engine
from mcuchess.uci.requests import Search, parse_position
from tools.cable import Cable


def game_of(moves, start="startpos"):
    return parse_position(f"{start} moves {moves}".split(), Game())


def placement(moves):
    return game_of(moves).board().board_fen()


class Gui:
    def __init__(self, connect):
        self._connect = connect
        self._lines = queue.SimpleQueue()
        self.heard = []
        self.engine = Engine(connect, self._lines.put)

    def send(self, *lines):
        for line in lines:
            self.engine.execute(line)

    def until(self, word):
        while True:
            self.heard.append(self._lines.get(timeout=120))
            if self.heard[-1].startswith(word):
                return self.heard[-1].split()

    def ask(self, moves, go="go nodes 200"):
        self.send(f"position startpos moves {moves}", go)
        return self.until("bestmove")[1]

    def table(self):
        """Quit, and see where the pieces really are."""
        self.engine.__exit__()
        with self._connect() as link:
            return link.command("sim board")[0].split()[2]


@pytest.fixture(autouse=True)
def go_always_comes_in_time(monkeypatch):
    monkeypatch.setattr("mcuchess.uci.worker.NO_GO_SECONDS", 600)


@pytest.fixture
def gui(simulator, connect_to):
    gui = Gui(connect_to(simulator("cornell")))
    yield gui
    gui.engine.__exit__()


def test_python_chess_plays_ponders_and_analyses():
    command = [sys.executable, "-m", "mcuchess", "uci", "--sim"]
    with chess.engine.SimpleEngine.popen_uci(command, timeout=120) as engine:
        engine.configure({"Level": 10, "OwnBook": False})
        board = chess.Board()
        for turn in range(4):
            limit = chess.engine.Limit(nodes=500)
            played = engine.play(board, limit, ponder=True, info=chess.engine.INFO_ALL)
            assert 0 < played.info["nodes"] <= 500
            board.push(played.move)
            board.push(
                played.ponder if turn % 2 and played.ponder else min(board.legal_moves, key=str)
            )
        clocks = chess.engine.Limit(white_clock=2, black_clock=2, white_inc=0.1, black_inc=0.1)
        assert engine.play(board, clocks).move in board.legal_moves
        mate = chess.Board("r4kr1/1b2R1n1/pq4p1/4Q3/1p4P1/5P2/PPP4P/1K2R3 w - - 1 1")
        assert engine.analyse(mate, chess.engine.Limit(depth=5))["score"].white().mate() == 2
        engine.quit()


def test_threads_is_only_an_upper_limit_on_the_boards_setting(simulator, connect_to):
    gui = Gui(connect_to(simulator("none", threads=2)))
    with gui.engine:
        for limit, in_force in ((1, "1"), (4, "2")):
            gui.send(f"setoption name Threads value {limit}")
            gui.ask("e2e4")
            assert gui.engine._table.board.setting("threads") == in_force


def test_the_table_follows_moves_and_take_backs(gui):
    first = gui.ask("e2e4")
    gui.ask(f"e2e4 {first} d2d4")
    reply = gui.ask(f"e2e4 {first} g1f3")
    assert gui.table() == placement(f"e2e4 {first} g1f3 {reply}")


def test_pondering_and_analysis_move_nothing(gui):
    for go in ("go ponder wtime 9000 btime 9000", "go infinite"):
        gui.send("position startpos moves e2e4", go)
        gui.until("info depth")
        gui.send("stop")
        gui.until("bestmove")
    gui.send("setoption name UCI_AnalyseMode value true")
    gui.ask("d2d4")
    assert gui.table() == placement("")


def test_a_ponder_hit_is_played(gui):
    gui.send("position startpos moves e2e4", "go ponder nodes 200")
    gui.until("info depth")
    gui.send("ponderhit")
    reply = gui.until("bestmove")[1]
    assert gui.table() == placement(f"e2e4 {reply}")


@pytest.mark.parametrize("agreed", [False, True])
def test_a_jump_asks_first(gui, agreed):
    opening = "e2e4 e7e5 g1f3 b8c6 f1b5"
    reply = gui.ask(opening)
    assert "jumped:" in gui.until("info string")
    if agreed:
        gui.send("setoption name Follow")
    assert gui.table() == placement(f"{opening} {reply}" if agreed else "")


def test_the_opponents_last_move_can_be_finished(gui):
    first = gui.ask("e2e4")
    gui.send("setoption name Last Move value Ke3", "setoption name last move value Ke2")
    assert "illegal" in gui.until("info string")
    assert gui.table() == placement(f"e2e4 {first} e1e2")


def test_the_answer_comes_before_any_travel_and_short_of_time_the_table_waits(gui):
    moves = []
    gui.engine.worker.link.listeners.append(lambda line: line[:5] == "move " and moves.append(line))
    reply = gui.ask("e2e4", "go wtime 900000 btime 1000 nodes 200")
    second = gui.ask(f"e2e4 {reply} d2d4", "go wtime 900000 btime 1000 nodes 200")
    assert moves == []
    assert gui.table() == placement(f"e2e4 {reply} d2d4 {second}")


def test_an_unplug_between_moves_is_survived(simulator, tmp_path):
    board, plug = simulator(), tmp_path / "tty"
    with Cable(board.port, plug):
        gui = Gui(lambda: open_link(str(plug), 120))
        first = gui.ask("e2e4")
    with Cable(board.port, plug), gui.engine:
        moves = f"e2e4 {first} d2d4"
        assert chess.Move.from_uci(gui.ask(moves)) in game_of(moves).board().legal_moves
    assert any("reconnecting" in line for line in gui.heard)


def test_bad_lines_are_answered_and_survived(gui):
    gui.send("", "bogus", "setoption name Level value 99", "position startpos moves e2e5", "go")
    assert gui.until("bestmove") == ["bestmove", "0000"]
    assert [line.split()[2] for line in gui.heard[:-1]] == ["setoption:", "position:"]
    gui.send("position fen 7k/5Q2/6K1/8/8/8/8/8 b - - 0 1", "go depth x")
    assert gui.until("bestmove") == ["bestmove", "0000"]
    gui.send("junk isready")
    gui.until("readyok")


def test_waiting_for_the_gantry_comes_out_of_the_thinking_time():
    search = Search.parse(["wtime", "300000", "winc", "2000"], Game(), analysis=False)
    search.asked_at -= 5
    words = search.command(Game(), overhead=0).split()
    assert words[1] == "movetime"
    assert int(words[2]) <= search.allowance - 5000 == 7000


def test_a_long_history_is_cut_to_fit_a_line():
    game = game_of("g1f3 g8f6 f3g1 f6g8 " * 20 + "e2e4")
    line = Search.parse(["depth", "3"], game, analysis=True).command(Game(), overhead=0)
    assert MAX_LINE_BYTES - 10 < len(line) <= MAX_LINE_BYTES
    assert parse_position(line.split()[5:], Game()).positions[-1] == game.positions[-1]


def test_a_fresh_fen_is_recognised_as_the_game_going_on():
    known, later = game_of("e2e4"), game_of("e2e4 e7e5 g1f3")
    assert splice(known, game_of("g1f3", "fen " + later.positions[2])) == later
    elsewhere = game_of("", "fen 7k/8/8/8/8/8/8/K7 w - - 0 1")
    assert splice(known, elsewhere) == elsewhere


def test_a_position_with_no_go_is_made_but_an_earlier_one_is_not(gui, monkeypatch):
    reply = gui.ask("e2e4")
    monkeypatch.setattr("mcuchess.uci.worker.NO_GO_SECONDS", 0.01)
    made = queue.SimpleQueue()
    gui.engine.worker.link.listeners.append(lambda line: "move d2d4" in line and made.put(line))
    gui.send(f"position startpos moves e2e4 {reply} d2d4")
    made.get(timeout=120)
    gui.send("position startpos moves e2e4")
    assert gui.table() == placement(f"e2e4 {reply} d2d4")


def test_an_old_search_answers_before_the_new_game_is_ready(gui):
    for go in ("go ponder wtime 9000 btime 9000", "go infinite", "go movetime 900000"):
        gui.send("position startpos moves e2e4", go)
        gui.until("info depth")
        gui.heard.clear()
        gui.send("ucinewgame", "isready")
        gui.until("readyok")
        assert sum(line.startswith("bestmove") for line in gui.heard) == 1
    assert gui.table() == placement("")


def test_no_move_that_ends_the_game_is_offered_to_ponder_on(gui):
    gui.send("position fen k7/7p/1K6/8/8/8/8/6R1 b - - 0 1", "go depth 4")
    assert "ponder" not in gui.until("bestmove")
    assert any(line.endswith("g1g8") for line in gui.heard)


def test_a_depth_that_is_meant_for_a_pc_gets_a_time():
    limits = [Search.parse(["depth", n], Game(), analysis=False).limits for n in ("8", "24")]
    assert limits == [{"depth": 8}, {"depth": 24, "movetime": 10_000}]


def test_a_table_that_is_too_far_behind_for_the_queue_is_set_up():
    game = game_of("g1f3 g8f6 f3g1 f6g8 " * 15 + "e2e4")
    assert batch(game.until(59), game, 200) == ["f6g8", "e2e4"]
    assert batch(Game(), game, 200) == [f"setup {game.positions[-1]}"]


def test_a_board_that_stays_away_ends_the_engine_with_an_answer(simulator, tmp_path, monkeypatch):
    monkeypatch.setattr("mcuchess.session.board.RETRY_SECONDS", 0.01)
    monkeypatch.setattr("mcuchess.uci.worker.RECONNECT_SECONDS", 0.05)
    plug = tmp_path / "tty"
    with Cable(simulator().port, plug):
        gui = Gui(lambda: open_link(str(plug), 120))
    assert gui.ask("e2e4") == "0000"
    assert sum("reconnecting" in line for line in gui.heard) == 1
    with pytest.raises(Problem, match="there is no port"):
        gui.engine.__exit__()
