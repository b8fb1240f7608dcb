"""Plays known moves on the table: a game of a file, or a game up to where the person goes on."""

from dataclasses import replace

from mcuchess.game import Game
from mcuchess.problems import Problem
from mcuchess.session.activity import Activity
from mcuchess.session.board import NO_LIMITS
from mcuchess.session.core import Core
from mcuchess.session.items import Item
from mcuchess.session.state import ActivityView, State

REPLAY_WORDS = ("pause", "continue", "step", "back")


class Replay(Activity):
    def __init__(self, session: Core, item: Item, interval: float, paused: bool) -> None:
        """`interval` is the seconds between moves."""
        self._session, self._item, self._interval, self._paused = session, item, interval, paused

    def overlay(self, state: State) -> State:
        view = ActivityView("replay", players=self._item.players, paused=self._paused)
        return replace(state, activity=view)

    def record(self, state: State) -> State | None:
        followed = self._item.is_followed_by(state.game)
        return None if followed else replace(state, activity=ActivityView())

    def prepare(self) -> None:
        self._session.hold(NO_LIMITS)

    def due(self, state: State) -> float | None:
        waits = self._paused or state.needs_hand or state.result or self._is_over(state)
        return None if waits else self._interval

    def step(self) -> None:
        state = self._session.state
        if self._is_over(state):
            raise Problem("the game ends here")
        self._session.command(self._item.moves[len(state.game.moves)])

    def handle(self, word: str, rest: str) -> bool:
        if word not in REPLAY_WORDS or rest:
            return False
        self._paused = word != "continue"
        if word == "step":
            Replay.step(self)
        elif word == "back":
            self._session.command("undo")
        return True

    def observe(self, state: State) -> None:
        if not self._item.is_followed_by(state.game):
            self._session.finish()

    def interrupt(self) -> None:
        self._paused = True

    def end(self) -> None:
        self._session.item = None
        self._session.release()

    def _is_over(self, state: State) -> bool:
        return len(state.game.moves) >= len(self._item.moves)


class Resume(Replay):
    """An unfinished game that we saved, which then goes on as it was being played."""

    def due(self, state: State) -> float | None:
        return None if self._paused or state.needs_hand or state.result else 0

    def step(self) -> None:
        session, saved = self._session, self._item.saved
        if not (saved and self._is_over(session.state)):
            super().step()
            return
        session.finish()
        if saved.elo != session.state.elo and session.setting("elo") != "auto":
            session.command(f"set elo {saved.elo or 'off'}")
        if saved.level and not saved.elo:
            session.command(f"set level {saved.level}")
        for key, value in zip(("clock", "increment"), saved.time_control, strict=True):
            session.command(f"set {key} {value}")
        if saved.clocks:
            session.command("clock {} {}".format(*saved.clocks))
        session.execute(f"sides {saved.person}")
        session.refresh(settings=True)
        session.archive.resume(self._item.path, session.state)
        session.note("the game goes on where it was saved")


class Retry(Activity):
    """Back to just before a move, for the person to find a better one."""

    def __init__(self, session: Core, target: Game) -> None:
        self._session, self.target = session, target
        self._stopped = False

    def due(self, state: State) -> float | None:
        return None if self._stopped or state.needs_hand else 0

    def step(self) -> None:
        session, state, turn = self._session, self._session.state, self.target.turn
        if session.step_to(self.target):
            return
        if state.adjudicated:
            session.command("undo")
            return
        session.finish()
        if state.clock and state.time_control:  # What was left may be nothing.
            full = 1000 * int(state.time_control.partition("+")[0])
            session.command(f"clock {full} {full}")
        session.execute(f"sides {turn}")
        session.note(f"try again: find a better move for {turn.title()}")

    def observe(self, state: State) -> None:
        if self._stopped:
            self._session.finish()

    def interrupt(self) -> None:
        self._stopped = True
