"""The session's thread, so that no face ever waits: it keeps the link, runs the jobs and the
activity's steps, and saves the game after each.
"""

import contextlib
import functools
import queue
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from dataclasses import replace
from typing import Generic, TypeVar

from mcuchess.formats.textfile import printable
from mcuchess.game import Game
from mcuchess.link import LEASE_ENDED, Connect, LinkLost, Refusal
from mcuchess.problems import Problem, describe
from mcuchess.session import readers
from mcuchess.session.activity import Activity, Handler
from mcuchess.session.archive import Archive
from mcuchess.session.board import GAME_CHANGES, Board
from mcuchess.session.fetch import Fetcher
from mcuchess.session.items import Item
from mcuchess.session.state import ActivityView, State
from mcuchess.session.words import sentence

CLOSE_SECONDS = 15.0  # For the pieces that are on their way to arrive.
EVENTS = ("ready ", *GAME_CHANGES, "alarm ", "ask ", "event placed", LEASE_ENDED)

NO_LINK = "not sent: there is no link to the board"

Job = Callable[[], object]
Result = TypeVar("Result")


class Call(Generic[Result]):
    """A job whose result, or refusal, goes to the one who asked for it, and to no listener."""

    def __init__(self, work: Callable[[], Result]) -> None:
        self.future: Future[Result] = Future()
        self.future.set_running_or_notify_cancel()  # It is carried out even if nobody waits.
        self._work = work
        self._outcome: Callable[[], None] | None = None

    def __call__(self) -> None:
        try:
            self._outcome = functools.partial(self.future.set_result, self._work())
        except Exception as error:
            self._outcome = functools.partial(self.future.set_exception, error)
            if isinstance(error, LinkLost):
                raise

    def settle(self, why_not_run: Problem) -> None:
        if self._outcome:
            self._outcome()
        else:
            self.future.set_exception(why_not_run)


