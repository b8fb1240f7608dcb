"""Reads a person's moves from the sensors.

Nothing is judged until the pieces have stood still for `settle_ms`, so a piece may be slid, put
back or adjusted. A move is then the one whose transfers explain the occupied squares. A capture
leaves its square occupied, so the victim must also have been seen to leave.
"""

from time import ticks_diff, ticks_ms

from errors import Refused
from loader import Borrowed
from micropython import const
from places import EMPTY, SQUARES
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


def _route(transfers: list[Step]) -> list[tuple[int, ...]]:
    return [transfer[:2] for transfer in transfers]


class Hand:
    def __init__(self, robot: Robot, sensors: Sensors) -> None:
        self._robot = robot
        self._sensors = sensors
        self._settle_ms = robot.app.settings["settle_ms"]
        self._reading = bytearray(SQUARES)
        self._scanned_at = self._changed_at = self._chosen_at = ticks_ms()
        self._due_ms = 0  # judge the reading when it is this old; 0 once it is judged
        self._lifted: list[int] = []  # squares whose pieces were seen to leave, the latest last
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
        return wrong + [square for square in self._lifted if square not in wrong]

    def check(self, pieces: bytearray) -> None:
        """Refuse, naming the squares, unless the table shows `pieces`."""
        if wrong := self.mismatches(pieces):
            import asks

            raise Refused("table", asks.corrections(self._robot.table, pieces, wrong))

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
        self._lifted, self._stirred, self.made = [], False, None

    def take(self, transfers: list[Step]) -> bool:
        """Whether the person has made this move already."""
        made, self.made = self.made, None
        return made == _route(transfers)

    def take_layout(self, layout: bytes) -> bool:
        """Whether the person has set this layout up already."""
        return self.take([]) and not self.mismatches(layout)

    def accept(self, explain: bool = True) -> None:
        """The steps were done by hand. What they did beside the board, no sensor has seen."""
        table = self._robot.table
        stock = table.places.stock
        beside = [step for step in table.steps if max(step[:2]) >= SQUARES]
        for source, target, piece in beside:
            if source < SQUARES or target >= SQUARES:
                table.unsure.add(target)
            elif table.places.discs:
                table.unsure.update([place for place in stock if stock[place] == piece])
        table.unsure.intersection_update(table.places.stores)
        if explain and beside and not table.places.discs:
            with Borrowed():
                import asks

                for chore in asks.chores(table, beside):
                    self._robot.app.say("note " + chore)
        table.finish(len(table.steps))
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
        self._lifted = [at for at in self._lifted if wrong and at not in gone] + gone

    def _judge(self, wrong: list[int], choices: Choices, start: bytes, late: bool) -> str | None:
        robot, table = self._robot, self._robot.table
        code = table.request
        if code and self._confirms(code):
            self._due_ms = self._settle_ms * robot.paused  # so that `resume` follows
            return "placed"
        if not wrong:
            go_on = self._stirred and robot.paused and not (code or robot.gantry.alarm)
            self._stirred = self._stirred and code != ""
            return "resume" if go_on else None

        unfinished = False
        if code in ("", "fix", "promotion") and not table.steps:
            unfinished = self._match(wrong, choices)
            if self.made is not None and unfinished and not late:
                self.made = None  # a rook's move may be the first half of castling
            elif self.made is not None:
                return self._choose()
        if table.layout != start and not mismatches(self._reading, start):
            self.made = []
            return "new"

        in_the_air = self._lifted == wrong
        if in_the_air or code not in ("", "fix", "promotion"):
            return None
        if not late and (unfinished or not any([self._reading[at] for at in wrong])):
            self._due_ms = self._settle_ms * _PATIENCE
            return None
        if code == "fix" and len(wrong) > 4:
            return None  # the person is probably setting the pieces up
        robot.ask("fix")
        return "illegal" if not code and len(self._lifted) <= 2 and len(wrong) <= 2 else None

    def _confirms(self, code: str) -> bool:
        """Whether the table shows what was asked, or all that is left to do."""
        table, reading = self._robot.table, self._reading
        if not (self._stirred or code in ("fix", "promotion")):
            return False
        asked, final = table.after(table.handed), table.after(len(table.steps))
        return not (mismatches(reading, asked) and mismatches(reading, final))

    def _match(self, wrong: list[int], choices: Choices) -> bool:
        """Set `made` and `options` to the moves that fit; give whether a longer one may follow."""
        changed, lifted = set(wrong), self._lifted
        unfinished, latest = False, -1
        self.options = []
        for text, transfers in choices():
            left = {transfer[0] for transfer in transfers if transfer[0] < SQUARES}
            reached = {transfer[1] for transfer in transfers if transfer[1] < SQUARES}
            if changed != left ^ reached:
                unfinished = unfinished or changed < left ^ reached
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
