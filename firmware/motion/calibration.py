"""Solves origin, scale, skew and backlash from squares on which a person centred the carriage."""

from base.errors import Refused

from motion.geometry import zero
from motion.kinematics import Frame

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from motion.carriage import Carriage
    from motion.kinematics import Point
    from motion.survey import Sample

_FIT_KEYS = ("origin_x", "scale_x", "skew_x", "origin_y", "scale_y", "skew_y")
_LEAST_SPREAD = 2  # of the squares' covariance: a right triangle with legs of three squares has 3
_MOST_ERROR_MM = 1.5


def sample(carriage: Carriage, square: int) -> Sample:
    assert carriage.zero
    a, b, side_a, side_b = carriage.pose()
    return square, [a - carriage.zero[0], b - carriage.zero[1], side_a, side_b]


def solve(
    carriage: Carriage, samples: list[Sample], pitch: float
) -> tuple[dict[str, float], float]:
    """The calibration's settings, and the furthest that a sample lies from them, in mm."""
    assert carriage.zero and carriage.touches
    old = carriage.frame
    found, slack = {}, list(old.slack)
    for motor, name in enumerate("ab"):
        steps = _backlash(samples, motor)
        if steps is not None:
            slack[motor] = steps / 2
        found["backlash_%s_mm" % name] = 2 * slack[motor] / abs(old.per_mm[motor])

    # Another backlash also moves the home point, since that was reached from one side.
    frame = Frame(old.corexy, old.per_mm, (slack[0], slack[1]), old.home, old.span, old.fit)
    home = zero(frame, carriage.touches)
    squares, points = [], []
    for square, pose in samples:
        a, b = frame.belts(pose)
        x, y = frame.millimetres((a + carriage.zero[0] - home[0], b + carriage.zero[1] - home[1]))
        squares.append((square % 8, square // 8))
        points.append((x + frame.home[0], y + frame.home[1]))

    origin, by_file, by_rank = _fit(squares, [x for x, _ in points])
    fit_x = origin, by_file / pitch, by_rank / pitch
    origin, by_file, by_rank = _fit(squares, [y for _, y in points])
    fit_y = origin, by_rank / pitch, by_file / pitch
    for axis, (_, scale, skew) in (("x", fit_x), ("y", fit_y)):
        if not 0.8 <= scale <= 1.25 or abs(skew) > 0.1:
            raise Refused(
                "calibration",
                "%s comes out with scale %.2f and skew %.2f: check steps_per_mm, square_mm and "
                "the squares' names" % (axis, scale, skew),
            )

    frame.fit = fit_x + fit_y
    found.update(zip(_FIT_KEYS, frame.fit))
    worst = max(
        _distance(frame.to_machine(file * pitch, rank * pitch), point)
        for (file, rank), point in zip(squares, points)
    )
    if worst > _MOST_ERROR_MM:
        raise Refused(
            "calibration",
            "the squares disagree by %.1f mm: one was misnamed, or steps were lost" % worst,
        )
    return found, worst


def _backlash(samples: list[Sample], motor: int) -> float | None:
    """The mean gap in steps between reaching one square from either side, if any square was."""
    gaps = [
        forward[motor] - back[motor]
        for square, forward in samples
        for other, back in samples
        if square == other and forward[2 + motor] > 0 > back[2 + motor]
    ]
    return max(0, sum(gaps) / len(gaps)) if gaps else None


def _fit(squares: list[tuple[int, int]], values: list[float]) -> tuple[float, float, float]:
    """By least squares, the value at a1 and its change from file to file and from rank to rank."""
    count = max(1, len(values))
    files, ranks = [file for file, _ in squares], [rank for _, rank in squares]

    def covariance(one: Sequence[float], other: Sequence[float]) -> float:
        mean, other_mean = sum(one) / count, sum(other) / count
        return float(sum((a - mean) * (b - other_mean) for a, b in zip(one, other)) / count)

    ff, fr, rr = covariance(files, files), covariance(files, ranks), covariance(ranks, ranks)
    spread = ff * rr - fr * fr
    if spread < _LEAST_SPREAD:
        raise Refused("calibration", "it takes three squares far apart, such as a1, h1 and e8")
    fv, rv = covariance(files, values), covariance(ranks, values)
    by_file, by_rank = (fv * rr - rv * fr) / spread, (rv * ff - fv * fr) / spread
    return (sum(values) - by_file * sum(files) - by_rank * sum(ranks)) / count, by_file, by_rank


def _distance(one: Point, other: Point) -> float:
    return float(((one[0] - other[0]) ** 2 + (one[1] - other[1]) ** 2) ** 0.5)
