"""Keeps the table in step with one game of Lichess, and the engine off for as long as it lasts."""

import time
from dataclasses import replace
from typing import TYPE_CHECKING

from mcuchess.lichess.match import Match
from mcuchess.session import sync
from mcuchess.session.activity import Activity
from mcuchess.session.board import NO_LIMITS
from mcuchess.session.core import Core
from mcuchess.session.game import Game
from mcuchess.session.state import ActivityView, Clock, State

if TYPE_CHECKING:
    from mcuchess.lichess.player import PlayerStream
    from mcuchess.lichess.spectator import SpectatorStream

    GameStream = PlayerStream | SpectatorStream

SETTLE_SECONDS = 0.5  # A game that is followed comes in a burst, from its first move.
UNLABELLED = ("watch", "-")  # The engine is off, but the board's game is not yet the site's.
SEEN_BY_BOARD = ("checkmate", "stalemate")
TAKE_OVER, FINISH = "take over", "finish"


class OnlineGame(Activity):
    """Only while the board carries the id of the game is a move of its own sent to the site.

    It takes the table with its first step, once the stream has told what the game is.
    """

    def __init__(self, session: Core, stream: "GameStream", server: str) -> None:
        self.stream = stream
        self.done = False  # The game is over, and the board shows its end.
        self._session, self._url = session, f"{server}/{stream.id}"
        self._cleared = False  # What the board held before is gone.
        self._ready_at = 0.0
        self._game = Game()

    @property
    def active(self) -> bool:
        return self._session.activity is self

    def next_command(self, state: State) -> str | None:
        match = self.stream.match
        if not match or self.done:
            return None
        if not (self.active and self._session.held) or state.game.mode != "chess":
            return TAKE_OVER
        game, labelled = self._game_of(match), state.online == _label(match)
        if not labelled and state.online != UNLABELLED:
            return "online watch"
        if state.needs_hand:
            return None
        if not (labelled or self._cleared):
            return sync.setup_command(game)
        if state.adjudicated:  # By the board's own clock, while it had no link.
            return "undo"
        if (table := self.table_moves(state)) is not None and self.stream.awaits(table):
            return None
        if line := sync.next_command(state.game, game):
            return line
        if not labelled:
            return "online {} {}".format(*_label(match))
        return None if match.live else FINISH

    def due(self, state: State) -> float | None:
        if not (self.next_command(state) and (match := self.stream.match)):
            return None
        self._ready_at = self._ready_at or time.monotonic() + SETTLE_SECONDS * (not match.side)
        return max(0, self._ready_at - time.monotonic())

    def step(self) -> None:
        line, match = self.next_command(self._session.state), self.stream.match
        if match and line == TAKE_OVER:
            self._take_over(match)
        elif match and line == FINISH:
            self._finish(match)
        elif match and line:
            self._cleared = line != "online watch"
            self._session.step_to(self._game_of(match), line)

    def shown(self, state: State) -> Match | None:
        """The site's game, if it is the board's."""
        match = self.stream.match
        if match and self.done:
            return None if sync.next_command(state.game, self._game_of(match)) else match
        return match if self.active and state.online else None

    def waits(self, state: State) -> bool:
        """Whether it is too early for the person's next move."""
        match = self.stream.match
        own_turn = match and match.live and match.side == match.turn == state.game.turn
        return not state.needs_hand and (not own_turn or self.next_command(state) is not None)

    def table_moves(self, state: State) -> tuple[str, ...] | None:
        """The board's moves, from the start of the site's game; None if it has another."""
        match = self.stream.match
        if not match or state.online != _label(match):
            return None
        base = sync.base_ply(state.game, game := self._game_of(match))
        return None if base is None else game.moves[:base] + state.game.moves

    def overlay(self, state: State) -> State:
        if not (match := self.shown(state)):
            return state
        players = zip(match.names, match.ratings, strict=True)
        view = ActivityView(
            "game" if self.done else "online" if match.side else "following",
            "Lichess: " + " - ".join(f"{name} ({elo})" if elo else name for name, elo in players),
            match.names[match.side == "white"] if match.side else "",
            match.names,
        )
        state = replace(state, person=match.side or "manual", self_played=False, activity=view)
        return replace(state, clock=_clock(match), time_control=match.control)

    def record(self, state: State) -> State | None:
        """The whole game, though the table may have joined it late."""
        match = self.shown(state)
        if self.done and not match:
            return self._session.home.record(state)
        if not (match and match.side):
            return None
        result, reason = match.outcome() or ("", "")
        tags = {
            "Event": f"{'Rated' if match.rated else 'Casual'} game on Lichess",
            "Site": self._url,
            "WhiteElo": match.ratings[0],
            "BlackElo": match.ratings[1],
        }
        view = replace(state.activity, tags={tag: text for tag, text in tags.items() if text})
        state = replace(state, game=self._game_of(match), game_id=f"lichess:{match.id}")
        return replace(state, result=result, reason=reason, activity=view)

    def handle(self, word: str, rest: str) -> bool:
        if self.done and word in ("go", "sides") and not self._session.state.result:
            self._session.finish()  # It was aborted, and goes on as an ordinary game.
        return False

    def observe(self, state: State) -> None:
        if self.done and not self.shown(state):
            self._session.finish()

    def end(self) -> None:
        self.done = True
        self.stream.close()

    def _game_of(self, match: Match) -> Game:
        self._game = game = self._game.with_moves("chess", match.start, match.moves)
        return game

    def _take_over(self, match: Match) -> None:
        session = self._session
        if not self.active:
            session.begin(self)
            role = f"you play {match.side.title()}" if match.side else "the table follows"
            session.note(f"{role}: {' - '.join(match.names)}, {self._url}")
        session.take_over(NO_LIMITS)
        if session.state.online != _label(match):
            session.command("online watch")

    def _finish(self, match: Match) -> None:
        outcome = match.outcome()
        verdict = outcome if outcome and outcome[1] not in SEEN_BY_BOARD else ()
        self._session.command(" ".join(["online off", *verdict]))
        self.done = True
        self._session.release()
        if not outcome:
            self._session.note("the game was aborted")


def _label(match: Match) -> tuple[str, str]:
    return match.side or "watch", match.id


def _clock(match: Match) -> Clock | None:
    """The site starts the clocks when each side has moved."""
    if not (match.control if match.side else any(match.ms)):
        return None
    running = match.turn if match.live and match.side and len(match.moves) > 1 else "none"
    return Clock({"white": match.ms[0], "black": match.ms[1]}, running, match.read_at)
