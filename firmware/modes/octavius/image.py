"""The board image: a position as Octavius's inputs, seen by the side that has just moved.

That side's 894 inputs come first and the opponent's follow, as a rule negated. For Black the
ranks are flipped. Kinds run from pawn, 0, to king, 5; squares from a1, 0, to h8, 63.

      0  kind * 64 + square    a piece stands there
    384  kind * 64 + square    that kind can go there, or guards it; pins are ignored
    768  (kind * 7 + attacker) * 3 + what    counts, by the least kind that attacks the square
         (6: none), of the kind's unguarded pieces (0), guarded pieces (1) and moves (2)

With _TACTICS the six move planes are summed in the first, and tactics.py draws in the other five.
host/mcuchess/training/octavius/image.py makes the same numbers from bitboards.
"""

import micropython
from chess0x88 import ADDED, CAPTURED, REMOVED
from kernels.dense import ONE
from micropython import const

from modes.octavius.tactics import SIDE_INPUTS, STEPS_OF_KIND, draw_tactics

TYPE_CHECKING = False
if TYPE_CHECKING:
    from base.types import Buffer
    from engine.layered import Network
    from rules.board import Board

_MOVE_PLANES = const(384)
_COUNTS = const(768)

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
_TACTICS = const(12)

# Regions of the work buffer, as byte offsets. Sides and squares are as in the image.
_PLANES = const(0)  # by side * 384 + kind * 64 + square: its movers, or _PAWN_CAPTURE
_ATTACKS = const(768)  # by side * 64 + square: 6 - the least kind that attacks it, or 0
_PIECES = const(_ATTACKS + 128)  # by square: side << 3 | kind + 1, or 0
_WORK_BYTES = const(_PIECES + 64)

# By kind, STEPS_OF_KIND bytes: its 0x88 steps, plus 64, and then 0. A pawn's add its step forward.
_STEPS = (
    b"\x41\x3f\x00\x00\x00\x00\x00\x00\x00"  # 1 and -1
    b"\x4e\x32\x52\x2e\x5f\x21\x61\x1f\x00"  # 14, 18, 31 and 33, both ways
    b"\x4f\x31\x51\x2f\x00\x00\x00\x00\x00"  # 15 and 17
    b"\x41\x3f\x50\x30\x00\x00\x00\x00\x00"  # 1 and 16
    b"\x41\x3f\x50\x30\x4f\x31\x51\x2f\x00"
    b"\x41\x3f\x50\x30\x4f\x31\x51\x2f\x00"
)


@micropython.viper
def _trace(work: ptr8, squares: ptr8, steps: ptr8, mover: int):  # type: ignore[no-untyped-def]
    """Fill _PLANES, _ATTACKS and _PIECES from a 0x88 board."""
    words = ptr32(work)
    for index in range(_WORK_BYTES // 4):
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

        ray = kind * STEPS_OF_KIND
        while steps[ray]:
            step = steps[ray] - 64 + forward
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
    for index in range(SIDE_INPUTS):
        words[index] = 0
    for side in range(2):
        sign = 1 if encoding[_POSITIVE_OPPONENT] else 1 - 2 * side
        base = side * SIDE_INPUTS
        for kind in range(6):
            first = base + _COUNTS + kind * 21
            moves = base + _MOVE_PLANES + (0 if encoding[_TACTICS] else kind * 64)
            pieces = 0
            for square in range(64):
                index = kind * 64 + square
                piece = work[_PIECES + square] ^ side << 3
                drawn = work[_PLANES + side * 384 + index]
                inputs[moves + square] += sign * encoding[drawn]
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


def draw(board: Board, network: Network) -> None:
    """Set its inputs, while a move is on trial. Its sums serve as the work buffer."""
    squares: Buffer = board.squares
    steps: Buffer = _STEPS
    encoding: Buffer = network.extra
    work, inputs = network.sums, network.inputs
    _trace(work, squares, steps, 1 - board.side())
    _paint(work, inputs, encoding)
    if encoding[_TACTICS]:
        opponents = ONE if encoding[_POSITIVE_OPPONENT] else -ONE
        removed, added, captured = board.field(REMOVED), board.field(ADDED), board.field(CAPTURED)
        draw_tactics(work, squares, steps, inputs, opponents, removed, added, captured)
