"""Watches the sensors for a person's hand: which pieces left, and when all stand still again.

Nothing is judged until they have been still for `settle_ms`, so a piece may be slid, put back or
adjusted. gestures.py then says what the table means.
"""

from time import ticks_diff, ticks_ms

from hardware import sensors as _sensors  # noqa: F401 (so that the build joins the two)
from micropython import const
from table.places import EMPTY, mismatches

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Generator, Iterable

    from hardware.sensors import Sensors
    from table.places import Step

    Choice = tuple[str, list[Step]]  # a move's name and its transfers
    Choices = Callable[[], Iterable[Choice]]
    Earlier = Callable[[int], list[bytes] | None]

_SCAN_MS = const(20)
DEBOUNCE_MS = const(40)
_UNWATCHED = const(-1)  # the machine is moving pieces, so even a like reading is a new one
_GLANCE_MS = const(200)  # between scans while the machine thinks, as each takes time from it
_OPEN_MS = const(10_000)  # with no reply on its way, a piece may go on for this long
_LAST_PRESS_MS = const(1500)  # this long after a press of the button, the count stands
_LOOKS = const(15)  # at the sensors before a step, so that a bounce stops nothing
_LONGEST_TRAIL = const(96)

PATIENCE = const(10)  # the longest wait, in halves of `settle_ms`
PUT = const(64)  # in the trail, added to the square on which a piece arrived


