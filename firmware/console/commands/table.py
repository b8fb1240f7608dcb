"""Commands with which a person answers the robot, and queries about the table."""

from base.arguments import choice
from base.errors import Refused
from base.heap import Borrowed

from console.commands import command
from console.commands.machine import robot_of, sensors_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from base.types import Task
    from play.turns import Turns
    from robot.robot import Robot


@command("placed", "you have done as asked, or have set the position up by hand")
@command("placed start", "you have put the pieces back yourself: a new game")
def placed(turns: Turns, args: str) -> Task:
    """The person has done as asked, or has set the whole position up."""
    robot = robot_of(turns)
    if args:
        choice(args, "start", "what was placed")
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


@command("resume", "clear an alarm and go on")
def resume(turns: Turns) -> Task:
    """Clear an alarm, finish the table's steps, and let the machine move if it is its turn."""
    if robot := robot_of(turns):
        with Borrowed():
            from robot import answers

            answers.resume(robot.scene)
        turns.save()
        yield from robot.work(True)
    if not turns.robot.waiting:
        yield from turns.proceed()


@command("turn", "a new game, with the board played the other way round")
def turn(turns: Turns) -> Task:
    """A new game with the board the other way round, so that the person has the other colour."""
    robot = robot_of(turns)
    if not robot or turns.mode.name not in ("chess", "octavius"):
        raise Refused("mode", "only a board with a profile turns, and only in chess or octavius")
    from console.commands import game

    with Borrowed():
        from robot import turning

        turning.turn(robot.scene)
    person = turns.game.person
    return game.new(turns, {"white": "black", "black": "white"}.get(person, person))


@command("declare 1-0|0-1|1/2-1/2", "end the game with that result")
def declare(turns: Turns, args: str) -> None:
    """End the game with this result."""
    score, game = choice(args, "1-0|0-1|1/2-1/2", "the result"), turns.game
    game.check_offline()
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


@command("parking, sensors", "what is parked where; which squares sense a piece")
def parking(turns: Turns) -> None:
    if robot := robot_of(turns):
        from robot import status

        turns.report("parking " + (status.parked(robot.scene.table) or "-"))
        status.name_presumed(robot.scene.table, turns.report)
    else:
        turns.report("parking -")


@command()
def sensors(turns: Turns) -> None:
    marks = "".join([".x"[closed] for closed in sensors_of(turns).scan()])
    turns.report("sensors " + "/".join([marks[first : first + 8] for first in range(56, -1, -8)]))
