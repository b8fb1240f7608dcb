"""The simulated table as a witness to a recorded GPIO trace, such as the emulated Pico's."""

import json
import subprocess
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Self

from mcuchess.sim.client import BoardError, Report
from mcuchess.sim.description import describe
from mcuchess.sim.runtimes import script_command

_SCRIPT = Path(__file__).with_name("scripts") / "run_table.py"


class TracedTable:
    """A new table whose pins follow the edges that it is fed, from the board's reset on.

    Phase lines twitch the motors as they are first driven, so send `sim mark` at the point in the
    trace where the board is sent `home`, as a person would push the carriage there.
    """

    def __init__(
        self,
        profile: str | Path,
        table: Mapping[str, Any] | None = None,
        runtime: str | None = None,
        chip: str | None = None,
    ) -> None:
        spec = json.dumps(describe(profile, chip, table, runtime).spec)
        self._command = script_command(_SCRIPT, spec, runtime=runtime)

    def __enter__(self) -> Self:
        self._process = subprocess.Popen(
            self._command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )
        assert self._process.stdin and self._process.stdout
        self._input, self._output = self._process.stdin, self._process.stdout
        return self

    def __exit__(self, *_: object) -> None:
        self._process.communicate()

    def feed(self, edges: Iterable[tuple[int, int, int]], until_ns: int | None = None) -> None:
        """Edges are (ns, pin, level), in order. Time then runs on to `until_ns`."""
        self._input.writelines(f"{round(ns)} {pin} {level}\n" for ns, pin, level in edges)
        if until_ns is not None:
            self._input.write(f"{round(until_ns)}\n")

    def feed_i2c(self, transfers: Iterable[tuple[int, int, bytes]]) -> None:
        """Each is (ns at its end, address, the bytes that were written)."""
        self._input.writelines(f"i2c {ns} {at} {data.hex()}\n" for ns, at, data in transfers)

    def panel(self) -> tuple[list[str], str]:
        """The rows of `sim display`, and the answer to `sim leds`."""
        rows, lit = json.loads(self.value("panel"))
        return rows, lit

    def value(self, line: str) -> str:
        """The answer to a `sim` line, without its first two words."""
        self._input.write(line + "\n")
        self._input.flush()
        verdict, _, answer = self._output.readline().strip().partition(" ")
        if verdict != "ok":
            raise BoardError(f"{line!r}: {answer or 'the table has stopped'}")
        return answer

    def report(self) -> Report:
        return Report.parse(self.value("sim report"))

    def level(self, pin: int) -> int | None:
        """What the table does to an input, such as an endstop's; None if it leaves it open."""
        answer = self.value(f"read {pin}")
        return None if answer == "None" else int(answer)
