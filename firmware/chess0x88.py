"""Chess on a 0x88 board: the board's buffer, move generation, make and unmake.

A square is rank * 16 + file. The cells between the ranks, and two ranks' worth at each end, hold
WALL, so a ray needs one test a step. Two squares' difference tells how they are aligned.

    8 | 70 71 .. 77 | 78 .. 7f
    :        :      :  walls
    1 | 00 01 .. 07 | 08 .. 0f

A side is 0 or BLACK_BIT, and a piece is kind | side. A set of pieces has the bit 1 << piece.
A move is  promotion:2 | to:7 | from:7, with queen 0 to knight 3. Castling is the king's move: two
squares sideways, or in Chess960 onto his own rook.
A feature is a piece on a square, (kind - 1) << 7 | side | square, from 0 to 767. It indexes hash
keys, history and evaluation weights alike. No pawn stands on a1, so feature 0 means "none".

The kernels share one buffer, `state`, with the search and the evaluation. All that is stored is
unsigned and below 2**30, to read the same on 32 and 64 bits. rules/board.py is their plain face.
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
WALL = const(7)
KIND = const(7)  # masks
SQUARE = const(0x77)
NO_SQUARE = const(0x88)
FOUND = const(0x80)  # set beside a square, so that a1 is not zero
PIECES = const(0x7E)  # shifted by a side: the set of its pieces
_PREY = const(0x3E)  # and of those that can be taken
PROMOTION_SHIFT = const(14)
FEATURES = const(768)

MAX_PLY = const(44)
KEPT_PLIES = const(100)  # no repetition reaches further back than the fifty-move rule
STEP_BIAS = const(64)  # added to a step that is stored in a byte
SIDE_KEY = const(0x78)  # features that no pawn can have lend their keys to the rest of a position
EN_PASSANT_KEY = const(0x70)
QUIET = const(0)  # what `generate` lists
NOISY = const(1)

# Slots: the buffer's first words. The search's follow these.
PLY = const(0)  # moves made and not yet unmade
SIDE = const(1)  # to move
TOP = const(2)  # first free word of MOVES
SEARCH_SLOTS = const(3)
_SLOTS = const(12)

# The four piece lists: a side's officers start at side << 3, with the king first, and its pawns
# PAWN_LIST further on. A list's first byte is the index of its last.
PAWN_LIST = const(32)
LIST_START = const(0x60)  # masks of an index
IN_LIST = const(0x1F)

# Regions, as byte offsets. TOWARD and REACH are indexed by square - target, from -119 to 119.
WALLS = const(36)  # cells before a1, and after the last rank
BOARD = const(_SLOTS * 4 + WALLS)  # piece by square
LISTS = const(BOARD + 128 + WALLS)  # squares
PLACES = const(LISTS + 128)  # by square: the piece's index in LISTS
RIGHTS = const(PLACES + 8)  # by square, between those ranks: castling rights that it leaves
RAYS = const(PLACES + 128)  # by kind: where its biased steps start, further on; 0 ends them
TOWARD = const(RAYS + 48 + 119)  # the biased step that leads to the target
REACH = const(TOWARD + 121 + 119 * 2)  # 16 bits: the set of pieces that attack so
ZOBRIST = const(REACH + 121 * 2)  # by feature, 32 bits
GAME_KEYS = const(ZOBRIST + FEATURES * 4)  # the game's last positions
KEYS = const(GAME_KEYS + KEPT_PLIES * 4)  # by ply
HISTORY = const(KEYS + (MAX_PLY + 1) * 4)  # by feature, 16 bits: orders the quiet moves
MOVES = const(HISTORY + FEATURES * 2)  # a stack of words: order << 16 | move
MOVES_SIZE = const(860)
CASTLES = const(MOVES + MOVES_SIZE * 4)  # by right, as bytes:
CASTLE_SIZE = const(4)  # the move's `to`; the start and end of the squares that it uses; its `from`
IS_CHESS960 = const(CASTLES + 4 * CASTLE_SIZE)  # one byte
SEARCH_TABLES = const(IS_CHESS960 + 4)
FRAMES = const(SEARCH_TABLES + 80)  # one a ply
FRAME_SIZE = const(80)
STATE_SIZE = const(FRAMES + MAX_PLY * FRAME_SIZE)

# A frame's halfwords. The search's follow these.
MOVE = const(0)  # that led here; 0 for a pass
CASTLING = const(1)  # K 1, Q 2, k 4, q 8
EN_PASSANT = const(2)  # 0 if none
HALFMOVE = const(3)
CHECKER = const(4)  # FOUND | the square of a piece that gives check, or 0
QUEENS = const(5)  # of both sides
PAWN_KEY = const(6)  # the low bits of the pawns' part of the key
ADDED = const(7)  # features that the move changed
REMOVED = const(8)
TAKEN = const(9)
RESCAN = const(10)  # those three do not tell it all: the rook's feature:10 | AFRESH | CASTLED
_UNDO = const(11)  # where the promoted pawn << 8 | the victim stood in LISTS
SEARCH_FIELDS = const(12)
CASTLED = const(1)
AFRESH = const(2)  # at a search's root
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
def step_toward(state: ptr32, square: int, target: int) -> int:
    """The step along the line that joins them; -STEP_BIAS if there is none."""
    return ptr8(int(state) + TOWARD)[square - target] - STEP_BIAS


@micropython.viper
def aims_at(state: ptr32, piece: int, square: int, target: int) -> bool:
    """Whether the piece would attack `target` from `square` on an empty board."""
    return ptr16(int(state) + REACH)[square - target] >> piece & 1 != 0


@micropython.viper
def first_met(state: ptr32, square: int, step: int) -> int:
    """The first cell beyond `square` that holds a piece or a wall."""
    board = ptr8(int(state) + BOARD)
    square += step
    while not board[square]:
        square += step
    return square


@micropython.viper
def is_open(state: ptr32, square: int, target: int) -> bool:
    """Whether nothing stands between two aligned squares; `target` must hold something."""
    return int(first_met(state, square, int(step_toward(state, square, target)))) == target


@micropython.viper
def attacks(state: ptr32, square: int, target: int) -> bool:
    """Whether the piece on `square` attacks `target`, which must hold something."""
    if not aims_at(state, ptr8(int(state) + BOARD)[square], square, target):
        return False
    return bool(is_open(state, square, target))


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


# Move generation. Each part takes the address of the move stack's top, and returns the new one.


@micropython.viper
def _push(out: int, order: int, origin: int, to: int) -> int:
    ptr32(out)[0] = (order << 9 | to) << 7 | origin
    return out + 4


@micropython.viper
def _capture_order(victim: int, kind: int) -> int:
    """The most valuable victim first, and for each the least valuable attacker."""
    return (victim & KIND) << 3 | 7 - kind


@micropython.viper
def _promotions(state: ptr32, out: int, origin: int, ahead: int, prey: int) -> int:
    """A queen comes before the captures, and the other pieces after them."""
    board = ptr8(int(state) + BOARD)
    for to in range(ahead - 1, ahead + 2):
        if (1 if to == ahead else prey) >> board[to] & 1:
            out = int(_push(out, ((board[to] & KIND) + QUEEN) << 3, origin, to))
            for lesser in range(1, 4):
                out = int(_push(out, 0, lesser << PROMOTION_SHIFT | origin, to))
    return out


@micropython.viper
def _noisy_pawn_moves(state: ptr32, out: int, side: int, prey: int) -> int:
    board = ptr8(int(state) + BOARD)
    lists = ptr8(int(state) + LISTS)
    forward = int(pawn_step(side))
    index = lists[(side << 3) + PAWN_LIST]
    while index & IN_LIST:
        origin = lists[index]
        index -= 1
        ahead = origin + forward
        if on_end_rank(ahead):
            out = int(_promotions(state, out, origin, ahead, prey))
            continue
        if prey >> board[ahead - 1] & 1:
            out = int(_push(out, int(_capture_order(board[ahead - 1], 0)), origin, ahead - 1))
        if prey >> board[ahead + 1] & 1:
            out = int(_push(out, int(_capture_order(board[ahead + 1], 0)), origin, ahead + 1))
    to = ptr16(int(frame_of(state)))[EN_PASSANT]
    if to:
        for origin in range(to - forward - 1, to - forward + 2, 2):
            if board[origin] == PAWN | side:
                out = int(_push(out, int(_capture_order(PAWN, 0)), origin, to))
    return out


@micropython.viper
def _quiet_pawn_moves(state: ptr32, out: int, side: int) -> int:
    board = ptr8(int(state) + BOARD)
    lists = ptr8(int(state) + LISTS)
    history = ptr16(int(state) + HISTORY + (side << 1))
    forward = int(pawn_step(side))
    index = lists[(side << 3) + PAWN_LIST]
    while index & IN_LIST:
        origin = lists[index]
        index -= 1
        to = origin + forward
        if board[to] or on_end_rank(to):
            continue
        out = int(_push(out, history[to], origin, to))
        to += forward
        if on_end_rank(origin - forward) and not board[to]:
            out = int(_push(out, history[to], origin, to))
    return out


@micropython.viper
def _leaps(kind: int) -> bool:
    return kind & 3 == KNIGHT  # or KING


@micropython.viper
def _officer_captures(state: ptr32, out: int, origin: int, prey: int) -> int:
    board = ptr8(int(state) + BOARD)
    rays = ptr8(int(state) + RAYS)
    kind = board[origin] & KIND
    ray = int(rays) + rays[kind]
    if _leaps(kind):
        around = ptr8(int(board) + origin - STEP_BIAS)
        while ptr8(ray)[0]:
            if prey >> around[ptr8(ray)[0]] & 1:
                to = origin + ptr8(ray)[0] - STEP_BIAS
                out = int(_push(out, int(_capture_order(board[to], kind)), origin, to))
            ray += 1
        return out
    while ptr8(ray)[0]:
        to = int(first_met(state, origin, ptr8(ray)[0] - STEP_BIAS))
        ray += 1
        if prey >> board[to] & 1:
            out = int(_push(out, int(_capture_order(board[to], kind)), origin, to))
    return out


@micropython.viper
def _quiet_officer_moves(state: ptr32, out: int, origin: int) -> int:
    board = ptr8(int(state) + BOARD)
    rays = ptr8(int(state) + RAYS)
    piece = board[origin]
    history = ptr16(int(state) + HISTORY + (int(feature(piece, 0)) << 1))
    slides = 0 if _leaps(piece) else 1
    ray = int(rays) + rays[piece & KIND]
    while ptr8(ray)[0]:
        step = ptr8(ray)[0] - STEP_BIAS
        ray += 1
        to = origin + step
        while not board[to]:
            out = int(_push(out, history[to], origin, to))
            if not slides:
                break
            to += step
    return out


@micropython.viper
def _castlings(state: ptr32, out: int, side: int) -> int:
    """`make` looks at the squares that the king crosses."""
    frame = ptr16(int(frame_of(state)))
    rights = frame[CASTLING] >> (side >> 2) & 3
    castle = ptr8(int(state) + CASTLES + side)
    while rights:
        if rights & 1:
            cell = castle[1]
            standing = frame[CHECKER]
            while cell != castle[2]:
                standing += ptr8(int(state) + BOARD)[cell]
                cell += 1
            if standing == side + side + (KING + ROOK):  # the two alone, and no check
                order = ptr16(int(state) + (HISTORY + ((KING - 1) << 8)))[side | castle[0]]
                out = int(_push(out, order, castle[3], castle[0]))
        rights >>= 1
        castle = ptr8(int(castle) + CASTLE_SIZE)
    return out


@micropython.viper
def generate(state: ptr32, wanted: int) -> int:
    """Push the side to move's pseudo-legal moves on the move stack, and return its new top.

    NOISY: captures and promotions. QUIET: the other moves, ordered by history.
    """
    lists = ptr8(int(state) + LISTS)
    out = int(state) + MOVES + (state[TOP] << 2)
    side = state[SIDE]
    index = lists[side << 3]
    if wanted == QUIET:
        out = int(_quiet_pawn_moves(state, out, side))
        while index & IN_LIST:
            out = int(_quiet_officer_moves(state, out, lists[index]))
            index -= 1
        out = int(_castlings(state, out, side))
    else:
        prey = _PREY << (side ^ BLACK_BIT)
        out = int(_noisy_pawn_moves(state, out, side, prey))
        while index & IN_LIST:
            out = int(_officer_captures(state, out, lists[index], prey))
            index -= 1
    state[TOP] = (out - int(state) - MOVES) >> 2
    return state[TOP]


# Make and unmake.


@micropython.viper
def _put(state: ptr32, piece: int, square: int, place: int):  # type: ignore[no-untyped-def]
    ptr8(int(state) + BOARD)[square] = piece
    ptr8(int(state) + LISTS)[place] = square
    ptr8(int(state) + PLACES)[square] = place


@micropython.viper
def _leave_list(state: ptr32, place: int):  # type: ignore[no-untyped-def]
    """The list's last piece fills the gap."""
    lists = ptr8(int(state) + LISTS)
    last = lists[place & LIST_START]
    lists[place & LIST_START] = last - 1
    lists[place] = lists[last]
    ptr8(int(state) + PLACES)[lists[last]] = place


