"""The candidates in the games that our engine plays. See tools/probes/blunders.py."""

import itertools
import subprocess
from pathlib import Path

import chess

from mcuchess.paths import cache_dir
from mcuchess.sim.runtimes import script_command
from mcuchess.study.material import exchange, played
from mcuchess.toolchain import build
from tools.puzzles.checkpoint import Checkpoint
from tools.puzzles.lines import Candidate

PROBE = Path(__file__).parents[1] / "probes" / "blunders.py"
CHECKPOINT = cache_dir() / "puzzle-games.jsonl"


class Games:
    def __init__(self) -> None:
        command = script_command(PROBE, firmware=build.build("pc", debug=True), heap_mb=2)
        pipe = subprocess.PIPE
        self._probe = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, bufsize=1)
        self._known = Checkpoint(CHECKPOINT)

    def candidates(self, seed: int) -> list[Candidate]:
        """The longest first. Many are the same tactic, after different blunders."""
        found = []
        for row in self._known.get(str(seed), lambda: self._play(seed)):
            one = Candidate.read("", *row.split(","))
            if line := _to_the_solvers_move(one):
                found.append(one._replace(name=f"{seed}-{one.board.ply()}", line=line))
        return sorted(found, key=lambda one: -len(one.line))

    def close(self) -> None:
        self._probe.communicate()

    def _play(self, seed: int) -> list[str]:
        assert self._probe.stdin and self._probe.stdout
        self._probe.stdin.write(f"{seed}\n")
        return [row.strip() for row in itertools.takewhile(str.strip, self._probe.stdout)]


def _to_the_solvers_move(candidate: Candidate) -> list[chess.Move]:
    """A quiet move and its reply get the best capture added, to show what they are about."""
    start, line = candidate.start, candidate.line
    if len(line) != 2:
        return line if len(line) % 2 else line[:-1]
    if start.is_capture(line[0]) or start.gives_check(line[0]):
        return []
    end = played(start, *line)
    capture = max(end.generate_legal_captures(), key=lambda move: exchange(end, move), default=None)
    return [*line, capture] if capture else []
