"""Lines in, replies out. Runs one command at a time and closes each with `ok` or `error`.

Slow commands are generators. Between their steps the console reads the links, which is how
`stop` and `halt` act at once, and services the robot. That path allocates nothing while no
byte arrives, so it never starts the garbage collector under a moving carriage. For that its
functions are small: MicroPython takes a call's frame from the heap if it has over 11 words.
"""

import sys
import time

from base import heap
from base.errors import Locked, Refused
from base.events import ALARM, UNASKED_FAULT
from base.heap import TemporaryImports, collect_often, module, refill_caches
from hardware import watchdog
from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from base.types import Task
    from config.current import Settings
    from play.controller import GameController
    from play.robot import Transfer
    from protocol.link import Link
    from protocol.links import Links

_IDLE_MS = const(10)
_ARGS = const(4)  # its place among a command's possible arguments
# These stay in the heap, for when there is no time or no room to read flash.
_HALTED = "halted", "by an emergency stop", ALARM
_HEAP_FULL = "memory", "the heap is full; a smaller `hash`, or `eval tables`, makes room"


class Console:
    def __init__(self, links: Links, controller: GameController, settings: Settings) -> None:
        self._links = links
        self._controller = controller
        self._settings = settings
        self._halted_by: Link | None = None
        self._pondering: Task | None = None
        self._answered_at = time.ticks_ms()
        links.booting = False
        links.tx_buffer.moving = lambda: controller.robot.moving

    def run(self) -> None:
        """Serve until the input ends, which on a board it never does."""
        try:
            while True:
                link = self._links.next_sender()
                if link:
                    self._links.close(self._attempt(link))
                    self._answered_at = time.ticks_ms()
                elif self._links.ended:
                    return
                else:
                    self._idle()
                if self._halted_by:
                    self._close_halted(self._halted_by)
        finally:
            self._stop_pondering()  # which ends the second core's thread

    def _idle(self) -> None:
        controller, links = self._controller, self._links
        game = controller.game
        playing = game.demo and not controller.robot.waiting
        self._read(0 if playing else 1 if self._pondering else _IDLE_MS, True)
        for link in links.all:
            if link.waiting or self._halted_by:
                return
        try:
            controller.robot.service()
            reader = links.panel or controller.robot
            sensed = None
            if controller.trial is None:  # a builder's hands make no move, and give no order
                sensed = reader.poll(self._choices, game.usual_layout, self._earlier)
            lease = not (sensed or controller.robot.moving) and controller.lease
            if lease and 0 < lease[0] < time.ticks_diff(time.ticks_ms(), self._answered_at):
                sensed = "lease off"
            if not sensed and (links.all[0].hailed() or links.all[-1].hailed()):
                sensed = "chesslink hello"
            if links.app and not sensed:
                sensed = links.app.poll()
            if sensed:
                error = self._attempt(None, sensed)
            elif playing or game.out_of_time():
                error = self._attempt(None)
            else:
                self._ponder()
                return
        except Exception as fault:
            self._stop_pondering()
            error = self._explain(fault)
        if error:
            game.demo = 0
            controller.report("note %s" % error, UNASKED_FAULT, error)

    def _ponder(self) -> None:
        controller = self._controller
        if controller.game.may_ponder and not controller.robot.moving:
            controller.game.may_ponder = False
            self._pondering = controller.mode.ponder()
        if self._pondering:
            try:
                with TemporaryImports():
                    next(self._pondering)
            except StopIteration:
                self._pondering = None

    def _stop_pondering(self) -> None:
        if self._pondering:
            task, self._pondering = self._pondering, None
            task.close()
            self._controller.game.may_ponder = True

    def _choices(self) -> Iterator[tuple[str, list[Transfer]]]:
        self._stop_pondering()
        return self._controller.choices()

    def _earlier(self, plies: int) -> list[bytes] | None:
        self._stop_pondering()
        from play import retrace

        return retrace.layouts(self._controller, plies)

    def _attempt(self, link: Link | None, sensed: str = "") -> Refused | None:
        """Run the link's next line, or the sensed one, or else what the game has to do.

        It takes no callable, since each call costs 250 bytes of a Pico's stack.
        """
        error = None
        self._stop_pondering()
        with TemporaryImports():
            try:
                if link or sensed:
                    task = self._dispatch(link.pop() if link else sensed, not link)
                else:
                    task = self._controller.proceed()
                if task:
                    self._drive(task)
            except Exception as fault:
                error = self._explain(fault)
        if not self._controller.robot.moving:
            if not self._halted_by:  # the `halt` saves before its own closing line
                self._controller.save()
            refill_caches()
        collect_often(False)
        return error

    def _dispatch(self, line: str, sensed: bool = False) -> Task | None:
        controller = self._controller
        if self._links.app:
            from console.commands.app_lease import screen

            line = screen(line, controller, self._links, self._settings)
        word, _, args = line.partition(" ")
        word = word.lower()
        if word == "stop":
            controller.game.demo, controller.game.may_ponder = 0, False
            return None
        if sensed and word == "illegal":
            controller.illegal()
            return None
        if sensed and word == "aside":
            return controller.robot.step_aside()
        if sensed and word == "retract":
            from console.commands import game

            game.retract(controller, int(args))
            return None
        if sensed and line == "new":
            args = controller.game.person  # pieces put back ask for another game like the last
        from console.commands import LARGE, MODES, TABLE, USE_ENGINE

        at = TABLE.find(" %s " % word)
        if at < 0:
            return controller.play(line)
        group = TABLE[TABLE.rfind("\n", 0, at) + 1 : at].partition(":")[0]
        if group != controller.mode.name and group in MODES:
            raise Refused("mode", "%s needs `mode %s`" % (word, group))
        if group in USE_ENGINE:
            controller.game.check_offline()
        # Until its first yield: no motor may be held up.
        collect_often(group in LARGE or heap.small)
        function, wanted = module("console.commands." + group).COMMANDS[word]
        offered = controller, self._links, self._settings, controller.mode, args.strip()
        if args.strip() and _ARGS not in wanted:
            from base.arguments import no_arguments

            no_arguments(args)
        task: Task | None = function(*[offered[place] for place in wanted])
        return task

    def _drive(self, task: Task) -> None:
        try:
            for ms in task:
                collect_often(False)
                if self._controller.reply_is_void():
                    return
                while True:
                    if ms:
                        time.sleep_ms(min(ms, _IDLE_MS))
                    self._read(0, False)
                    if self._halted_by:
                        raise Refused(*_HALTED)
                    self._controller.robot.service()
                    self._controller.game.out_of_time()  # a running clock must be read now and then
                    ms -= _IDLE_MS
                    if ms <= 0:
                        break
        finally:
            task.close()

    def _read(self, wait_ms: int, one_line: bool) -> None:
        """With nothing running, what follows a line stays in the port's buffer."""
        watchdog.feed()
        busy = not one_line or self._controller.trial is not None
        if self._links.panel and self._links.panel.service(busy):
            wait_ms = 0
        self._halted_by = self._links.read(wait_ms, one_line)
        if self._halted_by:
            self._controller.robot.halt()

    def _close_halted(self, sender: Link) -> None:
        links = self._links
        self._halted_by = None
        self._stop_pondering()
        self._controller.game.interrupt()
        self._controller.save()
        while link := links.next_sender():
            try:
                with TemporaryImports():
                    link.pop()
                raise Refused(*_HALTED)
            except Refused as error:
                links.close(error)
        links.sender = sender
        links.close(None)

    def _explain(self, fault: Exception) -> Refused:
        controller = self._controller
        if controller.robot.moving:
            controller.robot.halt()
        if isinstance(fault, Refused):
            if isinstance(fault, Locked):
                controller.game.interrupt()
            return fault
        if isinstance(fault, MemoryError):
            return Refused(*_HEAP_FULL)
        sys.print_exception(fault)
        return Refused("internal", "%r" % fault)
