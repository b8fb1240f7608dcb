"""What the lights show, and which of them belong to a square."""

from base.heap import TemporaryImports
from micropython import const
from table.places import EMPTY, SQUARES

from panel.view import ADVICE, FROM, TO, WRONG

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Protocol

    from play.robot import Choices

    from panel.view import View

    class Driver(Protocol):
        def show(self, colours: list[int]) -> None: ...


_COLOURS = (0, 0x0000FF, 0x00FF00, 0xFFFF00, 0xFF0000)  # dark, FROM, TO, ADVICE, WRONG

# A light's place is 9 * rank + file: its square, or the square whose corner toward a1 it is on.
NOWHERE = const(81)


class Lights:
    def __init__(self, driver: Driver, places: bytes, corners: bool, view: View) -> None:
        self._driver = driver
        self.places = places  # of each LED
        self.corners = corners
        self._view = view
        self._options: dict[int, int] = {}  # marks for the pieces in the air
        self._shown: list[int] = []

    def follow(self, choices: Choices) -> None:
        """A hand has changed the table: find where the pieces that it holds may go."""
        view, hand = self._view, self._view.scene.hand
        self._options = {}
        if hand and hand.lifted and not view.scene.request:
            for _, transfers in choices():
                for source, target, _ in transfers:
                    if max(source, target) < SQUARES and not hand.steady[source]:
                        self._options[source], self._options[target] = FROM, TO

    def draw(self) -> None:
        alone = self._view.alone
        if alone is None:
            grid = bytearray(NOWHERE + 1)
            turned = (SQUARES - 1) * self._view.scene.table.turned
            for square, mark in self._marks().items():
                place = (square ^ turned) + ((square ^ turned) >> 3)
                for corner in (place, place + 1, place + 9, place + 10)[: 4 if self.corners else 1]:
                    grid[corner] = max(grid[corner], mark)
            colours = [_COLOURS[grid[place]] for place in self.places]
        else:
            colours = [_COLOURS[TO] * (at == alone) for at in range(len(self.places))]
        if colours != self._shown:
            self._shown = colours
            self._driver.show(colours)

    def _marks(self) -> dict[int, int]:
        view = self._view
        request, layout = view.scene.request, view.layout
        if view.marks is not None:
            return view.marks
        if request and not view.over():
            with TemporaryImports():
                from panel import request_lights

                return request_lights.marks(view.scene)
        marks = {}
        for square, piece in enumerate(view.before):
            if piece != layout[square]:
                marks[square] = FROM if layout[square] == EMPTY else TO
        for square in view.hanging:
            marks[square] = WRONG
        if view.check:
            marks[layout.find(b"k" if view.side else b"K")] = WRONG
        hand = view.scene.hand
        if hand and hand.lifted and not view.over():
            marks.update(self._options)
        for transfer in view.hint[2] if view.hint else ():
            marks.update({square: ADVICE for square in transfer[:2] if square < SQUARES})
        return marks
