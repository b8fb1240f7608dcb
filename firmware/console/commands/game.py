"""Commands that start a game, take moves back, or end it."""

import random
from array import array

from base.arguments import choice, integer
from base.errors import Refused
from base.events import NEW_GAME, NOTHING_OF_YOURS, NOTHING_TO_UNDO
from modes.variant import note_start, start_for
from play.changes import game_line, keep, reopen, show
from play.game import MAX_PLIES

from console.commands import command

TYPE_CHECKING = False
if TYPE_CHECKING:
    from base.types import Task
    from play.controller import GameController

_SIDES = "white|black|manual|demo"


@command("new [white|black|manual]", "a new game; the word is the side that you play")
@command("new random", "the same, with your side drawn by lot")
@command("new demo [MOVES]", "the machine plays both sides: that many moves, or on from these")
def new(controller: GameController, args: str) -> Task:
    game = controller.game
    word, _, rest = args.partition(" ")
    if word.lower() == "random":  # El Ajedrecista can only play White
        word = "black" if controller.mode.name == "torres" or random.getrandbits(1) else "white"
    person = choice(word or controller.mode.sides, _SIDES, "the side")
    plies, opening = MAX_PLIES, rest.split()
    if opening and person != "demo":
        raise Refused("argument", "only `new demo` takes moves, or their number")
    if len(opening) == 1 and opening[0].isdigit():
        plies, opening = 2 * integer(opening[0], 1, MAX_PLIES // 2, "the number of moves"), []
    warning = begin(controller, "", opening)
    game.person = controller.mode.sides if person == "demo" else person
    game.online = None
    game.rated = controller.mode.adapts and person in ("white", "black")
    if game.clock:
        game.clock.reset(person)
    game.reply_owed = person != "demo" and not game.persons_turn()
    yield from show(controller, False, person, warning)
    if person == "demo":
        game.demo = 0 if game.result else plies
    else:
        yield from controller.proceed()


@command("setup POSITION", "start from a FEN; in torres also a square, in connect4 columns")
@command("setup NUMBER", "that start position of Chess960, 0 to 959; see `get variant`")
def setup(controller: GameController, args: str) -> Task:
    if not args:
        raise Refused("argument", "give the position, as `fen` prints it")
    yield from show(controller, False, "", begin(controller, args, []))


@command("undo [PLIES]", "back to your last turn")
def undo(controller: GameController, args: str) -> Task:
    game = controller.game
    played = len(game.moves)
    if not played and not game.verdict:
        raise Refused("undo", "there is no move to take back", NOTHING_TO_UNDO)
    if args:
        plies = integer(args, 1, max(1, played), "the number of plies")
    elif game.verdict and game.person == "manual":
        plies = 0  # the resignation, or the fallen flag, is what is taken back
    elif game.person == "manual":
        plies = 1
    else:
        plies = (0 if game.verdict else 2) if game.persons_turn() else 1
    if plies > played and game.start != game.usual_start:
        plies = played  # after `setup`, the person may have made the other side's move
    if plies > played:
        raise Refused(
            "undo",
            "you have no move to take back; `undo 1` takes back the machine's",
            NOTHING_OF_YOURS,
        )
    warning = keep(controller) if game.result and game.terms else ""
    game.moves = game.moves[: played - plies]
    reopen(controller)
    game.reload()  # in one step: a `halt` must not find game and table apart, with no plan saved
    yield from show(controller, True, "", warning)
    yield from controller.proceed()


def retract(controller: GameController, plies: int) -> None:
    """A piece has gone on, so the move that it was taken for never was, nor any reply to it.

    It is no command: the robot asks for it, having put its own record back.
    """
    game, mode, clock = controller.game, controller.mode, controller.game.clock
    game.moves = game.moves[:-plies]
    reopen(controller)
    game.reload()
    if clock:
        for ply in range(plies):
            clock.remaining[(mode.side() + ply) % 2] -= clock.increment_ms
        if game.moves:
            clock.start(mode.side())
    controller.save()
    controller.report(game_line(controller, game.person), NEW_GAME)


@command("sides WHO", "white, black, manual or demo, without a new game")
def sides(controller: GameController, args: str) -> None:
    game = controller.game
    person = choice(args, _SIDES, "the side")
    if person == "demo":
        game.check_offline()
        game.check_open()
    if person != game.person:
        stop_rating(controller)
    if person == "demo":
        game.demo = MAX_PLIES
    else:
        game.person, game.demo, game.reply_owed = person, 0, False


@command("resign", "give the game up")
def resign(controller: GameController) -> None:
    game = controller.game
    if game.result:
        game.check_open()
    side = controller.mode.side() if game.person == "manual" else game.person == "black"
    game.verdict = ("0-1", "1-0")[side], "resignation"
    controller.update_result()


def stop_rating(controller: GameController) -> None:
    """The game is being left. If the adaptive opponent played it to its end, it counts."""
    game = controller.game
    if game.rated and game.result and controller.mode.adapts:
        from modes import adaptive

        adaptive.count_game(controller, game.person, game.result[0])
    game.rated = False


def begin(controller: GameController, start: str, opening: list[str], exact: bool = False) -> str:
    """Replace the game; if the position or a move is refused, the old one stays.

    An `exact` start is not the `variant` setting's to read. Gives the archive's warning, if any.
    """
    game, mode = controller.game, controller.mode
    moves, is_new = array("H"), not start
    try:
        start = mode.load(start if exact else start_for(mode, start))
        for text in opening:
            if text.strip("0123456789") not in (".", "..."):  # a move number
                move = mode.parse(text)
                moves.append(mode.recorded(move))
                mode.play(move)
    except Exception:
        game.reload()
        raise
    warning = keep(controller) if game.terms or is_new else ""
    stop_rating(controller)
    game.start, game.moves = start, moves
    game.terms = game.script = None
    game.draw_id()
    note_start(game, mode)
    reopen(controller)
    if game.clock:
        game.clock.reset(game.person)
    mode.begin()
    return warning