@micropython.viper
def _reopen_list(state: ptr32, place: int):  # type: ignore[no-untyped-def]
    """Undo `_leave_list`: the piece that filled the gap goes back to the end."""
    lists = ptr8(int(state) + LISTS)
    last = lists[place & LIST_START] + 1
    lists[place & LIST_START] = last
    if last != place:
        lists[last] = lists[place]
        ptr8(int(state) + PLACES)[lists[place]] = last


@micropython.viper
def _shift_rook(state: ptr32, origin: int, to: int):  # type: ignore[no-untyped-def]
    board = ptr8(int(state) + BOARD)
    rook = board[origin]
    board[origin] = 0
    _put(state, rook, to, ptr8(int(state) + PLACES)[origin])


@micropython.viper
def rook_landing(king: int) -> int:
    """Where castling puts the rook, given where it puts the king; as squares or as features."""
    return king + 1 - (king >> 1 & 2)


@micropython.viper
def _capture(state: ptr32, frame: ptr16, square: int) -> int:
    """Take the piece off that square, and return its key."""
    board = ptr8(int(state) + BOARD)
    victim = board[square]
    taken = int(feature(victim, square))
    key = ptr32(int(state) + ZOBRIST)[taken]
    if victim & KIND == PAWN:
        frame[PAWN_KEY] ^= key
    elif victim & KIND == QUEEN:
        frame[QUEENS] -= 1
    frame[TAKEN] = taken
    frame[HALFMOVE] = 0
    board[square] = 0
    place = ptr8(int(state) + PLACES)[square]
    frame[_UNDO] |= place
    _leave_list(state, place)
    return key


