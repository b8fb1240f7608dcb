"""Commands with which a person answers the robot, and queries about the table."""

from base.arguments import choice
from base.errors import Refused
from base.heap import TemporaryImports

from console.commands import command
from console.commands.machine import robot_of, sensors_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from base.types import Task
    from play.controller import GameController
    from robot.robot import Robot


@command("placed", "you have done as asked, or have set the position up by hand")
@command("placed start", "you have put the pieces back yourself: a new game")
def placed(controller: GameController, args: str) -> Task:
    """The person has done as asked, or has set the whole position up."""
    robot = robot_of(controller)
    if args:
        choice(args, "start", "what was placed")
        yield from _tidied_up(controller, robot)
    elif robot:
        was_waiting = robot.waiting
        with TemporaryImports():
            from robot import answers

            answers.placed(robot.scene)
        controller.save()
        yield from robot.work(True)
        if was_waiting and not (robot.waiting or robot.scene.paused or _locked(robot)):
            yield from controller.proceed()


def _tidied_up(controller: GameController, robot: Robot | None) -> Task:
    """The pieces stand as at the start, so a new game needs no motion."""
    if robot:
        with TemporaryImports():
            from robot import answers

            answers.tidied_up(robot.scene, controller.game.usual_layout)
    from console.commands import game

    return game.new(controller, "")


@command("resume", "clear an alarm and go on")
def resume(controller: GameController) -> Task:
    """Clear an alarm, finish the table's steps, and let the machine move if it is its turn."""
    if robot := robot_of(controller):
        with TemporaryImports():
            from robot import answers

            answers.resume(robot.scene)
        controller.save()
        yield from robot.work(True)
    if not controller.robot.waiting:
        yield from controller.proceed()


@command("turn", "a new game, with the board played the other way round")
def turn(controller: GameController) -> Task:
    """A new game with the board the other way round, so that the person has the other colour."""
    robot = robot_of(controller)
    if not robot or controller.mode.name not in ("chess", "octavius"):
        raise Refused("mode", "only a board with a profile turns, and only in chess or octavius")
    from console.commands import game

    with TemporaryImports():
        from robot import turning

        turning.turn(robot.scene)
    person = controller.game.person
    return game.new(controller, {"white": "black", "black": "white"}.get(person, person))


@command("declare 1-0|0-1|1/2-1/2", "end the game with that result")
def declare(controller: GameController, args: str) -> None:
    """End the game with this result."""
    score, game = choice(args, "1-0|0-1|1/2-1/2", "the result"), controller.game
    game.check_offline()
    if game.result:
        game.check_open()
    game.verdict = score, "agreement" if "/" in score else "resignation"
    controller.update_result()


def _locked(robot: Robot) -> bool:
    try:
        robot.gantry.check()
    except Refused:
        return True
    return False


@command("parking, sensors", "what is parked where; which squares sense a piece")
def parking(controller: GameController) -> None:
    if robot := robot_of(controller):
        from robot import status

        if robot.scene.table.turned:
            controller.report("turned on")
        controller.report("parking " + (status.parked(robot.scene.table) or "-"))
        status.name_presumed(robot.scene.table, controller.report)
    else:
        controller.report("parking -")


@command()
def sensors(controller: GameController) -> None:
    marks = "".join([".x"[closed] for closed in sensors_of(controller).scan()])
    controller.report(
        "sensors " + "/".join([marks[first : first + 8] for first in range(56, -1, -8)])
    )
