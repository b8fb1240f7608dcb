"""What the robot says and does when the sensors miss a piece. The grip has let go by then."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from base.errors import Locked
    from base.types import Task
    from motion.gantry import Gantry
    from table.places import Places, Step


def prepare_retry(gantry: Gantry, places: Places, source: int) -> Task:
    gantry.report("note retry the piece on %s did not follow the magnet" % places.name(source))
    return gantry.rehome()  # lost steps would explain it


def alarm(gantry: Gantry, places: Places, step: Step, dropped: bool) -> Locked:
    source, target = places.name(step[0]), places.name(step[1])
    if dropped:
        return gantry.trip("dropped", "the piece for %s did not arrive" % target)
    return gantry.trip("pickup", "the piece on %s does not follow the magnet" % source)
