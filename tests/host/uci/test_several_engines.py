"""`mcuchess tell` with more than one engine running."""

import subprocess
import sys

import pytest


@pytest.fixture
def engine(simulator, cleanup, tmp_path_factory, monkeypatch):
    """Starts an engine with a table of its own."""
    monkeypatch.setenv("MCUCHESS_DATA", str(tmp_path_factory.mktemp("d")))

    def start():
        port = simulator("cornell").port
        command = [sys.executable, "-m", "mcuchess", "uci", "--port", port]
        pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
        process = cleanup.enter_context(subprocess.Popen(command, text=True, bufsize=1, **pipes))
        process.port = port
        process.stdin.write("isready\n")
        assert "readyok\n" in process.stdout
        return process

    return start


def test_halt_reaches_every_engine_whichever_others_have_gone(engine, mcuchess):
    first, second, third, last = engine(), engine(), engine(), engine()
    first.communicate("quit\n")
    last.kill()
    last.wait()
    assert "Emergency stop" in mcuchess("tell", "halt").out
    for process in (second, third):
        assert "Emergency stop" in mcuchess("tell", "--port", process.port).out
    mcuchess("tell", "resume", "--port", second.port)
    assert "Emergency stop" in mcuchess("tell").out