class Hand:
    confirms = False  # a move counts only once the button has been pressed
    confirmed: object = None  # the reading for which it was

    def __init__(self, sensors: Sensors, settle_ms: int, promotion_ms: int) -> None:
        self.sensors = sensors
        self.settle_ms = settle_ms
        self._promotion_ms = promotion_ms  # until a promotion becomes a queen; 0 waits
        self.reading = sensors.scan()
        self.steady = self.reading  # the last reading that outlasted its bounces
        self.trail = b""  # the first changes since `forget`, in order
        self._scanned_at = self.changed_at = self._chosen_at = ticks_ms()
        self._steady_at = self._open_at = self._scanned_at
        self.judged_ms = 0  # the age at which the reading was last judged
        self.due_ms = 0  # judge the reading when it is this old; 0 once it is judged
        self.lifted: list[int] = []  # squares whose pieces were seen to leave, the latest last
        self.returned: list[int] = []  # `lifted`, as it was when all squares were right again
        self.stirred = False  # a hand has been at work since the table was last right
        self.presses = 0  # which of `options` is meant, from 1; 0 until one is
        self.counted = False  # they are a count, which stands once it has ended
        self.made: list[tuple[int, ...]] | None = None  # the move that the table shows
        self.set_up = b""  # the layout that it shows, while `made` is empty
        self.options: list[str] = []  # the promotions that it could be
        self.to_do: list[Step] = []  # the rest of a move that is half made
        self._landed: list[int] = []  # squares that the last change filled
        self.rests: dict[int, int] = {}  # by square: ms that a piece stood there and went on
        self.pace_ms = 0  # the wait that this person's slides have lately needed
        # The last move by hand, while its piece may yet go on:
        self.onward: list[Choice] = []  # the moves that it could become
        self.watched: set[int] = set()  # the squares of the pieces that they would move
        self.before = b"", b""  # the table's pieces and layout
        self.plies = 0  # played since then, with itself; 0 once it stands for good
        self.hold_ms = 0  # no reply comes before the pieces have been still this long

    # Checks for the robot

    def scan(self) -> None:
        reading = self.sensors.scan()
        self._scanned_at = ticks_ms()
        if reading != self.reading or self.due_ms == _UNWATCHED:
            self.reading, self.changed_at = reading, self._scanned_at
            self.due_ms, self.made = DEBOUNCE_MS, None

    def mismatches(self, pieces: bytes | bytearray) -> list[int]:
        """Look now, and give the squares that contradict `pieces`."""
        self.scan()
        return mismatches(self.reading, pieces)

    def miscoloured(self, pieces: bytes | bytearray) -> list[int]:
        """The squares that were last seen to hold the other colour; see colours.py."""
        return []

    def agrees(self, pieces: bytearray) -> Generator[int, None, bool]:
        """A task for the moment before the machine moves a piece."""
        for _ in range(_LOOKS):
            if not self.mismatches(pieces):
                self.forget()
                self.end_slide()
                self.due_ms = _UNWATCHED
                return True
            yield _SCAN_MS
        return False

    def forget(self) -> None:
        """The table is right, however it came to be."""
        self.lifted, self.returned, self.stirred, self.made = [], [], False, None
        self.steady, self.trail = self.reading, b""

    def await_change(self) -> None:
        """A request opens that is not about what the sensors show now: only a change meets it."""
        self.scan()
        self.forget()
        self.due_ms = 0

    def take(self, transfers: list[Step]) -> bool:
        """Whether the person has made this move already."""
        made, self.made = self.made == [transfer[:2] for transfer in transfers], None
        if transfers and self.onward and made != bool(self.plies):  # that move, or its reply
            self.plies, self._open_at = self.plies + 1, ticks_ms()
        else:
            self.end_slide()
        return made

    def end_slide(self) -> None:
        """The last move by hand stands, whatever its piece does next."""
        self.plies, self.onward = 0, []

    def holds_reply(self) -> bool:
        return self.plies == 1 and 0 <= ticks_diff(ticks_ms(), self.changed_at) < self.hold_ms

    def disturbed(self, pieces: bytearray) -> bool:
        """Whether a piece has been lifted with which the last move could go on."""
        if self.plies != 1 or 0 <= ticks_diff(ticks_ms(), self._scanned_at) < _GLANCE_MS:
            return False
        self._open_at = ticks_ms()
        self.stirred = bool(self.watched.intersection(self.mismatches(pieces)))
        return self.stirred

    # Watching the person

    def settled(self, pieces: bytearray, asked: bool) -> bool:
        """Whether there is a reading to judge; with a request open, even one that is right."""
        if not 0 <= ticks_diff(ticks_ms(), self._scanned_at) < _SCAN_MS:
            self.scan()
        due = self.due_ms
        if due <= 0 or 0 <= ticks_diff(self._scanned_at, self.changed_at) < due:
            return False
        wrong = mismatches(self.reading, pieces)
        if due == DEBOUNCE_MS:
            late = abs(ticks_diff(self.changed_at, self._open_at)) > _OPEN_MS
            if self.plies == 1 and late and not self.stirred:
                self.end_slide()
            self.stirred = self.stirred or bool(wrong)
            gone = [square for square in wrong if pieces[square] != EMPTY]
            self.returned = [] if wrong else self.lifted
            self.lifted = [at for at in self.lifted if wrong and at not in gone] + gone
            before, self.steady = self.steady, self.reading
            changes = [at + PUT * now for at, now in enumerate(self.steady) if now != before[at]]
            self.trail = (self.trail + bytes(sorted(changes)))[:_LONGEST_TRAIL]
            for at in self._landed:
                if at in changes:
                    self.rests[at] = ticks_diff(self.changed_at, self._steady_at)
            self._landed, self._steady_at = [change - PUT for change in changes], self.changed_at
            self.due_ms = self.settle_ms
            return False
        self.due_ms, self.judged_ms = 0, due
        return bool(wrong) or self.stirred or asked

    def wait_longer(self) -> None:
        """Judge this reading again, after the longest wait: it may show half of a move."""
        self.made, self.due_ms = None, self.settle_ms // 2 * PATIENCE

    def offer(self, presses: int = 0, counted: bool = False) -> None:
        """Wait for the person to choose among `options`; not for long, once they have `counted`."""
        self.presses, self.counted, self._chosen_at = presses, counted, ticks_ms()

    def press(self) -> int:
        """The button counts on through the options; gives the count."""
        self.offer(self.presses % len(self.options) + 1, True)
        return self.presses

    def promotion(self) -> str | None:
        """The promotion that has been chosen, or the first once time is up."""
        waited = ticks_diff(ticks_ms(), self._chosen_at)
        wait_ms = _LAST_PRESS_MS if self.counted else self._promotion_ms
        if self.made is None or not wait_ms or 0 <= waited <= wait_ms:
            return None
        self._chosen_at = ticks_ms()
        return self.options[max(self.presses - 1, 0)]
