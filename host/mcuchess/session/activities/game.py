"""An ordinary game: against the board's own engine, or against a UCI engine on the PC."""

import random
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from mcuchess.game import Game
from mcuchess.session.activity import Activity
from mcuchess.session.core import Core
from mcuchess.session.state import ActivityView, State

if TYPE_CHECKING:
    from mcuchess.session.opponent import Opponent

COLOURS = ("white", "black")
SIDED_WORDS = ("undo", "draw", "resign", "setup", "placed", "set", "use")


class LocalGame(Activity):
    def __init__(self, session: Core) -> None:
        self._session = session
        self.allows_reply: Callable[[], bool] = lambda: (
            True
        )  # The coach's say, where the PC has one.

    def record(self, state: State) -> State | None:
        return None if state.online else state

    def observe(self, state: State) -> None:
        if state.item and not state.item.is_followed_by(state.game):
            self._session.item = None

    def send(self, line: str) -> None:
        """A typed line that is the board's."""
        self._session.command(line)


class CoachedGame(LocalGame):
    """While the coach is on, the board is held in `manual`, and replies only when it is told to."""

    def __init__(self, session: Core) -> None:
        super().__init__(session)
        self._person = ""  # While it is held.
        self._game_id, self._answered = "", Game()

    def overlay(self, state: State) -> State:
        return replace(state, person=self._person) if self._holds(state) else state

    def prepare(self) -> None:
        if self._person:  # The board has restarted, or let the lease expire.
            self._session.hold()

    def due(self, state: State) -> float | None:
        moved = (
            len(state.game.moves) > len(self._answered.moves) and state.game.turn != self._person
        )
        return (
            0 if self._holds(state) and moved and not (state.needs_hand or state.result) else None
        )

    def step(self) -> None:
        self._answered = self._session.state.game
        if self.allows_reply():
            self._session.command("go")

    def observe(self, state: State) -> None:
        super().observe(state)
        if not self._holds(state):
            self._person = ""
        if not state.game.extends(self._answered):
            self._answered = state.game
        chess = state.game.mode == "chess" and not (state.online or state.script or state.demo)
        if self._person and not state.coach.on:
            self._let_go()
        elif state.coach.on and chess and not self._person and state.person in COLOURS:
            self._game_id, self._answered, self._person = state.game_id, state.game, state.person
            self._session.hold()

    def send(self, line: str) -> None:
        """For a command whose meaning depends on the sides, the board gets them back."""
        session, word = self._session, line.lower().split()[0]
        if session.state.coach.on:
            self.observe(session.state)
        if word in ("new", "sides", "mode"):
            self._person = ""
        elif word in SIDED_WORDS and not (word == "undo" and session.state.coach.question):
            self._let_go()
        super().send(line)
        if session.state.coach.on:
            session.refresh()
            self.observe(session.state)
            if self.due(session.state) is not None:
                self.step()

    def end(self) -> None:
        self._person = ""

    def close(self) -> None:
        self._let_go()

    def _holds(self, state: State) -> bool:
        own = self._session.activity is self and state.game_id == self._game_id
        return own and bool(self._person) and not (state.online or state.script)

    def _let_go(self) -> None:
        person, self._person = self._person, ""
        if person:
            self._session.command(f"sides {person}")
            self._session.refresh()


class EngineGame(LocalGame):
    """The board is held in `manual`, so the person's side is remembered here."""

    def __init__(self, session: Core, opponent: "Opponent") -> None:
        super().__init__(session)
        self._opponent = opponent
        self._person = ""  # Until the board has said who plays what.

    def overlay(self, state: State) -> State:
        if not self._plays(state):
            return state
        view = ActivityView(opponent=self._opponent.name)
        return replace(state, person=self._person, activity=view)

    def prepare(self) -> None:
        state = self._session.state
        if state.game.mode == "chess":
            sided = state.person in COLOURS or self._person
            self._person = state.person if sided else state.game.turn
            self._session.hold()

    def due(self, state: State) -> float | None:
        waits = state.needs_hand or state.result or state.coach.question or not self._plays(state)
        return None if waits or self._person in (state.game.turn, "manual", "demo") else 0

    def step(self) -> None:
        if self.allows_reply():
            self._move()

    def _move(self) -> None:
        self._session.command(self._opponent.choose(self._session.state, self._session.emit))

    def send(self, line: str) -> None:
        """In other words, where the engine must stand in for the board's."""
        session, state = self._session, self._session.state
        word, *rest = line.lower().split()
        match [word, *rest] if self._plays(state) else []:
            case ["new"]:
                self.send("new white")
            case ["new", "random", *count]:
                self.send(" ".join(["new", random.choice(COLOURS), *count]))
            case ["new" | "sides", ("white" | "black" | "manual" | "demo") as side, *count]:
                session.command(" ".join([word, "demo" if side == "demo" else "manual", *count]))
                self._person = side
            case ["go"] if not state.result:
                self._move()
            case ["draw", *_] if self._declines_draw(state):
                session.note(f"{self._opponent.name} declines the draw")
            case ["undo"] if self._person == state.game.turn:
                session.command("undo 2" if len(state.game.moves) > 1 else "undo")
            case _:
                session.command(line)
                if word == "mode" and session.activity is self:
                    self._person = ""
                    session.refresh()
                    self.prepare()

    def interrupt(self) -> None:
        self._opponent.stop()

    def end(self) -> None:
        self._person = "manual"

    def close(self) -> None:
        if self._plays(self._session.state) and self._person != "demo":
            self._session.command(f"sides {self._person}")

    def _plays(self, state: State) -> bool:
        active = self._session.activity is self and self._person
        return bool(active) and state.game.mode == "chess" and not state.online

    def _declines_draw(self, state: State) -> bool:
        asked = self._person in COLOURS and not state.result
        return asked and not self._opponent.takes_draw(state)
