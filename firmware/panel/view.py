"""What display, lights and menu know of the game, and what they have for the console to do.

A search moves the mode's pieces about, even on the person's time. So the position is copied when
an event says that it has changed, and is never read while drawing.
"""

from base.events import (
    ALARM,
    ASK,
    CHORE,
    COOLING,
    DRAW_DECLINED,
    GAME_DAMAGED,
    GAME_NOT_SAVED,
    HINT,
    INFO,
    LAMP_LIT,
    MOVE,
    NEW_GAME,
    NOTICE,
    PLACED,
    RESULT,
    STAND_IN,
    UNASKED_FAULT,
)
from micropython import const
from robot.requests import FINISH, FIX, NONE, UNFINISHED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator
    from typing import Any, Protocol

    from config.current import Settings
    from play.controller import GameController
    from play.robot import Choices
    from robot.scene import Scene

    class Lights(Protocol):
        """lights.py has them."""

        places: bytes
        corners: bool

        def follow(self, choices: Choices) -> None: ...
        def draw(self) -> None: ...

    # It yields the lines to show, and is sent each key; 0 when orders or a hand have had an effect.
    Dialog = Generator[list[str], int, None]

# What a square's light says. Where squares share a light, the highest wins.
FROM = const(1)  # a piece leaves
TO = const(2)  # a piece goes here, or may
ADVICE = const(3)
WRONG = const(4)  # a piece must come off or hangs, or a king is in check

_NOTED = (
    CHORE,
    STAND_IN,
    COOLING,
    LAMP_LIT,
    DRAW_DECLINED,
    GAME_NOT_SAVED,
    GAME_DAMAGED,
    UNASKED_FAULT,
    NOTICE,
)


class View:
    def __init__(self, controller: GameController, settings: Settings, scene: Scene) -> None:
        self.controller = controller
        self.settings = settings
        self.scene = scene
        self.lights: Lights | None = None
        self.columns = self.rows = 0  # of the display
        self.has_keys = False
        self.stale = True  # something has happened since the last drawing
        self.busy = False  # a command is running
        self.orders: list[str] = []  # commands for the console
        self.refused = False  # one of them was
        self.notes: list[tuple[Any, ...]] = []  # events with their details, until a key or a hand
        self.cause = ""  # of the last alarm
        self.layout = self.before = b""  # `before` the move that the lights show
        self.side = 0
        self.check = False
        self.last = self.san = ""  # the last move
        self.hint: tuple[Any, ...] = ()  # its two names, and its transfers
        self.hanging: list[int] = []  # squares, from `explain hanging`
        self.end_dialog()

    def end_dialog(self) -> None:
        self.dialog: Dialog | None = None
        self.lines: list[str] = []  # the dialog's
        self.marks: dict[int, int] | None = None  # the dialog's, by square
        self.alone: int | None = None  # while their order is taught: the one LED that is lit
        self.sensing = False  # the dialog reads the hand, so the robot does not

    def snapshot(self) -> None:
        """Only while the mode's position is the game's."""
        mode, moves = self.controller.mode, self.controller.game.moves
        self.layout, self.side, self.check = mode.layout(), mode.side(), mode.signal() != "clear"
        self.last = mode.recalled(moves[-1]) if moves else ""
        self.before, self.san, self.hint, self.hanging = b"", "", (), []

    def on_event(self, event: int, details: tuple[Any, ...]) -> None:
        self.stale = self.stale or event != INFO
        if event in (MOVE, NEW_GAME, ASK, ALARM, RESULT):
            self.end_dialog()
        if self.controller.game.online:
            self.hint, self.hanging = (), []
        if event == MOVE:
            before = self.layout
            self.snapshot()
            self.san = details[1]
            if self.scene.table.steps or not self.scene.hand:  # else the person has just made it
                self.before = before
        elif event == NEW_GAME:
            self.snapshot()
            self.notes = []
        elif event == HINT and self.controller.mode.layout() == self.layout:
            self.hint = details + (dict(self.controller.choices()).get(details[0], ()),)
        elif event == ALARM:
            self.cause = details[0]
        elif event == PLACED and self.scene.hand:
            self.before = b""
        elif event in _NOTED and not (event == CHORE and self.scene.request):
            self.notes = self.notes[-2:] + [(event,) + details]
            if event == UNASKED_FAULT:
                self.orders, self.refused = [], True

    def machines_turn(self) -> bool:
        game = self.controller.game
        return bool(game.demo or (game.person == ("black", "white")[self.side] and not game.online))

    def over(self) -> bool:
        """The game has ended, and the table has shown its last move or never will."""
        game = self.controller.game
        return bool(game.result and (game.verdict or self.scene.request in (NONE, FIX)))

    def action(self) -> str:
        """The command that OK stands for; `move` asks for one, and with none it is the menu."""
        scene, game = self.scene, self.controller.game
        if scene.gantry.alarm or scene.request == UNFINISHED:
            return "resume"
        if self.over() or scene.request in (FIX, FINISH):
            return ""
        if scene.request:
            return "placed"
        if self.machines_turn():
            return "" if game.demo else "resume" if game.reply_owed else "go"
        return "" if scene.hand else "move"
