"""Carries out what the player types, on a thread of its own, so that no screen ever waits.

The session owns the link: it connects, reconnects, and after every command asks the board for
its state. The board is the only authority, so picking a game up again is just asking.
"""

import contextlib
import functools
import queue
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import Any

from mcuchess.formats.textfile import printable
from mcuchess.link import LEASE_ENDED, Link, LinkLost, Refusal, fields
from mcuchess.play.archive import Archive
from mcuchess.play.director import Director
from mcuchess.play.game import Game
from mcuchess.play.state import CLOCK_KEYS, State
from mcuchess.play.words import sentence
from mcuchess.problems import Problem, describe

RETRY_SECONDS = 1.0
PARTING_SECONDS = 15.0  # For the pieces that are on their way to arrive.
AT_ONCE = ("stop", "halt")
INTERRUPTING = ("new", "undo", "resign", "mode", "setup", "open", "next", "previous", "retry")
UNASKED = ("ready", "note", "event", "move", "info", "result", "rule")
CHANGES = ("move ", "result ", "event game ")
NEWS = ("ready ", "move ", "result ", "alarm ", "ask ", "event game", "event placed", LEASE_ENDED)

Listener = Callable[[str, State], None]
Job = tuple[str, ...]  # Typed lines, carried out until one is refused. Empty: only look again.


