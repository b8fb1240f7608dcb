"""What the measurements and tests of Octavius and Connect Four share."""

import json
import math
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from mcuchess.sim.runtimes import RunningScript

_PROBE = Path(__file__).parent / "probes" / "learners.py"


class Learner(RunningScript):
    """The firmware's mode in a process of its own; `ask` calls a function of the probe."""

    def __init__(
        self,
        kind: str,
        network: Path | None = None,
        runtime: str | None = None,
        firmware: Path | None = None,
    ) -> None:
        self._flash = tempfile.TemporaryDirectory()
        if network:
            shutil.copy(network, Path(self._flash.name, f"user-{kind}.net"))
        super().__init__(_PROBE, kind, runtime=runtime, cwd=self._flash.name, firmware=firmware)

    def __exit__(self, *_: object) -> None:
        super().__exit__()
        self._flash.cleanup()

    def ask(self, *request: object) -> Any:
        return json.loads(self.answer(json.dumps(request)))


def mean_and_error(samples: Sequence[float]) -> tuple[float, float]:
    """The mean, and half the width of its 95% interval."""
    mean = sum(samples) / len(samples)
    variance = sum((sample - mean) ** 2 for sample in samples) / max(1, len(samples) - 1)
    return mean, 1.96 * math.sqrt(variance / len(samples))


def describe_match(points: Sequence[float]) -> str:
    """`points` are per game, and each two games in a row share an opening."""
    mean, error = mean_and_error([sum(points[n : n + 2]) / 2 for n in range(0, len(points), 2)])
    return f"{mean:.1%} ± {error:.1%} (+{points.count(1)} ={points.count(0.5)} -{points.count(0)})"
