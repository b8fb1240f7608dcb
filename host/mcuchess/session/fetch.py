"""Fetches the games that the board has kept, one at a time, while the session has nothing to do.

The board numbers its games in order, and its archive has an id. For each such id, a file in
`fetched/` holds the last game that this PC has, so one that is deleted here does not come back.
"""

import contextlib
import json
import re
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from mcuchess.formats.textfile import write_text
from mcuchess.game import Game
from mcuchess.link import LinkLost, PrivateLink, Refusal, fields
from mcuchess.paths import data_dir
from mcuchess.problems import Problem, describe
from mcuchess.session.board import Board
from mcuchess.session.state import State

VERSION = 1
QUIET_SECONDS = 5.0  # After a new game has begun, before the last one is looked for.
# Between steps, for the board to read its sensors and keys; and the same while a game is played.
GAP_SECONDS, PLAYING_GAP_SECONDS = 0.2, 2.0
INTERRUPTED = ("halted", "restarted", "busy")


class Fetcher:
    def __init__(self, board: Board, note: Callable[[str], None]) -> None:
        self._board, self._note = board, note
        self._steps: Iterator[None] | None = None
        self._due_at = 0.0
        self._game_id = ""  # The board's, when the fetching last began.
        self._fault = ""  # The last that was told.

    def restart(self, seconds: float = 0) -> None:
        self._steps, self._due_at = self._fetch(), time.monotonic() + seconds
        self._game_id = self._board.state.game_id

    def due(self) -> float | None:
        """Seconds until the next step, or None if the PC has all the games."""
        if not self._steps and self._game_id != self._board.state.game_id:
            self.restart(QUIET_SECONDS)
        return max(0, self._due_at - time.monotonic()) if self._steps else None

    def step(self) -> None:
        """At most one game. What fails is tried again with the next game or connection."""
        steps, self._steps = self._steps, None
        try:
            for _ in steps or ():
                self._steps = steps
                break
        except LinkLost:
            raise
        except (Problem, OSError) as error:
            fault = describe(error).partition("\n")[0]
            if isinstance(error, Refusal) and error.code in INTERRUPTED:
                self.restart(QUIET_SECONDS)
                return
            if fault != self._fault:
                self._note(f"the board's games stay on the board for now: {fault}")
            self._fault = fault
        state = self._board.state
        gap = PLAYING_GAP_SECONDS if state.game.moves and not state.result else GAP_SECONDS
        self._due_at = time.monotonic() + (0 if state.simulated else gap)

    def _fetch(self) -> Iterator[None]:
        summary = fields("".join(self._ask("last")[-1:]))
        if not re.fullmatch("[0-9a-f]{12}", summary.get("id", "")):
            return  # It has kept nothing yet.
        path = data_dir() / "fetched" / f"{summary['id']}.json"
        last, (number, game_id) = _number(summary, "last"), _read_place(path)
        if number:  # A flash that was put back from a backup gives its numbers out again.
            yield
            found = self._after(number - 1)
            if not found or (found[0] == number and found[1] != game_id):
                number = 0
        files: dict[str, list[Path]] | None = None
        saved = 0
        while number < last:
            yield
            if not (found := self._after(number)):
                break
            number, game_id, lines = found
            files = files or self._board.archive.files_by_id()
            saved += self._save(number, lines, files.setdefault(game_id, []))
            path.parent.mkdir(parents=True, exist_ok=True)
            write_text(path, json.dumps({"version": VERSION, "game": number, "id": game_id}))
        if max(number, last) > _number(summary, "fetched"):
            yield
            self._ask(f"fetched {max(number, last)}")
        if saved:
            games = "a game" if saved == 1 else f"{saved} games"
            self._note(f"fetched {games} from the board: type `games`")

    def _ask(self, words: str) -> list[str]:
        lines = PrivateLink(self._board.link).command(f"archive {words}")
        return [line.removeprefix("archive ") for line in lines if line.startswith("archive ")]

    def _after(self, number: int) -> tuple[int, str, list[str]] | None:
        """The next game's number, id and lines."""
        if not (lines := self._ask(f"after {number}")):
            return None
        values = fields(lines[0])
        if _number(values, "game") <= number:
            raise Problem("the board's answer is garbled")
        return _number(values, "game"), values.get("id", "").strip("-"), lines

    def _save(self, number: int, lines: list[str], files: list[Path]) -> bool:
        """Whether the PC lacked the game, or some of it."""
        head, _, start = lines[0].partition(" start ")
        moves = [move for line in lines[1:] for move in line.split()[1:]]
        if len(moves) != _number(values := fields(head), "plies"):
            raise Problem(f"game {number} did not arrive whole")
        try:
            game = Game().with_moves(values["mode"], start, moves)
            state = _state_of(game, values, self._board.state.link)
        except (KeyError, ValueError) as error:
            self._note(
                f"the board's game {number} cannot be played through, so it is left: {error}"
            )
            return False
        return self._board.archive.adopt(state, files)


def _state_of(game: Game, values: dict[str, str], link: str) -> State:
    return State(
        game=game,
        game_id=values["id"].strip("-"),
        person=values["person"],
        self_played=values["person"] == "demo",
        level=values["level"],
        elo=values.get("elo", ""),
        result=values["result"].strip("*"),
        reason=values.get("reason", ""),
        time_control=values.get("clock", ""),
        link=link,
    )


def _number(values: dict[str, str], key: str) -> int:
    if not values.get(key, "").isdecimal():
        raise Problem("the board's answer is garbled")
    return int(values[key])


def _read_place(path: Path) -> tuple[int, str]:
    """Without it, all games are fetched again, and those that are saved already are passed over."""
    with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
        stored = json.loads(path.read_bytes())
        if stored["version"] == VERSION:
            return max(0, int(stored["game"])), str(stored["id"])
    return 0, ""
