"""Watches sensors that also tell a piece's colour, by the pole that its magnet shows."""

from time import ticks_ms

from hardware.analog import BLACK, WHITE

from robot.hand import DEBOUNCE_MS, Hand

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hardware.analog import AnalogSensors

_WRONG_POLES = {WHITE: b"kqrbnp", BLACK: b"KQRBNP"}  # a disc may show either


class ColourHand(Hand):
    if TYPE_CHECKING:
        sensors: AnalogSensors

    _poles = b""

    def scan(self) -> None:
        """One piece may have pushed another off its square between two scans."""
        super().scan()
        if self._poles != self.sensors.poles:
            self._poles = bytes(self.sensors.poles)
            self.reading, self.changed_at = bytearray(self.reading), ticks_ms()
            self.due_ms, self.made = DEBOUNCE_MS, None

    def miscoloured(self, pieces: bytes | bytearray) -> list[int]:
        seen = zip(self.sensors.order, self.sensors.poles)
        return sorted([at for at, pole in seen if pole and pieces[at] in _WRONG_POLES[pole]])

    def mismatches(self, pieces: bytes | bytearray) -> list[int]:
        return super().mismatches(pieces) + self.miscoloured(pieces)

    def settled(self, pieces: bytearray, asked: bool) -> bool:
        """Where the other colour stands, the piece has left, whether or not that was seen."""
        steady = self.steady
        judge = super().settled(pieces, asked)
        if self.steady is not steady and (taken := self.miscoloured(pieces)):
            self.lifted = [at for at in self.lifted if at not in taken] + taken
            self.stirred = True
        return judge
