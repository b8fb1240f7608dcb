"""The table as a picture needs it, worked out from what any board reports.

At rest the pieces are the game's and the parking's. The game runs ahead of the table, so from a
move until the board next answers, they are followed by where the magnet takes hold and lets go.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import chess

from mcuchess.game import CONNECT_FOUR, Game
from mcuchess.link import PrivateLink, Reply
from mcuchess.session.core import Core
from mcuchess.session.state import State

Point = tuple[float, float]  # File and rank, in squares from the centre of a1 as it was built.

_REACH = 0.5  # In squares: from a place, within which the magnet is at it.
_CHANGES = ("move ", "event game ", "event placed", "event carriage ", "event turned ", "ready ")


@dataclass(frozen=True)
class Layout:
    kinematics: str
    grip: str
    square_mm: float
    travel: tuple[float, float, float, float]  # Left, near, right and far, in squares.
    home: Point
    has_switches: bool
    places: dict[str, Point]  # The squares and the parking places, by name.
    bins: tuple[Point, ...]


def layout_of(texts: Mapping[str, str], mode: str, turned: bool) -> Layout | None:
    """From the settings' texts. None for a board with no gantry."""
    if texts.get("gantry") != "on":
        return None

    def squares(key: str) -> float:
        return round(_number(texts[key]) / _number(texts["square_mm"]), 3)

    names = chess.SQUARE_NAMES[::-1] if turned else chess.SQUARE_NAMES
    places: dict[str, Point] = {name: (at % 8, at // 8) for at, name in enumerate(names)}
    for side, parking, feed in (
        ("L", "parking_left", "feed_first"),
        ("R", "parking_right", "feed_second"),
    ):
        key = feed if mode == CONNECT_FOUR and texts[feed] != "parking" else parking
        places |= {f"{side}{n}": point for n, point in enumerate(_points(texts[key]), 1)}
    return Layout(
        texts["kinematics"],
        texts["grip"],
        _number(texts["square_mm"]),
        (squares("x_min"), squares("y_min"), squares("x_max"), squares("y_max")),
        (squares("home_x"), squares("home_y")),
        texts["switch_x_pin"] != "none",
        places,
        _points(texts["drop_bin"]),
    )


def _number(text: str) -> float:
    return float(text.replace(",", "."))


def _points(text: str) -> tuple[Point, ...]:
    pairs = (word.partition(",") for word in text.replace("none", "").split())
    return tuple((float(file), float(rank)) for file, _, rank in pairs)


def _on_squares(game: Game) -> dict[str, str]:
    return {chess.square_name(square): piece for square, piece in game.pieces().items()}


class Table:
    """`hear` must get each of the session's lines before any screen does."""

    def __init__(self, session: Core) -> None:
        self.layout: Layout | None = None
        self.carried = ""  # The piece that the magnet has.
        self._session = session
        self._texts: dict[str, str] = {}
        self._turned = False
        self._game = Game()
        self._squares = _on_squares(self._game)
        self._parked: dict[str, str] = {}
        self._followed: dict[str, str] | None = None  # While the table is behind the game.
        self._magnet = False
        self._asked: Reply | None = None
        self._told_turned = False

    @property
    def pieces(self) -> dict[str, str]:
        """By the name of their place."""
        return self._squares | self._parked if self._followed is None else self._followed

    def measure(self, texts: Mapping[str, str]) -> None:
        """The machine has these settings now."""
        self._texts = {key: text.lower() for key, text in texts.items()}
        self._lay_out()
        self._ask()

    def hear(self, line: str, state: State) -> None:
        if self.layout and line.startswith(_CHANGES):
            self._follow(line, state)
            self._ask()
        elif line.startswith("info ") and self._followed and not state.ask:
            self._followed = self._squares | self._beside()  # A hand has made the last move.
        elif self._asked and self._asked.failure and state.link:  # A `halt` has voided it.
            self._ask()
        if not state.carriage:
            self.carried = ""
        if state.game is not self._game:
            mode, self._game = self._game.mode, state.game
            self._squares = _on_squares(state.game) if self.layout else {}
            if state.game.mode != mode:
                self._lay_out()

    def _lay_out(self) -> None:
        self.layout = layout_of(self._texts, self._game.mode, self._turned)
        self._squares = _on_squares(self._game)

    def _beside(self) -> dict[str, str]:
        return {place: piece for place, piece in self.pieces.items() if place[0] in "LR"}

    def _follow(self, line: str, state: State) -> None:
        """Each change makes a new dictionary, since a screen may be reading the old."""
        if line.startswith("move "):  # None is made before the last has arrived.
            self._followed = self._squares | self._beside()
            self.carried, self._magnet = "", False
        elif line.startswith("event game "):
            self._followed = self.pieces
        elif line.startswith("event carriage ") and (carriage := state.carriage):
            gripped, self._magnet = self._magnet, carriage.magnet
            if carriage.magnet == gripped:
                return
            place, pieces = self._place_at((carriage.file, carriage.rank)), dict(self.pieces)
            if place and self.carried:
                pieces[place] = self.carried
            self.carried = pieces.pop(place, "") if carriage.magnet else ""
            self._followed = pieces

    def _place_at(self, point: Point) -> str:
        places = self.layout.places if self.layout else {}
        away, name = min((math.dist(point, centre), name) for name, centre in places.items())
        return name if away <= _REACH else ""

    def _ask(self) -> None:
        """The board answers when the pieces have arrived, and also between the moves of a demo."""
        if self.layout and not (self._asked and not self._asked.closed.is_set()):
            self._told_turned = False
            self._asked = PrivateLink(self._session.link).send("parking", self._take)

    def _take(self, line: str) -> None:
        word, *rest = line.split()
        self._told_turned |= line == "turned on"
        if word != "parking":
            return
        self._parked = dict(pair.partition("=")[::2] for pair in rest if "=" in pair)
        if self._turned != self._told_turned:
            self._turned = self._told_turned
            self._lay_out()
        self.carried, self._magnet = "", False
        if not self._session.state.ask:
            self._followed = None
        self._session.update()
