"""A calibration under way. It outlives its commands, so its module holds nothing else."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from motion.kinematics import Point

    # A square, and the pose there, with its steps counted from the home point.
    Sample = tuple[int, list[float]]


class Survey:
    def __init__(self) -> None:
        self.samples: list[Sample] = []
        self.side = 0  # jogs arrive from a1's side (1), from h8's (-1), or from any
        self.last: tuple[int, Point] | None = None  # the square last sighted, and where it was
        self.levels: list[tuple[int, int]] = []  # of analog channels: empty level and threshold
