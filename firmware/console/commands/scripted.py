"""Commands that start and steer a replay or a puzzle; play/script.py plays them."""

from base.arguments import integer
from base.errors import Refused
from base.events import HINT
from base.heap import TemporaryImports
from play import changes
from play.game import MAX_PLIES

from console.commands import command

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator

    from base.types import Json, Task
    from play.controller import GameController

_AT_ONCE = 16  # puzzles that are read in one step
_HIGHEST = 1_000_000_000
_PIECES = "pawn knight bishop rook queen king"


@command("replay N|go|step", "the table plays a kept game; after `stop`, the rest or one move")
def replay(controller: GameController, args: str) -> Task:
    game, word = controller.game, args.lower()
    if word in ("go", "step"):
        _check_is(controller, "replay", "there is no replay; send `replay N`, as `archive` lists")
    else:
        number = integer(args, 1, _HIGHEST, "the game's number, unless it is go or step,")
        start, plies = _kept_game(controller, number)
        yield from _begin(controller, start, ["replay", number, plies, False])
    game.demo = 1 if word == "step" else MAX_PLIES
    if word == "step":
        yield from controller.proceed()


@command("puzzle [N|rated R]", "the next puzzle that you have not solved; that one; one so hard")
@command("puzzle hint|solution", "name the piece to move; play the rest")
def puzzle(controller: GameController, args: str) -> Task:
    game, word = controller.game, args.lower()
    if controller.mode.name != "chess":
        raise Refused("mode", "puzzle needs `mode chess`")
    if word in ("hint", "solution"):
        script = _check_is(controller, "puzzle", "there is no puzzle; send `puzzle`")
        if word == "hint":
            controller.robot.check_ready()
            _hint(controller)
        else:
            script[3], game.demo = True, MAX_PLIES
        return
    start, number, rating = yield from _choose(controller, word)
    yield from _begin(controller, start, ["puzzle", number, rating, False])
    side = ("White", "Black")[controller.mode.side()]
    controller.report(
        "note puzzle %d, rated %d: find the best move for %s" % (number, rating, side)
    )


def _check_is(controller: GameController, kind: str, otherwise: str) -> Json:
    game = controller.game
    if not game.script or game.script[0] != kind:
        raise Refused("argument", otherwise)
    game.check_open()
    return game.script


def _kept_game(controller: GameController, number: int) -> tuple[str, int]:
    """Its start and plies."""
    if controller.game.result:
        changes.warn(controller, changes.keep(controller))
    with TemporaryImports():
        from play import kept

        found = kept.find(number)
        fits = found and kept.fits(found.data, controller.mode.name)
    if not found:
        raise Refused("argument", "there is no game %d; `archive` lists them" % number)
    if not fits:
        raise Refused("mode", "that game needs `mode %s`" % found.mode)
    return found.start, found.plies


def _choose(controller: GameController, text: str) -> Generator[int, None, tuple[str, int, int]]:
    """A puzzle's start, number and rating. Solved ones come only when no other is left."""
    from play import puzzles

    count, script = puzzles.count(), controller.game.script
    rating, solved = puzzles.progress()
    first = 1
    if text.startswith("rated "):
        rating = integer(text[6:].strip(), 0, 4000, "the rating")
    elif text:
        first, rating, solved = integer(text, 1, count, "the puzzle's number"), 0, b""
    elif script and script[0] == "puzzle":
        first, rating = script[1] % count + 1, 0
    # From there up; then, nearest first, the easier ones; then any.
    found = easier = None
    for at in range(1, count + 1, _AT_ONCE):
        for one in puzzles.read(at, _AT_ONCE):
            ahead = one.number >= first and one.rating >= rating
            if one.key not in solved:
                if ahead:
                    return one.start(), one.number, one.rating
                easier = easier if first > 1 and easier else one
            found = found or (one if ahead else None)
        yield 0
    one = easier or found or puzzles.read(count)[0]
    return one.start(), one.number, one.rating


def _begin(controller: GameController, start: str, script: list[Json]) -> Task:
    with TemporaryImports():
        from console.commands import game

        warning = game.begin(controller, start, [], True)
    controller.game.script, controller.game.online = script, None
    return changes.show(controller, False, "", warning)


def _hint(controller: GameController) -> None:
    from play import script

    right, move, _ = script.follow(controller)
    if not move or right < len(controller.game.moves) or right & 1:
        raise Refused("turn", "it is not your move; send resume")
    square = ord(move[0]) - ord("a") + 8 * (int(move[1]) - 1)
    piece = _PIECES.split()["pnbrqk".index(chr(controller.mode.layout()[square]).lower())]
    text = "%s on %s" % (piece, move[:2])
    controller.report("note look at the " + text, HINT, "", text, ((square, square),))
