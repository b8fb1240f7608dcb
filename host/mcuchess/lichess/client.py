"""Requests and streams through berserk, with timeouts and the site's rate limits."""

import contextlib
import re
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from importlib.metadata import version
from typing import Any, TypeVar
from urllib.parse import urlsplit

import berserk
import requests
from berserk.session import Requestor

from mcuchess.formats.textfile import printable
from mcuchess.lichess.token import LOOPBACK, NoToken
from mcuchess.problems import Problem

LIMITED_SECONDS = 60.0  # For the endpoint that has answered 429.
RETRY_SECONDS = 1.0  # After a drop. It doubles with each failure in a row.
MOST_DOUBLINGS = 4
CONNECT_SECONDS = 10.0
# A stream is taken for dead after so long. The events, a game and a seek send an empty line at
# least every 10 s; a challenge and a game that is followed only every 50.
READ_TIMEOUT_SECONDS, LONG_READ_TIMEOUT_SECONDS = 25.0, 110.0
SLOW_KEEP_ALIVE = ("/api/challenge", "/api/stream/game")
PARAMETER = re.compile(r"(/game/stream|/game|/challenge(?!/ai$)|/move|/draw|/takeback)/[\w-]+")
LONGEST_TEXT = 300

Json = Any
Answer = TypeVar("Answer")


class Unreachable(Problem):
    """The request may or may not have arrived. It is worth another try."""


class RateLimited(Unreachable):
    """A 429: it was not carried out, and its endpoint takes nothing more for a while."""

    def __init__(self, until: float) -> None:
        super().__init__("Lichess has asked for a pause")
        self.until = until


def delay(fault: Problem | None, failures: int = 0) -> float:
    """The seconds before the next try, after so many failures in a row."""
    if isinstance(fault, RateLimited):
        return max(0, fault.until - time.monotonic())
    return RETRY_SECONDS * 2.0 ** min(failures - 1, MOST_DOUBLINGS) if failures else 0


def text(value: object) -> str:
    """Whatever the site or another player wrote, as a short line without control characters."""
    return printable(str(value))[:LONGEST_TEXT]


class _RateLimits:
    """The site limits each endpoint by itself, so a 429 from one must hold no other back."""

    def __init__(self, notify: Callable[[str], None]) -> None:
        self._notify = notify
        self._until: dict[str, float] = {}

    def check(self, endpoint: str) -> None:
        if (until := self._until.get(endpoint, 0)) > time.monotonic():
            raise RateLimited(until)

    def begin(self, endpoint: str) -> RateLimited:
        self._until[endpoint] = until = time.monotonic() + LIMITED_SECONDS
        self._notify(f"Lichess asks for a minute's pause on {endpoint}; the rest goes on")
        return RateLimited(until)


class _Session(berserk.TokenSession):
    """Adds what berserk leaves out: timeouts, pauses, and a hold on the response that streams."""

    def __init__(
        self, token: str, server: str, limits: _RateLimits, opened: Callable[[], None]
    ) -> None:
        super().__init__(token)
        if not token:
            self.headers.clear()
        self.headers["User-Agent"] = f"mcuchess/{version('mcuchess')}"
        self.auth = lambda request: request  # Or a .netrc would replace the token.
        self.trust_env = urlsplit(server).hostname not in LOOPBACK  # No proxy for this computer.
        self.response: requests.Response | None = None
        self._limits, self._opened = limits, opened

    def request(self, method: Any, url: Any, *args: Any, **options: Any) -> requests.Response:
        endpoint = PARAMETER.sub(r"\1", urlsplit(url).path)
        self._limits.check(endpoint)
        timeout = LONG_READ_TIMEOUT_SECONDS if endpoint in SLOW_KEEP_ALIVE else READ_TIMEOUT_SECONDS
        options["timeout"] = CONNECT_SECONDS, timeout
        self.response = super().request(method, url, *args, **options)
        if self.response.status_code == 429:
            raise self._limits.begin(endpoint)
        if self.response.ok:
            self._opened()
        return self.response


class Api(berserk.Client):
    """`raw` is for the few requests that berserk lacks."""

    def __init__(self, session: _Session, server: str) -> None:
        self.session = session
        super().__init__(session, server)
        self.raw = Requestor(session, server, berserk.JSON)

    def disconnect(self) -> None:
        """End a stream, from any thread."""
        if (response := self.session.response) is not None:
            with contextlib.suppress(ValueError, RuntimeError, OSError):  # It has ended already.
                response.raw.shutdown()


