"""What every screen has: Halt, the state of the link, the board's request, and its notes."""

import re
from collections.abc import Mapping

from aiohttp import web

from mcuchess.session import chores, words
from mcuchess.session.state import State
from mcuchess.web.client import Client
from mcuchess.web.feature import Feature, Json, intent

TOLD = ("note", "error", "ready")
SHOWN_ANYWAY = ("note locked", "note each side has", "note each move adds", "note the clocks are")
UNTOLD = (*SHOWN_ANYWAY, "note the review is saved")  # That only gives a path of the PC.
FOR_BUTTONS = {
    r"[Ss]end placed": "press Done",
    r"[Ss]end resume": "press Resume",
    r"[Ss]end one of .*,": "choose the new piece here,",
    r" \(`status` repeats the list\)": "",
    r"`board` and `parking` show": "the page shows",
    r": `accept` or `decline`": "",
    r"type `hint` or `solution`": "ask for a hint",
    r"\. `next` sets up the next puzzle": "",
}


class Shell(Feature):
    def view(self, state: State) -> Mapping[str, Json]:
        progress = state.progress
        return {
            "link": {
                "name": state.link,
                "error": state.link_error,
                "simulated": state.simulated,
                "table": state.profile not in ("", "none"),
                "greeting": [words.sentence(note) for note in state.greeting],
                "engineOff": self.hub.engine_is_off,
            },
            "request": _request(state) if state.needs_hand and not _calibrating(state) else None,
            "progress": progress
            and {"done": progress[0], "total": progress[1], "text": words.progress(state)},
        }

    def hear(self, line: str, state: State) -> None:
        word = line.partition(" ")[0]
        if word not in TOLD or chores.is_chore(line) or line.startswith(UNTOLD):
            return
        if word == "note" and _calibrating(state) and not line.startswith("note heat "):
            return
        if (text := words.narrate(line, state)) and line.startswith("note <"):
            self.hub.tell("say", {"text": text, "kind": "chat"})
        elif text:
            kind = "error" if word == "error" else "note"
            self.hub.tell("say", {"text": _for_buttons(text), "kind": kind})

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


def _for_buttons(text: str) -> str:
    """The board and the session word their advice for someone who types."""
    for typed, pressed in FOR_BUTTONS.items():
        text = re.sub(typed, pressed, text)
    return words.sentence(text)


def _request(state: State) -> dict[str, Json]:
    return {
        "alarm": bool(state.alarm),
        "text": _for_buttons(words.request(state)),
        "chores": [words.sentence(chore) for chore in state.chores if chore not in state.ask],
        "answers": list(chores.answers(state).items()),
    }
