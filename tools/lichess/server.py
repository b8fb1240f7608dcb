"""Serves the stand-in over HTTP, on the loopback address only, as unreliably as is asked."""

import contextlib
import functools
import json
import queue
import random
import select
import threading
import time
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Self
from urllib.parse import parse_qsl

from tools.lichess.game import Feed, Json
from tools.lichess.site import TOKEN, Refused, Site, route

# How long each kind of stream is silent before it sends an empty line.
KEEP_ALIVE_SECONDS = {"events": 7, "game": 7, "seek": 10, "challenge": 50, "follow": 50}
POLL_SECONDS = 0.05  # For a client that has hung up.


class Server(ThreadingHTTPServer):
    """`trouble` is the chance of each kind of fault, for a request or an event.

    After a 429, a request to that endpoint within `penalty` seconds is a breach.
    """

    def __init__(self, trouble: float = 0, penalty: float = 0.1, seed: int = 1) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.site = Site()
        self.lock = threading.RLock()
        self.trouble, self.penalty = trouble, penalty
        self.faults: Counter[str] = Counter()
        self.planned: list[str] = []  # Faults to come: `429`, or only for one endpoint `429 move`.
        self.limited: dict[str, float] = {}
        self.tokens: set[str] = set()  # Every Authorization that it has been sent.
        self._chance = random.Random(seed)

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *details: object) -> None:
        self.shutdown()
        self.server_close()

    def strikes(self, fault: str, endpoint: str) -> bool:
        with self.lock:
            if due := [name for name in (f"{fault} {endpoint}", fault) if name in self.planned]:
                self.planned.remove(due[0])
            elif self._chance.random() >= self.trouble:
                return False
            self.faults[fault] += 1
            return True


class _Handler(BaseHTTPRequestHandler):
    server: Server
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, format: str, *args: object) -> None:
        pass

    def handle(self) -> None:
        with contextlib.suppress(ConnectionError):
            super().handle()

    def do_GET(self) -> None:
        request, form, server = f"{self.command} {self.path}", self._form(), self.server
        self.endpoint = endpoint = route(request)[0]
        with server.lock:
            server.tokens.update(self.headers.get_all("Authorization", ()))
            if time.monotonic() < server.limited.get(endpoint, 0):
                server.site.breaches.append(f"too soon after a 429: {request}")
            try:
                if server.strikes("429", endpoint):
                    server.limited[endpoint] = time.monotonic() + server.penalty
                    raise Refused(429, "Too many requests")
                authorised = self.headers["Authorization"] == f"Bearer {TOKEN}"
                status, answer = 200, server.site.answer(request, form, authorised)
            except Refused as refusal:
                status, answer = refusal.status, {"error": refusal.error}
        if isinstance(answer, queue.SimpleQueue):
            self._stream(answer)
        elif endpoint == "move" and status == 200 and server.strikes("lost answer", endpoint):
            self.close_connection = True
        else:
            body = json.dumps(answer).encode()
            self._head(status, "application/json", "Content-Length", str(len(body)))
            self.wfile.write(body)

    do_POST = do_GET

    def _form(self) -> dict[str, str]:
        """The specification has forms; berserk sends some as JSON, which the site also takes."""
        body = self.rfile.read(int(self.headers["Content-Length"] or 0)).decode()
        if self.headers["Content-Type"] == "application/json":
            return {key: str(value) for key, value in json.loads(body).items() if value is not None}
        return dict(parse_qsl(body))

    def _head(self, status: int, kind: str, name: str, value: str) -> None:
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header(name, value)
        self.end_headers()

    def _stream(self, feed: Feed) -> None:
        self.close_connection = True
        try:
            self._head(200, "application/x-ndjson", "Transfer-Encoding", "chunked")
            self._pour(feed)
        finally:
            with self.server.lock:
                self.server.site.hung_up(feed)

    def _pour(self, feed: Feed) -> None:
        earlier: Json = None
        strikes = functools.partial(self.server.strikes, endpoint=self.endpoint)
        while (event := self._next(feed)) is not None:
            line = json.dumps(event).encode() + b"\n"
            if "type" in event and strikes("dropped stream"):
                self._chunk(line[: len(line) // 2])
                return
            self._chunk(line * (1 + strikes("repeated event")))
            if event.get("type") == "gameState":
                if earlier and strikes("old event"):
                    self._chunk(earlier + line)
                earlier = line
        self._chunk(b"")

    def _next(self, feed: Feed) -> Json:
        """None at the end of the stream, or when the client has hung up."""
        silent_since = time.monotonic()
        while not select.select([self.connection], [], [], 0)[0]:
            with contextlib.suppress(queue.Empty):
                return feed.get(timeout=POLL_SECONDS)
            if time.monotonic() - silent_since >= KEEP_ALIVE_SECONDS[self.endpoint]:
                self._chunk(b"\n")
                silent_since = time.monotonic()
        return None

    def _chunk(self, data: bytes) -> None:
        self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))
