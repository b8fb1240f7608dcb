import shutil

import pytest

from mcuchess.paths import FIRMWARE
from mcuchess.sim import runtimes, simulator

QUICK = {"nodes": 200, "book": "off"}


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
