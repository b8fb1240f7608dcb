"""The discs on the table, the places where they belong, and what happens when they meet."""

import math

from rig.hints import Spec

LETTERS = "KQRBNPkqrbnpXO"
SQUARES = [file + rank for rank in "12345678" for file in "abcdefgh"]
PARKING: list[str] = []  # the names of the table's parking places; there is one table at a time

_START = "RNBQKBNR" + "P" * 8 + "." * 32 + "p" * 8 + "rnbqkbnr"
_ASIDE_MM = 3  # further than this from every place, a piece may have been set aside on purpose
_NEAR_MM = 30  # how far a moving disc goes before its neighbours are looked up again
_EDGE_MM = 0.5  # a piece tips over an edge once its centre is this near
_BIN_MM = 2  # and into a bin, once it is this near to a drop point


class Piece:
    def __init__(self, letter: str, x: float, y: float) -> None:
        self.letter = letter
        self.x = x
        self.y = y
        self.loose = False  # dropped or knocked, so a person would look for this one first

    def distance(self, x: float, y: float) -> float:
        return math.sqrt((self.x - x) ** 2 + (self.y - y) ** 2)


class Pieces:
    def __init__(self, spec: Spec) -> None:
        self.standing: list[Piece] = []  # all that touch the table, dragged ones too
        self.changes = 0  # counts up whenever one of them moves, comes or goes
        self.collisions = 0
        self.worst_mm = 0.0
        self.last_released: Piece | None = None
        self._aside: list[Piece] = []
        self._touching: list[Piece] = []
        self._near: list[Piece] | None = None
        self._near_x = self._near_y = 0.0
        self._parking: dict[str, tuple[float, float]] = {}  # in squares from a1
        PARKING.clear()
        for side, key in (("L", "parking_left"), ("R", "parking_right")):
            for at in range(0, len(spec[key]), 2):
                PARKING.append(side + str(at // 2 + 1))
                self._parking[PARKING[-1]] = spec[key][at], spec[key][at + 1]
        bins = spec["drop_bin"]
        self._bins = [(bins[at], bins[at + 1]) for at in range(0, len(bins), 2)]
        self._edge = spec["drop_edge"]
        self.has_drops = bool(self._bins) or self._edge != "none"
        self.measure(spec)

    def measure(self, spec: Spec) -> None:
        self.pitch: float = spec["square_mm"]
        self.diameter: float = spec["piece_mm"]
        self._near = None
        # Where the travel stops short of the outer squares, a piece belongs at its end.
        self._travel = spec["travel"] if spec["short"] else None

    def set_up(self, spare_queens: bool) -> None:
        """The starting position, and perhaps a spare queen on each side."""
        spares = [
            each for each in (("L1", "Q"), ("R1", "q")) if spare_queens and each[0] in PARKING
        ]
        for place, letter in list(zip(SQUARES, _START)) + spares:
            if letter != ".":
                self.add(Piece(letter, *self.centre(place)))

    def centre(self, place: str) -> tuple[float, float]:
        file, rank = self._parking.get(place) or (ord(place[0]) - ord("a"), int(place[1]) - 1)
        return file * self.pitch, rank * self.pitch

    def place_of(self, piece: Piece) -> str | None:
        """The square or parking place that a piece stands within."""
        file, rank = piece.x / self.pitch, piece.y / self.pitch
        if -0.5 <= file < 7.5 and -0.5 <= rank < 7.5:
            return SQUARES[8 * math.floor(rank + 0.5) + math.floor(file + 0.5)]
        found, least = None, 0.5
        for place, (x, y) in self._parking.items():
            if -least <= file - x <= least and -least <= rank - y <= least:
                found, least = place, max(abs(file - x), abs(rank - y))
        return found

    def off_centre(self, piece: Piece) -> float:
        place = self.place_of(piece)
        if place:
            x, y = self.centre(place)
            left, near, right, far = self._travel or (x, y, x, y)
            reached = min(max(x, left), right), min(max(y, near), far)
            return min(piece.distance(x, y), piece.distance(*reached))
        return min(piece.distance(*self.centre(place)) for place in SQUARES + PARKING)

    def by_place(self) -> dict[str, str]:
        """The letter on each occupied place; `?` where two pieces share one."""
        letters: dict[str, str] = {}
        for piece in self.standing:
            place = self.place_of(piece)
            if place:
                letters[place] = "?" if place in letters else piece.letter
        return letters

    def nearest(self, x: float, y: float, within: float) -> Piece | None:
        found = None
        for piece in self._around(x, y):
            distance = piece.distance(x, y)
            if distance <= within:
                found, within = piece, distance
        return found

    def add(self, piece: Piece) -> None:
        self.standing.append(piece)
        self.changed()

    def remove(self, piece: Piece) -> None:
        self.standing.remove(piece)
        self.taken(piece)
        self.changed()

    def changed(self) -> None:
        self.changes += 1
        self._near = None
        self._touching = []

    def taken(self, piece: Piece) -> None:
        """It has been picked up again, so where it stood no longer counts."""
        piece.loose = False
        if piece in self._aside:
            self._aside.remove(piece)

    def falls(self, piece: Piece) -> bool:
        """Whether it is over a drop. If so it leaves the table, and is as good as in the box."""
        x, y, last = piece.x, piece.y, 7 * self.pitch
        out = {"left": -x, "right": x - last, "near": -y, "far": y - last}.get(self._edge, 0)
        over = out >= self.pitch / 2 - _EDGE_MM
        for file, rank in self._bins:
            over = over or piece.distance(file * self.pitch, rank * self.pitch) <= _BIN_MM
        if over:
            self.remove(piece)
        return over

    def released(self, piece: Piece) -> None:
        """The machine has let go of it."""
        if self.has_drops and self.falls(piece):
            return
        self.last_released = piece
        error = 0 if piece.loose else self.off_centre(piece)
        if error > _ASIDE_MM:
            self._aside.append(piece)
        else:
            self.worst_mm = max(self.worst_mm, error)
        self.changed()

    def count_strays(self) -> None:
        """The machine has finished: what it set aside and did not fetch back is misplaced."""
        while self._aside:
            self.worst_mm = max(self.worst_mm, self.off_centre(self._aside.pop()))

    def forget_strays(self) -> None:
        """The machine was not allowed to finish."""
        self._aside = []

    def collide(self) -> None:
        self.collisions += 1

    def sweep(self, x: float, y: float, radius: float, mover: Piece | None) -> None:
        """A disc of `radius` has arrived at (x, y), and knocks away whatever it overlaps."""
        reach = radius + self.diameter / 2
        for piece in self._around(x, y):
            dx = piece.x - x
            if piece is mover or not -reach < dx < reach:
                continue
            dy = piece.y - y
            if dx * dx + dy * dy >= reach * reach:
                continue
            if piece not in self._touching:
                self._touching.append(piece)
                self.collide()
            angle = math.atan2(dy, dx)
            piece.x = x + reach * math.cos(angle)
            piece.y = y + reach * math.sin(angle)
            piece.loose = True
            self.changes += 1

    def _around(self, x: float, y: float) -> list[Piece]:
        """All the pieces that a disc at (x, y) could touch, and a few more."""
        if self._near is None or abs(x - self._near_x) + abs(y - self._near_y) > _NEAR_MM:
            reach = _NEAR_MM + max(self.diameter, self.pitch)
            left, right, low, high = x - reach, x + reach, y - reach, y + reach
            self._near = [
                one for one in self.standing if low < one.y < high and left < one.x < right
            ]
            self._near_x, self._near_y = x, y
        return self._near
