"""The console: the board's lines as they come, and typed ones that the allow-list lets through."""

from collections import deque

from mcuchess.session.readers import ASIDE
from mcuchess.session.state import State
from mcuchess.web.client import Client
from mcuchess.web.feature import Feature, intent
from mcuchess.web.features.machine import Machine, screen
from mcuchess.web.hub import Hub

KEPT_LINES = 500
# The table's drawing shows these, and `ok` also closes the session's own lines.
UNSHOWN = ("event carriage ", "event progress ", "event display ", "event leds ", "event corners ")
CONFIGURING = ("set", "unset", "stage", "calibrate")


class Console(Feature):
    screens = (screen("console", 60),)

    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self._lines: deque[str] = deque(maxlen=KEPT_LINES)
        self._readers: set[Client] = set()

    def hear(self, line: str, state: State) -> None:
        if line != "ok" and not line.startswith(UNSHOWN):
            line = line.removeprefix(ASIDE)
            self._lines.append(line)
            for client in self._readers:
                client.tell("console", line)

    def left(self, client: Client) -> None:
        self._readers.discard(client)

    @intent("console.open")
    def open(self, client: Client) -> list[str]:
        self._readers.add(client)
        return list(self._lines)

    @intent("console.close")
    def stop_reading(self, client: Client) -> None:
        self.left(client)

    @intent("console.run")
    async def run(self, client: Client, line: str, position: str | None = None) -> None:
        """The line itself goes to no other screen, since it may be a pasted secret."""
        await self.hub.run(line, position=position)
        if line.split()[0].lower() in CONFIGURING:
            machine = next(each for each in self.hub.features if isinstance(each, Machine))
            await self.hub.call(machine.service.read)
