"""A seek or a challenge of the person's, from when it is put out until it is withdrawn."""

import re
import threading
import time
from collections.abc import Callable, Iterable, Iterator

from mcuchess.lichess.client import Api, Client, Json, Stream, Unreachable, delay
from mcuchess.problems import Problem

IDENTIFIER = re.compile(r"[\w-]{1,16}", re.ASCII)  # Ids go into addresses, and to the board.
TRIES = 3  # To withdraw a challenge.


def checked_id(identifier: str) -> str:
    if not IDENTIFIER.fullmatch(identifier):
        raise ValueError("not an id")
    return identifier


class GameRequest:
    """A seek ends with its connection. A challenge outlives it, and has to be cancelled by its id.

    `accepted` gets that id, which is also the game's. `ended` is as a Stream's.
    """

    def __init__(
        self,
        client: Client,
        post: Callable[[Api], Iterable[Json]],
        accepted: Callable[[str], None],
        ended: Callable[[Problem | None], None],
        is_challenge: bool,
    ) -> None:
        self._is_challenge = is_challenge
        self.id = ""
        self.begun: set[str] = set()  # Games that start may be heard of before `id` is.
        self._off = False
        self._client, self._post, self._accepted = client, post, accepted
        self._posting = threading.Lock()
        self._withdrawn = False
        self._stream = Stream(client, self._read, self._on_event, ended, reconnects=False)

    @property
    def settled(self) -> bool:
        """It is off, or its game is being played, which a cancel would abort."""
        return self._off or self.id in self.begun

    def start(self) -> None:
        self._stream.start()

    def withdraw(self) -> threading.Thread:
        """Gives the thread that tells the site."""
        self._withdrawn = True
        if not self._is_challenge:
            self._stream.close()  # At once: the site takes no second seek beside it.
        thread = threading.Thread(target=self._cancel, name="lichess request", daemon=True)
        thread.start()
        return thread

    def _read(self, api: Api) -> Iterator[Json]:
        if not self._is_challenge:
            yield from self._post(api)
            return
        with self._posting:  # To hang up before the first line would lose the id.
            if self._withdrawn:
                return
            lines = iter(self._post(api))
            first: Json = next(lines, {})
            self.id = checked_id(first.get("challenge", first)["id"])
        yield from lines

    def _on_event(self, event: Json, since: float) -> None:
        if event.get("done") == "accepted":
            if not self._withdrawn:
                self._accepted(self.id)
        elif "done" in event:
            self._off = True

    def _cancel(self) -> None:
        with self._posting:
            self._stream.close()
        for tries in range(1, TRIES + 1):
            if self.settled or not self.id:
                return
            try:
                self._client.call(lambda api: api.challenges.cancel(self.id))
                return
            except Unreachable as fault:
                if tries == 1:
                    self._client.notify(f"the challenge is not withdrawn yet: {fault.fault}")
                time.sleep(delay(fault, tries))
            except Problem as refusal:
                if tries > 1:  # It has lapsed. At first it may only not be stored yet.
                    return
                time.sleep(delay(refusal, tries))
