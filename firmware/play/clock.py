"""A chess clock with increment. It stands still while the machine moves pieces."""

from time import ticks_diff, ticks_ms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from base.types import Reply


class Clock:
    def __init__(self, seconds: int, increment_seconds: int, odds_seconds: int = 0) -> None:
        """With `odds_seconds`, the person's opponent has that long instead."""
        self._allowed_ms = seconds * 1000, (odds_seconds or seconds) * 1000
        self.increment_ms = increment_seconds * 1000
        self._charged_at = ticks_ms()
        self.reset()

    def reset(self, person: str = "") -> None:
        self.remaining = list(self._allowed_ms)  # ms, when each side's turn began
        if person == "black":
            self.remaining.reverse()
        self._used = 0  # ms of this turn
        self.running: int | None = None  # the side
        self.fallen: int | None = None  # the side that ran out

    def start(self, side: int) -> None:
        if self.running != side:
            self.running, self._used, self._charged_at = side, 0, ticks_ms()

    def left(self, side: int) -> int:
        """Increments can buy a turn of more than the six days that ticks span, so it adds up."""
        if side != self.running:
            return 0 if side == self.fallen else self.remaining[side]
        now = ticks_ms()
        self._used += ticks_diff(now, self._charged_at)
        self._charged_at = now
        return max(0, self.remaining[side] - self._used)

    def flag_fallen(self) -> bool:
        return self.running is not None and not self.left(self.running)

    def pause(self) -> None:
        if self.running is not None:
            self.remaining[self.running], self.running = self.left(self.running), None

    def press(self, side: int) -> None:
        """That side has moved; both clocks stop until `start`."""
        self.pause()
        self.remaining[side] += self.increment_ms

    def show(self, say: Reply) -> None:
        side = "none" if self.running is None else ("white", "black")[self.running]
        say("clock white %d black %d running %s" % (self.left(0), self.left(1), side))
