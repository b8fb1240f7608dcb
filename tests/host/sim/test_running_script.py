"""A script that answers line by line, under each runtime."""

import pytest

from mcuchess.sim.runtimes import RunningScript, ScriptFailed

HALVES = """
import sys

while line := sys.stdin.readline():
    if line == "leave\\n":
        sys.exit(3)
    print(int(line) // 2)
"""


@pytest.fixture
def script(tmp_path, runtime, monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    (tmp_path / "halves.py").write_text(HALVES)
    with RunningScript(tmp_path / "halves.py", runtime=runtime) as running:
        yield running


def test_each_answer_comes_before_the_next_line(script):
    assert [script.answer(line) for line in ("84", "6")] == ["42", "3"]


@pytest.mark.parametrize(("line", "reason"), [("many", "ValueError"), ("leave", "at leave")])
def test_a_script_that_ends_says_why_and_stays_ended(script, line, reason):
    with pytest.raises(ScriptFailed, match=reason):
        script.answer(line)
    with pytest.raises(ScriptFailed, match="failed at 2"):
        script.answer("2")
