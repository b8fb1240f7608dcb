"""Chess on a 0x88 board: the board's buffer, attacks, make and unmake.

A square is rank * 16 + file. The cells between the ranks, and two ranks' worth at each end, hold
OFF_BOARD, so a ray needs one test a step. Two squares' difference tells how they are aligned.

    8 | 70 71 .. 77 | 78 .. 7f
    :        :      :  off the board
    1 | 00 01 .. 07 | 08 .. 0f

A side is 0 or BLACK_BIT, and a piece is kind | side. A set of pieces has the bit 1 << piece.
A move is  promotion:2 | to:7 | from:7, with queen 0 to knight 3. Castling is the king's move: two
squares sideways, or in Chess960 onto his own rook.
A feature is a piece on a square, (kind - 1) << 7 | side | square, from 0 to 767. It indexes Zobrist
keys, history and evaluation weights alike. No pawn stands on a1, so feature 0 means "none".

The kernels share one buffer, `state`, with the search and the evaluation. All that is stored is
unsigned and below 2**30, to read the same on 32 and 64 bits. rules/board.py is their Python API.
"""

import micropython
from micropython import const

WHITE = const(0)
BLACK = const(1)
BLACK_BIT = const(8)
PAWN = const(1)
KNIGHT = const(2)
BISHOP = const(3)
ROOK = const(4)
QUEEN = const(5)
KING = const(6)
OFF_BOARD = const(7)
KIND = const(7)  # masks
SQUARE = const(0x77)
NO_SQUARE = const(0x88)
FOUND = const(0x80)  # set beside a square, so that a1 is not zero
PIECES = const(0x7E)  # shifted by a side: the set of its pieces
PROMOTION_SHIFT = const(14)
FEATURES = const(768)

MAX_PLY = const(44)
REPETITION_PLIES = const(100)  # none reaches further back than the fifty-move rule
STEP_BIAS = const(64)  # added to a step that is stored in a byte
SIDE_KEY = const(0x78)  # features that no pawn can have lend their keys to the rest of a position
EN_PASSANT_KEY = const(0x70)

# Slots: the buffer's first words. The search's follow these.
PLY = const(0)  # moves made and not yet unmade
SIDE = const(1)  # to move
TOP = const(2)  # first free word of MOVES
SEARCH_SLOTS = const(3)
_SLOTS = const(13)

# The four piece lists: a side's non-pawn pieces start at side << 3, with the king first, and its
# pawns PAWN_LIST further on. A list's first byte is the index of its last.
PAWN_LIST = const(32)
LIST_START = const(0x60)  # masks of an index
IN_LIST = const(0x1F)

# Regions, as byte offsets. DIRECTIONS and ATTACK_TABLE are indexed by square - target: -119 to 119.
PADDING = const(36)  # cells before a1, and after the last rank
BOARD = const(_SLOTS * 4 + PADDING)  # piece by square
LISTS = const(BOARD + 128 + PADDING)  # squares
LIST_INDEX = const(LISTS + 128)  # by square: the piece's index in LISTS
CASTLING_MASKS = const(LIST_INDEX + 8)  # by square, between those ranks: the rights that it leaves
RAYS = const(LIST_INDEX + 128)  # by kind: where its biased steps start, further on; 0 ends them
DIRECTIONS = const(RAYS + 48 + 119)  # the biased step that leads to the target
ATTACK_TABLE = const(DIRECTIONS + 121 + 119 * 2)  # 16 bits: the set of pieces that attack so
ZOBRIST = const(ATTACK_TABLE + 121 * 2)  # by feature, 32 bits
GAME_KEYS = const(ZOBRIST + FEATURES * 4)  # the game's last positions
KEYS = const(GAME_KEYS + REPETITION_PLIES * 4)  # by ply
HISTORY = const(KEYS + (MAX_PLY + 1) * 4)  # by feature, 16 bits: quiet history
MOVES = const(HISTORY + FEATURES * 2)  # a stack of words: score << 16 | move
MOVES_SIZE = const(860)
CASTLES = const(MOVES + MOVES_SIZE * 4)  # by right, as bytes:
CASTLE_SIZE = const(4)  # the move's `to`; the start and end of the squares that it uses; its `from`
IS_CHESS960 = const(CASTLES + 4 * CASTLE_SIZE)  # one byte
SEARCH_TABLES = const(IS_CHESS960 + 4)
FRAMES = const(SEARCH_TABLES + 80)  # one a ply
FRAME_SIZE = const(80)
STATE_SIZE = const(FRAMES + MAX_PLY * FRAME_SIZE)

