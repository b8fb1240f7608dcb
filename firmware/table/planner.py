"""Turns a move's transfers into steps between places. It touches no pin and knows no rules.

A transfer is (source, target, piece) on the game's 64 squares, with OFF for "beside the board";
`piece` is what the game will have on the target. A step names real places and the real piece,
which for a promoted pawn may still be a pawn.
"""

from micropython import const

from table.places import EMPTY, HAND, SQUARES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container

    from table.places import Places, Step

_FAR = const(100_000)  # more than any distance


def apply(pieces: bytearray, step: Step) -> None:
    """Change `pieces`, or a layout, as the step or transfer does."""
    source, target, piece = step
    if source != HAND:
        pieces[source] = EMPTY
    if target < len(pieces):  # else a hand or a bin takes it
        pieces[target] = piece


class Plan:
    """Steps in the making, and the table as it will be after them."""

    def __init__(self, places: Places, pieces: bytearray, unsure: Container[int] = ()) -> None:
        self.places = places
        self._unsure = unsure
        self.pieces = bytearray(pieces)
        self.steps: list[Step] = []

    def add(self, source: int, target: int, piece: int = 0) -> None:
        """`piece` is needed only when it comes from the hand."""
        step = (source, target, piece or self.pieces[source])
        apply(self.pieces, step)
        self.steps.append(step)

    def free_store(self, square: int) -> int:
        """The best free place for the piece on `square`, or else a bin or HAND.

        A spare goes back to its own place, which other pieces take last. So a person who sets
        the pieces up by hand finds the spares where they were before the game. A place that is
        unsure comes after all the others, since the person must be asked about it first.
        """
        places, pieces = self.places, self.pieces
        piece = pieces[square]
        best, least = HAND, 4 * _FAR
        for place in places.stores:
            if pieces[place] == EMPTY and places.takes(place, piece):
                cost = places.distance(square, place)
                if places.stock.get(place) == piece:
                    cost -= _FAR
                else:
                    cost += _FAR * ((place in places.stock) + 2 * (place in self._unsure))
                if cost < least:
                    best, least = place, cost
        return places.bin_for(square, pieces) if best == HAND else best

    def park(self, square: int, store: int) -> None:
        """Take a piece off the board.

        No sensor sees it arrive. So where there are sensors it is first set down on a square near
        its place, and a piece that was lost among the others is missed at once.
        """
        places = self.places
        if places.sensed and store != HAND:
            stop, least = square, 3 * places.distance(square, store) - places.pitch
            for at in range(SQUARES):
                if self.pieces[at] == EMPTY:
                    cost = places.distance(square, at) + 3 * places.distance(at, store)
                    if cost < least:
                        stop, least = at, cost
            if stop != square:
                self.add(square, stop)
                square = stop
        self.add(square, store)

    def stored(self, piece: int, square: int) -> int:
        """The best place from which to bring `piece` to `square`, spares last, or HAND."""
        places = self.places
        best, least = HAND, 3 * _FAR
        for place in places.holding(piece, self.pieces):
            cost = places.distance(square, place) + _FAR * (place in places.stock)
            if cost < least:
                best, least = place, cost
        return best

    def fetch(self, piece: int, square: int) -> None:
        """Bring a piece from beside the board, after a refill if its feed places are empty."""
        if self.stored(piece, square) == HAND:
            for place, kind in self.places.stock.items():
                if kind == piece and self.pieces[place] == EMPTY:
                    self.add(HAND, place, piece)
        self.add(self.stored(piece, square), square, piece)

    def transfer(self, transfer: Step, layout: bytearray) -> None:
        """Add the steps of one transfer; `layout` is the game's position before it."""
        source, target, piece = transfer
        if source >= SQUARES:
            self.fetch(piece, target)
        elif target >= SQUARES:
            self.park(source, self.free_store(source))
        elif layout[source] != piece and self.stored(piece, target) != HAND:
            # The new piece comes first, so that the pawn always finds a place.
            self.fetch(piece, target)
            self.park(source, self.free_store(source))
        else:
            self.add(source, target)
