"""Whether a move, not yet made, gives check."""

import micropython
from chess0x88 import (
    BOARD,
    PIECES,
    QUEEN,
    SIDE,
    direction,
    first_blocker,
    pseudo_attacks,
)


@micropython.viper
def gives_direct_check(state: ptr32, piece: int, to: int, king: int) -> bool:
    if not pseudo_attacks(state, piece, to, king):
        return False
    return int(first_blocker(state, to, int(direction(state, to, king)))) == king


@micropython.viper
def gives_discovered_check(state: ptr32, origin: int, to: int, king: int) -> bool:
    if not pseudo_attacks(state, QUEEN, origin, king):
        return False
    step = int(direction(state, origin, king))
    if step == int(direction(state, to, king)) or int(first_blocker(state, origin, step)) != king:
        return False
    behind = int(first_blocker(state, origin, 0 - step))
    piece = ptr8(int(state) + BOARD)[behind]
    return (PIECES << state[SIDE]) >> piece & 1 != 0 and bool(
        pseudo_attacks(state, piece, behind, king)
    )
