"""Keeps the table in step with one game of Lichess, and the engine off for as long as it lasts."""

import time
from dataclasses import replace
from typing import TYPE_CHECKING

from mcuchess.lichess.remote import RemoteGame
from mcuchess.session import sync
from mcuchess.session.activity import Activity
from mcuchess.session.board import NO_LIMITS
from mcuchess.session.core import Core
from mcuchess.session.items import ON_LICHESS
from mcuchess.session.state import ActivityView, Clock, State

if TYPE_CHECKING:
    from mcuchess.lichess.stream import GameStream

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

    @property
    def active(self) -> bool:
        return self._session.activity is self

    def next_command(self, state: State) -> str | None:
        remote = self.stream.remote
        if not remote or self.done:
            return None
        if not (self.active and self._session.held) or state.game.mode != "chess":
            return TAKE_OVER
        game, labelled = remote.game, state.online == _label(remote)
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
            return "online {} {}".format(*_label(remote))
        return None if remote.live else FINISH

    def due(self, state: State) -> float | None:
        if not (self.next_command(state) and (remote := self.stream.remote)):
            return None
        self._ready_at = self._ready_at or time.monotonic() + SETTLE_SECONDS * (not remote.side)
        return max(0, self._ready_at - time.monotonic())

    def step(self) -> None:
        line, remote = self.next_command(self._session.state), self.stream.remote
        if remote and line == TAKE_OVER:
            self._take_over(remote)
        elif remote and line == FINISH:
            self._finish(remote)
        elif remote and line:
            self._cleared = line != "online watch"
            self._session.step_to(remote.game, line)

    def shown(self, state: State) -> RemoteGame | None:
        """The site's game, if it is the board's."""
        remote = self.stream.remote
        if remote and self.done:
            return None if sync.next_command(state.game, remote.game) else remote
        return remote if self.active and state.online else None

    def waits(self, state: State) -> bool:
        """Whether it is too early for the person's next move."""
        remote = self.stream.remote
        own_turn = remote and remote.live and remote.side == remote.game.turn == state.game.turn
        return not state.needs_hand and (not own_turn or self.next_command(state) is not None)

    def table_moves(self, state: State) -> tuple[str, ...] | None:
        """The board's moves, from the start of the site's game; None if it has another."""
        remote = self.stream.remote
        if not remote or state.online != _label(remote):
            return None
        base = sync.base_ply(state.game, remote.game)
        return None if base is None else remote.game.moves[:base] + state.game.moves

    def overlay(self, state: State) -> State:
        if not (remote := self.shown(state)):
            return state
        players = zip(remote.names, remote.ratings, strict=True)
        view = ActivityView(
            "game" if self.done else "online" if remote.side else "following",
            "Lichess: " + " - ".join(f"{name} ({elo})" if elo else name for name, elo in players),
            remote.names[remote.side == "white"] if remote.side else "",
            remote.names,
        )
        state = replace(state, person=remote.side or "manual", self_played=False, activity=view)
        return replace(state, clock=_clock(remote), time_control=remote.control)

    def record(self, state: State) -> State | None:
        """The whole game, though the table may have joined it late."""
        remote = self.shown(state)
        if self.done and not remote:
            return self._session.home.record(state)
        if not (remote and remote.side):
            return None
        result, reason = remote.outcome() or ("", "")
        tags = {
            "Event": f"{'Rated' if remote.rated else 'Casual'} game on Lichess",
            "Site": self._url,
            "WhiteElo": remote.ratings[0],
            "BlackElo": remote.ratings[1],
        }
        view = replace(state.activity, tags={tag: text for tag, text in tags.items() if text})
        state = replace(state, game=remote.game, game_id=ON_LICHESS + remote.id)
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

    def _take_over(self, remote: RemoteGame) -> None:
        session = self._session
        if not self.active:
            session.begin(self)
            role = f"you play {remote.side.title()}" if remote.side else "the table follows"
            session.note(f"{role}: {' - '.join(remote.names)}, {self._url}")
        session.take_over(NO_LIMITS)
        if session.state.online != _label(remote):
            session.command("online watch")

    def _finish(self, remote: RemoteGame) -> None:
        outcome = remote.outcome()
        verdict = outcome if outcome and outcome[1] not in SEEN_BY_BOARD else ()
        self._session.command(" ".join(["online off", *verdict]))
        self.done = True
        self._session.release()
        if not outcome:
            self._session.note("the game was aborted")


def _label(remote: RemoteGame) -> tuple[str, str]:
    return remote.side or "watch", remote.id


def _clock(remote: RemoteGame) -> Clock | None:
    """The site starts the clocks when each side has moved."""
    if not (remote.control if remote.side else any(remote.ms)):
        return None
    running = (
        remote.game.turn if remote.live and remote.side and len(remote.game.moves) > 1 else "none"
    )
    return Clock({"white": remote.ms[0], "black": remote.ms[1]}, running, remote.read_at)
