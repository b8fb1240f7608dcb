"""The real robot and its parts, for the commands that need more of it than the game does."""

from base.errors import Refused
from base.heap import FOR_SCHEMA, make_room, module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hardware.sensors import Sensors
    from motion.gantry import Gantry
    from play.controller import GameController
    from robot.robot import Robot


def trials() -> Any:
    """The module trial.py, which does not fit beside a hash table."""
    make_room(FOR_SCHEMA)
    return module("console.commands.trial")


def robot_of(controller: GameController) -> Robot | None:
    """None under profile `none`."""
    robot: Robot = controller.robot  # type: ignore[assignment]
    return None if controller.profile == "none" else robot


def gantry_of(controller: GameController) -> Gantry:
    robot = robot_of(controller)
    if robot and robot.gantry.carriage:
        return robot.gantry
    if robot:
        raise Refused("setting", "this board has no gantry: see `get gantry`")
    raise Refused("setting", "profile none has no gantry; choose one with set profile")


def sensors_of(controller: GameController) -> Sensors:
    robot = robot_of(controller)
    if robot and robot.scene.hand:
        return robot.scene.hand.sensors
    if robot and robot.scene.table.places.sensed:
        raise Refused(
            "calibration", "the analog sensors have no levels yet: run `mcuchess calibrate sensors`"
        )
    raise Refused("setting", "this table has no sensors: see `get sensors`")