class Core(Board):
    """What the activities have of the session."""

    def __init__(self, connect: Connect, archive: Archive, timeout: float | None) -> None:
        super().__init__(connect, archive, timeout)
        self.home = self.activity = Activity()  # `home` has the table when nothing else has.
        self.services: tuple[Handler, ...] = ()
        self.fetcher = Fetcher(self, self.note)
        self.item: Item | None = None  # What is open of a file.
        self.failure: BaseException | None = None
        self.refusal: Problem | None = None  # Why the last job, or the last step, was cut short.
        self._jobs_refusal: Problem | None = None  # It outlasts the steps that follow its job.
        self.stalled = False  # A step was refused, and waits for something to change.
        self.ended = False
        self._jobs: queue.SimpleQueue[Job | None] = queue.SimpleQueue()  # None only refreshes.
        self._connected = self._prepared = False
        self._stale = True  # Something has happened since the last refresh.
        self._unsaved: Game | None = None  # The last game that was said not to be saved.
        self._thread = threading.Thread(target=self._run, name="session", daemon=True)

    # From any thread.

    def start(self) -> None:
        self._thread.start()

    def enqueue(self, job: Job | None) -> None:
        with self._changed:
            self._jobs.put(job)
            self.update(busy=True)

    def call(self, work: Callable[[], Result]) -> Future[Result]:
        """Queue work for the session's thread. The state is fresh when its result comes."""
        if self.state.link_error or self.ended:
            raise Problem(NO_LINK)
        self.enqueue(job := Call(work))
        return job.future

    def interrupt(self, word: str = "stop") -> None:
        """`stop` and `halt` overtake the jobs, and `halt` drops them."""
        if self._connected:
            self.link.send(word)
        if word == "halt":
            self._drop_jobs(Refusal("halted", "the board was halted"))
        for handler in self._handlers:
            handler.interrupt()
        self._stale = True

    def wake(self) -> None:
        """A handler has news."""
        self.stalled = False
        self._invalidate()

    def wait(self, until: Callable[[State], object] = lambda state: not state.busy) -> None:
        """Block until the state is as wanted, or the session has ended."""
        with self._changed:
            self._changed.wait_for(lambda: self.ended or until(self.state))

    def emit(self, line: str) -> None:
        """Pass a line on as if the board had sent it."""
        with self._changed:
            self._publish(printable(line), readers.after(self.state, line))

    def note(self, text: str) -> None:
        self.emit(f"note {text}")

    def close(self) -> list[str]:
        """Gives the PGN of each game that could not be saved."""
        self.closing.set()
        if self.state.working:
            self.interrupt()
        self._jobs.put(None)
        for service in self.services:
            service.close()
        if self._connected:
            self._thread.join(CLOSE_SECONDS)
        return self.archive.close()

    # On the session's thread.

    def execute(self, line: str) -> None:
        """Carry a line out as if it had been typed."""
        raise NotImplementedError

    def begin(
        self, activity: Activity, settings: dict[str, str] | None = None, mode: str = "chess"
    ) -> None:
        """Give the table to an activity. Without `settings` it takes the board over itself."""
        self.clear()
        self.home.end()
        self.held = False
        if settings is not None:
            self.take_over(settings, mode)
        self.activity = activity

    def finish(self) -> None:
        """End the activity. The board's game goes on as an ordinary one."""
        ended, self.activity = self.activity, self.home
        if ended is not self.home:
            ended.end()

    def clear(self) -> None:
        """The board's game is about to be replaced."""
        self.save_game()
        self._end_all()

    def save_game(self) -> None:
        """It has been saved move by move, unless the disk has refused."""
        try:
            self.archive.ensure_saved()
        except Problem as problem:
            ways = "Make room, or type `save FILE`; the same command again goes on regardless"
            raise Problem(problem.fault, ways) from problem
        self.archive.detach()

    def fetch_games(self) -> None:
        """All that the board still has for the PC, without waiting for idle moments."""
        while self.fetcher.due() is not None and not self.closing.is_set():
            self.fetcher.step()

    @property
    def _handlers(self) -> tuple[Handler, ...]:
        return *self.services, self.activity

    def _end_all(self) -> None:
        self.item = None
        self.finish()
        for service in self.services:
            service.end()

    def _reset(self) -> None:
        super()._reset()
        self._prepared = False

    def _publish(self, line: str, state: State) -> None:
        state = replace(state, activity=ActivityView(), item=self.item)
        for handler in reversed(self._handlers):
            state = handler.overlay(state)
        # A move is on the disk before it is on the screen. `_autosave` will report a failure.
        own = self._in_sync and line.startswith(GAME_CHANGES) and self.activity.record(state)
        if own and (not line.startswith("result") or self.archive.is_current(own.game)):
            with contextlib.suppress(Problem):
                self.archive.save(own, final=False)
        super()._publish(line, state)

    def _apply(self, word: str, line: str) -> None:
        super()._apply(word, line)
        if line.startswith(EVENTS):
            self.stalled = self.stalled and word in ("ask", "alarm")
            self._invalidate()

    def _drop_jobs(self, why: Problem, only_calls: bool = False) -> None:
        waiting = []
        with contextlib.suppress(queue.Empty):
            while True:
                waiting.append(self._jobs.get_nowait())
        for job in waiting:
            if isinstance(job, Call):
                job.settle(why)
            elif only_calls:
                self._jobs.put(job)

    def _invalidate(self) -> None:
        self._stale = True
        if self._jobs.empty():
            self._jobs.put(None)

    def _run(self) -> None:
        try:
            with self:
                self.stay_connected(self._serve, self._report_loss)
        except BaseException as error:  # Raised again by the thread that shows it.
            self.failure = error
        finally:
            self.ended = True
            self._drop_jobs(Problem(NO_LINK))
            self.update(busy=False)

    def _report_loss(self, lost: LinkLost) -> None:
        if "REPL" in lost.fault:
            self.note(lost.fault)  # The cause outlasts the restart.
        error = f"{sentence(lost.fault)}. {lost.remedy} Reconnecting..."
        self.update(link="", link_error=error, carriage=None, busy=True)
        self._drop_jobs(lost, only_calls=True)  # Nobody expects a jog once the cable is back.

    def _serve(self, is_back: bool) -> None:
        if is_back:
            self.note("the link is back")
        self.link.on_lost = self._invalidate
        self._connected = self._stale = True
        try:
            job: Job | None = None
            while not self.closing.is_set():
                try:
                    if job or self._stale:
                        self._run_job(job)
                finally:
                    if isinstance(job, Call):
                        job.settle(self.refusal or Problem(NO_LINK))
                job = self._next_job()
            self._end_all()
            self.home.close()
            self.link.send("watch off")
            self.link.drain()
        finally:
            self._connected = False

    def _due(self) -> tuple[float | None, Handler]:
        delays = ((handler.due(self.state), handler) for handler in self._handlers)
        return next((due for due in delays if due[0] is not None), (None, self.home))

    def _step(self) -> None:
        delay, handler = self._due()
        if delay is not None:
            handler.step()

    def _next_job(self) -> Job | None:
        with self._changed:
            delay = None if self.stalled else self._due()[0]
            if self._jobs.empty():
                self.update(busy=delay is not None, progress=None, moving=False)
        if delay is not None and self.state.activity.opponent:
            return self._step  # A move that was typed ahead must not be played as the opponent's.
        while delay is None and (idle := self.fetcher.due()) is not None:
            with contextlib.suppress(queue.Empty):
                return self._jobs.get(timeout=idle)
            self.fetcher.step()
        try:
            return self._jobs.get(timeout=delay)
        except queue.Empty:
            return self._step

    def _run_job(self, job: Job | None) -> None:
        self.refusal = None if job else self.refusal
        with self._reporting():
            if not self._prepared:
                self._prepare()
            if job:
                job()
        if job == self._step:
            self.stalled = self.refusal is not None
            self.refusal = self.refusal or self._jobs_refusal
        elif job:
            self.stalled, self._jobs_refusal = False, self.refusal
        with self._reporting():
            self._stale = False
            self.refresh(settings=job not in (None, self._step))
            self.activity.observe(self.state)
            self._autosave()

    def _prepare(self) -> None:
        """Say again all that the board forgets when it restarts."""
        self._in_sync = False
        self.archive.detach()
        self.command("watch on")
        self.query("levels", "level")
        self.refresh()
        self._prepared = True
        greeting, self.link.greeting = self.boot_notes(), []
        for note in greeting:
            self.note(note)
        self.update(greeting=greeting or self.state.greeting)
        self._save_unseen_game()
        self._autosave()
        if not self.state.simulated:
            self.command("use")  # Whatever a program that was killed has left in force.
        self.fetcher.restart()
        for handler in self._handlers:
            handler.prepare()

    def _autosave(self) -> None:
        with self._changed:
            self.update()
            state, own = self.state, self.activity.record(self.state)
            if not own or own.game_id != state.game_id:
                self.archive.ignore(state)
            if own:
                self.archive.update(own)
            try:
                self.archive.flush()
                self._unsaved = None
            except Problem as problem:
                if self._unsaved != state.game:
                    self._unsaved = state.game
                    self.note(f"the game is not being saved: {problem.fault}")

    def _save_unseen_game(self) -> None:
        """A game may have been played on the board while a replay or puzzle had no link to it."""
        with self._changed:
            state = self.state
            if not (self.activity.record(state) or state.online or self.archive.is_ignored(state)):
                bare = State(link=state.link, time_control=state.time_control)
                self.archive.update(functools.reduce(readers.after, self._full_report, bare))

    @contextlib.contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except LinkLost:
            raise
        except (Problem, OSError) as error:
            self.refusal = error if isinstance(error, Problem) else Problem(describe(error))
            code = error.code if isinstance(error, Refusal) else "host"
            self.emit(f"error {code} " + describe(error).replace("\n", ". "))
