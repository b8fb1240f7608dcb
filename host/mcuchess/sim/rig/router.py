"""Sits between the serial line and the firmware, and picks out the simulator's own lines.

Everything else passes through untouched. To keep replies in order it follows the protocol just
far enough to know which lines are still open: a `sim` line starts once all before it are closed,
and holds back all after it but `stop` and `halt`.
"""

from rig import commands
from rig.clock import clock
from rig.hand import SimError
from rig.hints import Callable, Task
from rig.leds import PERSISTENCE_US
from rig.machine import PWRON_RESET, Chip
from rig.table import Table
from rig.wire import Wire

_KEPT_BYTES = 1024  # of a line that is held back: plenty for the firmware to find it too long
_MOST_WAITING = 256


class Request:
    """One line from the client. `closed` receives its closing line in place of the client."""

    def __init__(self, text: bytes, closed: Callable[[bytes], None] | None = None) -> None:
        self.text = text
        self.unsent = text + b"\n"
        self.closed = closed
        self.is_sim = commands.is_sim(text)
        self.started = False
        self.hurried: Request | None = None  # for a `stop`: the last line that it has hurried
        self.closing: bytes | None = None


class Router:
    def __init__(self, wire: Wire, table: Table) -> None:
        self._table = table
        self.stdin = b""  # what the firmware has yet to read
        self.tasks = 0  # while any is under way, the clock may not stand still
        self.withheld: list[bytes] | None = None  # if a list, what the client is not to see yet
        self._wire = wire
        self._commands = commands.SimCommands(table)
        self._open: list[Request] = []  # in the order received
        self._with_firmware: list[Request] = []  # in the order passed on
        self._idle_tasks: list[Callable[[], None]] = []
        self._polled_tasks: list[Callable[[], None]] = []
        self._cut_during: Request | None = None
        self._cut = self._cut_power
        self._advancing = False
        self._typed = self._printed = b""
        self._passed = self._shown = 0  # how much of those unfinished lines has gone through

    # From the client

    def listen(self) -> None:
        """Sort what the wire has received."""
        wire = self._wire
        interrupt = wire.received.find(b"\x03")
        if interrupt >= 0:
            wire.take(interrupt + 1)
            self._typed, self._passed = b"", 0
            raise KeyboardInterrupt
        if self.withheld is not None or len(self._open) + len(self.stdin) // 64 > _MOST_WAITING:
            return
        data = wire.take(len(wire.received))
        start = 0
        for part in data.replace(b"\r", b"\n").split(b"\n")[:-1]:
            end = start + len(part)
            self._end_line(self._typed + part, data[end : end + 1])
            start = end + 1
        typed = self._typed + data[start:]
        could_be_ours = b"sim ".startswith(typed.lstrip().lower()[:4])
        if not could_be_ours and all(one.started and not one.is_sim for one in self._open):
            self.stdin += typed[self._passed :]  # so that a terminal gets its echo
            self._passed = min(len(typed), _KEPT_BYTES)
        self._typed = typed[:_KEPT_BYTES]

    def submit(self, request: Request) -> None:
        self._open.append(request)
        self._advance()

    def _end_line(self, text: bytes, ending: bytes) -> None:
        request = Request(text[:_KEPT_BYTES])
        request.unsent = text[self._passed :] + ending
        self._typed, self._passed = b"", 0
        if text.strip():
            self.submit(request)
        elif all(one.started and not one.is_sim for one in self._open):
            self.stdin += request.unsent

    def _advance(self) -> None:
        """Close what is finished, in order, and start whatever may start."""
        if self._advancing:
            return  # a `sim` line has closed at once; the loop below sees it, without recursion
        queue = self._open
        self._advancing = True
        while queue:
            head = queue[0]
            if head.closing is not None:
                queue.pop(0)
                (head.closed or self._show)(head.closing)
            elif head.is_sim and not head.started:
                head.started = True
                if commands.lets_board_act(head.text):
                    self._begin_command(head)
                self._run(self._perform(head.text), head)
            else:
                break
        self._advancing = False
        holding = False
        held: list[Request] = []
        for request in queue:
            if not request.is_sim and not request.started:
                if not holding:
                    self._pass_on(request)
                elif not self._overtake(request, held):
                    held.append(request)
            holding = holding or request.is_sim or request is self._cut_during

    def _overtake(self, request: Request, held: list[Request]) -> bool:
        """Let `stop` or `halt` act at once, and on the `held` lines as if the board had them."""
        word = request.text.lower().split()[0]
        if word == b"halt":
            while held:
                voided = held.pop()
                voided.started = True
                voided.closing = b"error halted by an emergency stop"
        elif word != b"stop":
            return False
        elif held:  # it keeps its place for them, and a copy hurries what is running now
            if request.hurried is not self._open[0]:
                request.hurried = self._open[0]
                self._pass_on(Request(b"stop", lambda closing: None))
            return False
        self._pass_on(request)
        return True

    def _pass_on(self, request: Request) -> None:
        request.started = True
        self._with_firmware.append(request)
        self.stdin += request.unsent
        if request.text.lower().split() in ([b"watch", b"on"], [b"watch", b"off"]):
            self._table.panel.watch(b"on" in request.text.lower())
        if not request.closed:
            self._begin_command(request)

    def _begin_command(self, request: Request) -> None:
        """Start the clocks of `sim cut` and `sim after`."""
        if self._commands.cut_us is not None:
            self._cut_during = request
            clock.after(self._commands.cut_us, self._cut)
            self._commands.cut_us = None
        later, self._commands.later = self._commands.later, []
        for delay_us, line in later:
            self._run(self._send_later(delay_us, line), None)

    def _send_later(self, delay_us: int, line: bytes) -> Task:
        yield delay_us
        if commands.is_sim(line):
            self._run(self._perform(line), None)
        else:
            self.submit(Request(line))

    # The simulator's own lines

    def _perform(self, line: bytes) -> Task:
        return self._commands.perform(line, lambda reply: self._show(reply.encode()))

    def _run(self, task: Task, request: Request | None) -> None:
        """Step a task by the clock; its end closes `request`."""

        def step() -> None:
            try:
                wait = next(task)
            except StopIteration:
                finish(b"ok")
            except SimError as why:
                code = "syntax" if isinstance(why, commands.UnknownCommand) else "argument"
                start = "error " + code if request else "note sim:"
                finish(("%s %s" % (start, why)).encode())
            else:
                if wait == commands.IDLE:
                    self._idle_tasks.append(step)
                elif wait == commands.POLLED:
                    self._polled_tasks.append(step)
                else:
                    clock.after(wait, step)

        def finish(closing: bytes) -> None:
            self.tasks -= 1
            if request is not None and request is self._cut_during:
                self._cut_power()
            elif request:
                request.closing = closing
                self._advance()
            elif closing != b"ok":
                self._show(closing)

        self.tasks += 1
        step()

    # From the firmware

    def write(self, data: bytes) -> None:
        if clock.dead:
            return
        *ended, self._printed = (self._printed + data).split(b"\n")
        for line in ended:
            shown, self._shown = self._shown, 0
            if shown:
                self._wire.send(line[shown:] + b"\n")
            else:
                self._from_firmware(line.rstrip(b"\r"))

    def _from_firmware(self, line: bytes) -> None:
        word = line.split(b" ", 1)[0]
        waiting = self._with_firmware
        if waiting and line == waiting[0].text and waiting[0].closed:
            return  # the echo of a line of our own
        if waiting and (word == b"ok" or word == b"error"):
            if waiting[0] is self._cut_during:
                self._cut_power()
            self._table.pieces.count_strays()
            waiting.pop(0).closing = line
            self._advance()
            return
        self._overhear(line)
        self._show(line)

    def _overhear(self, line: bytes) -> None:
        if line.split(b" ", 1)[0] in (b"note", b"ask", b"event", b"move") and max(line) < 128:
            self._commands.hand.hears(line.decode())

    def _show(self, line: bytes) -> None:
        if self.withheld is None:
            self._wire.send(line + b"\r\n")
        else:
            self.withheld.append(line)

    def release(self, heard: list[bytes]) -> None:
        """Show these lines, in one piece, and all that follows."""
        self.withheld = None
        self._wire.send(b"".join(line + b"\r\n" for line in heard))

    def firmware_polls(self) -> None:
        """It has drawn whatever it was going to."""
        while self._polled_tasks:
            self._polled_tasks.pop(0)()
        if self._table.panel.watched and not self._shown:
            for line in self._table.panel.events():
                self._show(line.encode())

    def before_time_stops(self) -> None:
        """A client that watches scanned lights is to be left with their whole picture."""
        if self._table.panel.watched and self._table.panel.scanned:
            clock.sleep(2 * PERSISTENCE_US)
            self.firmware_polls()

    def firmware_is_idle(self) -> None:
        """It has read everything and waits for more, so nothing that it was sent is still open."""
        if self.withheld is None and len(self._printed) > self._shown:
            self._wire.send(self._printed[self._shown :])
            self._shown = len(self._printed)
        if self._with_firmware:  # what it took for blank lines
            self._open = [one for one in self._open if one not in self._with_firmware]
            self._with_firmware = []
            self._advance()
        self._table.pieces.count_strays()
        steps, self._idle_tasks = self._idle_tasks, []
        for step in steps:
            step()
        self.firmware_polls()

    # Power

    def _cut_power(self) -> None:
        self._table.lose_power()
        self.withheld = [b"error power the power failed"]
        Chip.die(PWRON_RESET)

    def forget(self) -> None:
        """The firmware has stopped, and all that waited is void."""
        clock.cancel(self._cut)
        self._cut_during = None
        self._advancing = False
        self._open = []
        self._with_firmware = []
        self.stdin = self._printed = self._typed = b""
        self._passed = self._shown = 0
