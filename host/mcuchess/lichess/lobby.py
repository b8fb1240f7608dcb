"""The account's side of the site: its events, seeks and challenges."""

import queue
import threading
import time
from collections.abc import Callable, Iterable

from mcuchess.lichess.client import Api, Client, Json, Stream, text
from mcuchess.lichess.remote import VARIANTS, player_name
from mcuchess.lichess.request import GameRequest, checked_id
from mcuchess.lichess.terms import Terms
from mcuchess.problems import Problem

GRACE_SECONDS = 0.5  # For the event stream to tell what it has.
WITHDRAW_SECONDS = 10.0  # For a challenge to be withdrawn.
TOO_FAST = ("ultraBullet", "bullet")


class Lobby:
    """Requests wait, in order, until the event stream is open, so that no game's start is missed.

    `started` gets a game's id, and whether the game should be played now. It may get one twice.
    """

    def __init__(
        self,
        client: Client,
        user: str,
        started: Callable[[str, bool], None],
        finished: Callable[[str], None],
        changed: Callable[[], None],
    ) -> None:
        self.user = user
        self.games: dict[str, str] = {}  # Those going on, in words, by id.
        self.challenges: dict[str, str] = {}  # Those that wait for the person's answer.
        self.searching = ""  # The seek or challenge that is out.
        self.fault: Problem | None = None
        self._client, self._changed = client, changed
        self._started, self._finished = started, finished
        self._heard: set[tuple[str, str]] = set()
        self._request: GameRequest | None = None
        self._withdrawals: list[tuple[GameRequest, threading.Thread]] = []
        self._lock = threading.Lock()
        self._tasks: queue.Queue[Callable[[], object] | None] = queue.Queue()
        self._events = Stream(client, self._read, self._on_event, self._fail)
        self._events.start()
        self._tasks.put(self._catch_up)
        threading.Thread(target=self._work, name="lichess lobby", daemon=True).start()

    @property
    def pending(self) -> bool:
        return bool(self._tasks.unfinished_tasks) and not self._events.closed.is_set()

    def seek(self, terms: Terms) -> None:
        def post(api: Api) -> Iterable[Json]:
            minutes: Json = f"{terms.seconds / 60:g}"
            api.board.seek(
                minutes, terms.increment, terms.rated, terms.variant, terms.colour, terms.ratings
            )
            return ()

        if not terms.days:
            self._post_request(f"seeking a {terms} game", post)
            return
        form = _form(terms) | {"ratingRange": terms.ratings or None}
        notice = "the seek stays on Lichess until it is taken; `join` then lists the game"
        self._call(lambda api: api.raw.post("/api/board/seek", data=form), notice)

    def challenge(self, name: str, terms: Terms) -> None:
        """Kept alive by its connection; else it would lapse in twenty seconds."""
        form = _form(terms) | {"keepAliveStream": "true"}
        path = f"/api/challenge/{name}"
        self._post_request(
            f"waiting for {name} to accept a {terms} game",
            lambda api: api.raw.post(path, data=form, stream=True),
            is_challenge=True,
        )

    def challenge_computer(self, level: int, terms: Terms) -> None:
        def post(api: Api) -> None:
            limit, increment = (None, None) if terms.days else (terms.seconds, terms.increment)
            colour = None if terms.colour == "random" else terms.colour
            days = terms.days or None
            game = api.challenges.create_ai(level, limit, increment, days, colour, terms.variant)
            self._start(checked_id(game["id"]), True)

        self._call(post)

    def accept(self, challenge: str) -> None:
        def post(api: Api) -> None:
            api.challenges.accept(challenge)
            self._start(challenge, True)  # A game has the id of its challenge.

        self.challenges.pop(challenge, None)
        self._call(post)

    def decline(self, challenge: str) -> None:
        self.challenges.pop(challenge, None)
        self._call(lambda api: api.challenges.decline(challenge), "the challenge is declined")

    def cancel(self) -> None:
        """Withdraw the seek or challenge that is out."""
        self._withdraw(self._request)

    def close(self) -> None:
        """Waits for the site to know, or a game could start with nobody at the board."""
        self._events.close()
        self._tasks.put(None)
        self.cancel()
        deadline = time.monotonic() + WITHDRAW_SECONDS
        for _, thread in self._withdrawals:
            thread.join(max(0, deadline - time.monotonic()))

    def _withdraw(self, request: GameRequest | None) -> bool:
        """False if it was not out."""
        with self._lock:
            if not request or request is not self._request:
                return False
            going = [(old, thread) for old, thread in self._withdrawals if thread.is_alive()]
            self._withdrawals = [*going, (request, request.withdraw())]
            self._request, self.searching = None, ""
            return True

    def _requests(self) -> list[GameRequest]:
        """Those that the site may still hold."""
        with self._lock:
            return [*(old for old, _ in self._withdrawals), *filter(None, [self._request])]

    def _call(self, request: Callable[[Api], object], notice: str = "") -> None:
        def task() -> None:
            self._client.retry(request, self._events.closed)
            if notice:
                self._client.notify(notice)

        self._tasks.put(task)

    def _post_request(
        self, what: str, post: Callable[[Api], Iterable[Json]], is_challenge: bool = False
    ) -> None:
        def ended(fault: Problem | None) -> None:
            if request is self._request and not (fault or request.settled):
                # Taken, lapsed or dropped. It is not put out again: it may be taken.
                self._events.refresh()
                time.sleep(GRACE_SECONDS)
                self._catch_up()
            if self._withdraw(request):
                self._client.notify(fault.fault if fault else f"no game came of {what}")
                self._changed()

        self.cancel()
        request = GameRequest(
            self._client, post, lambda game_id: self._start(game_id, True), ended, is_challenge
        )
        with self._lock:
            self._request, self.searching = request, what
        self._tasks.put(request.start)

    def _catch_up(self) -> None:
        self._await_events()
        time.sleep(GRACE_SECONDS)

    def _await_events(self) -> None:
        while not (self._events.is_open.wait(GRACE_SECONDS) or self._events.closed.is_set()):
            pass

    def _work(self) -> None:
        while task := self._tasks.get():
            self._await_events()
            try:
                if not self._events.closed.is_set():
                    task()
            except Problem as problem:
                self._client.notify(problem.fault)
            self._tasks.task_done()
            self._changed()

    def _read(self, api: Api) -> Iterable[Json]:
        self.games, self.challenges = {}, {}  # Those that still stand are sent again.
        return api.board.stream_incoming_events()

    def _fail(self, fault: Problem | None) -> None:
        self.fault = fault
        self.close()
        self._changed()

    def _is_new(self, kind: str, identifier: str) -> bool:
        with self._lock:
            news = (kind, identifier) not in self._heard
            self._heard.add((kind, identifier))
            return news

    def _on_event(self, event: Json, since: float) -> None:
        kind = event.get("type")
        if kind in ("gameStart", "gameFinish"):
            game = event["game"]
            game_id = checked_id(game.get("gameId") or game["id"])
            if kind == "gameStart":
                self._on_game(game_id, game)
            else:
                self.games.pop(game_id, None)
                self._heard.add((kind, game_id))
                self._finished(game_id)
        elif kind == "challenge":
            self._on_challenge(event["challenge"], event.get("compat", {}))
        elif kind in ("challengeCanceled", "challengeDeclined"):
            challenge = event["challenge"]
            self.challenges.pop(challenge["id"], None)
            if self._is_new(kind, challenge["id"]):
                why = challenge.get("declineReason") or "it was withdrawn"
                self._client.notify(f"the challenge is off: {text(why)}")
        self._changed()

    def _on_game(self, game_id: str, game: Json) -> None:
        if ("gameFinish", game_id) in self._heard:
            return
        opponent = text(game.get("opponent", {}).get("username", "someone"))
        if unplayable := _unplayable(game, game.get("compat", {})):
            if self._is_new("gameStart", game_id):
                self._client.notify(f"your game against {opponent} {unplayable}")
            return
        self.games[game_id] = f"{opponent}, {text(game.get('speed', 'chess'))}"
        wanted = any(request.id == game_id for request in self._requests())
        self._start(game_id, wanted or game.get("speed") != "correspondence")

    def _start(self, game_id: str, now: bool) -> None:
        for request in self._requests():
            request.begun.add(game_id)
        if now and self._is_new("playing", game_id):
            self.challenges.pop(game_id, None)
            self._started(game_id, True)
            self.cancel()
            self._changed()
        elif not now and self._is_new("gameStart", game_id):
            self._started(game_id, False)

    def _on_challenge(self, challenge: Json, compat: Json) -> None:
        challenger, identifier = challenge.get("challenger") or {}, checked_id(challenge["id"])
        if challenger.get("id") == self.user:
            return
        control = challenge.get("timeControl", {})
        clock = control.get("show") or control.get("type", "")
        kind = "rated" if challenge.get("rated") else "casual"
        rating = challenger.get("rating", "?")
        what = text(f"{player_name(challenger)} ({rating}), {kind} {clock}")
        unplayable = _unplayable(challenge, compat)
        if not unplayable:
            self.challenges[identifier] = what
        if self._is_new("challenge", identifier):
            answer = f", {unplayable}" if unplayable else ": `accept` or `decline`"
            self._client.notify(f"a challenge from {what}{answer}")


def _unplayable(game: Json, compat: Json) -> str:
    if game.get("variant", {}).get("key", "standard") not in VARIANTS:
        return "is of a variant that the table cannot play"
    fits = compat.get("board", game.get("speed") not in TOO_FAST)  # Only news has `compat`.
    return "" if fits else "is too fast for a board, by the site's rules"


def _form(terms: Terms) -> dict[str, Json]:
    clock = {"clock.limit": terms.seconds, "clock.increment": terms.increment}
    form = {"rated": str(terms.rated).lower(), "color": terms.colour, "variant": terms.variant}
    return {**form, **({"days": terms.days} if terms.days else clock)}