# A frame's halfwords. The search's follow these.
MOVE = const(0)  # that led here; 0 for a null move
CASTLING = const(1)  # K 1, Q 2, k 4, q 8
EN_PASSANT = const(2)  # 0 if none
HALFMOVE = const(3)
CHECKER = const(4)  # FOUND | the square of a piece that gives check, or 0
QUEENS = const(5)  # of both sides
PAWN_KEY = const(6)  # the low bits of the pawns' part of the key
ADDED = const(7)  # features that the move changed
REMOVED = const(8)
CAPTURED = const(9)
SPECIAL = const(10)  # what those three leave out: the rook's feature:10 | REFRESH | CASTLED
_UNDO = const(11)  # where the promoted pawn << 8 | the victim stood in LISTS
SEARCH_FIELDS = const(12)
CASTLED = const(1)
REFRESH = const(2)  # the evaluator's accumulator must be refreshed, as at a search's root
ROOK_SHIFT = const(2)


@micropython.viper
def move_from(move: int) -> int:
    return move & SQUARE


@micropython.viper
def move_to(move: int) -> int:
    return move >> 7 & SQUARE


@micropython.viper
def feature(piece: int, square: int) -> int:
    return ((piece & KIND) - 1) << 7 | piece & BLACK_BIT | square


@micropython.viper
def pawn_step(side: int) -> int:
    return 16 - (side << 2)


@micropython.viper
def on_end_rank(square: int) -> bool:
    return (square + 0x10) & 0x60 == 0


@micropython.viper
def frame_of(state: ptr32) -> int:
    """The address of this ply's frame."""
    return int(state) + FRAMES + state[PLY] * FRAME_SIZE


@micropython.viper
def king_of(state: ptr32, side: int) -> int:
    return ptr8(int(state) + LISTS + 1)[side << 3]


@micropython.viper
def direction(state: ptr32, square: int, target: int) -> int:
    """The step along the line that joins them; -STEP_BIAS if there is none."""
    return ptr8(int(state) + DIRECTIONS)[square - target] - STEP_BIAS


@micropython.viper
def pseudo_attacks(state: ptr32, piece: int, square: int, target: int) -> bool:
    """Whether the piece would attack `target` from `square` on an empty board."""
    return ptr16(int(state) + ATTACK_TABLE)[square - target] >> piece & 1 != 0


@micropython.viper
def attack_table(state: ptr32, target: int) -> int:
    """The address of a halfword for each square: the pieces that would attack `target` from it."""
    return int(state) + ATTACK_TABLE - (target << 1)


@micropython.viper
def first_blocker(state: ptr32, square: int, step: int) -> int:
    """The first cell beyond `square` that holds a piece or is off the board."""
    board = ptr8(int(state) + BOARD)
    square += step
    while not board[square]:
        square += step
    return square


@micropython.viper
def is_unblocked(state: ptr32, square: int, target: int) -> bool:
    """Whether nothing stands between two aligned squares; `target` must hold something."""
    return int(first_blocker(state, square, int(direction(state, square, target)))) == target


@micropython.viper
def attacks(state: ptr32, square: int, target: int) -> bool:
    """Whether the piece on `square` attacks `target`, which must hold something."""
    if not pseudo_attacks(state, ptr8(int(state) + BOARD)[square], square, target):
        return False
    return bool(is_unblocked(state, square, target))


@micropython.viper
def attacker(state: ptr32, target: int, side: int) -> int:
    """FOUND | the square of one of the side's pieces that attack the one on `target`, or 0."""
    board = ptr8(int(state) + BOARD)
    lists = ptr8(int(state) + LISTS)
    behind = target - int(pawn_step(side))
    if board[behind - 1] == PAWN | side:
        return behind - 1 | FOUND
    if board[behind + 1] == PAWN | side:
        return behind + 1 | FOUND
    index = lists[side << 3]
    while index & IN_LIST:
        square = lists[index]
        if attacks(state, square, target):
            return square | FOUND
        index -= 1
    return 0


