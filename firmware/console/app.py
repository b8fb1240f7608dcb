"""A chess app that has the board, through a link that answers as a ChessLink.

It holds a lease that never runs out, since an app is silent while the person thinks. This object
alone keeps its code loaded, and the heap's budget has room only for what must answer at once. The
rest is in app_requests.py and commands/app_lease.py.
"""

from time import ticks_diff, ticks_ms

from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from play.controller import GameController
    from protocol.chesslink.port import Port
    from protocol.links import Links

# Lights count once they have stood this long, with the app told of the table as it is.
MOVE_MS = const(400)
TAKE_BACK_MS = const(1500)  # an app may light the person's move until it has accepted it

_EMPTY = const(46)  # "."


class App:
    def __init__(self, port: Port, links: Links, controller: GameController) -> None:
        self.port = port
        self.orders: list[str] = []  # commands for the console
        self.hold_ms = MOVE_MS  # 0 while the lights wait for a locked machine
        self.layout = b""  # the game's, when the table last showed it
        self.promoted = 0  # the game's plies after a promotion whose piece was a guess
        self._links, self._controller = links, controller
        self._lifted: object = None
        self._changed_at = port.changed_at

    def poll(self) -> str | None:
        """While nothing else is to be done: tell the app, and give the command that it asks for."""
        port, robot = self.port, self._controller.robot
        if self.has_left():
            return "chesslink off"
        if self.orders and not robot.waiting:
            return self.orders.pop(0)
        at_rest = self.look()
        port.service()
        if port.changed_at != self._changed_at:
            self._changed_at, self.hold_ms = port.changed_at, MOVE_MS
        if not (at_rest and port.lit_for and self.hold_ms) or robot.waiting or robot.moving:
            return None
        held = abs(ticks_diff(ticks_ms(), port.changed_at)) >= self.hold_ms
        return "chesslink lights" if held and port.told in (b"", self.layout) else None

    def look(self) -> bool:
        """Show the app the game, less the pieces in a hand. Gives whether no hand is at work."""
        port, controller = self.port, self._controller
        robot: Any = controller.robot
        scene = None if controller.profile == "none" else robot.scene
        hand = scene and scene.hand
        lifted = hand.lifted if hand else ()
        if port.stale or lifted is not self._lifted:
            port.stale, self._lifted = False, lifted
            if not (self.layout and (self.orders or (scene and scene.table.steps))):
                self.layout = controller.mode.layout()
            squares = bytearray(self.layout)
            for square in lifted:
                squares[square] = _EMPTY
            port.show(bytes(squares), bool(scene and scene.table.turned))
        return not (hand and (hand.stirred or hand.due_ms))

    def has_left(self) -> bool:
        link = self.port.link
        if link not in self._links.all:  # a UART that has been closed
            link.diverted = None
        return not link.diverted
