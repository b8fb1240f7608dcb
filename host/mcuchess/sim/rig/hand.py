"""The person at the table, with a box of spare pieces and discs."""

from rig.bus import bus
from rig.pieces import PARKING, SQUARES, Piece
from rig.table import Table

_KINDS = {"king": "k", "queen": "q", "rook": "r", "bishop": "b", "knight": "n", "pawn": "p"}


class SimError(Exception):
    """A `sim` line cannot be carried out; the text says why."""


def _letter(colour: str, kind: str) -> str:
    if kind == "disc":
        return colour
    return _KINDS[kind].upper() if colour == "white" else _KINDS[kind]


def _is_chore(words: list[str]) -> bool:
    """`put white pawn on e4 [from e2]`, or `take X disc off d1`."""
    return (
        len(words) in (5, 7)
        and words[0] in ("put", "take")
        and (words[2] in _KINDS or words[2] == "disc" or words[:3] == ["take", "any", "piece"])
        and all(place in SQUARES or place in PARKING for place in words[4::2])
    )


class Hand:
    def __init__(self, table: Table) -> None:
        self.holding: list[Piece] = []
        self.lines_heard = 0
        self._table = table
        self._turned = False  # the board calls each square by the name of the one opposite
        self._pieces = table.pieces
        self._notes: list[list[str]] = []  # what the board has listed since it last asked
        self._request: tuple[str, list[list[str]]] | None = None

    def hears(self, line: str) -> None:
        """Read along with what the board prints, to know what it asks for."""
        words = line.split()
        self.lines_heard += 1
        if words[0] == "note" and _is_chore(words[1:]):
            self._notes.append([self._as_built(word) for word in words[1:]])
        elif words[:2] == ["event", "turned"]:
            self._turned = words[2] == "on"
        elif words[0] == "ask":
            if self._notes or not self._request or line != self._request[0]:  # else a reminder
                self._request, self._notes = (line, self._notes), []
        elif words[0] == "move" or line in ("event placed", "event game"):
            self._request, self._notes = None, []
            self._pieces.last_released = None

    def _as_built(self, word: str) -> str:
        return SQUARES[63 - SQUARES.index(word)] if self._turned and word in SQUARES else word

    def at(self, place: str) -> Piece | None:
        bus.flush()
        x, y = self._pieces.centre(place)
        there = [one for one in self._pieces.standing if self._pieces.place_of(one) == place]
        return min(there, key=lambda one: one.distance(x, y)) if there else None

    def find(self, place: str) -> Piece:
        piece = self.at(place)
        if piece is None:
            raise SimError("nothing stands on " + place)
        return piece

    def lift(self, place: str) -> None:
        piece = self.find(place)
        self._take(piece)
        self.holding.append(piece)

    def put(self, place: str, letter: str | None = None) -> None:
        """Put down the piece lifted last, or one with this letter: in hand, else from the box."""
        held = [piece for piece in self.holding if letter in (None, piece.letter)]
        if not held and (letter is None or place == "box"):
            raise SimError("the hand holds no such piece" if letter else "the hand is empty")
        if place != "box" and self.at(place):
            raise SimError(place + " is not free")
        if held:
            self.holding.remove(held[-1])
        if place != "box":
            self._stand(letter or held[-1].letter, place)

    def arrange(self, letters: str) -> None:
        """Set out 64 letters, a1 first. What is left over is parked while there is room."""
        bus.flush()
        spare = [piece.letter for piece in self.holding]
        self.holding = []
        for piece in list(self._pieces.standing):
            if self._pieces.place_of(piece) not in PARKING or self._is_astray(piece):
                self._take(piece)
                spare.append(piece.letter)
        for square, letter in zip(SQUARES, letters):
            if letter == ".":
                continue
            if letter in spare:
                spare.remove(letter)
            else:
                self._unpark(letter)
            self._stand(letter, square)
        taken = self._pieces.by_place()
        for letter, place in zip(spare, [place for place in PARKING if place not in taken]):
            self._stand(letter, place)

    def obey(self) -> None:
        """Do what the board last asked for, and clear away whatever lies about."""
        if self._request is None:
            return
        request, notes = self._request
        self._request = None
        bus.flush()
        self.holding = []
        strays = [piece for piece in self._pieces.standing if self._is_astray(piece)]
        for _, colour, kind, _, place, *origin in notes:
            if origin:
                strays += self._lost_between(origin[-1], place, _letter(colour, kind), strays)
        # All are lifted before any is put down, since two may have to change places.
        for piece in list(self._pieces.standing):
            if piece in strays or request.startswith("ask clear"):
                self._take(piece)
        for _, colour, kind, _, place, *origin in notes:
            self._clear(place)
            if origin:
                self._clear(origin[-1], _letter(colour, kind))
        for verb, colour, kind, _, place, *_ in notes:
            if verb == "put":
                self._stand(_letter(colour, kind), place)

    def _lost_between(self, start: str, end: str, letter: str, strays: list[Piece]) -> list[Piece]:
        """A piece that is at neither end of its way, nor astray, fell squarely on another place."""
        last = self._pieces.last_released
        seen = [piece.letter for piece in [self.at(start), self.at(end)] + strays if piece]
        return [last] if last and last.letter == letter and letter not in seen else []

    def _is_astray(self, piece: Piece) -> bool:
        return piece.loose or self._pieces.off_centre(piece) > self._pieces.pitch / 8

    def _clear(self, place: str, letter: str | None = None) -> None:
        piece = self.at(place)
        if piece and letter in (None, piece.letter):
            self._take(piece)

    def _unpark(self, letter: str) -> None:
        for piece in self._pieces.standing:
            if piece.letter == letter and self._pieces.place_of(piece) in PARKING:
                self._take(piece)
                return

    def _take(self, piece: Piece) -> None:
        if piece is self._table.grip.held:
            self._table.grip.lose()
        self._pieces.remove(piece)
        self._table.sensors.look()

    def _stand(self, letter: str, place: str) -> None:
        self._pieces.add(Piece(letter, *self._pieces.centre(place)))
        self._table.sensors.look()
