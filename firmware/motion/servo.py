"""The grip `servo`: a permanent magnet under the board, raised by a hobby servo."""

from machine import PWM
from magnet import Grip, pause
from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from base.types import Task
    from hardware.pins import Line
    from magnet import Cooling

_SERVO_HZ = const(50)


class ServoGrip(Grip):
    """It has no coil to overheat; `off` lowers the magnet, and the pulses go on until `close`."""

    def __init__(self, line: Line, angles: tuple[float, float], cooling: Cooling) -> None:
        """`angles` are the degrees that let go of a piece, and those that hold it."""
        super().__init__([], cooling)
        self._line = line
        self.angles = angles
        self._pwm = PWM(self._line.pin, freq=_SERVO_HZ, duty_u16=65535 * self._line.inverted)
        self.off()

    def _turn(self, grip: bool) -> None:
        degrees = self.angles[grip]
        pulse_ns = 500_000 + int(degrees * 2_000_000 / 180)
        period_ns = 1_000_000_000 // _SERVO_HZ
        self._pwm.duty_ns(period_ns - pulse_ns if self._line.inverted else pulse_ns)
        self.holding = grip
        self._arrived = False

    def clear(self) -> Task:
        if not self._arrived:
            yield from pause(self.seconds)
            self._arrived = True

    def pick(self) -> Task:
        self._turn(True)
        yield from self.clear()

    def release(self) -> Task:
        self._turn(False)
        yield from self.clear()

    def off(self) -> None:
        self._turn(False)

    def close(self) -> None:
        self.holding = False
        self._pwm.deinit()
        self._line.reset()
