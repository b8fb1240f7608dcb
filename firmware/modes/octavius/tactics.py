"""The tactical inputs of the board image, and those of the move just made. No move is tried.

They take the place of each side's last five move planes. Each is 1 for a case that holds, or the
number of such cases. A slider's attack passes through its own battery and the other king.
host/mcuchess/training/octavius/tactics.py makes the same numbers from bitboards.
"""

import micropython
from chess0x88 import BLACK_BIT, KIND, SQUARE
from kernels.dense import ONE
from micropython import const

SIDE_INPUTS = const(894)
STEPS_OF_KIND = const(9)  # in image.py's table

_PAWN = const(0)  # kinds, as the image counts them
_KNIGHT = const(1)
_BISHOP = const(2)
_ROOK = const(3)
_QUEEN = const(4)
_KING = const(5)
_VALUES = const(0xF95331)  # in pawns, four bits for each kind

# Each side's inputs, and what indexes them.
_HANGING = const(448)  # kind: pieces that an exchange would lose
_ISOLATED = const(_HANGING + 5)  # pawns
_WORST = const(_ISOLATED + 1)  # the most pawns that one exchange would lose, to 7
_X_RAYS = const(_WORST + 8)  # slider, blocker (a foe, not a pawn), target (rook, queen, king)
_KING_ZONE = const(_X_RAYS + 36)  # squares by the king: attackers to 2, guarded, own piece there
_CHECKS = const(_KING_ZONE + 12)  # that the side could be given: knight to queen, loses it
_PAWNS_AHEAD = const(_CHECKS + 8)  # kind, a foe's on the next file, a foe's on this one, its own
_PASSED = const(_PAWNS_AHEAD + 48)  # pawns, by rank
# The move's, which are never negated. Among the mover's, these three are of the square that the
# piece has reached, and among the opponent's, of the one that it has left.
_SQUARE = const(_PASSED + 8)
_SAFETY = const(_SQUARE + 64)  # kind, `_safety`
_KING_DISTANCE = const(_SAFETY + 24)  # kind, from 1 to 7 squares to the other king
_CAPTURE = const(_KING_DISTANCE + 42)  # kind, nothing or the victim's kind
_EXCHANGE = const(_CAPTURE + 36)  # the pawns gained less those lost on that square, -5 to 5
_BALANCE = const(_EXCHANGE + 11)  # the same, less the mover's worst loss anywhere
_THREATENED = const(_BALANCE + 11)  # kind: the king and the hanging pieces that it attacks
_ATTACKED = const(SIDE_INPUTS + _CAPTURE)  # kind, that of a piece that it attacks
_GUARDED = const(_ATTACKED + 36)  # pieces that it guards, by whether they are attacked
_ADVANCE = const(_GUARDED + 2)  # kind; back, along the rank or forward
_LENGTH = const(_ADVANCE + 18)  # from 0 to 7 squares

# The work buffer starts with a word by square | colour's bit: its attackers, four bits for each
# kind. These are the byte offsets of the rest.
_TOUCHED = const(512)  # by square: whether the piece that has moved attacks it
_PAWN_RANKS = const(_TOUCHED + 128)  # by file + 1 + 2 * colour's bit: a bit for each rank
_WORK_BYTES = const(_PAWN_RANKS + 32)
_BUT_KING = const(0xFFFFF)
_LOSES = const(3)


@micropython.viper
def _value(kind: int) -> int:
    return _VALUES >> (kind << 2) & 15


@micropython.viper
def _loss(kind: int, guards: int, foes: int) -> int:
    """Static exchange evaluation: the pawns that the foes win by taking such a piece, or 0."""
    alpha = balance = 0
    beta = 99
    sign = 1
    while foes and alpha < beta:
        balance += int(_value(kind))
        kind = 0
        while not foes >> (kind << 2) & 15:
            kind += 1
        # The other side is to take, or to stop here.
        left = foes - (1 << (kind << 2))
        foes = guards
        guards = left
        floor = beta if beta < balance else balance
        beta = 0 - alpha
        alpha = 0 - floor
        balance = 0 - balance
        sign = 0 - sign
    return sign * (alpha if alpha < beta else beta)


