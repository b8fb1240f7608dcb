"""The person's seat at one game: its stream comes in, and the table's moves go out.

Nothing is queued for a move. The site's list of moves and the table's are compared whenever
either changes, so no drop, restart or repeated event can lose a move or play it twice.
"""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

from mcuchess.lichess.client import Client, Json, Limited, Request, Stream, Unreachable, delay, text
from mcuchess.lichess.match import Match, described
from mcuchess.problems import Problem

Moves = tuple[str, ...]


class _Sent(NamedTuple):
    moves: Moves
    answered_at: float
    refusal: str


@dataclass(eq=False)
class _Task:
    request: Request
    changes_game: bool
    if_ignored: str  # To tell, if the site says OK and does nothing.
    not_before: float = 0


class PlayerStream:
    """`changed` and the site's `tell` are called on other threads, and never under the lock."""

    def __init__(
        self, client: Client, game_id: str, user: str, changed: Callable[[], None]
    ) -> None:
        self.id = game_id
        self.match: Match | None = None
        self.fault: Problem | None = None  # Why the game cannot be had.
        self._client, self._user, self._changed = client, user, changed
        self._lock = threading.Condition()
        self._table: Moves | None = None
        self._agreed: Moves = ()  # The table's moves when the site last had them all.
        self._sent: _Sent | None = None
        self._seen = False  # The table has been compared with the game.
        self._move_not_before = 0.0
        self._tasks: list[_Task] = []
        self._doubted: tuple[Match, str] | None = None  # The game before a task, and `if_ignored`.
        self._asked_at = 0.0  # What was told before this may not show the last task.
        self._last_remark: Json = None
        self._stream = Stream(
            client, lambda api: api.board.stream_game_state(game_id), self._take, self._fail
        )
        self._stream.start()
        threading.Thread(target=self._run, name="lichess moves", daemon=True).start()

    @property
    def pending(self) -> bool:
        """Whether the site has yet to show what it was last asked for."""
        match = self.match
        asking = any(task.changes_game or not task.not_before for task in [*self._tasks])
        return not match or (match.live and (asking or match.since < self._asked_at))

    def sync(self, table: Moves | None) -> None:
        """The moves that the board has, from the game's start; None if it has another game."""
        with self._lock:
            self._table, self._seen = table, True
            self._compare()

    def awaits(self, table: Moves) -> bool:
        """Whether these moves end with one of the person's that the site has yet to judge."""
        with self._lock:
            match, sent = self.match, self._sent
            if not (match and match.live and match.turn == match.side and table):
                return False
            if table[:-1] != match.moves or table == self._agreed:  # The second: taken back.
                return False
            return not (sent and sent.moves == table and match.since > sent.answered_at)

    def send(self, request: Request, changes_game: bool = True, if_ignored: str = "") -> None:
        """Send it after any move that waits, such as one that was made while we were away."""
        with self._lock:
            self._tasks.append(_Task(request, changes_game, if_ignored))
            self._lock.notify_all()

    def refresh(self) -> None:
        self._stream.refresh()

    def close(self) -> None:
        self._stream.close()
        with self._lock:
            self._lock.notify_all()

    def _compare(self) -> None:
        table, match = self._table, self.match
        if match and table is not None and match.moves[: len(table)] == table:
            self._agreed, self._sent = table, None
        self._lock.notify_all()

    def _fail(self, fault: Problem | None) -> None:
        self.fault = fault
        self.close()
        self._changed()

    def _take(self, event: Json, since: float) -> None:
        kind, known = event.get("type"), self.match
        if kind == "gameFull":
            match = described(self.id, event, event, self._user)
            if not match.side:
                raise Problem(f"you are not a player of game {self.id}")
            self._learn(match.after(event["state"], since))
        elif kind == "gameState" and known:
            match = known.after(event, since)
            if match.moves[: len(known.moves)] == known.moves:
                self._learn(match)
            else:  # A take-back, or an old event again. A new stream tells which.
                self.refresh()
        elif kind in ("chatLine", "opponentGone") and event != self._last_remark:
            self._last_remark = event
            if remark := _remark(event):
                self._client.tell(remark)

    def _learn(self, match: Match) -> None:
        with self._lock:
            known = self.match
            if known and match == known:  # A repeated event must not wind the clocks back.
                match = replace(match, read_at=known.read_at)
            self.match = match
            self._compare()
            sent, doubted = self._sent, None
            if match.since > self._asked_at:
                doubted, self._doubted = self._doubted, None
        if doubted and replace(doubted[0], ms=match.ms) == match:
            self._client.tell(doubted[1])
        if sent and sent.refusal and known and known.since < sent.answered_at < match.since:
            self._client.tell(f"{sent.refusal}; your move is taken back")
        if match.offered and match.offered != (known and known.offered):
            what = "offers a draw" if match.offered == "draw" else "asks to take a move back"
            self._client.tell(f"your opponent {what}: `accept` or `decline`")
        if not match.live:
            self.close()
        self._changed()

    def _unsent(self) -> Moves:
        table, sent = self._table or (), self._sent
        return table if self.awaits(table) and not (sent and sent.moves == table) else ()

    def _next(self) -> Moves | _Task | None:
        """Wait for something whose endpoint is not pausing. None once the seat is closed."""
        with self._lock:
            while not self._stream.closed.is_set():
                waiting: list[tuple[float, Moves | _Task]] = []
                if moves := self._unsent():
                    waiting.append((self._move_not_before, moves))
                if self._seen:
                    waiting += [(task.not_before, task) for task in self._tasks]
                now = time.monotonic()
                if due := [what for not_before, what in waiting if not_before <= now]:
                    return due[0]
                self._lock.wait(min((when - now for when, _ in waiting), default=None))
        return None

    def _run(self) -> None:
        failures = 0
        while what := self._next():
            try:
                if isinstance(what, _Task):
                    self._run_task(what)
                else:
                    self._send_move(what)
                failures = 0
            except Limited as limited:
                if isinstance(what, _Task):
                    what.not_before = limited.until
                else:
                    self._move_not_before = limited.until
            except Unreachable as fault:
                failures += 1
                self._stream.closed.wait(delay(fault, failures))

    def _send_move(self, moves: Moves) -> None:
        refusal = self._attempt(lambda api: api.board.make_move(self.id, moves[-1]))
        with self._lock:
            self._sent = _Sent(moves, time.monotonic(), refusal)
            self._compare()
        if refusal:  # Perhaps only because an earlier try arrived after all.
            self.refresh()

    def _run_task(self, task: _Task) -> None:
        before = self.match
        if refusal := self._attempt(task.request):
            self._client.tell(refusal)
        elif task.changes_game:
            with self._lock:
                self._asked_at = time.monotonic()
                self._doubted = (before, task.if_ignored) if before and task.if_ignored else None
            self.refresh()
        with self._lock:
            self._tasks.remove(task)
        self._changed()

    def _attempt(self, request: Request) -> str:
        """The site's refusal, if any."""
        try:
            self._client.call(request)
        except Unreachable:
            raise
        except Problem as problem:
            return problem.fault
        return ""


def _remark(event: Json) -> str:
    if event["type"] == "chatLine":  # Spectators may not advise a player.
        heard = event.get("room") == "player"
        return f"<{text(event['username'])}> {text(event['text'])}" if heard else ""
    if not event.get("gone"):
        return ""
    seconds = int(event.get("claimWinInSeconds") or 0)
    return "your opponent has left: `claim` wins" + (f" in {seconds} s" if seconds else " now")
