"""A person at a simulated board that has a display, keys and lights, and no PC."""

import random
from collections.abc import Iterable, Mapping
from pathlib import Path

import chess

from mcuchess.paths import FIRMWARE
from mcuchess.sim.client import BoardError, SimBoard

EXAMPLES = FIRMWARE.parent / "examples" / "profiles"
FROM, TO, ADVICE, WRONG = "blue", "green", "yellow", "red"

_COLOURS = {(0, 0, 1): FROM, (0, 1, 0): TO, (1, 1, 0): ADVICE, (1, 0, 0): WRONG}
_LONGEST_LIST = 90
_SETTLED_MS = 1000


def edited(example: str, changes: Mapping[str, object], folder: Path) -> Path:
    """A copy of an example's profile in which these keys have other values."""
    lines = (EXAMPLES / f"{example}.conf").read_text().splitlines()
    kept = [line for line in lines if line.split("=")[0].strip() not in changes]
    path = folder / f"{example}.conf"
    path.write_text("\n".join(kept + [f"{key} = {value}" for key, value in changes.items()]))
    return path


def colours(lit: str) -> dict[str, str]:
    """The answer to `sim leds`, with each colour by its name, however dim it is."""
    pairs = (word.split("=") for word in lit.split())
    return {at: _COLOURS[tuple(map(bool, bytes.fromhex(rgb)))] for at, rgb in pairs}  # type: ignore[index]


class Person:
    """Sends only `sim` lines. `heard` has all that the board has said on its serial port."""

    def __init__(self, board: SimBoard) -> None:
        self.board = board
        self.heard: list[str] = []

    def do(self, *actions: str) -> None:
        self.board.write("".join(f"sim {action}\n" for action in actions).encode())
        replies = [self.board.reply() for _ in actions]
        for action, (*lines, closing) in zip(actions, replies, strict=True):
            self.heard += lines
            if closing != "ok":
                raise BoardError(f"sim {action}: {closing}")

    def screen(self) -> list[str]:
        """The rows that are not blank."""
        lines = self.board.ok("sim display")
        return [line[12:] for line in lines if line.startswith("sim display ")]

    def lights(self) -> dict[str, str]:
        return colours(self.board.value("sim leds"))

    def press(self, keys: str) -> None:
        self.do(*("press " + key for key in keys.split()))

    def choose(self, *labels: str) -> None:
        """Step down each list to the item that starts so, and take it."""
        for label in labels:
            self.point_at(label)
            self.press("select")

    def point_at(self, label: str) -> None:
        for _ in range(_LONGEST_LIST):
            if any(row.startswith(">" + label) for row in self.screen()):
                return
            self.press("down")
        raise BoardError(f"no {label!r} in {self.screen()}")

    def menu(self, *labels: str) -> None:
        self.press("down")
        self.choose(*labels)

    def move(self, *ways: str) -> None:
        """Each is as in "e2 e4", where either end may be the box; then wait for the board."""
        for way in ways:
            source, target, *piece = way.split()
            self.do(*["lift " + source] * (source != "box"), " ".join(["put", target, *piece]))
        self.do(f"wait {_SETTLED_MS}")

    def moves_heard(self) -> list[str]:
        return [line.split()[1] for line in self.heard if line.startswith("move ")]


class ClumsyHand:
    """Makes moves as people do: the wrong piece first, hovering, sliding, and in any order."""

    def __init__(self, person: Person, chance: random.Random) -> None:
        self._person = person
        self._chance = chance
        self._actions: list[str] = []

    def make(self, board: chess.Board, move: chess.Move) -> None:
        """Up to the last piece that is put down. A pawn that promotes is not yet swapped."""
        chance, before = self._chance, board.piece_map()
        later = board.copy(stack=False)
        later.push(move)
        after = later.piece_map()
        if move.promotion:
            after[move.to_square] = before[move.from_square]
        if chance.random() < 0.25:
            wrong = chance.choice(sorted(before))
            self._do(f"lift {wrong}", f"wait {chance.choice((0, 300, 900))}", f"put {wrong}")

        lifts = [at for at in sorted(before) if before[at] != after.get(at)]
        puts = [at for at in sorted(after) if after[at] != before.get(at)]
        standing, held = dict(before), list[chess.Piece]()
        while lifts or puts:
            ready = [at for at in puts if at not in standing and after[at] in held]
            at = chance.choice(lifts + ready) if lifts else chance.choice(ready)
            if at in lifts:
                lifts.remove(at)
                held.append(standing.pop(at))
                self._do(f"lift {at}")
                if chance.random() < 0.15:
                    self._do(f"wait {chance.choice((400, 1000, 3500))}")
                continue
            puts.remove(at)
            held.remove(after[at])
            if chance.random() < 0.3:
                near = chess.between(move.from_square, at) | chess.BB_KING_ATTACKS[at]
                self._slide(
                    after[at], (one for one in chess.SquareSet(near) if one not in standing)
                )
            standing[at] = after[at]
            self._do(f"put {at} {after[at]}")
        self._do(*(f"put box {piece}" for piece in held))
        actions, self._actions = self._actions, []
        self._person.do(*actions)

    def _slide(self, piece: chess.Piece, free: Iterable[int]) -> None:
        squares = list(free)
        for at in self._chance.sample(squares, min(len(squares), self._chance.randint(1, 2))):
            self._do(
                f"put {at} {piece}", f"wait {self._chance.choice((0, 100, 300))}", f"lift {at}"
            )

    def _do(self, *actions: str) -> None:
        """A square is given by its number."""
        for action in actions:
            verb, what, *rest = action.split()
            if verb != "wait" and what.isdigit():
                what = chess.square_name(int(what))
            self._actions.append(" ".join([verb, what, *rest]))