@micropython.viper
def _safety(kind: int, guards: int, foes: int) -> int:
    """Unattacked and loose, 0, or guarded, 1; attacked and safe, 2, or lost, _LOSES."""
    if foes:
        return _LOSES if int(_loss(kind, guards, foes)) else 2
    return 1 if guards else 0


@micropython.viper
def _distance(square: int, other: int) -> int:
    files = (square & 7) - (other & 7)
    ranks = (square >> 4) - (other >> 4)
    found = 0
    while found * found < files * files or found * found < ranks * ranks:
        found += 1
    return found


@micropython.viper
def _clipped(value: int, low: int, high: int) -> int:
    """Counted from `low`."""
    return (low if value < low else high if value > high else value) - low


@micropython.viper
def _trace(work: ptr8, squares: ptr8, steps: ptr8, inputs: ptr16, origin: int, moved: int):  # type: ignore[no-untyped-def]
    """Enter one piece's attacks, and count its X-rays in its side's `inputs`."""
    attackers = ptr32(work)
    colour = squares[origin] & BLACK_BIT
    kind = (squares[origin] & KIND) - 1
    forward = 0
    if kind == _PAWN:
        forward = 16 - (colour << 2)
        work[_PAWN_RANKS + (origin & 7) + 1 + 2 * colour] |= 1 << (origin >> 4)
    ray = kind * STEPS_OF_KIND
    while steps[ray]:
        step = steps[ray] - 64 + forward
        ray += 1
        slider = _BISHOP if step * step & 0xFE else _ROOK
        blocker = -1
        to = origin + step
        while not to & 0x88:
            met = (squares[to] ^ colour) - 1 if squares[to] else -1  # a kind, plus 8 for a foe
            if blocker < 0:
                attackers[to | colour] += 1 << (kind << 2)
                if origin == moved:
                    work[_TOUCHED + to] = 1
            elif met >= 8 + _ROOK:
                inputs[_X_RAYS + ((kind - _BISHOP) * 4 + blocker) * 3 + met - 8 - _ROOK] += 1
            if kind < _BISHOP or kind == _KING:
                break
            if met >= 0 and met != slider and met != _QUEEN and met != 8 + _KING:
                if blocker >= 0:
                    break
                blocker = (met >> 3 << 1) + (1 if met & 7 else 0)
            to += step


@micropython.viper
def _king(attackers: ptr32, squares: ptr8, steps: ptr8, inputs: ptr16, king: int):  # type: ignore[no-untyped-def]
    """Count the squares round a king, and the checks that it could be given."""
    colour = squares[king] & BLACK_BIT
    for kind in range(_KNIGHT, _KING + 1):
        ray = kind * STEPS_OF_KIND
        while steps[ray]:
            to = king + steps[ray] - 64
            while not to & 0x88:
                guards = attackers[to | colour]
                foes = attackers[(to | colour) ^ BLACK_BIT]
                piece = squares[to]
                own = 1 if piece and piece & BLACK_BIT == colour else 0
                if kind == _KING:
                    case = 8 if foes & (foes - 1 | 0xEEEEEE) else 4 if foes else 0
                    inputs[_KING_ZONE + case + (2 if guards & _BUT_KING else 0) + own] += 1
                elif foes >> (kind << 2) & 15 and (own or not piece):
                    loses = 1 if int(_loss(kind, foes - (1 << (kind << 2)), guards)) else 0
                    inputs[_CHECKS + (kind - _KNIGHT) * 2 + loses] += 1
                if piece or kind == _KNIGHT or kind == _KING:
                    break
                to += steps[ray] - 64
            ray += 1


@micropython.viper
def _pawns(work: ptr8, inputs: ptr16, kind: int, square: int, colour: int):  # type: ignore[no-untyped-def]
    """Count a piece by the pawns that stand ahead of it."""
    rank = square >> 4
    ahead = (1 << rank) - 1 if colour else 0xFE << rank
    own = _PAWN_RANKS + (square & 7) + 1 + 2 * colour
    other = own ^ 2 * BLACK_BIT
    case = 1 if work[own] & ahead else 0
    if work[other] & ahead:
        case += 2
    if (work[other - 1] | work[other + 1]) & ahead:
        case += 4
    inputs[_PAWNS_AHEAD + kind * 8 + case] += 1
    if kind == _PAWN:
        if not case:
            inputs[_PASSED + (7 - rank if colour else rank)] += 1
        if not work[own - 1] | work[own + 1]:
            inputs[_ISOLATED] += 1


