"""Which overlays are on, for the game and for the analysis board, and when they may be seen."""

import contextlib
import re
from collections.abc import Callable

import chess

from mcuchess.game import Game
from mcuchess.link import PrivateLink, Refusal
from mcuchess.problems import Problem
from mcuchess.session.activities.puzzle import PuzzleActivity
from mcuchess.session.activity import Handler
from mcuchess.session.core import Core
from mcuchess.session.lichess import NO_HELP
from mcuchess.session.state import State
from mcuchess.study.overlays import LAYERS, Overlay, Step, exchange_steps, overlay

Layers = tuple[str, ...]

SPELLINGS = {spelling: name for name in LAYERS for spelling in (name, name.removesuffix("s"))}
USAGE = f"`overlay` takes on, off, or any of {', '.join(LAYERS)}"


class Overlays(Handler):
    """Any thread may use it, so a face never waits for the gantry.

    With `exploring` a method is about the analysis board, which has its own layers.
    """

    def __init__(
        self, session: Core, is_online: Callable[[], bool], unrate: Callable[[], None]
    ) -> None:
        self._session, self._is_online, self._unrate = session, is_online, unrate
        self._layers: dict[bool, Layers] = {False: (), True: ()}
        self._asked_in: object = None  # The activity and its title, which name a puzzle.
        self._has_lights: bool | None = None  # None until the board has been asked.
        self._lit = ""  # The `position_id` whose hanging pieces the lights have been given.

    def layers(self, exploring: bool = False) -> Layers:
        """Those that are to be drawn now."""
        if self._is_online():
            return ()
        return self._layers[True] if exploring else self._on_table(self._session.state)

    def of(self, game: Game, exploring: bool = False) -> Overlay:
        """For the game's last position."""
        layers = self.layers(exploring)
        return overlay(game.positions[-1], layers) if layers and game.is_chess else Overlay()

    def switch(self, text: str, exploring: bool = False) -> str:
        """`text` is what follows `overlay`. Gives what is to be said of it."""
        layers = _chosen(text, self.layers(exploring))
        if layers:
            self._allow(exploring)
        if layers and not exploring:
            self._asked_in = self._session.activity, self._session.state.activity.title
        self._layers[exploring], self._lit = layers, ""
        unrates = layers and not exploring and _is_rated(self._session.state)
        self._session.enqueue(None)
        said = f"the overlays show {', '.join(layers)}" if layers else "the overlays are off"
        return said + "; games with them leave your rating alone" * bool(unrates)

    def exchange(self, game: Game, square: str, exploring: bool = False) -> list[Step]:
        if square.lower() not in chess.SQUARE_NAMES:
            raise Problem("`exchange` takes a square, such as d5")
        self._allow(exploring)
        return exchange_steps(game.positions[-1], chess.parse_square(square.lower()))

    # On the session's thread.

    def handle(self, word: str, rest: str) -> bool:
        if word in ("overlay", "overlays"):
            self._session.note(self.switch(rest))
        elif word == "exchange":
            for step in self.exchange(self._session.state.game, rest):
                self._session.emit(f"list {step.text}")
        else:
            return False
        return True

    def prepare(self) -> None:
        self._has_lights, self._lit = None, ""

    def due(self, state: State) -> float | None:
        return 0 if self._spoils_rating(state) or self._owes_lights(state) else None

    def step(self) -> None:
        session, state = self._session, self._session.state
        if self._spoils_rating(state):
            self._unrate()
        if self._owes_lights(state):
            self._lit = state.position_id
            with contextlib.suppress(Refusal):  # An older firmware cannot.
                if self._has_lights is None:
                    self._has_lights = session.setting("lights") != "none"
                if self._has_lights:
                    PrivateLink(session.link).command("explain hanging")

    def _on_table(self, state: State) -> Layers:
        asked = self._asked_in == (self._session.activity, state.activity.title)
        unasked = state.activity.kind == "puzzle" and not asked
        return () if unasked or not state.game.is_chess else self._layers[False]

    def _allow(self, exploring: bool) -> None:
        """In a puzzle, asking costs what a hint does."""
        if self._is_online():
            raise Problem(NO_HELP)
        if exploring:
            return
        if not self._session.state.game.is_chess:
            raise Problem("overlays and exchanges are for chess")
        if isinstance(puzzle := self._session.activity, PuzzleActivity):
            puzzle.count_help()

    def _spoils_rating(self, state: State) -> bool:
        return bool(self.layers() and state.game.moves) and _is_rated(state)

    def _owes_lights(self, state: State) -> bool:
        """Only when the board has nothing else to do: a person is to move, and at leisure."""
        if self._has_lights is False or "hanging" not in self.layers():
            return False
        waits = state.takes_moves and not (state.needs_hand or state.activity.kind == "calibration")
        return waits and self._lit != state.position_id


def _is_rated(state: State) -> bool:
    return bool(state.seats and state.seats.rated_side) and not (state.result or state.supervised)


def _chosen(text: str, now: Layers) -> Layers:
    """With no word, all of them go on, or off."""
    words = re.split(r"[\s,]+", text.lower().replace("-", "").strip(" ,"))
    if words in ([""], ["on"], ["all"], ["off"]):
        return () if words == ["off"] or (now and words == [""]) else tuple(LAYERS)
    if not all(word in SPELLINGS for word in words):
        raise Problem(USAGE)
    return tuple(name for name in LAYERS if name in map(SPELLINGS.get, words))
