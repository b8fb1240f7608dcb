"""The board: staying connected, reading its state, taking it over, and bringing it to a game.

The board is the only authority, so picking a game up again is just asking.
"""

import contextlib
import functools
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from mcuchess.formats.pgn import parse_move
from mcuchess.formats.textfile import printable
from mcuchess.game import Game
from mcuchess.link import LEASE_ENDED, Connect, Link, LinkLost, Refusal, Reply, fields, value_of
from mcuchess.problems import Problem
from mcuchess.session import readers, sync
from mcuchess.session.archive import Archive
from mcuchess.session.state import State

RETRY_SECONDS = 1.0
# Masters play on past repetitions, and a game that is judged elsewhere must not end on time.
NO_LIMITS = {"draws": "off", "clock": "0"}
REMEDIES = ("placed", "resume", "home")  # A person's answers to a request or an alarm.
UNATTENDED = "Run it in a terminal, to answer."
UNSOLICITED = ("ready", "note", "event", "move", "info", "result", "rule")
GAME_CHANGES = ("move ", "result ", "event game ")


class Board(contextlib.AbstractContextManager["Board"]):
    """Listeners get each line with the state after it, or an empty line for any other change."""

    link: Link

    def __init__(
        self, connect: Connect, archive: Archive | None = None, timeout: float | None = None
    ) -> None:
        """`timeout` is how many seconds to wait for a lost board; None waits for ever."""
        self.state = State()
        self.listeners: list[Callable[[str, State], None]] = []
        self.archive = archive or Archive()
        self.held = False  # `hold` is in force.
        self.overrides: dict[str, str] = {}  # The settings that are, through `use`.
        self.closing = threading.Event()  # The program ends, so a lost link stays lost.
        self._connect, self._timeout = connect, timeout
        self._connection = contextlib.ExitStack()
        self._changed = threading.Condition()
        self._refreshing = threading.Lock()
        self._in_sync = False  # Every change of the board's game has been heard.
        self._hidden = ""  # The first word of a reply that is not for the listeners.
        self._report: list[str] = []
        self._report_end = "history"  # The first word of its last line.
        self._full_report: list[str] = []  # The last that came with a history.
        self._aside: Reply | None = None  # To the latest question that was not about the game.
        self._withheld: list[str] = []  # What has been thought meanwhile, since any move.

    def __enter__(self) -> "Board":
        self._open_link()
        return self

    def __exit__(self, *details: Any) -> None:
        self._connection.__exit__(*details)

    def stay_connected(
        self, serve: Callable[[bool], None], on_lost: Callable[[LinkLost], None]
    ) -> None:
        """Call `serve(False)`, and `serve(True)` whenever the link has been lost and is back."""
        is_back = False
        while True:
            try:
                return serve(is_back)
            except LinkLost as lost:
                if self.link.simulated:  # A simulator that has stopped does not come back.
                    raise
                self._connection.close()
                if not self.closing.is_set():
                    on_lost(lost)
            if not (is_back := self._reconnect()):
                return None

    def update(self, **changes: Any) -> None:
        with self._changed:
            self._publish("", replace(self.state, **changes))

    def command(self, text: str) -> list[str]:
        return self.link.command(text)

    def command_aside(self, text: str) -> list[str]:
        """Search another position. Gives the thoughts, which listeners get marked as `ASIDE`."""
        with self._changed:
            self._withheld, self._aside = [], self.link.send(text)
        self._aside.wait()
        return self._withheld

    def query(self, text: str, word: str) -> str:
        """The reply that starts with `word`, which the listeners do not get."""
        self._hidden = word
        try:
            return self.link.query(text)
        finally:
            self._hidden = ""

    def setting(self, key: str) -> str:
        return self.query(f"get {key}", key)

    def refresh(self, settings: bool = False) -> None:
        """Ask how things stand; for the moves, only if some may have been missed."""
        with self._refreshing:
            try:
                if self._in_sync:
                    self._report_end = "ok"
                    self.command("state")
                if not self._in_sync:
                    self._report_end = "history"
                    # Both at once, or a self-playing board would think for a move in between.
                    for reply in (self.link.send("state"), self.link.send("history")):
                        reply.wait()
            finally:
                self._report = []
        if not self.state.clock:
            self.update(time_control="")
        elif settings or not self.state.time_control:
            self.update(time_control=f"{self.setting('clock')}+{self.setting('increment')}")

    def boot_notes(self) -> tuple[str, ...]:
        """The notes of the handshake, but for those that have come again with the state."""
        notes = (printable(line[5:]) for line in self.link.greeting if line.startswith("note "))
        return tuple(note for note in notes if note not in self.state.chores)

    def save_game(self) -> None:
        """Before the board's game is replaced. An online game is kept where it is played."""
        self.refresh(settings=True)
        if self.state.game.moves and not self.state.online:
            self.archive.detach()
            self.archive.update(self.state)
            self.archive.ensure_saved()

    def disown(self, state: State) -> None:
        """The game that stays on the board was a program's, and nobody need save it."""
        self.archive.ignore(state)
        self.archive.close()

    def take_over(self, settings: Mapping[str, str] = {}, mode: str = "chess") -> None:
        """Save the board's game, and hold the board in that mode."""
        self.save_game()
        if self.state.demo:
            self.command("stop")
        if self.state.game.mode != mode:
            self.command(f"mode {mode}")
            self.refresh()
        self.hold(settings)

    def hold(self, settings: Mapping[str, str] = {}, wait: bool = True) -> None:
        """The machine makes no move of its own, and has these settings, while the link lasts.

        With settings of its own, the program plays its own games, which the board need not keep.
        """
        send = self.command if wait else self.link.send
        self.held = True
        try:
            self.link.lease(wait)
            send("sides manual")
            if settings:
                send("archive off")
            for key, value in dict(settings).items():
                send(f"use {key} {value}")
                self.overrides[key] = value
        except Refusal:
            self.held = False
            raise

    def release(self) -> None:
        """Give the board its own settings back."""
        overrides, self.overrides, self.held = self.overrides, {}, False
        for key in overrides:
            self.command(f"use {key}")
        if overrides:
            self.command("archive on")

    def set_up(self, start: str) -> None:
        """Whatever the board's `variant` is: the text itself says which game this is."""
        shuffles = self.setting("variant") == "chess960"
        if shuffles:
            self.command("use variant standard")
        try:
            self.command(f"setup {start}")
        finally:
            if shuffles:
                self.command("use variant")

    def step_to(self, target: Game, command: str | None = None) -> bool:
        """Send the next command on the way to `target`, or this one. False if it is there."""
        command = command or sync.next_command(self.state.game, target)
        if command and command.startswith("setup "):
            self.set_up(start := command.removeprefix("setup "))
            self.refresh()
            if sync.base_ply(self.state.game, target) is None:
                raise Problem(f"the board has not taken the position {start}")
        elif command:
            self.command(command)
        return bool(command)

    def play_typed(self, text: str) -> None:
        """Make one move, to which the machine does not reply."""
        self.refresh()
        game = self.state.game
        try:
            move = parse_move(game.board(), text).uci() if game.is_chess else text
        except ValueError as error:
            raise Problem(printable(str(error))) from error
        self.hold()
        self.command(move)

    def command_unattended(self, line: str) -> None:
        """Nobody is there to answer a request, unless it is the simulator's hand."""
        while asked := value_of("ask", self.command(line)):
            if not self.state.simulated:
                raise Problem(f"the board needs a hand: {asked}", UNATTENDED)
            self.command("sim obey")
            line = "placed"

    def _open_link(self) -> None:
        self.link, self._in_sync = self._connection.enter_context(self._connect()), False
        self._reset()
        self.link.listeners.append(self._receive)
        self.update(link=self.link.name, link_error="")

    def _reconnect(self) -> bool:
        """False if the program ends first."""
        lost_at = time.monotonic()
        while not self.closing.wait(RETRY_SECONDS):
            try:
                self._open_link()
                return True
            except Problem:
                if self._timeout and time.monotonic() - lost_at > self._timeout:
                    raise
        return False

    def _reset(self) -> None:
        """The board is newly connected, has restarted, or has let the lease expire."""
        self.held, self.overrides = False, {}

    def _publish(self, line: str, state: State) -> None:
        self.state = state
        for listener in self.listeners:
            listener(line, state)
        self._changed.notify_all()

    def _receive(self, line: str) -> None:
        word, line = line.partition(" ")[0], printable(line)
        in_report = word == "state" or (self._report and word not in UNSOLICITED)
        if in_report and self._refreshing.locked():
            self._collect(word, line)
        else:
            self._apply(word, self._set_aside(line))

    def _set_aside(self, line: str) -> str:
        """The board may be choosing a move when it is asked. Those thoughts are the game's."""
        with self._changed:
            if not self._aside or self._aside.closed.is_set():
                return line
            if line.startswith(readers.THOUGHTS):
                self._withheld.append(line)
                return readers.ASIDE + line
            if line.startswith("move "):
                self._publish("", functools.reduce(readers.after, self._withheld, self.state))
                self._withheld = []
            return line

    def _apply(self, word: str, line: str) -> None:
        """A refusal is reported by whoever sent the command."""
        with self._changed:
            after = readers.after(self.state, line)
            if line.startswith(("ready ", *GAME_CHANGES)):
                self._in_sync = self._in_sync and _is_complete(line, self.state, after)
            self._publish("" if word in ("error", self._hidden) else line, after)
        if word == "ready" or line == LEASE_ENDED:
            self._reset()

    def _collect(self, word: str, line: str) -> None:
        """Hold a report back until it is whole, so that no screen shows half of one."""
        self._report.append(line)
        if word != self._report_end:
            return
        report, self._report = self._report, []
        with self._changed:
            if word == "history":
                self._full_report = report
            self._in_sync = word == "history" or readers.has_game_of(self.state, report)
            if self._in_sync:
                self._publish("", functools.reduce(readers.after, report, self.state))


def _is_complete(line: str, before: State, after: State) -> bool:
    """Whether the line alone has brought the game up to date."""
    if line.startswith("event game"):
        return fields(line).get("plies") == str(len(after.game.moves))
    return line.startswith("result") or len(after.game.moves) > len(before.game.moves)
