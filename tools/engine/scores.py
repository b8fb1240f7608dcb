"""The statistics of a match. Its unit is the pair, as two games from one opening are alike."""

import math
import statistics
from dataclasses import dataclass, field

SPRT_BOUND = math.log(19)  # for a 5% chance of either wrong decision
_FEWEST_PAIRS = 10  # before which the variance is too rough to decide on


def elo(score: float) -> float:
    score = min(max(score, 0.001), 0.999)
    return 400 * math.log10(score / (1 - score))


def expected(elo_lead: float) -> float:
    return 1 / (1 + 10 ** (-elo_lead / 400))


@dataclass
class Tally:
    pairs: list[tuple[float, float]] = field(default_factory=list)  # the first player's points

    def _means(self) -> list[float]:
        return [sum(pair) / 2 for pair in self.pairs]

    def score(self) -> float:
        return statistics.fmean(self._means())

    def error(self) -> float:
        """Half the width of the score's 95% interval."""
        return 1.96 * statistics.pstdev(self._means()) / math.sqrt(len(self.pairs))

    def llr(self, low_elo: float, high_elo: float) -> float:
        """The SPRT's log-likelihood ratio of `high_elo` against `low_elo`, by a normal model."""
        if len(self.pairs) < _FEWEST_PAIRS:
            return 0.0
        low, high = expected(low_elo), expected(high_elo)
        variance = max(statistics.pvariance(self._means()), 0.01)
        return len(self.pairs) * (high - low) * (2 * self.score() - low - high) / (2 * variance)

    def __str__(self) -> str:
        games = [points for pair in self.pairs for points in pair]
        score, error = self.score(), self.error()
        return (
            f"{len(games)} games +{games.count(1)} ={games.count(0.5)} -{games.count(0)}, "
            f"score {score:.1%} ± {error:.1%}, "
            f"Elo estimate {elo(score):+.0f} "
            f"({elo(score - error):+.0f} to {elo(score + error):+.0f})"
        )
