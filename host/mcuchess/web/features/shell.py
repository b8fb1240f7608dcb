"""What every screen has: Halt, the state of the link, the board's request, and its notes."""

from collections.abc import Mapping

from aiohttp import web

from mcuchess.session import intents, words
from mcuchess.session.state import State
from mcuchess.web.client import Client
from mcuchess.web.feature import Feature, Json, intent

TOLD = ("note", "error", "ready")


class Shell(Feature):
    def view(self, state: State) -> Mapping[str, Json]:
        progress = state.progress
        return {
            "link": {
                "name": state.link,
                "error": state.link_error,
                "simulated": state.simulated,
                "table": state.profile not in ("", "none"),
                "engineOff": self.hub.engine_is_off,
            },
            "request": _request(state) if state.needs_hand and not _calibrating(state) else None,
            "progress": progress
            and {"done": progress[0], "total": progress[1], "text": words.progress(state)},
        }

    def hear(self, line: str, state: State) -> None:
        word = line.partition(" ")[0]
        if word == "note" and _calibrating(state) and not line.startswith("note heat "):
            return
        if word in TOLD and (text := words.narrate(line, state)):
            self.hub.tell("say", {"text": text, "kind": "error" if word == "error" else "note"})

    def routes(self) -> list[web.RouteDef]:
        return [web.post("/halt", self._halt_without_socket)]

    @intent("ping")
    def ping(self, client: Client) -> None:
        """A screen that has slept asks whether its socket is still alive."""

    @intent("halt")
    def halt(self, client: Client) -> None:
        self.session.submit("halt")

    @intent("run")
    async def run(self, client: Client, lines: list[str], position: str | None = None) -> list[str]:
        return await self.hub.run(*lines, position=position)

    async def _halt_without_socket(self, request: web.Request) -> web.Response:
        self.session.submit("halt")
        return web.Response(text="")


def _calibrating(state: State) -> bool:
    """The wizard causes alarms and notes as it tries things out, and deals with them itself."""
    return state.activity.kind == "calibration"


def _request(state: State) -> dict[str, Json]:
    return {
        "alarm": bool(state.alarm),
        "text": words.request(state),
        "chores": state.chores,
        "label": "Resume" if state.alarm else "Done",
        "line": intents.remedy(state),
    }
