"""Fills the board's buffer: its fixed tables, and a position. Loaded only for that."""

from struct import pack_into, unpack_from

from chess0x88 import (
    ATTACK_TABLE,
    BLACK_BIT,
    BOARD,
    CASTLE_SIZE,
    CASTLES,
    CASTLING,
    CASTLING_MASKS,
    CHECKER,
    DIRECTIONS,
    EN_PASSANT,
    EN_PASSANT_KEY,
    FEATURES,
    FRAMES,
    GAME_KEYS,
    HALFMOVE,
    IS_CHESS960,
    KEYS,
    KIND,
    KING,
    KNIGHT,
    LIST_INDEX,
    LISTS,
    NO_SQUARE,
    OFF_BOARD,
    PADDING,
    PAWN,
    PAWN_KEY,
    PAWN_LIST,
    PLY,
    QUEEN,
    QUEENS,
    RAYS,
    ROOK,
    SEARCH_FIELDS,
    SIDE,
    SIDE_KEY,
    STEP_BIAS,
    ZOBRIST,
    attacker,
    feature,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from base.types import Buffer

_JUMPS = (33, 31, 18, 14, -14, -18, -31, -33)
_DIAGONAL = (17, 15, -15, -17)
_STRAIGHT = (16, 1, -1, -16)
_CORNERS = (0x07, 0x00, 0x77, 0x70)  # by castling right: its rook's square in standard chess


def _aim(state: bytearray, piece: int, step: int, distance: int) -> None:
    for index in range(-step, -step * (distance + 1), -step):
        state[DIRECTIONS + index] = step + STEP_BIAS
        state[ATTACK_TABLE + index * 2 + (piece >> 3)] |= 1 << (piece & 7)


def fill(state: bytearray) -> None:
    """Write the walls, the geometry of every piece and the hash keys."""
    for cell in range(-PADDING, 128 + PADDING):
        state[BOARD + cell] = OFF_BOARD if cell & 0x88 else 0

    ray = 8
    both = _DIAGONAL + _STRAIGHT
    for kind, steps in enumerate((_JUMPS, _DIAGONAL, _STRAIGHT, both, both), KNIGHT):
        state[RAYS + kind] = ray
        for step in steps:
            state[RAYS + ray] = step + STEP_BIAS
            ray += 1
            for piece in (kind, kind | BLACK_BIT):
                _aim(state, piece, step, 1 if kind in (KNIGHT, KING) else 7)
        ray += 1
    for step in (15, 17):
        _aim(state, PAWN, step, 1)
        _aim(state, PAWN | BLACK_BIT, -step, 1)
    # A square counts as in line with itself, so that a king's own move is always checked.
    state[ATTACK_TABLE] = 1 << QUEEN

    # Keys of 30 bits from a multiplicative generator whose products stay small integers. The
    # first stays zero: it stands for no feature and for no castling rights.
    seed = 1
    for at in range(ZOBRIST + 4, ZOBRIST + FEATURES * 4):
        seed = seed * 1021 % 1048573
        state[at] = seed >> 6 & (0x3F if at & 3 == 3 else 0xFF)


def _check(squares: bytes | bytearray) -> None:
    for colour in (0, BLACK_BIT):
        own = [s for s in range(128) if not s & 0x88 and squares[s] and squares[s] & 8 == colour]
        if sum(squares[square] & 7 == KING for square in own) != 1:
            raise ValueError("each side needs exactly one king")
        if len(own) > 16:
            raise ValueError("a side has more than 16 pieces")
        if any(squares[square] & 7 == PAWN and square >> 4 in (0, 7) for square in own):
            raise ValueError("a pawn stands on the first or last rank")


def _key_of(state: bytearray, index: int) -> int:
    key: int = unpack_from("<I", state, ZOBRIST + index * 4)[0]
    return key


def _set_pieces(state: bytearray, squares: bytes | bytearray) -> tuple[int, int, int]:
    """Fill the board and the lists. Gives the pieces' key, the pawns' key and the queens' count."""
    key = pawn_key = queens = 0
    for start in (0, BLACK_BIT << 3):
        state[LISTS + start] = start + 1  # the king's place is kept for it
        state[LISTS + start + PAWN_LIST] = start + PAWN_LIST
    for square in range(128):
        if square & NO_SQUARE:
            continue
        piece = state[BOARD + square] = squares[square]
        if piece:
            start = (piece & BLACK_BIT) << 3 | (PAWN_LIST if piece & KIND == PAWN else 0)
            index = start + 1
            if piece & KIND != KING:
                index = state[LISTS + start] = state[LISTS + start] + 1
            state[LISTS + index] = square
            state[LIST_INDEX + square] = index
            part = _key_of(state, feature(piece, square))
            key ^= part
            pawn_key ^= part if piece & KIND == PAWN else 0
            queens += piece & KIND == QUEEN
    return key, pawn_key, queens


def _set_castling(state: bytearray, wanted: int, rooks: list[int] | None) -> int:
    """Write the tables for those of the wanted rights that the pieces allow, and give these."""
    state[IS_CHESS960] = 1 if rooks else 0
    for rank in range(CASTLING_MASKS, RAYS, 16):
        for at in range(rank, rank + 8):
            state[at] = 0x0F
    rights = 0
    for bit, rook in enumerate(rooks or _CORNERS):
        side, rank = bit >> 1 << 3, rook & 0x70
        king = state[LISTS + (side << 3) + 1]
        at_home = king & 0x70 == rank if rooks else king == rank | 4
        if wanted >> bit & 1 and at_home and state[BOARD + rook] == ROOK | side:
            rights |= 1 << bit
            state[CASTLING_MASKS + king] &= ~(1 << bit)
            state[CASTLING_MASKS + rook] &= ~(1 << bit)
            landing = rank | (2 if bit & 1 else 6)
            ends = (king, rook, landing, rank | (3 if bit & 1 else 5))
            castle = rook if rooks else landing, min(ends), max(ends) + 1, king
            pack_into("4B", state, CASTLES + CASTLE_SIZE * bit, *castle)
    return rights


def place(
    state: Buffer,
    squares: bytes | bytearray,
    side: int,
    castling: int,
    passed: int,
    halfmove: int,
    rooks: list[int] | None,
) -> None:
    """See `Board.load`. Rights that the pieces' squares rule out are dropped."""
    _check(squares)
    key, pawn_key, queens = _set_pieces(state, squares)
    if side:
        key ^= _key_of(state, SIDE_KEY)
    castling = _set_castling(state, castling, rooks)
    key ^= _key_of(state, castling)
    pushed = PAWN if side else PAWN | BLACK_BIT
    if (
        passed & 0xF8 != (0x20 if side else 0x50)
        or squares[passed ^ 0x10] != pushed
        or squares[passed]
    ):
        passed = 0
    else:
        key ^= _key_of(state, EN_PASSANT_KEY | passed & 7)

    state[GAME_KEYS:KEYS] = bytes(KEYS - GAME_KEYS)
    state[FRAMES : FRAMES + SEARCH_FIELDS * 2] = bytes(SEARCH_FIELDS * 2)
    for offset, word in ((KEYS, key), (PLY * 4, 0), (SIDE * 4, side << 3)):
        pack_into("<I", state, offset, word)
    for field, value in (
        (CASTLING, castling),
        (EN_PASSANT, passed),
        (HALFMOVE, halfmove),
        (QUEENS, queens),
        (PAWN_KEY, pawn_key & 0xFFFF),
        (CHECKER, attacker(state, state[LISTS + (side << 6) + 1], (side ^ 1) << 3)),
    ):
        pack_into("<H", state, FRAMES + field * 2, value)
