"""The simulated board's main loop: it boots, runs the firmware, and boots again."""

import gc
import json
import os
import sys

from rig import machine, served, standins
from rig.bus import bus
from rig.clock import clock
from rig.hints import Any
from rig.pace import Pace
from rig.router import Request, Router
from rig.table import Table
from rig.wire import Shutdown, Wire, Wires

_POWER_OFF_US = 500_000
_FOLDER = 0x4000
_CTRL_D = b"\x04"

_open = open  # the firmware's is replaced
_execfile = __import__("builtins").execfile


def _remove_folder(folder: str) -> None:
    for name, kind, *_ in list(os.ilistdir(folder)):
        (_remove_folder if kind == _FOLDER else os.remove)(folder + "/" + name)
    os.rmdir(folder)


class Lifecycle:
    """`setup` comes from `Simulator`, which describes its keys."""

    def __init__(self, setup: dict[str, Any]) -> None:
        self._setup = setup
        self._table = Table(setup["stored"]["blueprint"], setup["stored"].get("table"))
        machine.Chip.uart_wire = uart = Wire(setup["uart"], lossy=True)
        if setup["control"] is None:
            self._wire = Wire(setup["usb"])
            self._router = Router(self._wire, self._table)
            self._pace = Pace(self._router, Wires(self._wire, uart))
        else:
            self._wire, control = served.Port(setup["usb"]), Wire(setup["control"])
            self._router = served.ServedRouter(control, self._wire, self._table)
            self._pace = served.ServedPace(self._router, Wires(self._wire, uart, control))
        self._pace.on_idle = self._idle
        self._is_new = "table" not in setup["stored"]
        if self._is_new and "miswired" in setup["stored"]:
            self._table.supply_coils(False)  # as its builder is told to have it at first
        self._preparing: list[str] = []
        self._starting = True
        self._stdout: Any = open(1, "wb", buffering=0)  # noqa: SIM115
        self._saved: object = None
        os.chdir(setup["flash"])
        self._console = standins.install_board(self._router, self._pace)

    def run(self) -> None:
        try:
            self._power_on()
            while True:
                self._run_once()
        except Shutdown:
            self._save()
        if not self._setup["table_file"]:  # a parent that was killed cannot tidy up
            _remove_folder(self._setup["flash"])
            os.rmdir(self._setup["flash"].rpartition("/")[0])

    def _run_once(self) -> None:
        """From one start of the interpreter to the next."""
        try:
            if self._run_firmware():
                self._repl()
        except machine.Reset:
            pass
        self._unload_firmware()
        clock.timers.clear()
        if clock.dead:
            self._router.forget()
            machine.Chip.revive()
            clock.sleep(_POWER_OFF_US)
            clock.booted_at = clock.now()
            self._power_on()

    def _run_firmware(self) -> bool:
        """True if it has left to the REPL, and false for a soft reset."""
        try:
            for name in ("boot.py", "main.py"):
                path = self._setup["firmware"] + "/" + name
                _execfile(path, {"__name__": "__main__", "__file__": path})
        except SystemExit:
            return False
        except (Exception, KeyboardInterrupt) as error:
            self._console.print_exception(error)
        if self._starting and not clock.dead:
            self._fail("the firmware stopped, and left for the REPL")
        return not clock.dead

    def _unload_firmware(self) -> None:
        for name, module in list(sys.modules.items()):
            if (getattr(module, "__file__", None) or "").startswith(self._setup["firmware"]):
                del sys.modules[name]
        # CPython now closes the old generators; their clean-up must not reach the new board.
        was_dead, clock.dead = clock.dead, machine.Reset()
        gc.collect()
        clock.dead = was_dead

    def _repl(self) -> None:
        """Not Python's REPL: just enough to be seen, to answer `sim` lines and to restart."""
        router = self._router
        self._preparing = []
        router.release(router.withheld or [])
        router.forget()
        self._wire.send(b"\r\n>>> ")
        while _CTRL_D not in router.stdin:
            typed = self._console.read(router.stdin.replace(b"\r", b"\n").rfind(b"\n") + 1)
            for line in typed.replace(b"\r", b"\n").split(b"\n"):
                if line.strip():
                    router.write(b"error repl the firmware is not running; Ctrl-D starts it\r\n")
            try:
                self._await_more(len(router.stdin))
            except KeyboardInterrupt:
                router.stdin = b""
        router.forget()

    def _await_more(self, waiting: int) -> None:
        self._pace.await_input(-1, lambda: len(self._router.stdin) > waiting)

    def _power_on(self) -> None:
        """List the lines that get the board ready, unseen by the client."""
        self._table.regain_power()
        self._router.withheld = self._router.withheld or []
        self._preparing = list(self._setup["commissioning"]) if self._is_new else []
        if self._setup["fast"]:
            self._preparing.append("use ponder off")
        clock.skip_computing()

    def _idle(self) -> None:
        router = self._router
        if router.withheld is None:
            self._save()
        elif self._preparing:
            line = self._preparing.pop(0)
            if line == "home":
                self._table.carriage.push_to(*self._table.carriage.mark)
            router.submit(Request(line.encode(), lambda closing: self._prepared(line, closing)))
        else:
            self._admit_client(router.withheld)

    def _prepared(self, line: str, closing: bytes) -> None:
        if closing != b"ok" and self._is_new:
            self._fail("`%s` got `%s`" % (line, closing.decode()))

    def _admit_client(self, heard: list[bytes]) -> None:
        greeting = [line.decode() for line in heard if line.split(b" ")[0] in (b"note", b"alarm")]
        if self._is_new:
            self._is_new = False
            greeting = [line for line in greeting if line.startswith("note storage")]
            self._table.start_counting()
            heard = [b"ready" + line[7:] for line in heard if line.startswith(b"version mcuchess")]
        self._save()
        if not self._setup["fast"]:
            self._pace.slow_down()
        self._router.release(heard)
        self._tell_parent(greeting)

    def _tell_parent(self, text: "str | list[str]") -> None:
        """Once, as a line of JSON: the notes and alarms of a good start, or what went wrong."""
        if self._starting:
            self._starting = False
            self._stdout.write((json.dumps(text) + "\n").encode())

    def _fail(self, why: str) -> None:
        heard = [
            line.decode() for line in self._router.withheld or [] if not line.startswith(b"ready")
        ]
        self._tell_parent("\n".join([why] + heard))
        raise Shutdown

    def _save(self) -> None:
        path = self._setup["table_file"]
        if not path or self._is_new:
            return
        bus.flush()
        table = self._table
        carriage = table.carriage.x, table.carriage.y
        fingerprint = (table.pieces.changes, carriage, table.coil_supply, dict(table.spec))
        if fingerprint != self._saved:
            self._saved = fingerprint
            self._setup["stored"]["table"] = table.state()
            with _open(path + ".new", "w") as file:
                file.write(json.dumps(self._setup["stored"]))
            os.rename(path + ".new", path)