Request = Callable[[Api], object]


class Client:
    def __init__(self, server: str, token: str, notify: Callable[[str], None]) -> None:
        self.server = server
        self.notify = notify
        self._token = token
        self._limits = _RateLimits(notify)
        self._lock = threading.Lock()
        self._api = self.connection()

    def connection(self, opened: Callable[[], None] = lambda: None) -> Api:
        return Api(_Session(self._token, self.server, self._limits, opened), self.server)

    def is_secret(self, line: str) -> bool:
        return bool(self._token) and self._token in line.split()

    def call(self, request: Callable[[Api], Answer]) -> Answer:
        """One try."""
        with self._lock, self.translating_errors():
            return request(self._api)

    def retry(self, request: Callable[[Api], Answer], closed: threading.Event) -> Answer:
        """Try until the request is not put off. Only for one that may not be made twice."""
        while not closed.is_set():
            try:
                return self.call(request)
            except RateLimited as limited:
                closed.wait(delay(limited))
        raise Problem("the request to Lichess was given up")

    @contextlib.contextmanager
    def translating_errors(self) -> Iterator[None]:
        """Turns what goes wrong into a Problem. The library's own words could quote a header."""
        try:
            yield
        except berserk.exceptions.ResponseError as error:
            raise self._refusal(error.status_code, error.cause) from None
        except (berserk.exceptions.ApiError, requests.RequestException):
            raise Unreachable(f"{self.server} does not answer", "Check the network.") from None
        except (ValueError, KeyError, TypeError, AttributeError):
            raise Unreachable(f"{self.server} has sent something unreadable") from None

    def _refusal(self, status: int, body: Json) -> Problem:
        if status >= 500:
            return Unreachable(f"{self.server} is out of order (HTTP {status})")
        if status in (401, 403):
            return NoToken("Lichess does not take this token for playing", self.server)
        why = body.get("error") if isinstance(body, dict) else None
        if isinstance(why, dict):  # A form's faults, in a list for each field.
            why = "; ".join(" ".join(map(str, faults)) for faults in why.values())
        said = str(why or f"HTTP {status}")
        return Problem(f"Lichess refuses: {text(said.replace(self._token or '***', '***'))}")


class Stream:
    """Reads on a thread of its own. With `reconnects` it is opened again whenever it drops.

    `on_event` gets each event, with the time at which its connection was asked for. `ended` gets
    the reason why there will be no more, or None if one that does not reconnect has just ended.
    """

    def __init__(
        self,
        client: Client,
        read: Callable[[Api], Iterable[Json]],
        on_event: Callable[[Json, float], None],
        ended: Callable[[Problem | None], None],
        reconnects: bool = True,
    ) -> None:
        self.is_open = threading.Event()
        self.closed = threading.Event()
        self._client, self._read, self._on_event, self._ended = client, read, on_event, ended
        self._reconnects = reconnects
        self._api: Api | None = None
        self._stale = False

    def start(self) -> None:
        threading.Thread(target=self._run, name="lichess", daemon=True).start()

    def refresh(self) -> None:
        """Open it afresh, since a stream's first lines tell how things stand."""
        self._stale = True
        if api := self._api:
            api.disconnect()

    def close(self) -> None:
        self.closed.set()
        self.refresh()

    def _opened(self) -> None:
        self.is_open.set()
        if self._stale:
            self.refresh()

    def _run(self) -> None:
        failures, fault = 0, None
        while not self.closed.wait(delay(fault, failures)):
            self._stale = False
            fault = None if self.closed.is_set() else self._read_once()
            worked = self.is_open.is_set()
            self.is_open.clear()
            passing = fault is None or isinstance(fault, Unreachable)
            if not (passing if self._reconnects else isinstance(fault, RateLimited)):
                if not self.closed.is_set():
                    self._ended(None if worked and passing else fault)
                return
            failures = 0 if self._stale else 1 if worked else failures + 1
            if failures == 3 and not isinstance(fault, RateLimited):
                self._client.notify("the connection to Lichess is lost; trying again")

    def _read_once(self) -> Problem | None:
        self._api = api = self._client.connection(self._opened)
        since = time.monotonic()
        try:
            with self._client.translating_errors(), api.session:
                try:
                    for event in self._read(api):
                        if not self.closed.is_set():
                            self._on_event(event, since)
                finally:
                    if api.session.response is not None:
                        api.session.response.close()
        except Problem as fault:
            return fault
        return None
