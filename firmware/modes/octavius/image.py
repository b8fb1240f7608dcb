"""The board image: a position as Octavius's inputs, seen by the side that has just moved.

That side's 894 inputs come first and the opponent's follow, as a rule negated. For Black the
ranks are flipped. Kinds run from pawn, 0, to king, 5; squares from a1, 0, to h8, 63.

      0  kind * 64 + square    a piece stands there
    384  kind * 64 + square    that kind can go there, or guards it; pins are ignored
    768  (kind * 7 + attacker) * 3 + what    counts, by the least kind that attacks the square
         (6: none), of the kind's unguarded pieces (0), guarded pieces (1) and moves (2)

host/mcuchess/training/octavius/image.py makes the same numbers from bitboards.
"""

import micropython
from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from base.types import Buffer
    from rules.board import Board

_MOVE_PLANES = const(384)
_COUNTS = const(768)
_SIDE_INPUTS = const(894)

_MOST_COUNTED = const(31 * 1024)  # an input has 16 bits

# A network's encoding, as engine/networks.py gives it. First come the activations: 0 to 3 are for
# a square that so many of a kind can go to. The move planes are first drawn with these indices.
_MOVE = const(1)
_MOST_MOVERS = const(3)
_PAWN_CAPTURE = const(4)
_PIECE = const(5)
_CONTACT = const(6)
_REACH = const(7)
# Then the switches.
_POSITIVE_OPPONENT = const(8)
_AVERAGE_INFLUENCES = const(9)  # the counts are divided by the number of pieces of their kind
_MOVE_OVERRIDES = const(10)  # a piece that its own kind guards has the activation of a move
INVERT_FIRST = const(11)

# Regions of the work buffer, as byte offsets. Sides and squares are as in the image.
_PLANES = const(0)  # by side * 384 + kind * 64 + square: its movers, or _PAWN_CAPTURE
_ATTACKS = const(768)  # by side * 64 + square: 6 - the least kind that attacks it, or 0
_PIECES = const(_ATTACKS + 128)  # by square: side << 3 | kind + 1, or 0
_STEPS = const(_PIECES + 64)  # by kind * 9: its 0x88 steps, plus 64; a 0 ends them

_STRAIGHT = (1, -1, 16, -16)
_DIAGONAL = (15, -15, 17, -17)
_JUMPS = (14, -14, 18, -18, 31, -31, 33, -33)


@micropython.viper
def _trace(work: ptr8, squares: ptr8, mover: int):  # type: ignore[no-untyped-def]
    """Fill _PLANES, _ATTACKS and _PIECES from a 0x88 board."""
    words = ptr32(work)
    for index in range(_STEPS // 4):
        words[index] = 0
    flip = 56 * mover
    for place in range(64):
        origin = place + (place & 56)
        piece = squares[origin]
        if not piece:
            continue
        work[_PIECES + (place ^ flip)] = piece ^ mover << 3
        side = piece >> 3 ^ mover
        kind = (piece & 7) - 1
        plane = _PLANES + side * 384 + kind * 64
        forward = 0 if kind else 16 - (piece >> 3 << 5)

        # A pawn's pushes attack nothing.
        if forward:
            to = origin + forward
            while not squares[to]:
                index = plane + ((to + (to & 7)) >> 1 ^ flip)
                if not work[index]:
                    work[index] = _MOVE
                if to >> 4 != (2 if forward > 0 else 5):
                    break
                to += forward

        ray = _STEPS + kind * 9
        while work[ray]:
            step = work[ray] - 64 + forward
            ray += 1
            to = origin + step
            while not to & 0x88:
                target = (to + (to & 7)) >> 1 ^ flip
                index = plane + target
                if forward:
                    work[index] = _PAWN_CAPTURE
                elif work[index] < _MOST_MOVERS:
                    work[index] += 1
                index = _ATTACKS + (side << 6) + target
                if work[index] < 6 - kind:
                    work[index] = 6 - kind
                if squares[to] or kind < 2 or kind == 5:
                    break
                to += step


@micropython.viper
def _paint(work: ptr8, inputs: ptr16, encoding: ptr16):  # type: ignore[no-untyped-def]
    """Turn what `_trace` found into inputs, a side and kind at a time."""
    words = ptr32(inputs)
    for index in range(_SIDE_INPUTS):
        words[index] = 0
    for side in range(2):
        sign = 1 if encoding[_POSITIVE_OPPONENT] else 1 - 2 * side
        base = side * _SIDE_INPUTS
        for kind in range(6):
            first = base + _COUNTS + kind * 21
            pieces = 0
            for square in range(64):
                index = kind * 64 + square
                piece = work[_PIECES + square] ^ side << 3
                drawn = work[_PLANES + side * 384 + index]
                inputs[base + _MOVE_PLANES + index] = sign * encoding[drawn]
                counts = first + (6 - work[_ATTACKS + ((side ^ 1) << 6) + square]) * 3
                if piece == kind + 1:
                    pieces += 1
                    which = _MOVE if drawn and encoding[_MOVE_OVERRIDES] else _PIECE
                    inputs[base + index] = sign * encoding[which]
                    if work[_ATTACKS + (side << 6) + square]:
                        counts += 1
                    inputs[counts] += encoding[_CONTACT]
                elif drawn and not 0 < piece < 8:
                    inputs[counts + 2] += encoding[_REACH]

            # The counts are unsigned so far. A mean is rounded down to 64ths, as activations are.
            for index in range(first, first + 21):
                value = inputs[index]
                if value and encoding[_AVERAGE_INFLUENCES]:
                    value = (value >> 4) // pieces << 4
                if value > _MOST_COUNTED:
                    value = _MOST_COUNTED
                inputs[index] = sign * value


class Image:
    def __init__(self) -> None:
        self._work: Buffer = bytearray(_STEPS + 6 * 9)
        around = _STRAIGHT + _DIAGONAL
        for kind, steps in enumerate(((1, -1), _JUMPS, _DIAGONAL, _STRAIGHT, around, around)):
            for index, step in enumerate(steps):
                self._work[_STEPS + kind * 9 + index] = step + 64

    def draw(self, board: Board, inputs: Buffer, encoding: Buffer) -> None:
        """`inputs` and `encoding` are arrays of 16-bit numbers."""
        squares: Buffer = board.squares
        _trace(self._work, squares, 1 - board.side())
        _paint(self._work, inputs, encoding)
