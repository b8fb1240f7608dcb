"""The hooks that the session calls, on its own thread but for `overlay`, `interrupt`, `close`."""

from mcuchess.session.state import State


class Handler:
    """An activity, or a service that runs beside any: the Lichess account, the analysis."""

    def overlay(self, state: State) -> State:
        """Add what only it knows to the board's state."""
        return state

    def prepare(self) -> None:
        """The board is newly connected, has restarted, or has let the lease expire."""

    def due(self, state: State) -> float | None:
        """Seconds until `step` has something to do, or None if it has nothing."""
        return None

    def step(self) -> None:
        """Send the board one command, or a few."""

    def handle(self, word: str, rest: str) -> bool:
        """Carry a typed line out, if it is this handler's."""
        return False

    def interrupt(self) -> None:
        """The player has said `stop`."""

    def end(self) -> None:
        """Another game takes the table."""

    def close(self) -> None:
        """The program ends."""


class Activity(Handler):
    """It has the table, and supplies the moves that are not the person's."""

    def record(self, state: State) -> State | None:
        """What to save, if the game is the person's own."""
        return None

    def observe(self, state: State) -> None:
        """See what the last command has made of the game."""
