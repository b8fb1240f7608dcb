"""Gives the robot new figures. It keeps its pins, drivers, sensors and panel, so this is quick."""

from base import placement
from motion import figures

TYPE_CHECKING = False
if TYPE_CHECKING:
    from base.types import Values
    from play.controller import GameController
    from protocol.links import Links
    from robot.robot import Robot


# The first words of the keys that bear on nothing but where the places are, and the ways between.
_GEOMETRY = ("lag", "short", "piece", "x", "y", "origin", "scale", "skew")


def apply(values: Values, keys: list[str], links: Links, controller: GameController) -> None:
    """`values` has the group `hardware`, and `table` too if the table has to be laid anew."""
    robot: Robot = controller.robot  # type: ignore[assignment]
    if "square_mm" not in values:
        placement.release_low(values)
        figures.retune(robot.gantry, values)
        return

    from robot import assembly
    from table.laying import lay

    scene, hand = robot.scene, robot.scene.hand
    stays = not scene.table.turned and all([key.split("_")[0] in _GEOMETRY for key in keys])
    if not stays:
        from robot import recovery  # noqa: F401 (its code is to lie in the large hole)
    placement.release_low(values, not stays)
    figures.retune(robot.gantry, values)
    if stays:
        dimensions, table = assembly.dimensions_of(values, robot.gantry.bounds), scene.table
        laid = lay(dimensions, table.kit)
        if laid.signature == table.signature:  # the same places: the pieces are where they were
            scene.dimensions, table.places, table.paths = dimensions, laid.places, laid.paths
            return
    state = robot.state(True)
    if hand:
        hand.sensors.order = values["sensor_map"]
    robot.scene, robot.carrier = assembly.around(
        robot.gantry, hand.sensors if hand else None, values
    )
    if links.panel:
        links.panel.view.scene = robot.scene  # type: ignore[attr-defined]
    robot.restore(state, controller.mode.layout(), controller.mode.kit, False)
