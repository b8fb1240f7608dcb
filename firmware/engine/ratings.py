"""What each level is worth, and how a rating between two levels is played."""

from micropython import const

from engine.prng import random_below

LOWEST = const(600)
HIGHEST = const(2600)  # full strength
# Estimates for levels 1 to 10, which docs/measurements.md explains.
OF_LEVELS = (400, 780, 1080, 1440, 1750, 2050, 2230, 2360, 2480, 2600)


def place(rating: int) -> tuple[int, int]:
    """The level below the rating, and how many hundredths of the way it is to the next."""
    level = 1
    while level < len(OF_LEVELS) - 1 and rating >= OF_LEVELS[level]:
        level += 1
    low, high = OF_LEVELS[level - 1], OF_LEVELS[level]
    return level, min(100, max(0, 100 * (rating - low) // (high - low)))


def level_for_move(rating: int, seed: int) -> int:
    """One of the two levels around the rating; the nearer one more often."""
    level, percent = place(rating)
    return level + (random_below(seed, 2, 100) < percent)
