"""What flashing decides; test_flash_pico.py carries it out."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mcuchess import cli
from mcuchess.board import ports
from mcuchess.board.install import choose_build, make_plan
from mcuchess.board.remote import FOLDER, Identity
from mcuchess.problems import Problem
from mcuchess.toolchain import build

PICO = Identity("micropython", (1, 25, 0), "rp2", "Raspberry Pi Pico with RP2040", 4870)
WANTED = {"main.py": "m", "game.mpy": "g", "modes/chess.mpy": "c", "data/x.net": "n"}


def board(files):
    folders = {name[:at] for name in files for at in range(len(name)) if name[at] == "/"}
    return dict.fromkeys(folders, FOLDER) | files


def carry_out(plan, present):
    """As strict as a filesystem."""
    after = dict(present)
    for name in plan.remove:
        assert not any(other.startswith(name + "/") for other in after)
        del after[name]
    for name in plan.make_folders:
        assert name not in after
        after[name] = FOLDER
    for name in plan.write:
        assert after.get(name) != FOLDER
        after[name] = WANTED[name]
    return after


@pytest.mark.parametrize(
    ("platform", "machine", "architecture", "expected"),
    [
        ("rp2", "Raspberry Pi Pico with RP2040", 4, "pico"),
        ("rp2", "Raspberry Pi Pico W with RP2040", 4, "pico_w"),
        ("rp2", "Raspberry Pi Pico2 with RP2350", 7, "pico2"),
        ("rp2", "Raspberry Pi Pico 2 W with RP2350", 7, "pico2_w"),
        ("rp2", "Raspberry Pi Pico2 with RP2350-RISCV", 11, "esp32c3"),
        ("esp32", "Generic ESP32 module with SPIRAM with ESP32", 10, "esp32"),
        ("esp32", "Generic ESP32S3 module with ESP32S3", 10, "esp32s3"),
        ("esp32", "ESP32C3 module with ESP32-C3", 11, "esp32c3"),
    ],
)
def test_the_build_follows_from_the_board(platform, machine, architecture, expected):
    identity = PICO._replace(platform=platform, machine=machine, mpy=architecture << 10 | 0x306)
    assert choose_build(identity) == expected


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": (1, 24, 1)}, "(?s)1.24.1 is too old.*--image"),
        ({"version": (2, 0, 0), "mpy": 4 << 10 | 7}, "Upgrade mcuchess"),
        ({"mpy": 0x306}, "cannot load our machine code"),
        ({"implementation": "circuitpython", "platform": "RP2040"}, "(?s)circuitpython.*BOOTSEL"),
        ({"platform": "esp8266"}, "Use a Pico or an ESP32"),
    ],
)
def test_a_board_that_cannot_run_it_gets_a_remedy(change, message):
    with pytest.raises(Problem, match=message):
        choose_build(PICO._replace(**change))


def test_no_board_and_no_port_get_a_remedy(monkeypatch, tmp_path, capsys):
    monkeypatch.setattr(ports, "candidates", dict)
    monkeypatch.setattr("psutil.disk_partitions", lambda all: [])
    monkeypatch.setattr("mcuchess.board.hotplug.AWAY_SECONDS", 0)
    assert cli.main(["flash"]) == 1
    assert "BOOTSEL" in capsys.readouterr().err
    assert cli.main(["flash", "--port", str(tmp_path / "ttyACM9")]) == 1
    assert "there is no port" in capsys.readouterr().err


def test_an_upgrade_clears_stale_files_and_saves_edited_ones():
    ours = WANTED | {"game.mpy": "old", "retired/a.mpy": "a"}
    present = board(ours | {"data/x.net": "edited", "data/mine.net": "u", "game.py": "theirs"})
    plan = make_plan(WANTED, present, ours)
    assert plan.back_up == ["data/x.net", "game.py"]
    assert (plan.remove[0], plan.write[-1]) == ("main.py", "main.py")
    assert "modes/chess.mpy" not in plan.write
    assert carry_out(plan, present) == board(WANTED | {"data/mine.net": "u"})


NAMES = [*WANTED, "game.py", "game/a.py", "game/b/c.py", "game.mpy/odd", "modes", "modes/chess.py"]
NAMES += ["modes/old.mpy", "old/a.mpy", "old/b.mpy"]
KEPT = {"saved/game.a": "u", "user-octavius.net": "u", "lib/game.py": "u"}
FILES = st.dictionaries(st.sampled_from(NAMES), st.sampled_from("mgcnxy"))


@settings(derandomize=True, deadline=None, max_examples=300)
@given(FILES, FILES)
def test_from_any_state_the_firmware_arrives_and_nothing_is_lost(files, ours):
    files = {
        name: files[name] for name in files if not any(n.startswith(name + "/") for n in files)
    }
    present = board(files | KEPT)
    plan = make_plan(WANTED, present, ours)
    after = carry_out(plan, present)
    assert after.items() >= (WANTED | KEPT).items()
    assert not after.keys() & {
        "game",
        "game.py",
        "modes/chess.py",
        *(ours.keys() - WANTED) - {"modes"},
    }
    for name, digest in files.items():
        assert digest in (after.get(name), ours.get(name)) or name in plan.back_up
    again = make_plan(WANTED, after, WANTED)
    assert not (again.back_up or again.remove or again.make_folders or again.write)


@pytest.mark.parametrize("text", [b"", b"\xff\xfe{", b"[]", b'{"version": 1, "files": 3}'])
def test_a_damaged_or_later_manifest_claims_no_file(text):
    assert build.read_manifest(text) == {}
    assert build.read_manifest(json.dumps({"version": 2, "files": WANTED}).encode()) == {}
