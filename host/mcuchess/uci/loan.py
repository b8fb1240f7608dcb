"""The board while a GUI has it: in `manual`, with the GUI's options and without its own clocks."""

from mcuchess.link import Link, Refusal
from mcuchess.play import steps
from mcuchess.play.linked import LinkedBoard, read_state
from mcuchess.play.state import State
from mcuchess.problems import Problem

PASSING = ("halted", "restarted")  # Refusals after which the task is tried again.
PARTING_BYTES = 40  # Of the board's queue, for the lines that end the loan.


class Loan:
    """Nothing changes on the board until `renew`, so a GUI may start the engine just to look."""

    def __init__(self) -> None:
        self.settings = {"draws": "off", "ponder": "off", "clock": "0", "variant": "standard"}
        self._in_force: dict[str, str] | None = None
        self._person = ""  # Whom to give it back to, if its firmware cannot do that itself.
        self._board: LinkedBoard | None = None  # Once the person's game has been saved.

    def lapse(self) -> None:
        """The board has restarted, or has taken itself back."""
        self._in_force = None

    def renew(self, link: Link, known: State) -> bool:
        """Put the settings in force; True if the board had to be taken first.

        `known` is the board as the GUI has left it, which need not be saved.
        """
        taking = self._in_force is None
        in_force = self._in_force = self._in_force or {}
        try:
            if taking:
                self._take(link, known)
            for key, value in list(self.settings.items()):
                if in_force.get(key) != value:
                    _use(link, key, value)
                    in_force[key] = value
        except Refusal as refusal:
            self.lapse()
            if refusal.code in PASSING:
                raise
            raise Problem(f"the board cannot be made ready: {refusal.text}") from refusal
        return taking

    def save_newcomer(self, link: Link, expected: State, found: State) -> None:
        """The person may begin a game at the board itself, while the GUI is idle."""
        sent, game = expected.game, found.game
        is_guis = game.starts_at(sent.start) and game.moves == sent.moves[: len(game.moves)]
        if self._in_force and found.game_id != expected.game_id and not is_guis:
            LinkedBoard(link).save_game()

    def save_first(self, link: Link) -> None:
        """Before `hasten`, which does not look at the game that it is about to replace."""
        if not self._board:
            self._board = LinkedBoard(link)
            self._board.save_game()

    def hasten(self, link: Link) -> None:
        """Take the board without waiting for it, so that no move that follows gets a reply."""
        if self._in_force is None or len(self._in_force) < len(self.settings):
            link.lease(wait=False)
            link.send("sides manual")
            link.send("use draws off")

    def parting(self, left: State) -> list[str]:
        """What to send last. A lease needs nothing: it ends with the link."""
        if self._board and self._has_changed(left):
            self._board.leave(left)
        return ["use", f"sides {self._person}"] if self._person else []

    def _has_changed(self, state: State) -> bool:
        """Whether the GUI has put a game of its own in the place of the one that was found."""
        return bool(self._board and self._board.state.game != state.game)

    def _take(self, link: Link, known: State) -> None:
        board = LinkedBoard(link)
        if self._has_changed(known):
            board.leave(known)
        steps.take_over(board)
        self._board = self._board or board
        if not board.leased:
            self._person = self._person or board.state.person.replace("demo", "white")


def _use(link: Link, key: str, value: str) -> None:
    try:
        link.command(f"use {key} {value}")
    except Refusal as refusal:
        # Older firmware has only standard chess, and no ratings.
        if refusal.code != "setting" or (key != "variant" and (key, value) != ("elo", "off")):
            raise


def look(link: Link, known: State) -> State:
    try:
        return read_state(link, known)
    except Refusal as refusal:
        if refusal.code in PASSING:
            raise
        raise Problem(f"the board cannot report its game: {refusal.text}") from refusal
