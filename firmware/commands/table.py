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
        wrong = hand.mismatches(table.after(done))
        if wrong and hand.mismatches(table.layout):
            import asks

            raise Refused("table", asks.corrections(table, table.after(done), wrong))
        hand.forget()
    if table.request != "fix":  # which is about the squares alone
        table.unsure = set()
    if hand and wrong:  # the person went further, and did the machine's steps too
        import gestures

        gestures.accept(robot, hand, len(table.steps))
    else:
        table.finish(done)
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
        if robot.table.request in ("table", "unfinished", "parking"):
            if robot.table.steps:
                robot.gantry.check()
            if robot.table.request == "parking":
                robot.table.unsure = set()
            robot.close_request()
        elif robot.table.request:
            raise Refused("table", robot.asked)
        robot.paused = False
        app.save()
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