@micropython.viper
def draw_tactics(  # type: ignore[no-untyped-def]
    work: ptr8,
    squares: ptr8,
    steps: ptr8,
    inputs: ptr16,
    opponents: int,
    removed: int,
    added: int,
    captured: int,
):
    """Fill them in where `inputs` are 0. Each of the opponent's counts `opponents`.

    The move is given by the features that it has changed, as chess0x88.py writes them.
    """
    attackers = ptr32(work)
    for index in range(_WORK_BYTES // 4):
        attackers[index] = 0
    mover = added & BLACK_BIT
    moved = removed >> 7
    origin = removed & SQUARE
    to = added & SQUARE
    for square in range(128):
        if not square & 8 and squares[square]:
            side = (squares[square] ^ mover) >> 3
            _trace(work, squares, steps, ptr16(int(inputs) + side * 2 * SIDE_INPUTS), square, to)

    # The opponent's pieces first: the move's inputs need its king, and then the mover's worst loss.
    king = worst = 0
    for side in range(1, -1, -1):
        own = ptr16(int(inputs) + side * 2 * SIDE_INPUTS)
        colour = mover ^ side << 3
        worst = 0
        for square in range(128):
            kind = (squares[square] ^ colour) - 1
            if square & 8 or kind < 0 or kind > _KING:
                continue
            foes = attackers[(square | colour) ^ BLACK_BIT]
            loss = 0
            if kind == _KING:
                king = square if side else king
                _king(attackers, squares, steps, own, square)
            else:
                loss = int(_loss(kind, attackers[square | colour], foes))
            if loss:
                own[_HANGING + kind] += 1
                worst = loss if loss > worst else worst
            if work[_TOUCHED + square] and side:
                inputs[_ATTACKED + moved * 6 + kind] += 1
                if loss or kind == _KING:
                    inputs[_THREATENED + kind] += 1
            elif work[_TOUCHED + square]:
                inputs[_GUARDED + (1 if foes else 0)] += 1
            _pawns(work, own, kind, square, colour)
        own[_WORST + int(_clipped(worst, 0, 7))] = 1

    # The move.
    arrived = added >> 7
    gain = int(_value(arrived)) - int(_value(moved))
    victim = 0
    if captured:
        victim = (captured >> 7) + 1
        gain += int(_value(victim - 1))
    loss = int(_loss(arrived, attackers[to | mover], attackers[(to | mover) ^ BLACK_BIT]))
    inputs[_CAPTURE + moved * 6 + victim] = 1
    inputs[_EXCHANGE + int(_clipped(gain - loss, -5, 5))] = 1
    inputs[_BALANCE + int(_clipped(gain - worst, -5, 5))] = 1
    ranks = (to >> 4) - (origin >> 4)
    inputs[_ADVANCE + moved * 3 + int(_clipped(0 - ranks if mover else ranks, -1, 1))] = 1
    distance = int(_distance(origin, to))
    inputs[_LENGTH + distance] = 1
    for side in range(2):
        own = ptr16(int(inputs) + side * 2 * SIDE_INPUTS)
        square = origin if side else to
        guards = attackers[square | mover] - (work[_TOUCHED + square] << (arrived << 2))
        foes = attackers[(square | mover) ^ BLACK_BIT]
        safety = int(_safety(moved, guards, foes))
        distance = int(_distance(king, square))
        own[_SQUARE + ((square + (square & 7)) >> 1 ^ 7 * mover)] = 1
        own[_SAFETY + moved * 4 + safety] = 1
        own[_KING_DISTANCE + moved * 7 + distance - 1] = 1

    # From counts to activations.
    for index in range(_HANGING, _HANGING + 5 * 64):
        inputs[index] *= ONE
        inputs[SIDE_INPUTS + index] *= opponents if index < _SQUARE else ONE
