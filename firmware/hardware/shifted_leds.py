"""Plain LEDs on 74HC595s: one on each output of a chain, or an 8 by 8 matrix on two.

LED 0 is on QA of the register nearest the board. In a matrix that register has the rows, which are
lit one at a time while high, and the second has the columns, which light an LED while low.
"""

import sys

from machine import SoftSPI, Timer
from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hardware.pins import Line

_PHASE_HZ = const(800)  # so that eight phases still come 100 times a second
_SPI_HZ = const(500_000)
_ESP32 = sys.platform == "esp32"

# An ESP32's timer leaks at each start, so there it is started once and never stopped.
_timer = Timer(1 if _ESP32 else -1)
_started = False
_scanned: "LedMatrix | None" = None


class LedChain:
    def __init__(self, lines: list[Line]) -> None:
        """SER, SRCLK and RCLK."""
        data, clock, latch = lines
        # The bus must be given an input, which nothing needs. RCLK is taken back from it.
        self._bus = SoftSPI(_SPI_HZ, sck=clock.pin, mosi=data.pin, miso=latch.pin)
        latch.reset()
        self._latch = latch.pin

    def show(self, colours: list[int]) -> None:
        """Any colour is on."""
        self.send(bytes(reversed(_packed(colours))))

    def send(self, outputs: bytes) -> None:
        """The furthest register's come first."""
        self._bus.write(outputs)
        self._latch(1)
        self._latch(0)


class LedMatrix(LedChain):
    def show(self, colours: list[int]) -> None:
        """Only the rows that have a lit LED take turns, and one alone needs no timer."""
        global _scanned, _started
        _scanned = None
        rows = enumerate(_packed(colours))
        self._phases = [bytes((0xFF ^ lit, 1 << row)) for row, lit in rows if lit] or [b"\xff\x00"]
        self._phase = 0
        self.send(self._phases[0])
        if len(self._phases) > 1:
            _scanned = self
            if not _started:
                _started = True
                _timer.init(mode=Timer.PERIODIC, freq=_PHASE_HZ, callback=_tick)
        elif not _ESP32:
            _started = False
            _timer.deinit()

    def advance(self) -> None:
        self._phase = (self._phase + 1) % len(self._phases)
        self.send(self._phases[self._phase])


def _tick(_: Timer) -> None:
    if _scanned:
        _scanned.advance()


def _packed(colours: list[int]) -> bytearray:
    """A byte for each eight LEDs."""
    registers = bytearray((len(colours) + 7) // 8)
    for at, colour in enumerate(colours):
        if colour:
            registers[at >> 3] |= 1 << (at & 7)
    return registers
