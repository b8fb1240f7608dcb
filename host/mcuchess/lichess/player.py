"""A game that the person plays: its stream comes in, and the table's moves go out.

Nothing is queued for a move. The site's list of moves and the table's are compared whenever
either changes, so no drop, restart or repeated event can lose a move or play it twice.
"""

import threading
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from mcuchess.lichess.client import (
    Api,
    Client,
    Json,
    RateLimited,
    Request,
    Unreachable,
    delay,
    text,
)
from mcuchess.lichess.remote import RemoteGame, parse_game
from mcuchess.lichess.stream import GameStream, Moves
from mcuchess.problems import Problem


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


class PlayerStream(GameStream):
    def __init__(
        self, client: Client, game_id: str, user: str, changed: Callable[[], None]
    ) -> None:
        self._user = user
        self._lock = threading.Condition()
        self._table: Moves | None = None
        self._agreed: Moves = ()  # The table's moves when the site last had them all.
        self._sent: _Sent | None = None
        self._seen = False  # The table has been compared with the game.
        self._move_not_before = 0.0
        self._tasks: list[_Task] = []
        self._unconfirmed: tuple[RemoteGame, str] | None = (
            None  # The game before a task, and `if_ignored`.
        )
        self._asked_at = 0.0  # What was told before this may not show the last task.
        self._last_message: Json = None
        super().__init__(client, game_id, changed)
        threading.Thread(target=self._run, name="lichess moves", daemon=True).start()

    @property
    def pending(self) -> bool:
        remote = self.remote
        asking = any(task.changes_game or not task.not_before for task in [*self._tasks])
        return not remote or (remote.live and (asking or remote.since < self._asked_at))

    def sync(self, table: Moves | None) -> None:
        with self._lock:
            self._table, self._seen = table, True
            self._compare()

    def awaits(self, table: Moves) -> bool:
        with self._lock:
            remote, sent = self.remote, self._sent
            if not (remote and remote.live and remote.game.turn == remote.side and table):
                return False
            if table[:-1] != remote.game.moves or table == self._agreed:  # The second: taken back.
                return False
            return not (sent and sent.moves == table and remote.since > sent.answered_at)

    def send(self, request: Request, changes_game: bool = True, if_ignored: str = "") -> None:
        """Send it after any move that waits, such as one that was made while we were away."""
        with self._lock:
            self._tasks.append(_Task(request, changes_game, if_ignored))
            self._lock.notify_all()

    def close(self) -> None:
        super().close()
        with self._lock:
            self._lock.notify_all()

    def _compare(self) -> None:
        table, remote = self._table, self.remote
        if remote and table is not None and remote.game.moves[: len(table)] == table:
            self._agreed, self._sent = table, None
        self._lock.notify_all()

    def _read(self, api: Api) -> Iterable[Json]:
        return api.board.stream_game_state(self.id)

    def _on_event(self, event: Json, since: float) -> None:
        kind, known = event.get("type"), self.remote
        if kind == "gameFull":
            remote = parse_game(self.id, event, event, self._user)
            if not remote.side:
                raise Problem(f"you are not a player of game {self.id}")
            self._learn(remote.after(event["state"], since))
        elif kind == "gameState" and known:
            remote = known.after(event, since)
            if remote.game.has_moves_of(known.game):
                self._learn(remote)
            else:  # A take-back, or an old event again. A new stream tells which.
                self.refresh()
        elif kind in ("chatLine", "opponentGone") and event != self._last_message:
            self._last_message = event
            if message := _message(event):
                self._client.notify(message)

    def _learn(self, remote: RemoteGame) -> None:
        with self._lock:
            known = self.remote
            if known and remote == known:  # A repeated event must not wind the clocks back.
                remote = replace(remote, read_at=known.read_at)
            self.remote = remote
            self._compare()
            sent, unconfirmed = self._sent, None
            if remote.since > self._asked_at:
                unconfirmed, self._unconfirmed = self._unconfirmed, None
        if unconfirmed and replace(unconfirmed[0], ms=remote.ms) == remote:
            self._client.notify(unconfirmed[1])
        if sent and sent.refusal and known and known.since < sent.answered_at < remote.since:
            self._client.notify(f"{sent.refusal}; your move is taken back")
        if remote.offered and remote.offered != (known and known.offered):
            what = "offers a draw" if remote.offered == "draw" else "asks to take a move back"
            self._client.notify(f"your opponent {what}: `accept` or `decline`")
        if not remote.live:
            self.close()
        self._changed()

    def _unsent(self) -> Moves:
        table, sent = self._table or (), self._sent
        return table if self.awaits(table) and not (sent and sent.moves == table) else ()

    def _next(self) -> Moves | _Task | None:
        """Wait for something whose endpoint is not pausing. None once the stream is closed."""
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
            except RateLimited as limited:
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
        before = self.remote
        if refusal := self._attempt(task.request):
            self._client.notify(refusal)
        elif task.changes_game:
            with self._lock:
                self._asked_at = time.monotonic()
                self._unconfirmed = (
                    (before, task.if_ignored) if before and task.if_ignored else None
                )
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


def _message(event: Json) -> str:
    if event["type"] == "chatLine":  # Spectators may not advise a player.
        heard = event.get("room") == "player"
        return f"<{text(event['username'])}> {text(event['text'])}" if heard else ""
    if not event.get("gone"):
        return ""
    seconds = int(event.get("claimWinInSeconds") or 0)
    return "your opponent has left: `claim` wins" + (f" in {seconds} s" if seconds else " now")
