"""Commands that start a game, take moves back, or end it."""

import random
from array import array

from base.arguments import choice, integer, no_arguments
from base.errors import Refused
from modes.variant import note_start, start_for
from play.facts import NEW_GAME, NOTHING_OF_YOURS, NOTHING_TO_UNDO
from play.game import MAX_PLIES
from protocol.facts import (
    BAD_MOVE_COUNT,
    BAD_PLY_COUNT,
    BAD_SIDE,
    MOVES_WITHOUT_DEMO,
    ONLINE,
    SETUP_NEEDS_POSITION,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from base.types import Task
    from play.turns import Turns

_SIDES = "white|black|manual|demo"


def new(turns: Turns, args: str) -> Task:
    game = turns.game
    word, _, rest = args.partition(" ")
    if word.lower() == "random":  # El Ajedrecista can only play White
        word = "black" if turns.mode.name == "torres" or random.getrandbits(1) else "white"
    person = choice(word or turns.mode.sides, _SIDES, BAD_SIDE)
    plies, opening = MAX_PLIES, rest.split()
    if opening and person != "demo":
        raise Refused(MOVES_WITHOUT_DEMO)
    if len(opening) == 1 and opening[0].isdigit():
        plies, opening = 2 * integer(opening[0], 1, MAX_PLIES // 2, BAD_MOVE_COUNT), []
    _begin(turns, "", opening)
    game.person = turns.mode.sides if person == "demo" else person
    game.online = None
    game.rated = turns.mode.settings.adapts and person in ("white", "black")
    if game.clock:
        game.clock.reset(person)
    game.reply_owed = person != "demo" and not game.persons_turn()
    yield from _show(turns, False, person)
    if person == "demo":
        game.demo = 0 if game.result else plies
    else:
        yield from turns.proceed()


def setup(turns: Turns, args: str) -> Task:
    if not args:
        raise Refused(SETUP_NEEDS_POSITION)
    _begin(turns, args, [])
    yield from _show(turns, False)


def undo(turns: Turns, args: str) -> Task:
    game = turns.game
    played = len(game.moves)
    if not played and not game.verdict:
        raise Refused(NOTHING_TO_UNDO)
    if args:
        plies = integer(args, 1, max(1, played), BAD_PLY_COUNT)
    elif game.verdict and game.person == "manual":
        plies = 0  # the resignation, or the fallen flag, is what is taken back
    elif game.person == "manual":
        plies = 1
    else:
        plies = (0 if game.verdict else 2) if game.persons_turn() else 1
    if plies > played and game.start != game.usual_start:
        plies = played  # after `setup`, the person may have made the other side's move
    if plies > played:
        raise Refused(NOTHING_OF_YOURS)
    game.moves = game.moves[: played - plies]
    _reopen(turns)
    game.reload()  # in one step: a `halt` must not find game and table apart, with no plan saved
    yield from _show(turns, True)
    yield from turns.proceed()


def retract(turns: Turns, plies: int) -> None:
    """A piece has gone on, so the move that it was taken for never was, nor any reply to it.

    It is no command: the robot asks for it, having put its own record back.
    """
    game, mode, clock = turns.game, turns.mode, turns.game.clock
    game.moves = game.moves[:-plies]
    _reopen(turns)
    game.reload()
    if clock:
        for ply in range(plies):
            clock.remaining[(mode.side() + ply) % 2] -= clock.increment_ms
        if game.moves:
            clock.start(mode.side())
    turns.save()
    turns.report(NEW_GAME, mode.name, game.person, len(game.moves), game.id or "-", game.start)


def sides(turns: Turns, args: str) -> None:
    game = turns.game
    person = choice(args, _SIDES, BAD_SIDE)
    if person == "demo":
        if game.online:
            raise Refused(ONLINE)
        game.check_open()
    if person != game.person:
        stop_rating(turns)
    if person == "demo":
        game.demo = MAX_PLIES
    else:
        game.person, game.demo, game.reply_owed = person, 0, False


def resign(turns: Turns, args: str) -> None:
    no_arguments(args)
    game = turns.game
    if game.result:
        game.check_open()
    side = turns.mode.side() if game.person == "manual" else game.person == "black"
    game.verdict = ("0-1", "1-0")[side], "resignation"
    turns.judge()


def stop_rating(turns: Turns) -> None:
    """The game is being left. If the adapting opponent played it to its end, it counts."""
    game = turns.game
    if game.rated and game.result and turns.mode.settings.adapts:
        from modes import adapting

        adapting.settle(turns, game.person, game.result[0])
    game.rated = False


def _begin(turns: Turns, start: str, opening: list[str]) -> None:
    """Replace the game; if the position or a move is refused, the old one stays."""
    game, mode = turns.game, turns.mode
    moves = array("H")
    try:
        start = mode.load(start_for(mode, start))
        for text in opening:
            if text.strip("0123456789") not in (".", "..."):  # a move number
                move = mode.parse(text)
                moves.append(mode.recorded(move))
                mode.play(move)
    except Exception:
        game.reload()
        raise
    stop_rating(turns)
    game.start, game.moves = start, moves
    game.draw_id()
    note_start(game, mode)
    _reopen(turns)
    if game.clock:
        game.clock.reset(game.person)
    mode.begin()


def _reopen(turns: Turns) -> None:
    game = turns.game
    game.result = game.verdict = None
    game.demo, game.reply_owed, game.may_ponder = 0, False, False
    if game.clock:
        game.clock.running = game.clock.fallen = None
    turns.robot.signal("clear")


def _show(turns: Turns, stand_ins: bool, person: str = "") -> Task:
    """Tell the links and the table that the game is another."""
    game, mode = turns.game, turns.mode
    work = turns.robot.arrange(mode.layout(), mode.kit, stand_ins)
    told = person or game.person, len(game.moves), game.id or "-"
    try:
        yield from turns.follow(work, NEW_GAME, mode.name, *told, game.start)
    finally:
        turns.judge()
