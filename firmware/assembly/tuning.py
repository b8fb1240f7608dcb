"""Gives the robot new figures. It keeps its pins, drivers, sensors and panel, so this is quick."""

from base import placement
from motion import figures

TYPE_CHECKING = False
if TYPE_CHECKING:
    from base.types import Values
    from play.controller import GameController
    from protocol.links import Links
    from robot.robot import Robot


def apply(values: Values, links: Links, controller: GameController) -> None:
    """`values` has the group `hardware`, and `table` too if the table has to be laid anew."""
    robot: Robot = controller.robot  # type: ignore[assignment]
    if "square_mm" not in values:
        placement.release_low(values)
        figures.retune(robot.gantry, values)
        return

    from robot import assembly, recovery  # noqa: F401 (its code is to lie in the large hole)

    state, hand = robot.state(True), robot.scene.hand
    placement.release_low(values)
    figures.retune(robot.gantry, values)
    if hand:
        hand.sensors.order = values["sensor_map"]
    robot.scene, robot.carrier = assembly.around(
        robot.gantry, hand.sensors if hand else None, values
    )
    if links.panel:
        links.panel.view.scene = robot.scene  # type: ignore[attr-defined]
    robot.restore(state, controller.mode.layout(), controller.mode.kit, False)