# Make and unmake.


@micropython.viper
def _put(state: ptr32, piece: int, square: int, index: int):  # type: ignore[no-untyped-def]
    ptr8(int(state) + BOARD)[square] = piece
    ptr8(int(state) + LISTS)[index] = square
    ptr8(int(state) + LIST_INDEX)[square] = index


@micropython.viper
def _leave_list(state: ptr32, index: int):  # type: ignore[no-untyped-def]
    """The list's last piece fills the gap."""
    lists = ptr8(int(state) + LISTS)
    last = lists[index & LIST_START]
    lists[index & LIST_START] = last - 1
    lists[index] = lists[last]
    ptr8(int(state) + LIST_INDEX)[lists[last]] = index


@micropython.viper
def _reopen_list(state: ptr32, index: int):  # type: ignore[no-untyped-def]
    """Undo `_leave_list`: the piece that filled the gap goes back to the end."""
    lists = ptr8(int(state) + LISTS)
    last = lists[index & LIST_START] + 1
    lists[index & LIST_START] = last
    if last != index:
        lists[last] = lists[index]
        ptr8(int(state) + LIST_INDEX)[lists[index]] = last


@micropython.viper
def _shift_rook(state: ptr32, origin: int, to: int):  # type: ignore[no-untyped-def]
    board = ptr8(int(state) + BOARD)
    rook = board[origin]
    board[origin] = 0
    _put(state, rook, to, ptr8(int(state) + LIST_INDEX)[origin])


@micropython.viper
def rook_destination(king: int) -> int:
    """Where castling puts the rook, given where it puts the king; as squares or as features."""
    return king + 1 - (king >> 1 & 2)


@micropython.viper
def _hash(state: ptr32, index: int):  # type: ignore[no-untyped-def]
    """Put a feature into this ply's key, or take it out."""
    ptr32(int(state) + KEYS)[state[PLY]] ^= ptr32(int(state) + ZOBRIST)[index]


@micropython.viper  # noinline
def _capture(state: ptr32, frame: ptr16, square: int):  # type: ignore[no-untyped-def]
    board = ptr8(int(state) + BOARD)
    victim = board[square]
    board[square] = frame[HALFMOVE] = 0
    frame[CAPTURED] = captured = int(feature(victim, square))
    if victim & KIND == PAWN:
        frame[PAWN_KEY] ^= ptr32(int(state) + ZOBRIST)[captured]
    elif victim & KIND == QUEEN:
        frame[QUEENS] -= 1
    frame[_UNDO] = index = ptr8(int(state) + LIST_INDEX)[square]
    _leave_list(state, index)


@micropython.viper  # noinline
def _promote(state: ptr32, frame: ptr16, square: int):  # type: ignore[no-untyped-def]
    """Change the pawn that has arrived, and move it from its list to the non-pawn list."""
    lists = ptr8(int(state) + LISTS)
    piece = ptr8(int(state) + BOARD)[square] + QUEEN - PAWN - (frame[MOVE] >> PROMOTION_SHIFT)
    frame[ADDED] = int(feature(piece, square))
    if piece & KIND == QUEEN:
        frame[QUEENS] += 1
    index = ptr8(int(state) + LIST_INDEX)[square]
    frame[_UNDO] |= index << 8
    _leave_list(state, index)
    non_pawns = (piece & BLACK_BIT) << 3
    lists[non_pawns] += 1
    _put(state, piece, square, lists[non_pawns])


