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
    # One text for each piece, with a line for each move: objects for 218 moves would not fit.
    texts: dict[str, str] = {}
    for move, (name, transfers) in zip(mode.legal_moves(), view.controller.choices()):
        places = "".join([" %d %d" % transfer[:2] for transfer in transfers])
        texts[name[:2]] = "%s%s,%s,%s\n" % (texts.get(name[:2], ""), name, mode.san(move), places)
    sources = sorted(texts)

    def moves_of(at: int) -> list[str]:
        return sorted(texts[sources[at]].split("\n")[:-1])

    def marks(moves: list[str]) -> dict[int, int]:
        found = {}
        for line in moves:
            places = [int(place) for place in line.split(",")[2].split()]
            for at in range(0, len(places), 2):
                source, target = places[at : at + 2]
                if max(source, target) < SQUARES:
                    found[source] = FROM
                if target < SQUARES:
                    found[target] = TO
        return found

    if mode.kit != "chess":
        labels = ["Column " + name for name in sources]
        at = yield from choose(view, "Drop in", labels, 0, lambda at: marks(moves_of(at)))
        view.orders = sources[at : at + 1] if at >= 0 else []
        return

    pieces = [PIECES[chr(view.layout[square_of(name)]).lower()] + " " + name for name in sources]
    piece = 0
    while not view.orders:
        piece = yield from choose(view, "Move", pieces, piece, lambda at: marks(moves_of(at)))
        if piece < 0:
            return
        moves = sorted(moves_of(piece), key=lambda line: (line[:4], "qrbn".find(line[4])))
        labels = ["to %s  %s" % (line[2:4], line.split(",")[1]) for line in moves]
        at = yield from choose(view, pieces[piece], labels, 0, lambda at: marks([moves[at]]))  # noqa: B023
        if at >= 0:
            view.orders = moves[at].split(",")[:1]
