"""Starts the simulated board as a child process behind a pty, like any other serial port."""

import contextlib
import json
import os
import subprocess
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from mcuchess.paths import FIRMWARE
from mcuchess.problems import Problem
from mcuchess.sim import description, runtimes
from mcuchess.sim.state import StateFolder

DEFAULT_PROFILE = "cornell"
PICO_HASH_KB = 56  # what `hash auto` leaves a Pico, so that the same limits give the same moves

_SCRIPT = Path(__file__).with_name("scripts") / "run_board.py"
_EXIT_SECONDS = 10


class SimulatorError(Problem):
    """The simulator cannot start."""


@dataclass(eq=False)
class Simulator:
    """A board and its table, running for as long as the `with` block.

    `state` is a folder that keeps both between runs. A new table is built for `profile`, a name or
    a file, with the pins that it has on `chip` and the changes in `table`. Its board is given the
    profile and `settings`, homed and made ready.
    With `miswire`, the table differs from the profile as that seed chooses, and nothing is homed.
    `firmware` is a folder to run in place of our source: another source, or a build for `pc`.
    Without `inline` the kernels run as they are written, and the engine is ten times slower.
    If it is `served`, `port` carries any protocol untouched, and `sim` lines go to `control_port`.
    """

    profile: str | Path | None = None
    state: str | Path | None = None
    fast: bool = False
    runtime: str | None = None
    settings: Mapping[str, object] | None = None
    table: Mapping[str, Any] | None = None
    firmware: Path | None = None
    inline: bool = True
    chip: str | None = None
    miswire: int | None = None
    served: bool = False

    def __post_init__(self) -> None:
        self.port = self.uart_port = ""  # the board's USB serial port, and its machine.UART
        self.control_port = ""
        self.notice: str | None = None
        self.greeting: list[str] = []  # the notes and alarms of its first boot

    def __enter__(self) -> Self:
        with contextlib.ExitStack() as cleanup:
            self._start(cleanup)
            self._cleanup = cleanup.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def _start(self, cleanup: contextlib.ExitStack) -> None:
        if not hasattr(os, "openpty"):
            raise SimulatorError("the simulator needs a pty", "On Windows, run it under WSL.")
        profile = self.profile or DEFAULT_PROFILE
        try:
            machine = description.describe(profile, self.chip, self.table, self.runtime)
        except ValueError as error:
            raise SimulatorError(str(error)) from None
        state = cleanup.enter_context(StateFolder(self.state))
        stored = state.load(machine if self.profile else None, self.miswire)
        stored = stored or state.begin(machine, self.miswire)
        if self.profile and machine.file is not None:
            state.give_profile(machine.name, machine.file)

        (usb, self.port), (uart, self.uart_port) = _pty(cleanup), _pty(cleanup)
        control, self.control_port = _pty(cleanup) if self.served else (None, "")
        ends = [end for end in (usb, uart, control) if end is not None]
        firmware = runtimes.runnable(self.firmware or FIRMWARE, self.runtime, self.inline).resolve()
        setup = {
            "firmware": str(firmware),
            "flash": str(state.flash),
            "stored": stored,  # what the table's file holds; it has no "table" while new
            "table_file": str(state.table_file) if self.state else None,
            "commissioning": self._commissioning(machine),
            "fast": self.fast,
            "usb": usb,
            "uart": uart,
            "control": control,
        }
        command = runtimes.script_command(
            _SCRIPT, json.dumps(setup), runtime=self.runtime, firmware=firmware
        )
        if not self.runtime and runtimes.default_runtime() != "micropython":
            self.notice = runtimes.fallback_notice()

        errors = cleanup.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        try:
            self.process = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,  # the lifeline: the child saves and exits when it closes
                stdout=subprocess.PIPE,
                stderr=errors,
                pass_fds=(*ends, state.lock),  # the lock lasts until the child has saved
                start_new_session=True,  # a Ctrl-C at the keyboard is for the host alone
            )
        finally:
            for end in ends:
                os.close(end)
        self._errors = errors
        cleanup.callback(self._stop)
        assert self.process.stdout is not None
        verdict = self.process.stdout.readline().decode(errors="replace")
        with contextlib.suppress(ValueError):
            verdict = json.loads(verdict)
        if not isinstance(verdict, list):
            raise SimulatorError(f"the simulated board did not start: {verdict}{self.errors()}")
        self.greeting = verdict

    def fast_forward(self) -> None:
        """Go on in virtual time."""
        assert self.process.stdin is not None
        with contextlib.suppress(OSError):
            os.write(self.process.stdin.fileno(), b"!")

    def errors(self) -> str:
        """What the process has written to stderr: nothing, unless the simulator itself failed."""
        self._errors.seek(0)
        return self._errors.read().decode(errors="replace")

    def _commissioning(self, machine: description.Description) -> list[str]:
        lines = [f"set profile {machine.name}", f"set hash {PICO_HASH_KB}"]
        if self.served and machine.name != "none" and machine.spec["spare_queens"]:
            lines.append("set spare_queens on")  # an app cannot say so, nor see a pawn stand in
        if self.settings:
            lines += [f"stage {key} {value}" for key, value in self.settings.items()]
            lines.append("stage apply")
        if self.miswire is None:
            lines += description.nominal_levels(machine.spec)
            lines += ["home"] * machine.spec["wired"] + ["placed"] * (machine.name != "none")
        return [*lines, "version"]

    def _stop(self) -> None:
        with self.process:
            assert self.process.stdin is not None
            self.process.stdin.close()
            try:
                self.process.wait(_EXIT_SECONDS)
            except subprocess.TimeoutExpired:
                self.process.kill()


def _pty(cleanup: contextlib.ExitStack) -> tuple[int, str]:
    """The board's end, and the name of the other, which is held open so that clients may leave."""
    import tty  # POSIX only

    board, client = os.openpty()
    cleanup.callback(os.close, client)
    tty.setraw(client)
    os.set_blocking(board, False)
    return board, os.ttyname(client)