class Session:
    """Listeners get each line with the state after it, or an empty line for any other change."""

    def __init__(
        self,
        connect: Callable[[], AbstractContextManager[Link]],
        director: Director,
        archive: Archive,
        patience: float | None = None,
    ) -> None:
        """`patience` is how many seconds to wait for a lost board; None waits for ever."""
        self.state = State()
        self.listeners: list[Listener] = []
        self.archive = archive
        self.failure: BaseException | None = None
        self.refusal: Problem | None = None  # Why the last job, or the last step, was cut short.
        self.ended = False
        self.opening = ""  # A line for the terminal to carry out as if it had been typed first.
        self._connect = connect
        self.director = director
        self._patience = patience
        self._link: Link | None = None
        self._jobs: queue.SimpleQueue[Job] = queue.SimpleQueue()
        self._changed = threading.Condition()
        self._closing = threading.Event()
        self._prepared = False
        self._stale = True  # Something has happened since the last look.
        self.stalled = False  # The director was refused, and waits for something to change.
        self._looking = False
        self._in_step = False  # Every change of the board's game has been heard.
        self._unsaved: Game | None = None  # The last game that was said not to be saved.
        self._unseen = ""  # The first word of an answer that is not for the player.
        self._typed_since_look = False
        self._report: list[str] = []
        self._report_ends = "history"  # The first word of its last line.
        self._last_report: list[str] = []  # The last that came with a history.
        self._worker = threading.Thread(target=self._work, name="session", daemon=True)

    def start(self) -> None:
        self._worker.start()

    def submit(self, *lines: str) -> None:
        """Queue typed lines; `stop` and `halt` act at once. Never blocks."""
        job = tuple(line.strip() for line in lines if line.strip())
        words = [line.split()[0].lower() for line in job]
        if self.state.trouble:
            self.tell("error link not sent: there is no link to the board")
            return
        if len(job) == 1 and job[0].lower() in AT_ONCE:
            self._interrupt(words[0])
            job, self._stale = (), True
        elif set(words) & set(INTERRUPTING) and (self.state.busy or self.state.demo):
            self._interrupt("stop")
        with self._changed:
            self._jobs.put(job)
            self.update(busy=True)

    def wait(self, until: Callable[[State], bool] = lambda state: not state.busy) -> None:
        """Block until the state is as wished, or the session has ended."""
        with self._changed:
            self._changed.wait_for(lambda: self.ended or until(self.state))

    def close(self) -> list[str]:
        """Gives the PGN of each game that could not be saved."""
        self._closing.set()
        if self.state.busy or self.state.demo:
            self._interrupt("stop")
        self._jobs.put(())
        self.director.close()
        if self._link:
            self._worker.join(PARTING_SECONDS)
        return self.archive.close()

    def tell(self, line: str) -> None:
        """Pass a line on as if the board had sent it."""
        with self._changed:
            self._publish(printable(line), self.state.after(line))

    def update(self, **changes: Any) -> None:
        with self._changed:
            self._publish("", replace(self.state, **changes))

    def command(self, text: str) -> list[str]:
        """Send a line and wait. For the director, on the session's thread."""
        assert self._link
        return self._link.command(text)

    def setting(self, key: str) -> str:
        """A setting's value, unseen by the player; empty if the firmware is too old for it."""
        assert self._link
        self._unseen = key
        try:
            return self._link.query(f"get {key}")
        except Refusal as refusal:
            if refusal.code != "setting":
                raise
            return ""
        finally:
            self._unseen = ""

    def obey(self, line: str) -> None:
        """Carry a line out as if it had been typed. For the director, like the next two."""
        self.director.obey(self, line)

    def vacate(self) -> None:
        """End whatever has the table: a replay, a puzzle, the analysis."""
        self.director.vacate(self)

    def save_game(self) -> None:
        """The board's game is about to be replaced. It has been kept move by move."""
        try:
            self.archive.secure()
        except Problem as problem:
            ways = "Make room, or type `save FILE`; the same command again goes on regardless"
            raise Problem(problem.fault, ways) from problem
        self.archive.turn_over()

    def wake(self) -> None:
        """From any thread: the director has news."""
        self.stalled = False
        self._look_again()

    def lease(self) -> None:
        """Have the board take `sides manual` and `use` back, however this program ends."""
        assert self._link
        self._link.lease()

    def examine(self, ply: int | None) -> None:
        with self._changed:
            if ply != self.state.examined:
                self._publish("", self.state.examining(ply))

    def look(self) -> None:
        """Ask the board how things stand; for its moves, only if some may have been missed."""
        assert self._link
        self._looking, self._stale = True, False
        try:
            if self._in_step:
                self._report_ends = "ok"
                self._link.command("state")
            if not self._in_step:
                self._report_ends = "history"
                # Both at once, or a self-playing board would think for a move in between.
                for reply in (self._link.send("state"), self._link.send("history")):
                    reply.wait()
            if not self.state.clock:
                self.update(time_control="")
            elif self._typed_since_look or not self.state.time_control:
                self.update(time_control="+".join(map(self.setting, CLOCK_KEYS)))
        finally:
            self._looking, self._typed_since_look, self._report = False, False, []

    def _publish(self, line: str, state: State) -> None:
        self.state = self.director.colour(state)
        if self._in_step and line.startswith(CHANGES):
            self._keep_at_once(line)
        for listener in self.listeners:
            listener(line, self.state)
        self._changed.notify_all()

    def _interrupt(self, word: str) -> None:
        if self._link:
            self._link.send(word)
        if word == "halt":
            with contextlib.suppress(queue.Empty):
                while True:
                    self._jobs.get_nowait()
        self.director.interrupt()

    def _hear(self, line: str) -> None:
        """Take a line from the link. A refusal is told by whoever sent the command."""
        word = line.partition(" ")[0]
        line = printable(line)
        if self._looking and (word == "state" or (self._report and word not in UNASKED)):
            self._collect(line)
            return
        with self._changed:
            after = self.state.after(line)
            if line.startswith(("ready ", *CHANGES)):
                self._in_step = self._in_step and _is_followed(line, self.state, after)
            quiet = word in ("error", self._unseen)
            self._publish("" if quiet else line, after)
        if word == "ready" or line == LEASE_ENDED:
            self._prepared = False
        if line.startswith(NEWS):
            self.stalled = self.stalled and word in ("ask", "alarm")
            self._look_again()

    def _collect(self, line: str) -> None:
        """Hold a report back until it is whole, so that no screen shows half of one."""
        self._report.append(line)
        if line.partition(" ")[0] != self._report_ends:
            return
        report, self._report = self._report, []
        with self._changed:
            if self._report_ends == "history":
                self._last_report = report
            self._in_step = report is self._last_report or self.state.has_game_of(report)
            if self._in_step:
                self._publish("", functools.reduce(State.after, report, self.state))

    def _look_again(self) -> None:
        self._stale = True
        if self._jobs.empty():
            self._jobs.put(())

    def _work(self) -> None:
        try:
            self._keep_connected()
        except BaseException as error:  # Raised again by the thread that shows it.
            self.failure = error
        finally:
            self.ended = True
            self.update(busy=False)

    def _keep_connected(self) -> None:
        lost_at = None
        while not self._closing.is_set():
            try:
                with self._connect() as link:
                    if lost_at:
                        self.tell("note the link is back")
                    lost_at = None
                    self._serve(link)
            except Problem as problem:
                if self.state.link == "simulator" or not (self.state.link or lost_at):
                    raise
                lost_at = lost_at or time.monotonic()
                if self._patience and time.monotonic() - lost_at > self._patience:
                    raise
                if self.state.link and "REPL" in problem.fault:
                    self.tell(f"note {problem.fault}")  # The cause outlasts the restart.
                if self.state.link:
                    trouble = f"{sentence(problem.fault)}. {problem.remedy} Reconnecting..."
                    self.update(link="", trouble=trouble, carriage=None, busy=True)
                self._closing.wait(RETRY_SECONDS)

    def _serve(self, link: Link) -> None:
        self._link = link
        self._prepared, self._stale, self._in_step = False, True, False
        link.listeners.append(self._hear)
        link.on_lost = self._look_again
        self.update(link=link.name, trouble="")
        try:
            job: Job | None = ()
            while not self._closing.is_set():
                self._carry_out(job)
                job = self._next_job()
            self.director.leave(self)
            link.send("watch off")
            link.drain()
        finally:
            self._link = None

    def _next_job(self) -> Job | None:
        """The next typed job, or None when it is the director's turn."""
        with self._changed:
            delay = None if self.stalled else self.director.due(self.state)
            if self._jobs.empty():
                self.update(busy=delay is not None, progress=None, moving=False)
        if delay is not None and self.state.opponent:
            return None  # A move that was typed ahead must not be played as the opponent's.
        try:
            return self._jobs.get(timeout=delay)
        except queue.Empty:
            return None

    def _carry_out(self, job: Job | None) -> None:
        if job == () and not self._stale:
            return
        self.refusal = None if job != () else self.refusal
        with self._reporting():
            if not self._prepared:
                self._prepare()
            if job is None:
                self.director.act(self)
            for line in job or ():
                self._typed_since_look = True
                self.director.obey(self, line)
        if job != ():
            self.stalled = job is None and self.refusal is not None
        with self._reporting():
            self.look()
            self.director.review(self)
            self._keep()

    def _prepare(self) -> None:
        """Say again all that the board forgets when it restarts."""
        self._in_step = False
        self.archive.turn_over()
        self.command("watch on")
        self._unseen = "level"
        with contextlib.suppress(Refusal):  # Older firmware has no ratings.
            self.command("levels")
        self._unseen = ""
        self.look()
        self._prepared = True
        self._greet()
        self._keep_newcomer()
        self._keep()
        self.director.prepare(self)

    def _greet(self) -> None:
        """Pass on the notes of the handshake. Requests and alarms have come with the state."""
        assert self._link
        heard, self._link.greeting = self._link.greeting, []
        notes = (printable(line[5:]) for line in heard if line.startswith("note "))
        greeting = tuple(note for note in notes if note not in self.state.chores)
        for note in greeting:
            self.tell(f"note {note}")
        if greeting:
            self.update(greeting=greeting)

    def _keep(self) -> None:
        with self._changed:
            state, own = self.state, self.director.record(self.state)
            if not own or own.game_id != state.game_id:
                self.archive.pass_over(state)
            if own:
                self.archive.note(own)
            try:
                self.archive.flush()
                self._unsaved = None
            except Problem as problem:
                if self._unsaved != state.game:
                    self._unsaved = state.game
                    self.tell(f"note the game is not being saved: {problem.fault}")

    def _keep_at_once(self, line: str) -> None:
        """A move is on the disk before it is on the screen. `_keep` will tell of a failure."""
        own = self.director.record(self.state)
        if own and (not line.startswith("result") or self.archive.holds(own.game)):
            with contextlib.suppress(Problem):
                self.archive.keep(own, settled=False)

    def _keep_newcomer(self) -> None:
        """A game may have been played on the board while a replay or puzzle had no link to it."""
        with self._changed:
            state = self.state
            if self.director.record(state) or state.online or self.archive.has_passed_over(state):
                return
            bare = State(link=state.link, time_control=state.time_control)
            self.archive.note(functools.reduce(State.after, self._last_report, bare))

    @contextlib.contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except LinkLost:
            raise
        except (Problem, OSError) as error:
            self.refusal = error if isinstance(error, Problem) else Problem(describe(error))
            code = error.code if isinstance(error, Refusal) else "host"
            self.tell(f"error {code} " + describe(error).replace("\n", ". "))


def _is_followed(line: str, before: State, after: State) -> bool:
    """Whether the line alone has brought the game up to date."""
    if line.startswith("event game"):
        return fields(line).get("plies") == str(len(after.game.moves))
    return line.startswith("result") or len(after.game.moves) > len(before.game.moves)