@micropython.viper
def _promote(state: ptr32, frame: ptr16, place: int, piece: int) -> int:
    """Move a pawn from its list to the officers', and return its place there."""
    lists = ptr8(int(state) + LISTS)
    frame[_UNDO] = place << 8
    _leave_list(state, place)
    if piece & KIND == QUEEN:
        frame[QUEENS] += 1
    officers = (piece & BLACK_BIT) << 3
    lists[officers] += 1
    return lists[officers]


@micropython.viper
def _move_pieces(state: ptr32, frame: ptr16, origin: int, to: int, passed: int) -> int:
    """Change the board, the lists and the frame, and return what that changes in the key."""
    board = ptr8(int(state) + BOARD)
    zobrist = ptr32(int(state) + ZOBRIST)
    piece = board[origin]
    place = ptr8(int(state) + PLACES)[origin]
    removed = int(feature(piece, origin))
    key = zobrist[removed]
    hit = to
    board[origin] = 0
    if piece & KIND == PAWN:
        frame[HALFMOVE] = 0
        frame[PAWN_KEY] ^= key
        if on_end_rank(to):
            piece += QUEEN - PAWN - (frame[MOVE] >> PROMOTION_SHIFT)
            place = int(_promote(state, frame, place, piece))
        else:
            frame[PAWN_KEY] ^= zobrist[removed - origin + to]
            if origin ^ to == 0x20:
                if board[to - 1] == piece ^ BLACK_BIT or board[to + 1] == piece ^ BLACK_BIT:
                    frame[EN_PASSANT] = to ^ 0x10
                    key ^= zobrist[EN_PASSANT_KEY | to & 7]
            elif to == passed:
                hit = to ^ 0x10
    elif piece & KIND == KING and ((origin ^ to) & 0x73 == 2 or board[to] ^ piece == ROOK ^ KING):
        if board[to]:
            hit = origin & 0x70 | (6 if to > origin else 2)
        else:
            to ^= 2 - (to >> 2 & 1)  # the corner
        landing = int(rook_landing(hit))
        _shift_rook(state, to, landing)
        rook = (ROOK - 1) << 7 | piece & BLACK_BIT
        key ^= zobrist[rook | landing]
        rook |= to
        key ^= zobrist[rook]
        frame[RESCAN] = rook << ROOK_SHIFT | CASTLED
        to = hit
    if board[hit]:
        key ^= int(_capture(state, frame, hit))
    _put(state, piece, to, place)
    frame[REMOVED] = removed
    frame[ADDED] = int(feature(piece, to))
    return key ^ zobrist[frame[ADDED]]