@micropython.viper
def _finish_pawn_move(state: ptr32, frame: ptr16):  # type: ignore[no-untyped-def]
    zobrist = ptr32(int(state) + ZOBRIST)
    frame[HALFMOVE] = 0
    frame[PAWN_KEY] ^= zobrist[frame[REMOVED]]
    to = frame[ADDED] & SQUARE
    if on_end_rank(to):  # unlikely
        _promote(state, frame, to)
        return
    frame[PAWN_KEY] ^= zobrist[frame[ADDED]]
    if frame[ADDED] ^ frame[REMOVED] == 0x20:
        board = ptr8(int(state) + BOARD)
        if board[to - 1] == PAWN | state[SIDE] or board[to + 1] == PAWN | state[SIDE]:
            frame[EN_PASSANT] = to ^ 0x10
            _hash(state, EN_PASSANT_KEY | to & 7)
    elif to == ptr16(int(frame) - FRAME_SIZE)[EN_PASSANT]:  # unlikely
        _capture(state, frame, to ^ 0x10)


@micropython.viper
def _is_castling(king: int, origin: int, to: int, occupant: int) -> bool:
    return (origin ^ to) & 0x73 == 2 or occupant ^ king == ROOK ^ KING


@micropython.viper  # noinline
def _castle(state: ptr32, frame: ptr16, origin: int, to: int) -> int:
    """Move the rook, once the king is lifted, and return the square that the king goes to."""
    landing = origin & 0x70 | (6 if to > origin else 2)
    if not ptr8(int(state) + BOARD)[to]:
        to ^= 2 - (to >> 2 & 1)  # the corner
    rook = (ROOK - 1) << 7 | state[SIDE] ^ BLACK_BIT
    frame[SPECIAL] = (rook | to) << ROOK_SHIFT | CASTLED
    rook_to = int(rook_destination(landing))
    _shift_rook(state, to, rook_to)
    _hash(state, rook | to)
    _hash(state, rook | rook_to)
    return landing


@micropython.viper
def _move_pieces(state: ptr32, frame: ptr16, origin: int, to: int):  # type: ignore[no-untyped-def]
    """Change the board, the lists and the frame."""
    board = ptr8(int(state) + BOARD)
    piece = board[origin]
    board[origin] = 0
    frame[REMOVED] = int(feature(piece, origin))
    index = ptr8(int(state) + LIST_INDEX)[origin]
    if piece & KIND == KING and _is_castling(piece, origin, to, board[to]):  # unlikely
        to = int(_castle(state, frame, origin, to))
    elif board[to]:
        _capture(state, frame, to)
    _put(state, piece, to, index)
    frame[ADDED] = frame[REMOVED] & ~SQUARE | to
    if piece & KIND == PAWN:
        _finish_pawn_move(state, frame)


@micropython.viper
def _update_castling(state: ptr32, frame: ptr16):  # type: ignore[no-untyped-def]
    masks = ptr8(int(state) + CASTLING_MASKS)
    rights = frame[CASTLING] & masks[frame[REMOVED] & SQUARE] & masks[frame[ADDED] & SQUARE]
    if rights != frame[CASTLING]:  # unlikely
        _hash(state, frame[CASTLING])
        _hash(state, rights)
        frame[CASTLING] = rights


@micropython.viper
def _castled_through_check(state: ptr32, origin: int, king: int) -> int:
    """Not 0 if the king, who has just castled, passed an attacked square."""
    board = ptr8(int(state) + BOARD)
    found = 0
    while king != origin:
        king += 1 if king < origin else -1
        occupant = board[king]
        board[king] = OFF_BOARD
        found |= int(attacker(state, king, state[SIDE]))
        board[king] = occupant
    return found


@micropython.viper  # noinline
def _checker_towards(state: ptr32, king: int, square: int) -> int:
    """FOUND | the square of the first piece from the king that way, if it gives check; or 0."""
    board = ptr8(int(state) + BOARD)
    first = int(first_blocker(state, king, int(direction(state, king, square))))
    piece = board[first]
    if (piece ^ board[king]) & BLACK_BIT and pseudo_attacks(state, piece, first, king):
        return first | FOUND
    return 0


