"""Choosing a kept game to replay, or how hard a puzzle is to be."""

from base.heap import TemporaryImports, make_room

from panel.choosing import choose

TYPE_CHECKING = False
if TYPE_CHECKING:
    from play.kept import KeptGame

    from panel.view import Dialog, View

_GRADES = (("Easy", 0), ("Medium", 1000), ("Hard", 1400), ("Very hard", 1700))
_PAGE = 8  # games


def puzzles(view: View) -> Dialog:
    at = yield from choose(view, "Puzzles", ["Next unsolved"] + [grade[0] for grade in _GRADES])
    if at >= 0:
        view.orders = ["puzzle rated %d" % _GRADES[at - 1][1] if at else "puzzle"]


def games(view: View) -> Dialog:
    """The newest first, a few at a time. A game that has just ended is among them."""
    if view.controller.game.result:
        view.orders = ["archive last"]
        yield ["One moment..."]
    pages = [0]  # for each so far, the number that its games come before; 0 is no limit
    while pages:
        try:
            found = _page(view, pages[-1])
        except MemoryError:
            make_room()
            found = _page(view, pages[-1])
        labels = [game[1] for game in found[:_PAGE]] + ["Earlier..."] * (len(found) > _PAGE)
        at = yield from choose(view, "Replay" if found else "No game is kept", labels)
        if at < 0:
            pages.pop()
        elif at == _PAGE:
            pages.append(found[_PAGE - 1][0])
        else:
            view.orders = ["replay %d" % found[at][0]]
            return


def _page(view: View, before: int) -> list[tuple[int, str]]:
    """Numbers and labels of games that this mode can show: one more than a page, if there are."""
    found = []
    with TemporaryImports():
        from base.archive import Archive
        from play import kept

        archive = Archive()
        for segment in reversed(archive.segments):
            records = () if 0 < before <= segment else archive.records(segment)
            for record in reversed([(number, data[: kept.FIXED]) for number, data in records]):
                if not 0 < before <= record[0] and kept.fits(record[1], view.controller.mode.name):
                    found.append((record[0], _label(view, kept.KeptGame(*record))))
                    if len(found) > _PAGE:
                        return found
    return found


def _label(view: View, game: KeptGame) -> str:
    """Its number, how it went for the person, and its moves; then the opponent, if that fits."""
    score = "draw" if "/" in game.score else "open" if game.score == "*" else game.score
    if "-" in score and game.person in ("white", "black"):
        score = "won" if (score == "1-0") == (game.person == "white") else "lost"
    label = "%d %s in %d" % (game.number, score, (game.plies + 1) // 2)
    if game.person in ("white", "black") and game.mode in ("chess", "connect4"):
        longer = label + (" %d" % game.elo if game.elo else " L%d" % game.level)
        return longer if len(longer) < view.columns else label
    return label
