"""The board as a widget: it shows a Scene, and reports the squares that the mouse touches."""

from dataclasses import dataclass, replace

import chess
from textual import events
from textual.geometry import Size
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from mcuchess.game import Game
from mcuchess.screen.picture import SCALES, Picture, Scene, squares_at

RESERVED = Size(38, 6)  # What the rest of the screen needs.


class BoardView(Widget):
    ALLOW_SELECT = False

    @dataclass
    class Touched(Message):
        """A button went down on a square, or a drag ended on one."""

        square: int
        dropped: bool
        erase: bool = False

    def __init__(self) -> None:
        super().__init__()
        self.scene = Scene()
        self.scale = SCALES[-1]
        self.preferred: set[int] = set()  # Preferred where a cell lies half in each of two.
        self._hover: int | None = None
        self._pressed: int | None = None
        self._picture: Picture | None = None

    def fit(self, screen: Size) -> None:
        room = screen - RESERVED
        scales = SCALES[-2:] if self.app.no_color else SCALES  # Letters cannot grow.
        fitting = (s for s in scales if s.width <= room.width and s.height <= room.height)
        self.scale = next(fitting, SCALES[-1])
        self.styles.width, self.styles.height = self.scale.width, self.scale.height
        self._redraw()

    def show(self, scene: Scene) -> None:
        if scene != self.scene:
            self.scene = scene
            self._redraw()

    def render_line(self, y: int) -> Strip:
        if y >= self.scale.height:
            return Strip.blank(self.size.width)
        if not self._picture:
            hover = {"hover": {self._hover}} if self._hover is not None else {}
            scene = replace(self.scene, marks=self.scene.marks | hover)
            self._picture = Picture(scene, self.scale, colour=not self.app.no_color)
        return Strip(self._picture.row(y), self.scale.width).apply_style(self.rich_style)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self._pressed = self._square_under(event)
        if self._pressed is not None:
            self.post_message(self.Touched(self._pressed, dropped=False, erase=event.button == 3))

    def on_mouse_up(self, event: events.MouseUp) -> None:
        pressed, self._pressed = self._pressed, None
        if pressed is None or pressed in self._squares_under(event):
            return
        if (square := self._square_under(event)) is not None:
            self.post_message(self.Touched(square, dropped=True))

    def on_mouse_move(self, event: events.MouseMove) -> None:
        self._hover_over(self._square_under(event))

    def on_leave(self) -> None:
        self._hover_over(None)

    def _hover_over(self, square: int | None) -> None:
        if square != self._hover:
            self._hover = square
            self._redraw()

    def _squares_under(self, event: events.MouseEvent) -> list[int]:
        return squares_at(event.x, event.y, self.scale, self.scene.flipped)

    def _square_under(self, event: events.MouseEvent) -> int | None:
        return max(self._squares_under(event), key=self.preferred.__contains__, default=None)

    def _redraw(self) -> None:
        self._picture = None
        self.refresh()


def choose_move(
    game: Game, source: int | None, touch: BoardView.Touched
) -> tuple[int | None, str, bool]:
    """The square that is now selected; any move, legal or not; and whether it promotes."""
    board, square = game.board(), touch.square
    own = board.color_at(square) == board.turn
    moves = [] if source is None else game.targets().get(source, {}).get(square, [])
    if source is None or (own and not moves):  # A king castles onto its rook.
        return square if own and square != source and not touch.dropped else None, "", False
    move = moves[0][:4] if moves else chess.square_name(source) + chess.square_name(square)
    return source, move, len(moves) > 1
