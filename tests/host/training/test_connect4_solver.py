"""The PC's Connect Four solver, and the command that makes the opening table with it."""

import functools
import random

import pytest

from mcuchess import cli
from mcuchess.training.connect4 import book
from mcuchess.training.connect4.bitboards import CELLS, Position

pytestmark = pytest.mark.slow  # Numba takes seconds to compile it

WON = "4444443521"


@pytest.fixture(scope="module")
def solver():
    pytest.importorskip("numba")
    from mcuchess.training.connect4.solver import Solver

    return Solver(16)


@functools.cache
def minimax(position):
    if position.is_lost():
        return -((CELLS + 2 - position.discs()) // 2)
    return max((-minimax(position.play(n)) for n in position.open_columns()), default=0)


def is_score(solver, position, score):
    return solver.reaches(position, score) and not solver.reaches(position, score + 1)


def test_scores_agree_with_minimax(solver):
    rng, scores = random.Random(1), set()
    for _ in range(150):
        position = Position()
        while columns := position.safe_columns():
            position = position.play(rng.choice(columns))
            if position.discs() >= 30:
                scores.add(score := minimax(position))
                assert is_score(solver, position, score), position
    assert scores >= set(range(-5, 6))


def test_scores_agree_with_the_published_ones(solver, shared_data):
    for name in ("Test_L3_R1", "Test_L2_R1", "Test_L1_R1"):
        for line in (shared_data / "connect4" / name).read_text().splitlines():
            moves, score = line.split()
            assert is_score(solver, Position.after(moves), int(score)), line


def test_an_interrupted_run_resumes_to_the_same_table(solver, tmp_path, monkeypatch, capsys):
    def train(name, *flags):
        return cli.main(["train", "connect4-book", "--output", str(tmp_path / name), *flags])

    def interrupted(items, *_):
        yield next(items)
        yield next(items)
        raise KeyboardInterrupt

    monkeypatch.setattr(book, "STARTS", [WON])
    assert train("whole.bin") == 0
    with monkeypatch.context() as patch:
        patch.setattr(book, "track", interrupted)
        assert train("parts.bin") != 0
    checkpoint = tmp_path / "parts.bin.checkpoint"
    saved = checkpoint.read_bytes()
    for flags, content, reason in (
        ([], saved, "holds an earlier run"),
        (["--resume", "--nodes", "5000"], saved, "nodes was 20000"),
        (["--resume"], saved[:-9], "is damaged"),
        (["--resume"], saved.replace(b"44", b"43"), "is damaged"),
    ):
        checkpoint.write_bytes(content)
        assert train("parts.bin", *flags) != 0
        assert reason in capsys.readouterr().err
    checkpoint.write_bytes(saved)
    assert train("parts.bin", "--resume") == 0
    assert (tmp_path / "parts.bin").read_bytes() == (tmp_path / "whole.bin").read_bytes()
    assert not checkpoint.exists()
