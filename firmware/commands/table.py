"""Commands with which a person answers the robot, and queries about the table."""

import turns
from arguments import no_arguments
from errors import Refused

TYPE_CHECKING = False
if TYPE_CHECKING:
    from app import App
    from modes import Task
    from robot import Robot


def _robot(app: App) -> Robot | None:
    """None under profile `none`, which has no table."""
    robot: Robot = app.robot
    return robot if app.settings["profile"] != "none" else None


def placed(app: App, args: str) -> Task:
    """The person has done as asked, or has set the whole position up."""
    no_arguments(args)
    robot = _robot(app)
    if not robot:
        return
    table, hand = robot.table, robot.hand
    done, was_waiting = table.handed, robot.waiting
    if hand:
        if hand.mismatches(table.after(done)) and not hand.mismatches(table.layout):
            done = len(table.steps)
        hand.check(table.after(done))
        hand.forget()
    table.finish(done)
    table.unsure = set()
    robot.close_request()
    app.save()
    yield from robot.work(True)
    if was_waiting and not (robot.waiting or robot.paused or _locked(robot)):
        yield from turns.proceed(app)


def resume(app: App, args: str) -> Task:
    """Clear an alarm, finish the table's steps, and let the machine move if it is its turn."""
    no_arguments(args)
    robot = _robot(app)
    if robot:
        robot.gantry.clear()
        if robot.table.request in ("table", "unfinished"):
            if robot.table.steps:
                robot.gantry.check()
            robot.close_request()
            app.save()
        elif robot.table.request:
            raise Refused("table", robot.asked)
        robot.paused = False
        yield from robot.work(True)
    if not app.robot.waiting:
        yield from turns.proceed(app)


def _locked(robot: Robot) -> bool:
    try:
        robot.gantry.check()
    except Refused:
        return True
    return False


def parking(app: App, args: str) -> None:
    no_arguments(args)
    robot = _robot(app)
    import asks

    app.say("parking " + ((robot and asks.parking(robot.table)) or "-"))


def sensors(app: App, args: str) -> None:
    no_arguments(args)
    if not app.robot.sensors:
        raise Refused("setting", "this table has no sensors: see `get sensors`")
    reading = app.robot.sensors.squares()
    ranks = [reading[first : first + 8] for first in range(56, -1, -8)]
    app.say("sensors " + "/".join(["".join([".x"[bit] for bit in rank]) for rank in ranks]))