@micropython.viper
def _crossed_check(state: ptr32, origin: int, king: int) -> int:
    """Not 0 if the king, who has just castled, passed an attacked square."""
    board = ptr8(int(state) + BOARD)
    found = 0
    while king != origin:
        king += 1 if king < origin else -1
        standing = board[king]
        board[king] = WALL
        found |= int(attacker(state, king, state[SIDE]))
        board[king] = standing
    return found


@micropython.viper
def _look_at_kings(state: ptr32, frame: ptr16, origin: int, to: int) -> bool:
    """Whether the move just made was legal; if so, note any check that it gives.

    As a rule, only a move that opens a line to a king, or aims at it, can have changed anything.
    """
    parent = ptr16(int(frame) - FRAME_SIZE)
    foe = state[SIDE]
    unusual = frame[RESCAN] | parent[EN_PASSANT]
    king = int(king_of(state, foe ^ BLACK_BIT))
    if unusual | parent[CHECKER] or aims_at(state, QUEEN, origin, king):
        if int(attacker(state, king, foe)):
            return False
        if frame[RESCAN] and int(_crossed_check(state, origin, king)):
            return False
    king = int(king_of(state, foe))
    piece = ptr8(int(state) + BOARD)[to]
    if unusual or aims_at(state, QUEEN, origin, king) or aims_at(state, piece, to, king):
        frame[CHECKER] = int(attacker(state, king, foe ^ BLACK_BIT))
    return True


