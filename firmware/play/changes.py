"""What every change of the game has in common, other than a move: a new one, or a take-back."""

from base import heap
from base.events import NEW_GAME, NOTICE
from base.heap import TemporaryImports

TYPE_CHECKING = False
if TYPE_CHECKING:
    from base.types import Task

    from play.controller import GameController


def keep(controller: GameController) -> str:
    """Put the game in the archive before it is left. Gives what the person must be told."""
    try:
        try:
            return _keep(controller)
        except MemoryError:
            heap.make_room()  # the game matters more than the hash table
            return _keep(controller)
    except (OSError, MemoryError) as error:
        return "the last game could not be kept: %r" % error


def _keep(controller: GameController) -> str:
    with TemporaryImports():  # planning the table needs the room next
        from play import kept

        return kept.keep(controller)


def warn(controller: GameController, warning: str) -> None:
    if warning:
        controller.report("note storage " + warning, NOTICE, warning)


def reopen(controller: GameController) -> None:
    game = controller.game
    game.result = game.verdict = None
    game.demo, game.reply_owed, game.may_ponder = 0, False, False
    if game.clock:
        game.clock.running = game.clock.fallen = None
    controller.robot.signal("clear")


def show(controller: GameController, stand_ins: bool, person: str = "", warning: str = "") -> Task:
    """Tell the links and the table that the game is another, which clears a display's notes."""
    game, mode = controller.game, controller.mode
    work = controller.robot.arrange(mode.layout(), mode.kit, stand_ins)
    try:
        yield from controller.follow(work, game_line(controller, person or game.person), NEW_GAME)
    finally:
        controller.update_result()
        warn(controller, warning)


def game_line(controller: GameController, person: str) -> str:
    game = controller.game
    fields = controller.mode.name, person, len(game.moves), game.id or "-"
    script = " script " + game.script[0] if game.script else ""
    return "event game mode %s person %s plies %d id %s" % fields + script + " start " + game.start
