"""Games whose moves are known beforehand: a kept game that is replayed, and a puzzle.

`game.script` is [kind, number, figure, shown]. The figure is a replay's plies or a puzzle's rating,
and `shown` says that the solution was asked for. While `game.demo` is on, the machine makes every
move. No clock runs, and only the script ends the game.
"""

from base.events import NOTICE
from base.heap import TemporaryImports
from micropython import const

from play import changes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from base.types import Task

    from play.controller import GameController

_PAUSE_MS = const(1000)  # before a move that is only watched
_GLANCE_MS = const(20)


def proceed(controller: GameController) -> Task:
    """Judge the moves so far, and make the next one if it is the machine's."""
    game, mode = controller.game, controller.mode
    game.reply_owed = False
    _stop_clocks(controller)
    controller.replying = True
    try:
        while controller.robot.holds_reply():
            yield _GLANCE_MS
        for _ in range(_PAUSE_MS // _GLANCE_MS if game.demo > 1 and game.moves else 0):
            if mode.listener.stopping():
                return
            yield _GLANCE_MS
    finally:
        controller.replying = False
    assert game.script
    is_puzzle = game.script[0] == "puzzle"
    right, move, ending = follow(controller)
    played = len(game.moves)
    if is_puzzle and played & 1 and mode.signal() == "mate":  # any mate is right
        right, move = played, ""
    if not ending or (right < played and not is_puzzle):
        yield from _play_on(controller)
    elif right < played:
        yield from _take_back(controller, right)
    elif move and (game.demo or (is_puzzle and played & 1)):
        controller.robot.check_ready()
        game.demo -= game.demo == 1
        yield from controller.carry_out(mode.parse(move), False)
        _stop_clocks(controller)
        if not (is_puzzle or controller.robot.waiting or played + 1 < game.script[2]):
            _end(controller, ending)
    elif not move:
        _end(controller, ending)


def follow(controller: GameController) -> tuple[int, str, tuple[str, str] | None]:
    """How many of the game's plies are the script's, its move after them, and how it ends.

    There is no ending if the script is gone, as when the archive has dropped its game.
    """
    game, mode = controller.game, controller.mode
    assert game.script
    kind, number, _, shown = game.script
    with TemporaryImports():  # the robot needs the room next
        if kind == "puzzle":
            from play import puzzles

            found = puzzles.read(number)
            if not found or found[0].start() != game.start:
                return 0, "", None
            line = found[0].solution()
            ending = "1-0" if " w " in game.start else "0-1", "shown" if shown else "solved"
            right = 0
            for move in line[: len(game.moves)]:
                if move != mode.recalled(game.moves[right]):
                    break
                right += 1
            return right, "".join(line[right : right + 1]), ending

        from play import kept, packing

        replayed = kept.find(number)
        if not replayed or replayed.start != game.start:
            return 0, "", None
        # Only the last move can have left the game, and a long one must not be named again.
        played, names = len(game.moves), ["", ""]
        for ply, code in enumerate(packing.codes(replayed.packed)):
            if ply > played:
                break
            if ply >= played - 1:
                names[ply == played] = packing.coordinate(code, mode.kit != "chess")
        strayed = played > 0 and names[0] != mode.recalled(game.moves[-1])
        return played - strayed, names[1], (replayed.score, replayed.reason)


def _stop_clocks(controller: GameController) -> None:
    if controller.game.clock:
        controller.game.clock.reset(controller.game.person)


def _take_back(controller: GameController, right: int) -> Task:
    game = controller.game
    game.moves = game.moves[:right]
    changes.reopen(controller)
    game.reload()
    yield from changes.show(controller, True)
    controller.report("note that is not the move; try again", NOTICE, "Not that. Try again")


def _play_on(controller: GameController) -> Task:
    """The person has left the script, and has the side that did so against the machine."""
    game, mode = controller.game, controller.mode
    game.script, game.demo = None, 0
    game.person = mode.sides if mode.name == "torres" else ("black", "white")[mode.side()]
    game.reply_owed = not game.persons_turn()
    game.note_terms(True)
    yield from changes.show(controller, True)


def _end(controller: GameController, ending: tuple[str, str]) -> None:
    game = controller.game
    assert game.script
    game.demo = 0
    if ending[1] == "solved":
        from play import puzzles

        try:
            puzzles.note_solved(puzzles.read(game.script[1])[0])
        except OSError as error:
            changes.warn(controller, "it could not be noted as solved: %r" % error)
    if ending[0] != "*":
        game.verdict = ending
        controller.update_result()
