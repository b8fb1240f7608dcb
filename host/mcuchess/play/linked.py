"""The board for a command that has a link and no session: piped puzzles, UCI and `tell`."""

import functools
from dataclasses import replace

from mcuchess.link import Link
from mcuchess.play.archive import Archive, games_folder
from mcuchess.play.state import CLOCK_KEYS, State


def read_state(link: Link, known: State) -> State:
    """The history is asked for only if the board's game is not the one that is known."""
    report = link.command("state")
    if not known.has_game_of(report):
        report = link.command("state") + link.command("history")
    return functools.reduce(State.after, report, known)


class LinkedBoard:
    def __init__(self, link: Link) -> None:
        self.state = State(link=link.name)
        self._archive = Archive(games_folder())
        self.leased = False
        self._link = link

    def command(self, text: str) -> list[str]:
        return self._link.command(text)

    def setting(self, key: str) -> str:
        return self._link.query(f"get {key}")

    def lease(self) -> None:
        self.leased = self._link.lease()

    def look(self) -> None:
        self.state = read_state(self._link, self.state)

    def save_game(self) -> None:
        """A game that is played online is kept where it is played."""
        self.look()
        state = self.state
        if state.online or not state.game.moves:
            return
        control = "+".join(map(self.setting, CLOCK_KEYS)) if state.clock else ""
        self._archive.turn_over()
        self._archive.note(replace(state, time_control=control))
        self._archive.secure()

    def leave(self, state: State) -> None:
        """The game that stays on the board was a program's, and nobody need save it."""
        self._archive.pass_over(state)
        self._archive.close()
