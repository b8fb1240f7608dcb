"""The stream of one game, whether the person plays it or only follows it."""

from collections.abc import Callable, Iterable

from mcuchess.lichess.client import Api, Client, Json, Stream
from mcuchess.lichess.remote import RemoteGame
from mcuchess.problems import Problem

Moves = tuple[str, ...]


class GameStream:
    """`changed` is called on other threads, and never under a lock."""

    def __init__(self, client: Client, game_id: str, changed: Callable[[], None]) -> None:
        self.id = game_id
        self.remote: RemoteGame | None = None
        self.fault: Problem | None = None  # Why the game cannot be had.
        self._client, self._changed = client, changed
        self._stream = Stream(client, self._read, self._on_event, self._fail)
        self._stream.start()

    @property
    def pending(self) -> bool:
        """Whether the site has yet to show what it was last asked for."""
        return not self.remote

    def sync(self, table: Moves | None) -> None:
        """The moves that the board has, from the game's start; None if it has another game."""

    def awaits(self, table: Moves) -> bool:
        """Whether these moves end with one of the person's that the site has yet to judge."""
        return False

    def refresh(self) -> None:
        self._stream.refresh()

    def close(self) -> None:
        self._stream.close()

    def _read(self, api: Api) -> Iterable[Json]:
        raise NotImplementedError

    def _on_event(self, event: Json, since: float) -> None:
        raise NotImplementedError

    def _fail(self, fault: Problem | None) -> None:
        self.fault = fault
        self.close()
        self._changed()
