"""The candidates in the games that our engine plays. See tools/probes/blunders.py."""

import itertools
import subprocess
from pathlib import Path

from mcuchess.paths import cache_dir
from mcuchess.sim.runtimes import script_command
from mcuchess.toolchain import build
from tools.puzzles.checkpoint import Checkpoint
from tools.puzzles.lines import Candidate, finished

PROBE = Path(__file__).parents[1] / "probes" / "blunders.py"
CHECKPOINT = cache_dir() / "puzzle-games.jsonl"


class Games:
    def __init__(self) -> None:
        command = script_command(PROBE, firmware=build.build("pc", debug=True), heap_mb=2)
        pipe = subprocess.PIPE
        self._probe = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, bufsize=1)
        self._known = Checkpoint(CHECKPOINT)

    def candidates(self, seed: int) -> list[Candidate]:
        """The longest first. No two share their ply, or their first or last move."""
        found = []
        for row in self._known.get(str(seed), lambda: self._play(seed)):
            one = Candidate.read("", *row.split(","))
            whole = one.line[: (len(one.line) - 1) // 2 * 2 + 1]  # To the solver's last move.
            if line := finished(one, whole) or whole * (len(whole) > 1):
                found.append(one._replace(name=f"{seed}-{one.board.ply()}", line=line))
        kept, seen = [], set[object]()
        for one in sorted(found, key=lambda one: -len(one.line)):
            if seen.isdisjoint(marks := (one.name, one.line[0], one.line[-1])):
                seen.update(marks)
                kept.append(one)
        return kept

    def close(self) -> None:
        self._probe.communicate()

    def _play(self, seed: int) -> list[str]:
        assert self._probe.stdin and self._probe.stdout
        self._probe.stdin.write(f"{seed}\n")
        return [row.strip() for row in itertools.takewhile(str.strip, self._probe.stdout)]
