"""Reads a person's moves from the sensors.

Nothing is judged until the pieces have stood still for `settle_ms`, so a piece may be slid, put
back or adjusted. A move is then the one whose transfers explain the occupied squares. A capture
leaves its square occupied, so the victim must also have been seen to leave.
"""

from time import ticks_diff, ticks_ms

from loader import Borrowed
from micropython import const
from places import EMPTY, HAND, SQUARES
from sensors import mismatches

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Generator, Iterable

    from places import Step
    from robot import Robot
    from sensors import Sensors

    Choices = Callable[[], Iterable[tuple[str, list[Step]]]]

_SCAN_MS = const(20)
_DEBOUNCE_MS = const(40)
_PATIENCE = const(5)  # times `settle_ms`, for a table that may be half-way through a move
_LAST_PRESS_MS = const(1500)  # this long after a press of the button, the count stands
_LOOKS = const(15)  # at the sensors before a step, so that a bounce stops nothing
_PROMOTIONS = "qrbn"  # in the order of the button's presses
_WATCHFUL = ("", "fix", "promotion")  # the requests under which a move may still be made


def _route(transfers: list[Step]) -> list[tuple[int, ...]]:
    return [transfer[:2] for transfer in transfers]


class Hand:
    def __init__(self, robot: Robot, sensors: Sensors) -> None:
        self._robot = robot
        self._sensors = sensors
        self._settle_ms = robot.app.settings["settle_ms"]
        self._reading = sensors.squares()
        self._scanned_at = self._changed_at = self._chosen_at = ticks_ms()
        self._due_ms = 0  # judge the reading when it is this old; 0 once it is judged
        self.lifted: list[int] = []  # squares whose pieces were seen to leave, the latest last
        self._stirred = False  # a hand has been at work since the table was last right
        self._presses = 0
        self.made: list[tuple[int, ...]] | None = None  # the move that the table shows
        self.options: list[str] = []  # the promotions that it could be

    # Checks for the robot

    def _scan(self) -> None:
        reading = self._sensors.squares()
        self._scanned_at = ticks_ms()
        if reading != self._reading:
            self._reading, self._changed_at = reading, self._scanned_at
            self._due_ms, self.made = _DEBOUNCE_MS, None

    def mismatches(self, pieces: bytes | bytearray) -> list[int]:
        """Look now, and give the squares that contradict `pieces`."""
        self._scan()
        return mismatches(self._reading, pieces)

    def suspects(self) -> list[int]:
        """The squares that are wrong, then those whose piece may have been swapped."""
        wrong = mismatches(self._reading, self._robot.table.pieces)
        return wrong + [square for square in self.lifted if square not in wrong]

    def agrees(self, pieces: bytearray) -> Generator[int, None, bool]:
        """A task for the moment before the machine moves a piece."""
        for _ in range(_LOOKS):
            if not self.mismatches(pieces):
                self.forget()
                return True
            yield _SCAN_MS
        return False

    def forget(self) -> None:
        """The table is right, however it came to be."""
        self.lifted, self._stirred, self.made = [], False, None

    def expect(self, code: str) -> None:
        """A request opens. Unless it is about what the sensors show now, only a change meets it."""
        if code not in _WATCHFUL:
            self._scan()
            self.forget()
            self._due_ms = 0

    def take(self, transfers: list[Step]) -> bool:
        """Whether the person has made this move already."""
        made, self.made = self.made, None
        return made == _route(transfers)

    def take_layout(self, layout: bytes) -> bool:
        """Whether the person has set this layout up already."""
        return self.take([]) and not self.mismatches(layout)

    def accept(self, count: int, is_move: bool = False) -> None:
        """The sensors show `count` steps done by hand. Beside the board they have seen nothing."""
        table = self._robot.table
        stock = table.places.stock
        beside = [step for step in table.steps[:count] if max(step[:2]) >= SQUARES]
        for source, target, piece in beside:
            if SQUARES <= target < HAND:
                table.unsure.add(target)
            elif table.places.discs:
                table.unsure.update([place for place in stock if stock[place] == piece])
            elif is_move and SQUARES <= source < HAND:
                table.unsure.add(source)  # the pawn may have been left to stand in
            else:
                table.unsure.discard(source)
        if is_move and beside and not table.places.discs:
            with Borrowed():
                import asks

                for chore in asks.chores(table, table.steps, True):
                    self._robot.app.say("note " + chore)
        table.finish(count)
        self._robot.close_request()
        self.forget()

    # Watching the person

    def poll(self, choices: Choices, start: bytes) -> str | None:
        """The command that the pieces spell, once they have settled."""
        if not 0 <= ticks_diff(ticks_ms(), self._scanned_at) < _SCAN_MS:
            self._scan()
        due = self._due_ms
        if not due or ticks_diff(self._scanned_at, self._changed_at) < due:
            return None
        pieces = self._robot.table.pieces
        wrong = mismatches(self._reading, pieces)
        if due == _DEBOUNCE_MS:
            self._note_lifts(wrong, pieces)
            self._due_ms = self._settle_ms
            return None
        self._due_ms = 0
        return self._judge(wrong, choices, start, due > self._settle_ms)

    def _note_lifts(self, wrong: list[int], pieces: bytearray) -> None:
        self._stirred = self._stirred or bool(wrong)
        gone = [square for square in wrong if pieces[square] != EMPTY]
        self.lifted = [at for at in self.lifted if wrong and at not in gone] + gone

    def _judge(self, wrong: list[int], choices: Choices, start: bytes, late: bool) -> str | None:
        robot, table = self._robot, self._robot.table
        code = table.request
        if code and (self._stirred or code in _WATCHFUL):
            for count in (table.handed, len(table.steps)):
                if self._shows(table.after(count)):
                    return self._go_on(count)
        if not wrong:
            # With no keyboard, a piece that is lifted and put back says `resume`.
            stirred, self._stirred = self._stirred, False
            return self._go_on(0) if stirred and robot.paused and not code else None

        unfinished = False
        if code in _WATCHFUL and not table.steps:
            unfinished = self._match(wrong, choices)
            if self.made is not None and unfinished and not late:
                self.made = None  # a rook's move may be the first half of castling
            elif self.made is not None:
                return self._choose()
        if table.layout != start and not mismatches(self._reading, start):
            self.made = []
            return "new"

        in_the_air = self.lifted == wrong
        if in_the_air or code not in _WATCHFUL:
            return None
        if not late and (unfinished or not any([self._reading[at] for at in wrong])):
            self._due_ms = self._settle_ms * _PATIENCE
            return None
        if code == "fix" and len(wrong) > 4:
            return None  # the person is probably setting the pieces up
        robot.ask("fix")
        like_a_move = not code and len(self.lifted) <= 2 and len(wrong) <= 2
        return "illegal" if like_a_move and any(choices()) else None

    def _shows(self, wanted: bytearray) -> bool:
        """Whether the right squares are occupied, and every replaced piece was lifted."""
        now = self._robot.table.pieces
        swapped = {at for at in range(SQUARES) if EMPTY != now[at] != wanted[at] != EMPTY}
        return swapped.issubset(self.lifted) and not mismatches(self._reading, wanted)

    def _go_on(self, count: int) -> str | None:
        """The person has done `count` steps. An alarm is not theirs to clear in this way."""
        robot = self._robot
        if robot.table.request in ("parking", "refill"):
            return "placed"
        self.accept(count)
        if not robot.gantry.alarm:
            return "resume"
        if robot.table.steps:
            robot.ask("unfinished", len(robot.table.steps))
        return None

    def _match(self, wrong: list[int], choices: Choices) -> bool:
        """Set `made` and `options` to the moves that fit; give whether a longer one may follow."""
        changed, lifted = set(wrong), self.lifted
        unfinished, latest = False, -1
        self.options = []
        for text, transfers in choices():
            left = {transfer[0] for transfer in transfers if transfer[0] < SQUARES}
            reached = {transfer[1] for transfer in transfers if transfer[1] < SQUARES}
            if changed != left ^ reached:
                unfinished = unfinished or (len(changed) > 1 and changed < left ^ reached)
                continue
            # Of several captures, the one whose victim was lifted last.
            victims = left & reached
            if victims.issubset(lifted):
                order = max([lifted.index(square) for square in victims] + [0])
                if order > latest:
                    latest, self.made, self.options = order, _route(transfers), []
                if order == latest:
                    self.options.append(text)
        return unfinished

    def _choose(self) -> str | None:
        if len(self.options) == 1:
            return self.options[0]
        self.options.sort(key=lambda text: _PROMOTIONS.find(text[-1]))
        self._presses, self._chosen_at = 0, ticks_ms()
        self._robot.ask("promotion")
        return None

    def promotion(self, pressed: bool) -> str | None:
        """The promotion that the button has counted out, or the first once time is up."""
        if pressed:
            self._presses = self._presses % len(self.options) + 1
            self._chosen_at = ticks_ms()
            self._robot.gantry.signals.beep(self._presses)
        wait_ms = self._robot.app.settings["promotion_s"] * 1000
        if self._presses:
            wait_ms = _LAST_PRESS_MS
        if self.made is not None and 0 < wait_ms < ticks_diff(ticks_ms(), self._chosen_at):
            self._chosen_at = ticks_ms()
            return self.options[max(self._presses - 1, 0)]
        return None
