"""The lobby of Lichess, and a game's chat. No intent takes or gives the token."""

import re
from collections import deque
from collections.abc import Mapping
from typing import TYPE_CHECKING, Literal

from mcuchess.lichess import token
from mcuchess.session import words
from mcuchess.session.lichess import CHANNELS, LONGEST_CHAT
from mcuchess.session.state import State
from mcuchess.web.client import Client
from mcuchess.web.feature import Feature, Json, Screen, intent

if TYPE_CHECKING:
    from mcuchess.web.hub import Hub

CHAT = re.compile(r"note <(\S+)> (.*)")
KEPT_CHAT_LINES = 100


class Lichess(Feature):
    screens = (
        Screen("lichess", "Lichess", "play", "play/lichess.js", ("play/play.css",), order=10),
    )

    def __init__(self, hub: "Hub") -> None:
        super().__init__(hub)
        self._chat: deque[Json] = deque(maxlen=KEPT_CHAT_LINES)
        self._chat_of = ""  # The game's id.
        self.session.lichess.rejoins = True

    def view(self, state: State) -> Mapping[str, Json]:
        account = self.session.lichess
        if account.game:
            self._begin_chat()
        return {
            "lichess": {
                "user": state.lichess.user,
                "tokenPage": token.page(account.server),
                "searching": words.sentence(state.lichess.searching),
                "challenges": account.waiting("accept"),
                "games": account.waiting("join"),
                "onTable": state.activity.kind in ("online", "following") and state.title,
                "channels": CHANNELS,
            },
            "chat": {
                "lines": list(self._chat),
                "longest": LONGEST_CHAT,
                "open": state.activity.kind == "online",
            },
        }

    def hear(self, line: str, state: State) -> None:
        if said := CHAT.fullmatch(line):
            self._begin_chat()
            self._chat.append({"who": said[1], "text": said[2]})

    @intent("lichess.connect")
    async def connect(self, client: Client) -> bool:
        """False if the PC has no token that the site takes."""
        try:
            await self.hub.call(self.session.lichess.connect)
        except token.NoToken:
            return False
        return True

    @intent("lichess.answer")
    async def answer(
        self, client: Client, word: Literal["accept", "decline", "join"], identifier: str
    ) -> None:
        """By its id, as the list may have changed since the screen drew it."""
        await self.hub.call(lambda: self.session.lichess.answer(word, identifier))

    def _begin_chat(self) -> None:
        if (game := self.session.lichess.game) and game.stream.id != self._chat_of:
            self._chat_of = game.stream.id
            self._chat.clear()
