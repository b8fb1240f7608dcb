"""`mcuchess simulate`: the port carries any protocol, and standard input works the table."""

import contextlib
import subprocess
import sys

import chess
import pytest

from mcuchess.link import is_closing
from tests.support.chesslink import App, changes, lights, status


@pytest.fixture
def served():
    command = [sys.executable, "-m", "mcuchess", "simulate", "--fast"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, text=True, bufsize=1, **pipes) as process:
        yield process
    assert process.returncode == 0


def say(process, line):
    print(line, file=process.stdin)
    lines = [process.stdout.readline().strip()]
    while lines[-1] and not is_closing(lines[-1]):
        lines.append(process.stdout.readline().strip())
    return lines


def test_an_app_plays_through_the_port_and_then_a_terminal_has_it(served):
    word, path = served.stdout.readline().split()
    assert word == "port"
    game = chess.Board()
    with contextlib.closing(App(path)) as app:
        assert app.take(120).startswith(b"ready mcuchess")
        assert app.ask("S") == status(game)
        assert say(served, "sim move e2 e4") == ["ok"]
        game.push_san("e4")
        app.until(status(game))
        before = game.copy()
        game.push_san("Nf6")
        app.ask(lights(changes(before, game)))
        app.until(status(game))
        assert say(served, "\ufeff\n  SIM  board\r") == ["sim board " + game.board_fen(), "ok"]
        for line in ("e4", "sim \x03", "sim nonsense", "sim " + "x" * 5000):
            assert say(served, line)[-1].startswith("error syntax"), line

        app.write(b"history\n")
        assert b"\r\nhistory e2e4 g8f6\r\n" in app.lines()
        say(served, "sim cut 0")
        assert say(served, "sim wait 10") == ["error power the power failed"]
        app.write(b"history\n")
        assert b"ready mcuchess" in app.lines()
