"""Stateless pseudorandom numbers: the same seed gives the same choices on every runtime."""


def random_below(seed: int, salt: int, sides: int) -> int:
    """A number below `sides` that depends only on the arguments."""
    mixed = (seed ^ salt ^ salt >> 15) & 0x7FFF
    for odd in (0x2C1B, 0x297B, 0x5851):
        mixed = (mixed * odd + (seed >> 7 & 0x7FFF)) & 0x7FFF
        mixed ^= mixed >> 8
    return mixed * sides >> 15
