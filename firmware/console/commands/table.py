"""Commands with which a person answers the robot, and queries about the table."""

from base.arguments import choice, no_arguments
from base.errors import Refused
from base.heap import Borrowed
from protocol.facts import ONLINE
from robot.facts import BAD_PLACED, BAD_SCORE, CANNOT_TURN, PARKING_LIST, SENSORS

from console.commands.machine import robot_of, sensors_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from base.types import Task
    from play.turns import Turns
    from robot.robot import Robot


def placed(turns: Turns, args: str) -> Task:
    """The person has done as asked, or has set the whole position up."""
    robot = robot_of(turns)
    if args:
        choice(args, "start", BAD_PLACED)
        yield from _tidied_up(turns, robot)
    elif robot:
        was_waiting = robot.waiting
        with Borrowed():
            from robot import answers

            answers.placed(robot.scene)
        turns.save()
        yield from robot.work(True)
        if was_waiting and not (robot.waiting or robot.scene.paused or _locked(robot)):
            yield from turns.proceed()


def _tidied_up(turns: Turns, robot: Robot | None) -> Task:
    """The pieces stand as at the start, so a new game needs no motion."""
    if robot:
        with Borrowed():
            from robot import answers

            answers.tidied_up(robot.scene, turns.game.usual_layout)
    from console.commands import game

    return game.new(turns, "")


def resume(turns: Turns, args: str) -> Task:
    """Clear an alarm, finish the table's steps, and let the machine move if it is its turn."""
    no_arguments(args)
    if robot := robot_of(turns):
        with Borrowed():
            from robot import answers

            answers.resume(robot.scene)
        turns.save()
        yield from robot.work(True)
    if not turns.robot.waiting:
        yield from turns.proceed()


def turn(turns: Turns, args: str) -> Task:
    """A new game with the board the other way round, so that the person has the other colour."""
    no_arguments(args)
    robot = robot_of(turns)
    if not robot or turns.mode.name not in ("chess", "octavius"):
        raise Refused(CANNOT_TURN)
    from console.commands import game

    with Borrowed():
        from robot import turning

        turning.turn(robot.scene)
    person = turns.game.person
    return game.new(turns, {"white": "black", "black": "white"}.get(person, person))


def declare(turns: Turns, args: str) -> None:
    """End the game with this result."""
    score, game = choice(args, "1-0|0-1|1/2-1/2", BAD_SCORE), turns.game
    if game.online:
        raise Refused(ONLINE)
    if game.result:
        game.check_open()
    game.verdict = score, "agreement" if "/" in score else "resignation"
    turns.judge()


def _locked(robot: Robot) -> bool:
    try:
        robot.gantry.check()
    except Refused:
        return True
    return False


def parking(turns: Turns, args: str) -> None:
    no_arguments(args)
    if robot := robot_of(turns):
        from robot import status

        turns.report(PARKING_LIST, status.parked(robot.scene.table))
        status.name_presumed(robot.scene.table, turns.report)
    else:
        turns.report(PARKING_LIST, [])


def sensors(turns: Turns, args: str) -> None:
    no_arguments(args)
    turns.report(SENSORS, sensors_of(turns).scan())
