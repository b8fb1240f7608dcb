"""Keeps the table in step with one game of Lichess, and the engine off for as long as it lasts."""

import time
from dataclasses import replace
from typing import TYPE_CHECKING

from mcuchess.link import Refusal
from mcuchess.play import steps
from mcuchess.play.activity import Stage
from mcuchess.play.game import Game
from mcuchess.play.state import Clock, State
from mcuchess.problems import Problem

if TYPE_CHECKING:
    from mcuchess.lichess.gallery import Gallery
    from mcuchess.lichess.match import Match
    from mcuchess.lichess.seat import Seat

SETTLE_SECONDS = 0.5  # A game that is followed comes in a burst, from its first move.
UNLABELLED = ("watch", "-")  # The engine is off, but the board's game is not yet the site's.
ON_THE_BOARD = ("checkmate", "stalemate")
BORROW, FINISH = "borrow", "finish"


class Mirror:
    """Only while the board carries the id of the game is a move of its own sent to the site."""

    def __init__(self, feed: "Seat | Gallery", server: str) -> None:
        self.feed = feed
        self.done = False  # The game is over, and the board shows its end.
        self.lent = False
        self._server = server
        self._begun = False
        self._cleared = False  # What the board held before is gone.
        self._ready_at = 0.0
        self._game = Game()

    def game(self, match: "Match") -> Game:
        self._game = game = self._game.retold("chess", match.start, list(match.moves))
        return game

    def step(self, state: State) -> str | None:
        match = self.feed.match
        if not match or self.done:
            return None
        if not self.lent or state.game.mode != "chess":
            return BORROW
        game, labelled = self.game(match), state.online == _label(match)
        if not labelled and state.online != UNLABELLED:
            return "online watch"
        table = self._table(state, match)
        if state.needs_hand:
            return None
        if not (labelled or self._cleared):
            return steps.fresh_start(game)
        if state.reason in steps.VERDICTS:  # The board's own clock, while it had no link.
            return "undo"
        if table is not None and self.feed.holds(table):
            return None
        if line := steps.towards(state.game, game):
            return line
        if not labelled:
            return "online {} {}".format(*_label(match))
        return None if match.live else FINISH

    def due(self, state: State) -> float | None:
        if not self.step(state):
            return None
        if not self._ready_at and self.feed.match:
            self._ready_at = time.monotonic() + SETTLE_SECONDS * (not self.feed.match.side)
        return max(0, self._ready_at - time.monotonic())

    def act(self, session: Stage) -> None:
        line, match = self.step(session.state), self.feed.match
        if not (line and match):
            return
        if line == BORROW:
            self._borrow(session, match)
        elif line == FINISH:
            self._finish(session, match)
        else:
            self._cleared = line != "online watch"
            steps.take_step(session, line, self.game(match))

    def shows(self, state: State) -> bool:
        """Whether the board's game is this one."""
        match = self.feed.match
        if not match or not self._begun:
            return False
        return not steps.towards(state.game, self.game(match)) if self.done else bool(state.online)

    def waits(self, state: State) -> bool:
        """Whether it is too early for the person's next move."""
        match = self.feed.match
        if self.done or state.needs_hand:
            return False
        own_turn = match and match.live and match.side == match.turn == state.game.turn
        return not own_turn or self.step(state) is not None

    def colour(self, state: State) -> State:
        match = self.feed.match
        if match:
            self.feed.see(self._table(state, match))
        if not (match and self.shows(state)):
            return state
        players = [
            f"{name} ({rating})" if rating else name
            for name, rating in zip(match.names, match.ratings, strict=True)
        ]
        return replace(
            state,
            person=match.side or "manual",
            opponent=match.names[match.side == "white"] if match.side else "",
            names=match.names,
            self_played=False,
            banner=f"Lichess: {' - '.join(players)}",
            activity="" if self.done else "online" if match.side else "following",
            offer=match.offered,
            clock=_clock(match),
            time_control=match.control,
        )

    def record(self, state: State) -> State | None:
        """What to save: the whole game, though the table may have joined it late."""
        match = self.feed.match
        if not (match and match.side and self.shows(state)):
            return None
        result, reason = match.outcome() or ("", "")
        tags = {
            "Event": f"{'Rated' if match.rated else 'Casual'} game on Lichess",
            "Site": f"{self._server}/{match.id}",
            "WhiteElo": match.ratings[0],
            "BlackElo": match.ratings[1],
        }
        kept = tuple((tag, text) for tag, text in tags.items() if text)
        state = replace(state, game=self.game(match), game_id=f"lichess:{match.id}")
        return replace(state, result=result, reason=reason, tags=kept)

    def _table(self, state: State, match: "Match") -> tuple[str, ...] | None:
        """The board's moves, from the start of the site's game."""
        game = self.game(match)
        base = steps.base_in(state.game, game) if state.online == _label(match) else None
        return None if base is None else game.moves[:base] + state.game.moves

    def _borrow(self, session: Stage, match: "Match") -> None:
        if not self._begun:
            session.vacate()
        steps.take_over(session)
        if session.state.online != _label(match):
            try:
                session.command("online watch")
            except Refusal as refusal:
                if refusal.code != "syntax":
                    raise
                raise Problem("this firmware cannot play online", "Run `mcuchess flash`.") from None
        steps.lift_limits(session)
        if not self._begun:
            role = f"you play {match.side.title()}" if match.side else "the table follows"
            session.tell(f"note {role}: {' - '.join(match.names)}, {self._server}/{match.id}")
        self.lent = self._begun = True

    def _finish(self, session: Stage, match: "Match") -> None:
        outcome = match.outcome()
        told = outcome and outcome[1] not in ON_THE_BOARD
        session.command("online off {} {}".format(*outcome) if outcome and told else "online off")
        self.done = True
        steps.restore_limits(session)
        if not outcome:
            session.tell("note the game was aborted")


def _label(match: "Match") -> tuple[str, str]:
    return match.side or "watch", match.id


def _clock(match: "Match") -> Clock | None:
    """The site starts the clocks when each side has moved."""
    if not (match.control if match.side else any(match.ms)):
        return None
    running = match.turn if match.live and match.side and len(match.moves) > 1 else "none"
    return Clock({"white": match.ms[0], "black": match.ms[1]}, running, match.read_at)
