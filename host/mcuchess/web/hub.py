"""Joins the session to the screens: state goes out to all, and intents come in from each.

A screen sends `{id, intent, arguments}` and gets `{id, result}` or `{id, error}`. Unasked, it gets
`{now, state: {topic: value}}` and `{event, value}`.
"""

import asyncio
import contextlib
import inspect
import json
import logging
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict
from typing import Any, TypeVar

from aiohttp import WSMsgType, web

from mcuchess.link import Refusal
from mcuchess.problems import Problem, describe
from mcuchess.session.lichess import NO_HELP
from mcuchess.session.session import Session
from mcuchess.session.state import State
from mcuchess.session.words import sentence
from mcuchess.web import lines as allowed
from mcuchess.web.client import Client, encode
from mcuchess.web.intent import Intent

MOST_SCREENS = 64
MOST_MESSAGE_BYTES = 65_536
MOST_OPEN_INTENTS = 32  # Of one screen.
MOST_RECENT_INTENTS, RECENT_SECONDS = 100, 1.0
HEARTBEAT_SECONDS = 30.0
FRAME_SECONDS = 0.02  # Changes that come closer together are sent as one.
BUG = "Something went wrong in the server. The terminal that runs it has the details."

Result = TypeVar("Result")
log = logging.getLogger(__name__)


class Hub:
    def __init__(self, session: Session, features: Iterable[Callable[["Hub"], Any]]) -> None:
        """`features` are the subclasses of `Feature`."""
        self.session = session
        self.clients: set[Client] = set()
        self._loop = asyncio.get_running_loop()
        self._heard: deque[tuple[str, State]] = deque()
        self._topics: dict[str, str] = {}
        self._due = False  # A frame is on its way.
        self._drawn_at = 0.0
        self.features = [kind(self) for kind in features]
        methods = (
            getattr(feature, name)
            for feature in self.features
            for name, member in inspect.getmembers(type(feature))
            if hasattr(member, "intent")
        )
        self.intents = {intent.name: intent for intent in map(Intent, methods)}
        screens = (screen for feature in self.features for screen in feature.screens)
        self._topics["screens"] = encode([*map(asdict, sorted(screens, key=lambda s: s.order))])
        session.listeners.append(self._receive)

    # For the features.

    async def run(self, *lines: str, position: str | None = None) -> list[str]:
        """Carry out lines, if a request may send them. Gives what was said, or raises Problem.

        A move needs `position`: what the screen had as `state.game.position`.
        """
        for line in lines:
            allowed.check(line, positioned=position is not None)
        return await asyncio.wrap_future(self.session.request(*lines, position=position))

    async def call(self, work: Callable[[], Result]) -> Result:
        """Do work on the session's thread, in its turn. There it may use the board."""
        return await asyncio.wrap_future(self.session.call(work))

    @property
    def engine_is_off(self) -> bool:
        """Lichess forbids all help while its game is on the table, or about to be."""
        return self.session.is_online()

    def changed(self) -> None:
        """A feature's view has changed, though the session's state has not. From any thread."""
        if not self._due:
            self._due = True
            self.soon(self._schedule)

    def soon(self, work: Callable[..., object], *arguments: object) -> None:
        """Get onto the event loop, from any thread."""
        with contextlib.suppress(RuntimeError):  # The server has ended.
            self._loop.call_soon_threadsafe(work, *arguments)

    def tell(self, event: str, value: Any) -> None:
        """An event for every screen that is there now."""
        message = encode({"event": event, "value": value})
        for client in self.clients:
            client.post(message)

    # For the server.

    async def serve(self, request: web.Request) -> web.WebSocketResponse:
        if len(self.clients) >= MOST_SCREENS:
            raise web.HTTPServiceUnavailable(text=f"{MOST_SCREENS} screens are open. Close one.")
        socket = web.WebSocketResponse(
            heartbeat=HEARTBEAT_SECONDS, max_msg_size=MOST_MESSAGE_BYTES, compress=False
        )
        await socket.prepare(request)
        client = Client(socket, lambda: request.transport.abort() if request.transport else None)
        self.clients.add(client)
        self._draw()
        writer = asyncio.create_task(client.write(lambda: self._topics))
        try:
            await self._read(client)
        finally:
            writer.cancel()
            self.clients.discard(client)
            for feature in self.features:
                feature.left(client)
        return socket

    def close(self) -> None:
        for client in self.clients:
            client.hang_up()
        for feature in self.features:
            feature.close()

    def _receive(self, line: str, state: State) -> None:
        """On the session's threads."""
        if line and not self._loop.is_closed():
            self._heard.append((line, state))
        self.changed()

    def _schedule(self) -> None:
        self._loop.call_at(self._drawn_at + FRAME_SECONDS, self._draw)

    def _draw(self) -> None:
        self._due, self._drawn_at = False, self._loop.time()
        for _ in range(len(self._heard)):
            line, state = self._heard.popleft()
            for feature in self.features:
                with _logging_bugs():
                    feature.hear(line, state)
        state = self.session.state
        for feature in self.features if self.clients else ():
            with _logging_bugs():
                self._topics |= {name: encode(view) for name, view in feature.view(state).items()}
        for client in self.clients:
            client.wake()

    async def _read(self, client: Client) -> None:
        tasks: set[asyncio.Task[None]] = set()
        recent: deque[float] = deque(maxlen=MOST_RECENT_INTENTS)
        async for message in client.socket:
            match _parsed(message.data) if message.type == WSMsgType.TEXT else None:
                case {"id": int(number), "intent": str(name), "arguments": dict(arguments)}:
                    hurried = (
                        len(recent) == recent.maxlen
                        and time.monotonic() - recent[0] < RECENT_SECONDS
                    )
                    if name != "halt" and (hurried or len(tasks) >= MOST_OPEN_INTENTS):
                        error = "Too much at once. Wait a moment, then try again."
                        client.post(encode({"id": number, "error": error}))
                        continue
                    recent.append(time.monotonic())
                    task = asyncio.create_task(self._answer(client, number, name, arguments))
                    tasks.add(task)
                    task.add_done_callback(tasks.discard)
                    await asyncio.sleep(0)  # It begins now, so intents keep their order.
                case _:
                    await client.socket.close(code=1003, message=b"not an intent")

    async def _answer(self, client: Client, number: int, name: str, given: dict[str, Any]) -> None:
        try:
            if not (intent := self.intents.get(name)):
                raise Problem("the server knows no such request", "Reload the page.")
            if intent.engine and self.engine_is_off:
                raise Problem(NO_HELP)
            result = intent(client, given)
            result = await result if inspect.isawaitable(result) else result
            if intent.engine and self.engine_is_off:  # The game began meanwhile.
                raise Problem(NO_HELP)
            reply = encode({"id": number, "result": result})
        except (Problem, OSError) as error:
            reply = encode({"id": number, "error": worded(error)})
        except Exception:
            log.exception("%s failed", name)
            reply = encode({"id": number, "error": BUG})
        if self._due:
            self._draw()
        client.post(reply)


def worded(error: Exception) -> str:
    if isinstance(error, Refusal) and error.code == "halted":
        return "The board was halted, so that was not finished."
    return sentence(describe(error).replace("\n", ". "))


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


@contextlib.contextmanager
def _logging_bugs() -> Iterator[None]:
    """A fault in one feature must not freeze the others' screens."""
    try:
        yield
    except Exception:
        log.exception("a feature failed")
