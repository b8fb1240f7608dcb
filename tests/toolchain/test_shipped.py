"""The built firmware, not its source, gives the release's answers and the source's node counts."""

import shutil
from pathlib import Path

import pytest

from mcuchess.paths import FIRMWARE
from mcuchess.toolchain import build, native, precompiled, sources
from tests.engine.test_play import SIGNATURES, bench_nodes
from tests.release import transcript
from tests.toolchain.chips import UNICORNS

TRANSCRIPTS = {path.stem: path for path in sorted((transcript.HERE / "transcripts").glob("*.txt"))}
WITH_KERNELS = ["search", "octavius", "connect4", "stored-corexy"]

EMULATED = """
import sys
sys.path.append({tests!r})
from chips import Chip
run_kernel = Chip({architecture!r}, {code!r})
"""


def signatures(**options):
    counts = {}
    with transcript.start_board("none", **options) as board:
        for evaluation in SIGNATURES:
            board.ok(f"set eval {evaluation}")
            counts[evaluation] = bench_nodes(board.ok("bench"))
    return counts


def test_the_compiled_builds_signatures(micropython):
    assert signatures(firmware=build.build("pc")) == SIGNATURES


@pytest.mark.slow
@pytest.mark.parametrize("name", TRANSCRIPTS)
def test_the_compiled_build(micropython, name, tmp_path):
    transcript.play(TRANSCRIPTS[name], tmp_path, firmware=build.build("pc"))


@pytest.mark.slow
def test_the_plain_build(micropython, tmp_path):
    folder = build.build("pc", tmp_path / "plain", plain=True)
    for name in WITH_KERNELS:
        (tmp_path / name).mkdir()
        transcript.play(TRANSCRIPTS[name], tmp_path / name, firmware=folder)
    assert signatures(firmware=folder) == SIGNATURES


@pytest.mark.slow
@pytest.mark.parametrize(
    "architecture", [*UNICORNS, pytest.param("xtensawin", marks=pytest.mark.compiler)]
)
def test_each_chips_machine_code(architecture, tmp_path):
    """The rest of the firmware runs under CPython, and calls the code in an emulator."""
    program = native.compiled(sources.modules_of(sources.contents(FIRMWARE)))
    firmware = shutil.copytree(FIRMWARE, tmp_path / "firmware")
    for name, module in program.modules.items():
        text = module.text
        if name in program.c_sources:
            code = precompiled.machine_code(program.c_sources[name], architecture)
            tests = str(Path(__file__).parent)
            text = EMULATED.format(tests=tests, architecture=architecture, code=code)
        (firmware / module.path).write_text(text)
    for name in WITH_KERNELS[1:]:  # the signatures stand for the first
        (tmp_path / name).mkdir()
        transcript.play(TRANSCRIPTS[name], tmp_path / name, firmware=firmware, runtime="cpython")
    assert signatures(firmware=firmware, runtime="cpython") == SIGNATURES