@micropython.viper
def make(state: ptr32, move: int) -> bool:
    """Make a pseudo-legal move, or pass for 0, and fill the next frame. True if it was legal.

    Legal or not, the move stands until `unmake`. The caller keeps the new ply below MAX_PLY.
    """
    zobrist = ptr32(int(state) + ZOBRIST)
    keys = ptr32(int(state) + KEYS + (state[PLY] << 2))
    parent = ptr16(int(frame_of(state)))
    frame = ptr16(int(parent) + FRAME_SIZE)
    state[PLY] += 1
    state[SIDE] ^= BLACK_BIT
    frame[MOVE] = move
    frame[QUEENS] = parent[QUEENS]
    frame[PAWN_KEY] = parent[PAWN_KEY]
    frame[CASTLING] = rights = parent[CASTLING]
    frame[EN_PASSANT] = frame[CHECKER] = frame[TAKEN] = frame[RESCAN] = frame[_UNDO] = 0
    key = keys[0] ^ zobrist[SIDE_KEY]
    passed = parent[EN_PASSANT]
    if passed:
        key ^= zobrist[EN_PASSANT_KEY | passed & 7]
    if not move:
        frame[ADDED] = frame[REMOVED] = frame[HALFMOVE] = 0
        keys[1] = key
        return True

    origin = int(move_from(move))
    to = int(move_to(move))
    frame[HALFMOVE] = parent[HALFMOVE] + 1
    key ^= int(_move_pieces(state, frame, origin, to, passed))
    if rights:
        kept = ptr8(int(state) + RIGHTS)
        frame[CASTLING] = rights & kept[origin] & kept[to]
        key ^= zobrist[rights] ^ zobrist[frame[CASTLING]]
    keys[1] = key
    return bool(_look_at_kings(state, frame, origin, to))


@micropython.viper
def _put_back(state: ptr32, standing: int, place: int):  # type: ignore[no-untyped-def]
    """Put a piece on a square, both given as a feature."""
    _put(state, (standing >> 7) + 1 | standing & BLACK_BIT, standing & SQUARE, place)


@micropython.viper
def unmake(state: ptr32):  # type: ignore[no-untyped-def]
    """Take back the last `make`, down to the order of the piece lists."""
    frame = ptr16(int(frame_of(state)))
    state[PLY] -= 1
    state[SIDE] ^= BLACK_BIT
    if not frame[MOVE]:
        return
    to = frame[ADDED] & SQUARE
    place = ptr8(int(state) + PLACES)[to]
    ptr8(int(state) + BOARD)[to] = 0
    if frame[_UNDO] >> 8:
        ptr8(int(state) + LISTS)[place & LIST_START] = place - 1
        place = frame[_UNDO] >> 8
        _reopen_list(state, place)
    elif frame[RESCAN] & CASTLED:
        _shift_rook(state, int(rook_landing(to)), frame[RESCAN] >> ROOK_SHIFT & SQUARE)
    _put_back(state, frame[REMOVED], place)
    if frame[TAKEN]:
        place = frame[_UNDO] & 0xFF
        _reopen_list(state, place)
        _put_back(state, frame[TAKEN], place)


@micropython.viper
def list_legal(state: ptr32) -> int:
    """Leave the legal moves at the bottom of the move stack, and return how many there are.

    A move is tried only if it could expose the king.
    """
    moves = ptr32(int(state) + MOVES)
    frame = ptr16(int(frame_of(state)))
    king = int(king_of(state, state[SIDE]))
    doubt = frame[CHECKER] | frame[EN_PASSANT]
    state[TOP] = 0
    generate(state, NOISY)
    count = 0
    for index in range(int(generate(state, QUIET))):
        move = moves[index] & 0xFFFF
        moves[count] = move
        if doubt or aims_at(state, QUEEN, int(move_from(move)), king):
            if make(state, move):
                count += 1
            unmake(state)
        else:
            count += 1
    return count
