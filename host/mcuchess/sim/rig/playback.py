"""Drives the table from recorded edges, in place of a firmware."""

import json

from rig import i2c
from rig.bus import CELLS, bus, write
from rig.clock import SHARED, clock
from rig.commands import SimCommands
from rig.grips import OneShot
from rig.hand import SimError
from rig.hints import Spec
from rig.machine import Chip
from rig.table import Table

_SLOWEST_PWM_US = 25_000


class Demodulator:
    """Turns the edges on a coil's or a servo's line back into a duty and a frequency."""

    def __init__(self, pin: int) -> None:
        self._pin = pin
        self._rose_at = self._fell_at = -_SLOWEST_PWM_US
        self._quiet = OneShot()

    def edge(self, level: int) -> None:
        now = clock.now()
        period = now - self._rose_at
        if not level:
            self._fell_at = now
        elif period < _SLOWEST_PWM_US:
            bus.modulate(self._pin, (self._fell_at - self._rose_at) / period, 1e6 / period)
        if level:
            self._rose_at = now
        modulation = bus.pwm[self._pin]
        if modulation:
            self._quiet.start(
                int(2e6 / modulation[1]), lambda: bus.configure(self._pin, True, level)
            )
        else:
            bus.configure(self._pin, True, level)


class Playback:
    def __init__(self, spec: Spec) -> None:
        self._table = Table(spec)
        self._commands = SimCommands(self._table)
        self._demodulators = {pin: Demodulator(pin) for pin in set(bus.watchers) - bus.followed}

    def execute(self, line: str) -> None:
        """`NS PIN LEVEL` is an edge and `NS` only time; `i2c NS ADDRESS HEX` is a transfer.

        `read PIN`, `panel` and `sim ...` each print one line.
        """
        words = line.split()
        if words[0] == "read":
            print("ok", bus.fed_level(int(words[1])))
        elif words[0] == "panel":
            print("ok", json.dumps([self._table.panel.rows(), self._table.panel.lit()]))
        elif words[0] == "i2c":
            clock.run_until(int(words[1]) // 1000)
            i2c.devices[int(words[2])].write(bytes.fromhex("".join(words[3:])))
        elif words[0] == "sim":
            self._answer(line)
        else:
            clock.run_until(int(words[0]) // 1000)
            chain = self._table.panel.chain
            if len(words) == 3 and chain and int(words[1]) in Chip.streams:
                chain.edge(int(words[0]), int(words[2]))
            elif len(words) == 3:
                self._edge(int(words[1]), int(words[2]))

    def _edge(self, pin: int, level: int) -> None:
        if pin in self._demodulators:
            self._demodulators[pin].edge(level)
        elif not bus.outputs[pin]:
            bus.configure(pin, True, level)
        elif write(CELLS, SHARED, pin, level):  # type: ignore[arg-type]
            bus.notify(pin)

    def _answer(self, line: str) -> None:
        replies: list[str] = []
        self._table.pieces.count_strays()
        try:
            for _ in self._commands.perform(line.encode(), replies.append):
                pass  # only the recording moves the clock
        except SimError as why:
            print("error", why)
        else:
            print("ok", " ".join("".join(replies[:1]).split()[2:]))
