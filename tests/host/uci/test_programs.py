"""`mcuchess-uci` under what three programs send, as their sources have it.

En Croissant 9654961d: src-tauri/src/engine/process.rs and game.rs
lichess-bot bedd1d9: config.yml.default and lib/engine_wrapper.py, which uses python-chess
Cute Chess 5e84232b: projects/lib/src/uciengine.cpp and chessengine.cpp
"""

import subprocess
import sys
from pathlib import Path

import chess
import chess.engine
import pytest
import serial

from mcuchess.board.discovery import open_link
from mcuchess.link import fields, value_of
from mcuchess.sim.simulator import Simulator

PROGRAM = str(Path(sys.executable).with_name("mcuchess-uci"))
START = chess.STARTING_FEN


class Program:
    def __init__(self, cleanup, *arguments):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
        self.process = cleanup.enter_context(subprocess.Popen([PROGRAM, *arguments], **pipes))
        cleanup.callback(self.process.kill)
        self.heard = []

    def send(self, *lines, until=None):
        print(*lines, sep="\n", file=self.process.stdin)
        for line in self.process.stdout if until else ():
            self.heard.append(line.strip())
            if line.startswith(until):
                return line.split()
        assert not until, self.heard
        return None

    def kill(self):
        self.process.kill()
        self.process.wait()


@pytest.fixture
def plugged(simulator, monkeypatch):
    """A board that outlives the engine, as a real one does."""

    def plug(*args, **settings):
        board = simulator(*args, **settings)
        monkeypatch.setenv("MCUCHESS_PORT", board.port)
        return board

    return plug


def found_afterwards(board):
    with open_link(board.port, 120) as link:
        found = fields(value_of("state", link.command("state")))
        found |= {key: link.query(f"get {key}") for key in ("book", "draws", "clock")}
        return found | {"table": link.command("sim board")[0].split()[2]}


def placement(*moves):
    board = chess.Board()
    for move in moves:
        board.push_uci(move)
    return board.board_fen()


def test_lichess_bot_with_its_default_configuration(monkeypatch):
    monkeypatch.setenv("MCUCHESS_PORT", "sim")
    options = {"Move Overhead": 100, "Threads": 4, "Hash": 512, "SyzygyPath": "./syzygy/"}
    with chess.engine.SimpleEngine.popen_uci([PROGRAM], timeout=120, setpgrp=True) as engine:
        engine.configure(options | {"UCI_ShowWDL": True})
        board = chess.Board("4k3/8/8/8/8/8/3PP3/R3K3 w - - 0 30")
        limit = chess.engine.Limit(white_clock=3, black_clock=3, white_inc=0, black_inc=0)
        played = engine.play(board, limit, ponder=True, info=chess.engine.INFO_ALL)
        assert played.move in board.legal_moves
        assert played.info["wdl"].white().wins > 900
        engine.ping()
        engine.quit()


def test_en_croissant_only_looks_when_an_engine_is_added(plugged, cleanup):
    board = plugged()
    with open_link(board.port, 120) as link:
        link.command("mode connect4")
        link.command("4")
    engine = Program(cleanup)
    engine.send("uci", until="uciok")
    engine.send("quit")
    engine.kill()
    found = found_afterwards(board)
    assert (found["mode"], found["plies"], found["person"]) == ("connect4", "2", "white")


def test_en_croissant_never_says_new_game_and_kills_the_engine_that_mates(plugged, cleanup):
    board = plugged("cornell", book="on", clock=600)
    with open_link(board.port, 120) as link:
        for line in ("new manual", "a3", "a6", "b3", "b6", "h3", "sides black"):
            link.command(line)
    engine = Program(cleanup)
    engine.send("uci", until="uciok")
    engine.send("isready", until="readyok")
    for name, value in {"Threads": 1, "Hash": 1, "UCI_Chess960": "false"}.items():
        engine.send(f"setoption name {name} value {value}")
    clocks = "go wtime 180000 btime 180000 winc 2000 binc 2000 nodes 300"
    engine.send(f"position fen {START} moves f2f3", clocks, until="bestmove")
    # The GUI's game is what counts, so the test need not know the engine's first answer.
    engine.send(f"position fen {START} moves f2f3 e7e5", clocks, until="bestmove")
    mate = engine.send(f"position fen {START} moves f2f3 e7e5 g2g4", clocks, until="bestmove")
    engine.send("quit")
    engine.kill()
    assert (mate[1], [line for line in engine.heard if "info string" in line]) == ("d8h4", [])
    found = found_afterwards(board)
    assert found["table"] == placement("f2f3", "e7e5", "g2g4", "d8h4")
    assert [found[key] for key in ("person", "book", "draws", "clock")] == [
        "black", "on", "on", "600",
    ]  # fmt: skip


def test_cute_chess_is_let_go_before_the_pieces_arrive_and_the_last_move_is_made(cleanup):
    # In real time, and so slowly that a move takes minutes.
    crawl = {"speed": 2, "travel_speed": 2, "coil_seconds": 300, "heat_seconds": 3000}
    board = cleanup.enter_context(Simulator("cornell", settings=crawl))
    engine = Program(cleanup, "--port", board.port)
    engine.send("uci", until="uciok")
    engine.send("ucinewgame", "setoption name Ponder value false", "position startpos", "isready")
    reply = engine.send("position startpos moves g1f3", "go nodes 200", until="bestmove")[1]
    engine.send(f"position startpos moves g1f3 {reply} b1c3", "isready", until="readyok")
    engine.send("quit")
    assert engine.process.wait() == 0
    with serial.Serial(board.port, timeout=120) as port:
        board.fast_forward()
        assert b"move b1c3" in port.read_until(b"event lease off")
    found = found_afterwards(board)
    assert (found["table"], found["person"]) == (placement("g1f3", reply, "b1c3"), "white")


def test_a_simulated_table_that_is_kept_finishes_its_moves(cleanup, tmp_path, simulate):
    engine = Program(cleanup, "--sim", "--profile", "cornell", "--state", tmp_path / "state")
    reply = engine.send("position startpos moves e2e4", "go nodes 200", until="bestmove")[1]
    engine.process.terminate()
    assert engine.process.wait() == 0
    board = simulate(state=tmp_path / "state")
    assert board.value("sim board") == placement("e2e4", reply)
    assert fields(board.value("state"))["person"] == "white"


def test_the_person_answers_from_another_terminal_while_the_engine_ponders(
    plugged, cleanup, mcuchess
):
    board = plugged("cornell")
    engine = Program(cleanup)
    engine.send("isready", until="readyok")
    assert mcuchess("tell", "halt").status == 0
    engine.send("", until="info string")
    reply = engine.send("position startpos moves e2e4", "go nodes 200", until="bestmove")[1]
    engine.send(f"position startpos moves e2e4 {reply} d2d4", "go ponder", until="info depth")
    assert "mcuchess tell resume" in mcuchess("tell").out
    assert "mcuchess tell home" in mcuchess("tell", "resume").out
    assert mcuchess("tell", "home").out == "The board needs nothing.\n"
    assert "illegal" in mcuchess("tell", "Ke3").err
    engine.send("stop", until="bestmove")
    engine.send("quit")
    engine.process.wait()
    assert mcuchess("tell", "nf3").status == 0  # With no engine left, and with no reply.
    found = found_afterwards(board)
    assert (found["table"], found["person"]) == (placement("e2e4", reply, "g1f3"), "white")
