import argparse
import contextlib

import pytest

from mcuchess.board.discovery import open_link
from mcuchess.cli import main
from mcuchess.lichess.token import SERVER
from mcuchess.session.archive import Archive
from mcuchess.session.session import Session
from mcuchess.sim.simulator import Simulator
from tests.host.devices import Device


@pytest.fixture(autouse=True)
def nothing_real(tmp_path, monkeypatch):
    """Tests touch neither the user's games nor a board that happens to be plugged in."""
    monkeypatch.setenv("MCUCHESS_DATA", str(tmp_path / "data"))
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.delenv("MCUCHESS_PORT", raising=False)
    monkeypatch.setattr("serial.tools.list_ports.comports", list)


@pytest.fixture
def cleanup():
    with contextlib.ExitStack() as stack:
        yield stack


@pytest.fixture
def device(cleanup):
    return lambda answer: cleanup.enter_context(Device(answer))


@pytest.fixture
def simulator(cleanup):
    """Starts a simulated board that plays quickly and the same way every time."""

    def start(profile="none", **settings):
        settings = {"nodes": 300, "book": "off", "seed": 1} | settings
        return cleanup.enter_context(Simulator(profile, fast=True, settings=settings))

    return start


def connector(simulator):
    @contextlib.contextmanager
    def connect():
        with open_link(simulator.port, 120) as link:
            link.simulated = True
            yield link

    return connect


@pytest.fixture
def connect_to():
    return connector


@pytest.fixture
def make_session(simulator, cleanup):
    """A session that has not started; `session.heard` collects its lines."""

    def make(profile="none", opponent=None, connect=None, server=SERVER, **settings):
        connect = connect or connector(simulator(profile, **settings))
        session = Session(connect, Archive(name="Ada"), opponent, server)
        session.interval = 0
        session.heard = []
        session.listeners.append(lambda line, state: line and session.heard.append(line))
        cleanup.callback(session.close)
        return session

    return make


@pytest.fixture
def play(make_session):
    """A started session; `session.do(lines)` types them in turn and returns the state."""

    def start(*args, **options):
        session = make_session(*args, **options)

        def do(*lines):
            for line in lines:
                session.submit(line)
                session.wait()
            assert not session.ended, session.failure
            return session.state

        session.do = do
        session.start()
        session.wait()
        return session

    return start


@pytest.fixture
def mcuchess(capsys):
    """Runs the command in this process."""

    def run(*words):
        status = main([str(word) for word in words])
        output = capsys.readouterr()
        return argparse.Namespace(status=status, out=output.out, err=output.err)

    return run
