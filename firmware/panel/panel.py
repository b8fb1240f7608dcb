"""Joins display, lights and keys to the console's loop. protocol/links.py says what it calls.

While a motor runs or a coil is on, it only reads the buttons, and allocates nothing.
"""

import sys
from time import ticks_diff, ticks_ms

from base.heap import TemporaryImports
from hardware.keys import BACK, Keys
from micropython import const

from panel.view import View

TYPE_CHECKING = False
if TYPE_CHECKING:
    from play.robot import Choices, Earlier
    from protocol.links import Links

    from panel.screen import Screen

_TICK_MS = const(250)  # for the clocks, the pages, and a display that has come back


class Panel:
    def __init__(self, links: Links, view: View, screen: Screen | None, keys: Keys | None) -> None:
        self._links = links
        self.view = view
        self.on_event = view.on_event
        self._screen = screen
        self._keys = keys
        self._key = 0  # pressed, and not yet acted on
        self._ordered = False  # the dialog has yet to hear that its orders are done
        self._touched: object = None  # the hand's reading that was last shown
        self._drawn_at = ticks_ms()

    def service(self, busy: bool) -> bool:
        view, keys = self.view, self._keys
        moving = view.controller.robot.moving
        if keys and keys.encoder:
            keys.encoder.listen(not moving)
        if busy != view.busy:
            view.busy, view.stale, self._links.stop_requested = busy, True, False
        if keys and not self._key and (key := keys.read()):
            if view.controller.game.demo or not busy:
                self._key = key
            elif key == BACK:
                self._links.stop_requested = True
        if moving:
            return False
        if view.stale or not 0 <= ticks_diff(ticks_ms(), self._drawn_at) < _TICK_MS:
            self._draw()
        return bool(view.orders or self._key or self._ordered)

    def poll(self, choices: Choices, start: bytes, earlier: Earlier) -> str | None:
        view = self.view
        hand = view.scene.hand
        key, self._key = self._key, 0
        nudged, self._ordered = self._ordered, False
        if hand and hand.steady is not self._touched:
            self._touched, view.stale, nudged = hand.steady, True, True
            if hand.lifted:
                view.notes, view.before = [], b""
            if view.lights:
                view.lights.follow(choices)
        if key and view.controller.game.demo and not view.scene.request:
            view.orders = ["stop"]
        elif (key or (nudged and view.dialog)) and not view.orders:
            choices()  # which ends the pondering, so that a dialog may ask the mode
            with TemporaryImports():
                from panel import keypress

                keypress.press(view, self._screen, key)
        command = None
        if view.orders:
            command, self._ordered = view.orders.pop(0), True
        elif not view.sensing:
            command = view.controller.robot.poll(choices, start, earlier)
        elif hand:
            hand.settled(view.scene.table.pieces, False)
        view.stale = view.stale or bool(command)
        return command

    def close(self) -> None:
        if self._keys and self._keys.encoder:
            self._keys.encoder.listen(False)
        if self.view.lights:
            self.view.alone = -1
            self.view.lights.draw()

    def _draw(self) -> None:
        view = self.view
        stale, view.stale, self._drawn_at = view.stale, False, ticks_ms()
        try:
            if stale and view.lights:
                view.lights.draw()
            if self._screen:
                self._screen.draw(stale)
        except MemoryError:
            view.stale = stale and view.busy  # the command's code will make room
        except Exception as error:  # the game matters more than its picture
            sys.print_exception(error)
