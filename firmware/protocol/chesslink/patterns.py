"""What a pattern on a ChessLink's 81 lights asks for.

The lights stand on the squares' corners, and each has eight time slots. An app lights either every
square that must change, or a move's two ends, with or without the squares between them.
"""

from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator, Iterable

    from play.robot import Transfer

_CORNERS = const(81)
_SQUARES = const(64)
_EMPTY = const(46)  # "."
_ALL_SLOTS = const(255)


class Pattern:
    """`codes` run from the a8 corner down to a1, and on to h1; `turned`, the other way."""

    def __init__(self, codes: bytes | bytearray, turned: bool) -> None:
        self._codes = bytes(reversed(codes)) if turned else bytes(codes)
        self._lit = {corner for corner in range(_CORNERS) if self._codes[corner]}

    def says_something(self) -> bool:
        """Not so if it is dark, or a test of all the lights."""
        return 0 < len(self._lit) < _CORNERS

    def covers(self, squares: Iterable[int]) -> bool:
        return all(self._lit.issuperset(_corners(square)) for square in squares)

    def shows(self, squares: list[int]) -> bool:
        """Whether the lights are just those of these squares."""
        if not self.covers(squares):
            return False
        return self._lit == {corner for square in squares for corner in _corners(square)}

    def shows_ends(self, move: str) -> bool:
        """Whether they are those of the move's two squares, or of the whole line between them."""
        source, target = ends(move)
        if not self.covers((source, target)):
            return False
        files, ranks = abs(target % 8 - source % 8), abs(target // 8 - source // 8)
        line = [source, target]
        if files == ranks or not files * ranks:
            stride = (target - source) // max(files, ranks)
            line += range(source + stride, target, stride)
        return self.shows(line[:2]) or (self.shows(line) and all(map(self._is_meant, line)))

    def replays(self, move: str) -> bool:
        """Whether the move's first square flashes before its second, as if to show it made."""
        source, target = [sum(self._codes[at] for at in _corners(end)) for end in ends(move)]
        return source > target

    def _is_meant(self, square: int) -> bool:
        """Not so if its corners only flash by turns for its neighbours, as in a variation."""
        together, ever = _ALL_SLOTS, 0
        for corner in _corners(square):
            together &= self._codes[corner]
            ever |= self._codes[corner]
        return together > 0 or ever == _ALL_SLOTS


def ends(move: str) -> list[int]:
    """The squares of a move in coordinates; a1 is 0."""
    return [ord(move[at]) - ord("a") + 8 * (int(move[at + 1]) - 1) for at in (0, 2)]


def differences(one: bytes | bytearray, other: bytes | bytearray) -> list[int]:
    return [square for square in range(_SQUARES) if one[square] != other[square]]


def moves_shown(
    pattern: Pattern, layout: bytes, choices: Iterable[tuple[str, list[Transfer]]]
) -> Generator[int, None, list[str]]:
    """A task that gives the moves that fit best. No light names a promotion's piece: a queen."""
    by_changes, by_ends = [], []
    for move, transfers in choices:
        yield 0
        if move[4:] not in "q":
            continue
        after = {}
        for source, target, piece in transfers:
            after[source], after[target] = _EMPTY, piece
        if pattern.shows([at for at in after if at < _SQUARES and after[at] != layout[at]]):
            by_changes.append(move)
        elif pattern.shows_ends(move):
            by_ends.append(move)
    return by_changes or by_ends


def layouts_shown(
    pattern: Pattern, layout: bytes, others: list[bytes]
) -> Generator[int, None, set[bytes]]:
    """A task that gives those of the `others` that differ from `layout` as the lights say."""
    found = set()
    for other in others:
        yield 0
        if pattern.shows(differences(layout, other)):
            found.add(other)
    return found


def _corners(square: int) -> tuple[int, int, int, int]:
    first = 9 * (square & 7) + 7 - (square >> 3)
    return first, first + 1, first + 9, first + 10
