"""The calibration wizard as an activity: its face for any number of screens.

The steps block while they wait for an answer, so they have a thread of their own. That runs only
while the session's thread waits for it in `step`, and so the two never share the board.
"""

import contextlib
import secrets
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from mcuchess.calibration.dialogue import Aborted, Question
from mcuchess.calibration.machine import passed_steps
from mcuchess.calibration.sim_operator import Observation, SimOperator
from mcuchess.calibration.steps import STEPS, calibrate, heading
from mcuchess.link import Link, LinkLost, Listener, PrivateLink, Refusal, Reply
from mcuchess.problems import Problem
from mcuchess.session.activity import Activity
from mcuchess.session.core import Core
from mcuchess.session.state import ActivityView, State

KIND = "calibration"
UNWATCHED_SECONDS = 5.0  # With no sign of a screen for this long, the machine starts nothing new.
MOST_SAID = 12
# Lines that neither move anything nor change a setting. The simulator's are a builder's hands.
HARMLESS = {"get", "settings", "status", "state", "sensors", "help", "commands", "sim"}
HARMLESS |= {"games", "save", "review", "analysis"}
IN_USE = "the wizard has the machine: finish or leave it first, under Machine"

_STEP_OF = {heading(step): step for step in STEPS}
_UNWATCHED = Question("unwatched", "The machine has paused, as no screen was watching.", waits=True)
_HALTED = Problem("the wizard was stopped", "When it is safe, take it up again.")
_RESTARTED = Problem("the board has restarted, or its link was lost", "Take the wizard up again.")


@dataclass(frozen=True)
class WizardView:
    running: bool = False
    wanted: tuple[str, ...] = ()
    steps: dict[str, bool] = field(default_factory=dict)  # Whether each has passed.
    step: str = ""  # The one under way, or the last.
    said: tuple[str, ...] = ()  # Since the last answer.
    question: Question | None = None
    ticket: str = ""  # What an answer to this question must bring.
    seen: Observation | None = None  # By the simulated hand.
    ending: Problem | None = None  # Why it did not finish.


class _GatedLink(PrivateLink):
    """Each line passes `gate(send)`, but for one that switches something off."""

    def __init__(self, link: Link, gate: Callable[[Callable[[], Reply]], Reply]) -> None:
        super().__init__(link)
        self._gate = gate

    def send_bytes(self, line: bytes, on_line: Listener | None = None) -> Reply:
        send = super().send_bytes
        if line.endswith(b" off"):
            return send(line, on_line)
        return self._gate(lambda: send(line, on_line))


class Calibration(Activity):
    def __init__(self, session: Core, wanted: Sequence[str], passed: dict[str, bool]) -> None:
        for step in wanted:
            if step not in STEPS:
                raise Problem(f"there is no step {step!r}", f"The steps are: {', '.join(STEPS)}.")
        self.view = WizardView(running=True, wanted=tuple(wanted or STEPS), steps=passed)
        self.watched_at = time.monotonic()
        self._session = session
        self._link = PrivateLink(session.link)
        self._gated = _GatedLink(session.link, self._gate)
        self._operator = SimOperator(self._link) if self._link.simulated else None
        self._thread = threading.Thread(target=self._run, name="wizard", daemon=True)
        self._resumed, self._yielded = threading.Semaphore(0), threading.Semaphore(0)
        self._lock = threading.Lock()  # For the view, and for what follows.
        self._answer: str | None = ""  # Until the steps have taken it; the first only starts them.
        self._ending: Problem | None = None
        self._working = False
        self._said_is_old = False

    # From any thread.

    def answer(self, ticket: str, text: str) -> None:
        """The first answer to the question of that ticket counts, and no other."""
        with self._lock:
            if not (ticket and ticket == self.view.ticket):
                raise Problem("that question has been answered already", "Look at the next one.")
            self._answer, self.watched_at = text, time.monotonic()
            self.view = replace(self.view, ticket="")
        self._session.wake()
        self._session.update()

    def leave(self, why: Problem | None = None) -> None:
        """A move that is under way ends first."""
        with self._lock:
            self._ending = self._ending or why or Aborted()
            self.view = replace(self.view, ticket="")
        self._session.wake()

    def interrupt(self) -> None:
        self.leave(_HALTED)
        if self._working:  # A line that clears the alarm may have followed the session's `halt`.
            self._link.send("halt")

    def overlay(self, state: State) -> State:
        return replace(state, activity=ActivityView(KIND, "Calibration"))

    # On the session's thread.

    def record(self, state: State) -> State | None:
        """The board's game is only put aside."""
        return self._session.home.record(replace(state, activity=ActivityView()))

    def prepare(self) -> None:
        self.leave(_RESTARTED)

    def handle(self, word: str, rest: str) -> bool:
        if word not in HARMLESS:
            raise Problem(IN_USE)
        return False

    def due(self, state: State) -> float | None:
        return 0 if self._ending or self._answer is not None else None

    def step(self) -> None:
        self._advance()
        if not self.view.running:
            self._session.finish()

    def end(self) -> None:
        if self.view.running:
            self.leave()
            self._advance()

    def _advance(self) -> None:
        """To the next question, or to the end."""
        self._working = True
        if self._thread.ident is None:
            self._answer = None
            self._thread.start()
        else:
            self._resumed.release()
        self._yielded.acquire()
        self._working = False

    # On the wizard's thread.

    def say(self, text: str) -> None:
        if text in _STEP_OF:
            self._show(step=_STEP_OF[text], steps=passed_steps(self._link), question=None)
        else:
            self._show(said=(*self._fresh_said(), text.strip())[-MOST_SAID:], question=None)

    def ask(self, question: Question) -> str:
        self._raise_if_ended()
        seen, ticket = self._operator and self._operator.act(question), secrets.token_hex(8)
        self._show(said=self._fresh_said(), question=question, ticket=ticket, seen=seen)
        self._yielded.release()
        self._resumed.acquire()
        self._raise_if_ended()
        answer, self._answer = self._answer or "", None
        self._said_is_old = True
        return answer

    def _fresh_said(self) -> tuple[str, ...]:
        """What was said before an answer stays on the screens until there is something new."""
        old, self._said_is_old = self._said_is_old, False
        return () if old else self.view.said

    def _run(self) -> None:
        ending: Problem | None = Problem("the wizard has failed", "Please report it.")
        try:
            calibrate(self._gated, self, self.view.wanted)
            ending = None
        except Problem as problem:
            ending = self._ending or problem
        finally:
            try:
                with contextlib.suppress(LinkLost, Refusal):
                    self._tidy()
                said = self._fresh_said()
                self._show(running=False, said=said, question=None, ticket="", ending=ending)
            finally:
                self._yielded.release()

    def _tidy(self) -> None:
        while True:  # A `halt` voids the lines that wait, and the link would renew the lease.
            try:
                self._link.command("lease off")
                break
            except Refusal as refusal:
                if refusal.code != "halted":
                    raise
        if self._operator:
            self._operator.tidy()
        self._show(steps=passed_steps(self._link))

    def _gate(self, send: Callable[[], Reply]) -> Reply:
        """Between two lines the motors rest and the coils are off, so it is safe to stay here."""
        if time.monotonic() - self.watched_at > UNWATCHED_SECONDS:
            self.ask(_UNWATCHED)
        with self._lock:
            self._raise_if_ended()
            return send()

    def _raise_if_ended(self) -> None:
        if self._ending:
            raise Aborted

    def _show(self, **changes: object) -> None:
        with self._lock:
            self.view = replace(self.view, **changes)  # type: ignore[arg-type]
        self._session.update()
