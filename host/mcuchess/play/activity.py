"""What the director's parts have in common: Lichess, puzzles and the coach."""

from pathlib import Path
from typing import Protocol

from mcuchess.play.archive import Archive
from mcuchess.play.state import State


class Board(Protocol):
    """What it takes to take the board over, and to bring it to a game."""

    state: State

    def command(self, text: str) -> list[str]: ...
    def setting(self, key: str) -> str: ...
    def lease(self) -> None: ...
    def look(self) -> None: ...
    def save_game(self) -> None: ...


class Stage(Board, Protocol):
    """What the director and its parts need of the session."""

    archive: Archive

    def obey(self, line: str) -> None: ...
    def examine(self, ply: int | None) -> None: ...
    def vacate(self) -> None: ...
    def tell(self, line: str) -> None: ...
    def update(self) -> None: ...
    def wake(self) -> None: ...
    def submit(self, *lines: str) -> None: ...


class Activity:
    """Its methods run on the session's thread, but for `colour` and `interrupt`."""

    @property
    def has_table(self) -> bool:
        """Whether it supplies the other side's moves, so that no engine may."""
        return False

    def colour(self, state: State) -> State:
        """Add what only it knows."""
        return state

    def prepare(self, session: Stage) -> None:
        """The board is newly connected, has restarted, or has taken itself back."""

    def due(self, state: State) -> float | None:
        """Seconds until `act` has something to do, or None if it has nothing."""
        return None

    def act(self, session: Stage) -> None:
        """Take one step."""

    def obey(self, session: Stage, word: str, rest: str) -> bool:
        """Carry a typed line out, if it is this activity's."""
        return False

    def follow_up(self, session: Stage) -> None:
        """See what has become of the game since the last look."""

    def interrupt(self) -> None:
        """The player has said `stop`."""

    def drop(self, session: Stage) -> None:
        """Another game is about to take the table."""

    def close(self) -> None:
        """The program ends."""


def typed_path(text: str) -> Path:
    """A typed file name, perhaps in the quotes that a terminal puts round a dropped file."""
    quoted = len(text) > 2 and text[0] == text[-1] and text[0] in "\"'"
    path = Path(text[1:-1] if quoted else text)
    try:
        return path.expanduser()
    except RuntimeError:  # `~nobody` is then just a name.
        return path
