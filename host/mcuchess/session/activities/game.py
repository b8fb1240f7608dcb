"""An ordinary game: against the board's own engine, or against a UCI engine on the PC."""

import random
from dataclasses import replace
from typing import TYPE_CHECKING

from mcuchess.session.activity import Activity
from mcuchess.session.core import Core
from mcuchess.session.state import ActivityView, State

if TYPE_CHECKING:
    from mcuchess.session.opponent import Opponent

COLOURS = ("white", "black")


class LocalGame(Activity):
    def __init__(self, session: Core) -> None:
        self._session = session

    def record(self, state: State) -> State | None:
        return None if state.online else state

    def observe(self, state: State) -> None:
        if state.item and not state.item.is_followed_by(state.game):
            self._session.item = None

    def send(self, line: str) -> None:
        """A typed line that is the board's."""
        self._session.command(line)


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
        waits = state.needs_hand or state.result or not self._plays(state)
        return None if waits or self._person in (state.game.turn, "manual", "demo") else 0

    def step(self) -> None:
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
                self.step()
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
