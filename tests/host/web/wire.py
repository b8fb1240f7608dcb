"""A screen without a browser, for quick tests of intents, state and routes."""

import asyncio
import contextlib
from concurrent.futures import ThreadPoolExecutor

import aiohttp

TOKEN = "a-token-that-only-tests-know"


class Refused(Exception):
    pass


class Wire(contextlib.AbstractContextManager):
    def __init__(self, server):
        self.url = f"http://127.0.0.1:{server.port}"
        self._token = getattr(server, "token", TOKEN)
        self.state, self.events, self.replies, self.received = {}, [], {}, []
        self._ids = 0
        # Playwright keeps an event loop running on the tests' thread.
        self._thread, self._loop = ThreadPoolExecutor(1), asyncio.new_event_loop()
        self.wait(self._connect())
        self.until(lambda state: state)

    def __exit__(self, *details):
        if not self._loop.is_closed():
            self.wait(self._http.close())
            self._thread.shutdown()
            self._loop.close()

    def post(self, intent, /, **arguments):
        """Send without waiting. Gives the id for `reply`."""
        self._ids += 1
        message = {"id": self._ids, "intent": intent, "arguments": arguments}
        self.wait(self.socket.send_json(message))
        return self._ids

    def reply(self, number):
        self.until(lambda state: number in self.replies)
        if "error" in (reply := self.replies.pop(number)):
            raise Refused(reply["error"])
        return reply["result"]

    def send(self, intent, /, **arguments):
        """Gives the result, or raises Refused."""
        return self.reply(self.post(intent, **arguments))

    def run(self, *lines):
        return self.send("run", lines=lines, position=self.state["game"]["position"])

    def until(self, wanted):
        """Read until `wanted(state)` holds."""
        while not wanted(self.state):
            self.received.append(message := self.wait(self.socket.receive_json()))
            self.state |= message.get("state", {})
            if "event" in message:
                self.events.append((message["event"], message["value"]))
            if "id" in message:
                self.replies[message["id"]] = message
        return self.state

    def fetch(self, path, method="GET", **options):
        """Gives the status and the body."""

        async def request():
            async with self._http.request(method, self.url + path, **options) as response:
                return response.status, await response.read()

        return self.wait(request())

    async def _connect(self):
        self._http = aiohttp.ClientSession(cookies={"mcuchess": self._token})
        self.socket = await self._http.ws_connect(f"{self.url}/socket")

    def wait(self, work):
        return self._thread.submit(self._loop.run_until_complete, work).result()