@micropython.viper
def _update_checks(state: ptr32, frame: ptr16) -> bool:
    """Whether the move just made was legal; if so, note any check that it gives.

    As a rule, only the lines from a king to the move's two squares can have changed anything.
    """
    parent = ptr16(int(frame) - FRAME_SIZE)
    origin = frame[REMOVED] & SQUARE
    king = int(king_of(state, state[SIDE] ^ BLACK_BIT))
    if frame[REMOVED] >> 7 == KING - 1 or parent[EN_PASSANT] | parent[CHECKER]:  # unlikely
        if int(attacker(state, king, state[SIDE])):
            return False
        if frame[SPECIAL] | parent[EN_PASSANT]:  # unlikely
            if frame[SPECIAL] and int(_castled_through_check(state, origin, king)):
                return False
            king = int(king_of(state, state[SIDE]))
            frame[CHECKER] = int(attacker(state, king, state[SIDE] ^ BLACK_BIT))
            return True
    elif pseudo_attacks(state, QUEEN, origin, king) and int(_checker_towards(state, king, origin)):
        return False
    king = int(king_of(state, state[SIDE]))
    if pseudo_attacks(state, QUEEN, origin, king):
        frame[CHECKER] = int(_checker_towards(state, king, origin))
    to = frame[ADDED] & SQUARE
    if attacks(state, to, king):  # unlikely
        frame[CHECKER] = to | FOUND
    return True


@micropython.viper
def make(state: ptr32, move: int) -> bool:
    """Make a pseudo-legal move, or the null move for 0, and fill the next frame. True if legal.

    Legal or not, the move stands until `unmake`. The caller keeps the new ply below MAX_PLY.
    """
    zobrist = ptr32(int(state) + ZOBRIST)
    keys = ptr32(int(state) + KEYS + (state[PLY] << 2))
    parent = ptr16(int(frame_of(state)))
    frame = ptr16(int(parent) + FRAME_SIZE)
    frame[MOVE] = move
    state[PLY] += 1
    state[SIDE] ^= BLACK_BIT
    frame[QUEENS] = parent[QUEENS]
    frame[PAWN_KEY] = parent[PAWN_KEY]
    frame[CASTLING] = parent[CASTLING]
    frame[HALFMOVE] = parent[HALFMOVE] + 1
    frame[EN_PASSANT] = frame[CHECKER] = frame[CAPTURED] = frame[SPECIAL] = frame[_UNDO] = 0
    keys[1] = keys[0] ^ zobrist[SIDE_KEY]
    if parent[EN_PASSANT]:  # unlikely
        _hash(state, EN_PASSANT_KEY | parent[EN_PASSANT] & 7)
    if not move:  # unlikely
        frame[ADDED] = frame[REMOVED] = frame[HALFMOVE] = 0
        return True
    _move_pieces(state, frame, int(move_from(move)), int(move_to(move)))
    keys[1] ^= zobrist[frame[ADDED]] ^ zobrist[frame[REMOVED]] ^ zobrist[frame[CAPTURED]]
    if frame[CASTLING]:
        _update_castling(state, frame)
    return bool(_update_checks(state, frame))


@micropython.viper
def _put_back(state: ptr32, changed: int, index: int):  # type: ignore[no-untyped-def]
    """Put a piece on a square, both given as a feature."""
    _put(state, (changed >> 7) + 1 | changed & BLACK_BIT, changed & SQUARE, index)


@micropython.viper
def unmake(state: ptr32):  # type: ignore[no-untyped-def]
    """Take back the last `make`, down to the order of the piece lists."""
    frame = ptr16(int(frame_of(state)))
    state[PLY] -= 1
    state[SIDE] ^= BLACK_BIT
    if not frame[MOVE]:  # unlikely
        return
    to = frame[ADDED] & SQUARE
    index = ptr8(int(state) + LIST_INDEX)[to]
    ptr8(int(state) + BOARD)[to] = 0
    if frame[_UNDO] >> 8:  # unlikely
        ptr8(int(state) + LISTS)[index & LIST_START] = index - 1
        index = frame[_UNDO] >> 8
        _reopen_list(state, index)
    elif frame[SPECIAL] & CASTLED:  # unlikely
        _shift_rook(state, int(rook_destination(to)), frame[SPECIAL] >> ROOK_SHIFT & SQUARE)
    _put_back(state, frame[REMOVED], index)
    if frame[CAPTURED]:
        index = frame[_UNDO] & 0xFF
        _reopen_list(state, index)
        _put_back(state, frame[CAPTURED], index)
