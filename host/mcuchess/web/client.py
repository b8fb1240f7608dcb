"""One screen's WebSocket. It is sent only the latest state, so a slow one holds up no other."""

import asyncio
import json
import time
from collections import deque
from collections.abc import Callable, Mapping

from aiohttp import web

MOST_UNSENT = 2000  # Events and replies. Past that, the screen has stopped reading.


def encode(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


class Client:
    def __init__(self, socket: web.WebSocketResponse, hang_up: Callable[[], None]) -> None:
        self.socket, self.hang_up = socket, hang_up
        self._own: dict[str, str] = {}
        self._sent: dict[str, str] = {}
        self._unsent: deque[str] = deque()
        self._news = asyncio.Event()
        self._news.set()

    def show(self, topic: str, value: object) -> None:
        """Set a topic of this screen alone. One that is not yet sent is replaced."""
        self._own[topic] = encode(value)
        self.wake()

    def tell(self, event: str, value: object) -> None:
        self.post(encode({"event": event, "value": value}))

    def post(self, message: str) -> None:
        if len(self._unsent) >= MOST_UNSENT:
            self.hang_up()
        else:
            self._unsent.append(message)
            self.wake()

    def wake(self) -> None:
        self._news.set()

    async def write(self, shared: Callable[[], Mapping[str, str]]) -> None:
        """Send the topics that differ, and then the messages, which therefore find them there."""
        while await self._news.wait():
            self._news.clear()
            topics, messages = {**shared(), **self._own}, list(self._unsent)
            self._unsent.clear()
            changed = [
                f'"{name}":{text}' for name, text in topics.items() if self._sent.get(name) != text
            ]
            self._sent = topics
            if changed:
                now = time.monotonic()  # What the clocks were read by.
                messages.insert(0, f'{{"now":{now:.3f},"state":{{{",".join(changed)}}}}}')
            try:
                for message in messages:
                    await self.socket.send_str(message)
            except ConnectionError:
                return
