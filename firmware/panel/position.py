"""Setting a position up at the board: on the sensors where there are any, else with the keys."""

from hardware.keys import BACK, SELECT
from table.places import EMPTY, SQUARES

from panel import choosing
from panel.choosing import choose
from panel.text import piece_name, square_name
from panel.view import FROM, TO

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator

    from robot.hand import Hand

    from panel.view import Dialog, View

    Edit = Generator[list[str], int, bool]  # whether the person wants to go on

_LETTERS = b"KQRBNPkqrbnp"
_RIGHTS = (("K", 4, 7, b"KR"), ("Q", 4, 0, b"KR"), ("k", 60, 63, b"kr"), ("q", 60, 56, b"kr"))


def set_up(view: View) -> Dialog:
    """If the position is refused, the work on it goes on."""
    hand, layout = view.scene.hand, bytearray(view.layout)
    view.sensing = True
    while (yield from _on_sensors(view, hand, layout) if hand else _with_keys(view, layout)):
        side = yield from choose(view, "To move", ["White", "Black"])
        if side >= 0:
            if hand:
                hand.made, hand.set_up = [], bytes(layout)  # so the machine moves nothing
            view.orders = ["setup " + _fen(layout, side)]
            yield ["One moment..."]
    if hand:
        hand.wait_longer()  # the robot has yet to see what was changed


def _on_sensors(view: View, hand: Hand, layout: bytearray) -> Edit:
    """The sensors tell where pieces have been put, and the person tells which they are."""
    unknown: set[int] = set()
    while True:
        key = 0
        while key != SELECT:
            for square in range(SQUARES):
                if not hand.steady[square]:
                    layout[square] = EMPTY
            unknown = {at for at in range(SQUARES) if hand.steady[at] and layout[at] == EMPTY}
            view.marks = {at: TO for at in unknown}
            key = yield ["Set the pieces,", "then press OK"]
            if key == BACK:
                return False
        piece = 0
        for square in sorted(unknown):
            view.marks = {square: TO}
            piece = yield from _piece(view, "On " + square_name(square), piece)
            if piece < 0:
                break
            layout[square] = _LETTERS[piece]
        else:
            return True


def _with_keys(view: View, layout: bytearray) -> Edit:
    at = piece = 0
    while True:
        view.marks = {square: FROM for square in range(SQUARES) if layout[square] != EMPTY}
        items = ["Add a piece", "Clear a square", "Clear the board", "Done"]
        at = yield from choose(view, "%d pieces" % len(view.marks), items, at)
        if at in (-1, 3):
            return at == 3
        if at == 2:
            layout[:] = b"." * SQUARES
            at = 0
            continue
        if at == 0:
            piece = yield from _piece(view, "Add", max(piece, 0))
            if piece < 0:
                continue
        title = "Clear" if at else piece_name(_LETTERS[piece])
        square = yield from choosing.square(view, title)
        if square >= 0:
            layout[square] = EMPTY if at else _LETTERS[piece]


def _piece(view: View, title: str, at: int) -> choosing.Choice:
    return choose(view, title, [piece_name(letter) for letter in _LETTERS], at)


def _fen(layout: bytearray, side: int) -> str:
    """A king and a rook that stand at home may castle."""
    pieces = "/".join([layout[at : at + 8].decode() for at in range(56, -1, -8)])
    for gap in range(8, 0, -1):
        pieces = pieces.replace("." * gap, str(gap))
    rights = [
        name
        for name, king, rook, letters in _RIGHTS
        if bytes((layout[king], layout[rook])) == letters
    ]
    return "%s %s %s -" % (pieces, "wb"[side], "".join(rights) or "-")
