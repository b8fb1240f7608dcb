"""What the robot knows of its table, and the parts through which it sees and is heard."""

from robot.requests import CODES, NONE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from base.types import Report
    from motion.gantry import Gantry
    from table.laying import Dimensions
    from table.record import Table

    from robot.hand import Hand


class Scene:
    def __init__(
        self, gantry: Gantry, hand: Hand | None, dimensions: Dimensions, table: Table
    ) -> None:
        self.gantry = gantry
        self.report: Report = gantry.report
        self.hand = hand  # None without sensors
        self.dimensions = dimensions  # from which a table is laid for another kit
        self.square_mm = dimensions[0][0]
        self.table = table
        self.request = NONE
        self.asked = ""  # what the request wants, once it has been said
        self.paused = False  # the machine's move waits for `resume`, as after a boot

    def code(self) -> str:
        """The name of the open request; empty if there is none."""
        return CODES.split("/")[self.request]
