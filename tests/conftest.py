"""Fixtures for all tests, and the collection of the firmware's unit tests."""

import contextlib
import shutil
from pathlib import Path

import pytest

from mcuchess.paths import FIRMWARE
from mcuchess.sim import runtimes, simulator
from mcuchess.sim.client import SimBoard
from mcuchess.sim.runtimes import RUNTIMES, find_micropython
from tests.support.units import NO_MICROPYTHON, UnitFile

pytest.register_assert_rewrite("tests.robot.talk")

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
QUICK = {"nodes": 200, "book": "off"}
# The product's timeouts, which a busy computer could overrun. A test of one sets it itself.
TIMEOUTS = (
    "board.discovery.HANDSHAKE_SECONDS",
    "board.ports.WRITE_SECONDS",
    "session.core.CLOSE_SECONDS",
    "sim.simulator._EXIT_SECONDS",
    "sim.state._SAVING_SECONDS",
    "study.programs.START_SECONDS",
)


def pytest_collect_file(file_path, parent):
    if file_path.match("unit_*.py"):
        return UnitFile.from_parent(parent, path=file_path)
    return None


def pytest_pycollect_makemodule(module_path, parent):
    """pytest imports any file that is named on its command line; a unit file must not be."""
    if module_path.match("unit_*.py"):
        return NothingToImport.from_parent(parent, path=module_path)
    return None


class NothingToImport(pytest.File):
    def collect(self):
        return []


@pytest.fixture(autouse=True)
def long_timeouts(monkeypatch):
    for name in TIMEOUTS:
        monkeypatch.setattr(f"mcuchess.{name}", 120)


@pytest.fixture
def whole_farewell(monkeypatch):
    """A link that closes waits until its last lines are answered."""
    monkeypatch.setattr("mcuchess.link.CLOSE_SECONDS", 120)


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        pytest.skip("the public test data is not at ../shared/data beside the checkout")
    return SHARED_DATA


@pytest.fixture(scope="session")
def micropython():
    """The path of unix MicroPython, for tests that make no sense without it."""
    return find_micropython() or pytest.skip(NO_MICROPYTHON)


@pytest.fixture(params=RUNTIMES)
def runtime(request):
    if request.param == "micropython":
        request.getfixturevalue("micropython")
    return request.param


@pytest.fixture
def simulate():
    """Starts simulated boards, with the arguments of `SimBoard`, and stops them afterwards."""
    with contextlib.ExitStack() as boards:
        yield lambda *args, **options: boards.enter_context(SimBoard(*args, **options))


@pytest.fixture
def board(simulate):
    """A new `cornell` table on virtual time."""
    return simulate()


@pytest.fixture
def bare(simulate):
    """A board with no machine attached, which answers at once."""
    return simulate("none", settings=QUICK)


@pytest.fixture
def machine(simulate):
    return simulate("cornell", settings=QUICK)


@pytest.fixture
def use_firmware_copy(tmp_path, monkeypatch):
    """Call it for a copy of the firmware to change; boards made after that run the copy."""

    def use():
        copy = shutil.copytree(FIRMWARE, tmp_path / "firmware")
        monkeypatch.setattr(simulator, "FIRMWARE", copy)
        monkeypatch.setattr(runtimes, "FIRMWARE", copy)
        return copy

    return use
