"""Where pieces can stand: the 64 squares, then the left places, then the right ones.

          L16 L8    a8 .. h8    R8 R16
           :   :     :     :     :   :
          L9  L1    a1 .. h1    R1  R9

Beside the board a chess set has parking places, and a set of discs has feed places, the first
player's on the left. Coordinates are whole tenths of a millimetre above ORIGIN, a1's centre:
viper reads them unsigned, and the planner's arithmetic allocates no floats.
"""

from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from base.types import Buffer

    Point = tuple[float, float]
    Step = tuple[int, int, int]  # source place, target place, piece

EMPTY = const(46)  # "."
HAND = const(255)  # as a step's source or target: a person brings or removes the piece
SQUARES = const(64)
ORIGIN = const(8000)


def span(across: int, along: int) -> int:
    """The length of a vector, to within 8%."""
    across, along = abs(across), abs(along)
    return across + (along * 53 >> 7) if across > along else along + (across * 53 >> 7)


def millimetres(x: int, y: int) -> Point:
    return (x - ORIGIN) / 10, (y - ORIGIN) / 10


def mismatches(occupied: bytearray, pieces: bytes | bytearray) -> list[int]:
    """The squares on which a reading of 1s and 0s contradicts `pieces`."""
    return [at for at in range(SQUARES) if occupied[at] == (pieces[at] == EMPTY)]


class Places:
    def __init__(
        self,
        centres: tuple[Buffer, Buffer],
        first_right: int,
        stores: bytes,
        stock: dict[int, int],
        discs: bool,
        sensed: bool,
    ) -> None:
        self.xs, self.ys = centres
        self.count = len(self.xs)
        self.pitch: int = self.xs[2] - self.xs[1]  # the outer squares may have been moved in
        self.first_right = first_right
        self.stores = stores  # the places beside the board that the carriage can reach
        self.stock = stock  # what waits on them before a game
        # The stock that nobody has confirmed: it may be there, so it is avoided, but never used.
        self.presumed: dict[int, int] = {}
        self.discs = discs
        self.sensed = sensed  # the squares have sensors

    def name(self, place: int) -> str:
        if place < SQUARES:
            return "abcdefgh"[place % 8] + str(place // 8 + 1)
        if place < self.first_right:
            return "L%d" % (place - SQUARES + 1)
        return "R%d" % (place - self.first_right + 1)

    def point(self, place: int) -> Point:
        """In board millimetres."""
        return millimetres(self.xs[place], self.ys[place])

    def distance(self, one: int, other: int) -> int:
        return span(self.xs[one] - self.xs[other], self.ys[one] - self.ys[other])

    def holding(self, piece: int, pieces: bytearray) -> list[int]:
        """The places beside the board from which such a piece can be fetched."""
        return [at for at in self.stores if pieces[at] == piece != self.presumed.get(at)]

    def bin_for(self, square: int, pieces: bytearray) -> int:
        """Where the piece on `square` goes if no place is free."""
        return HAND

    def takes(self, place: int, piece: int) -> bool:
        """Whether a piece may be put away here: discs keep to their colour's side."""
        return not self.discs or self.stock[place] == piece
