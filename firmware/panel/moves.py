"""A move entered with the keys: first the piece, then where it goes."""

from table.places import SQUARES

from panel.choosing import choose
from panel.text import PIECES, square_of
from panel.view import FROM, TO

TYPE_CHECKING = False
if TYPE_CHECKING:
    from panel.view import Dialog, View


def enter(view: View) -> Dialog:
    mode = view.controller.mode
    transfers = dict(view.controller.choices())
    names = sorted(transfers)
    sans = {mode.coordinate(move): mode.san(move) for move in mode.legal_moves()}

    def marks(moves: list[str]) -> dict[int, int]:
        found = {}
        for name in moves:
            for source, target, _ in transfers[name]:
                if max(source, target) < SQUARES:
                    found[source] = FROM
                if target < SQUARES:
                    found[target] = TO
        return found

    if mode.kit != "chess":
        labels = ["Column " + name for name in names]
        at = yield from choose(view, "Drop in", labels, 0, lambda at: marks([names[at]]))
        view.orders = names[at : at + 1] if at >= 0 else []
        return

    def moves_of(at: int) -> list[str]:
        return [name for name in names if name[:2] == sources[at]]

    sources = sorted({name[:2] for name in names})
    pieces = [PIECES[chr(view.layout[square_of(name)]).lower()] + " " + name for name in sources]
    piece = 0
    while not view.orders:
        piece = yield from choose(view, "Move", pieces, piece, lambda at: marks(moves_of(at)))
        if piece < 0:
            return
        moves = sorted(moves_of(piece), key=lambda name: (name[:4], "qrbn".find(name[4:])))
        labels = ["to %s  %s" % (name[2:4], sans[name]) for name in moves]
        at = yield from choose(view, pieces[piece], labels, 0, lambda at: marks([moves[at]]))  # noqa: B023
        if at >= 0:
            view.orders = [moves[at]]
