"""Review and matches get the compiled kernels on any usual PC, and never stale ones."""

import shutil
from contextlib import closing

import chess
import pytest

from mcuchess.paths import FIRMWARE
from mcuchess.sim import runtimes
from mcuchess.study.analyst import Analyst
from tests.engine.test_play import SIGNATURES
from tests.toolchain.test_shipped import signatures


@pytest.fixture
def without_micropython(monkeypatch):
    """As on Windows and on ARM64."""
    monkeypatch.delenv("MCUCHESS_RUNTIME", raising=False)
    monkeypatch.setattr(runtimes, "find_micropython", lambda: None)


def test_an_x86_64_pc_runs_machine_code(micropython):
    runtime, _, compiled = runtimes.fastest()
    assert (runtime, compiled) == ("micropython", True)


def test_another_pc_runs_webassembly_with_the_same_nodes(without_micropython):
    runtime, firmware, compiled = runtimes.fastest()
    assert (runtime, compiled) == ("cpython", True)
    assert signatures(firmware=firmware, runtime=runtime) == SIGNATURES


def test_a_review_is_the_same_on_both(micropython, request):
    def ranking():
        with closing(Analyst()) as analyst:
            return analyst.best_lines(chess.Board(), 2, effort=0.2)

    expected = ranking()
    request.getfixturevalue("without_micropython")
    assert ranking() == expected and len(expected) == 2


def test_a_micropython_that_cannot_load_our_machine_code_is_not_given_it(micropython, monkeypatch):
    monkeypatch.setattr(runtimes, "_X64_MPY", "another")
    assert runtimes.fastest().runtime == "cpython"


def test_a_changed_kernel_runs_from_its_source(without_micropython, tmp_path):
    source = shutil.copytree(FIRMWARE, tmp_path / "firmware")
    kernel = source / "kernels/evaluate.py"
    kernel.write_text(kernel.read_text().replace("ZERO + score", "ZERO + score + 1"))
    runtime, firmware, compiled = runtimes.fastest(source, tmp_path / "built")
    assert (runtime, compiled) == ("cpython", False)
    assert (firmware / "kernels/evaluate.py").read_text() == kernel.read_text()
