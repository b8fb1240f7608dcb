"""Move generation on the 0x88 board, onto its move stack.

Each part takes the address of the stack's top, and returns the new one.
"""

import micropython
from chess0x88 import (
    BISHOP,
    BLACK_BIT,
    BOARD,
    CASTLE_SIZE,
    CASTLES,
    CASTLING,
    CHECKER,
    EN_PASSANT,
    HISTORY,
    IN_LIST,
    KIND,
    KING,
    KNIGHT,
    LISTS,
    MOVES,
    PAWN,
    PAWN_LIST,
    PROMOTION_SHIFT,
    QUEEN,
    RAYS,
    ROOK,
    SIDE,
    STEP_BIAS,
    TOP,
    feature,
    first_blocker,
    frame_of,
    king_of,
    make,
    move_from,
    on_end_rank,
    pawn_step,
    pseudo_attacks,
    unmake,
)
from micropython import const

QUIET = const(0)  # what `generate` lists
NOISY = const(1)


@micropython.viper
def _push(out: int, score: int, origin: int, to: int) -> int:
    ptr32(out)[0] = (score << 9 | to) << 7 | origin
    return out + 4


@micropython.viper
def _mvv_lva(victim: int, kind: int) -> int:
    """The most valuable victim first, and for each the least valuable attacker."""
    return (victim << 3) + 7 - kind


@micropython.viper
def _is_victim(piece: int, enemy_pawn: int) -> bool:
    return 0 <= piece - enemy_pawn <= QUEEN - PAWN


@micropython.viper  # inline
def _take(board: ptr8, out: int, begun: int, to: int, enemy_pawn: int) -> int:
    """Push the capture on `to`, if there is one."""
    if _is_victim(board[to], enemy_pawn):  # unlikely
        ptr32(out)[0] = begun + ((((board[to] - enemy_pawn) << 12) + to) << 7)
        return out + 4
    return out


@micropython.viper
def _begin_capture(origin: int, kind: int) -> int:
    """The stack's word for taking a pawn on a1, to which `_take` adds the victim and its square."""
    return (int(_mvv_lva(PAWN, kind)) << 16) + origin


@micropython.viper  # noinline
def _promotions(board: ptr8, out: int, origin: int, enemy_pawn: int) -> int:
    """A queen comes before the captures, and the other pieces after them."""
    ahead = origin + int(pawn_step(board[origin] & BLACK_BIT))
    for to in range(ahead - 1, ahead + 2):
        if (to == ahead and not board[to]) or (to != ahead and _is_victim(board[to], enemy_pawn)):
            out = int(_push(out, ((board[to] & KIND) + QUEEN) << 3, origin, to))
            for lesser in range(1, 4):
                out = int(_push(out, 0, lesser << PROMOTION_SHIFT | origin, to))
    return out


@micropython.viper  # noinline
def _noisy_pawn_moves(board: ptr8, out: int, side: int) -> int:
    pawns = ptr8(int(board) + (LISTS - BOARD + PAWN_LIST) + (side << 3))
    forward = int(pawn_step(side))
    enemy_pawn = PAWN + BLACK_BIT - side
    index = pawns[0] & IN_LIST
    while index:
        origin = pawns[index]
        ahead = origin + forward
        if on_end_rank(ahead):  # unlikely
            out = int(_promotions(board, out, origin, enemy_pawn))
        else:
            begun = int(_begin_capture(origin, 0))
            out = int(_take(board, out, begun, ahead - 1, enemy_pawn))
            out = int(_take(board, out, begun, ahead + 1, enemy_pawn))
        index -= 1
    return out


@micropython.viper
def _en_passant_captures(board: ptr8, out: int, side: int, to: int) -> int:
    victim = to ^ 0x10
    for origin in range(victim - 1, victim + 2, 2):
        if board[origin] == PAWN | side:
            out = int(_push(out, int(_mvv_lva(PAWN, 0)), origin, to))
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
def _is_leaper(kind: int) -> bool:
    return kind & 3 == KNIGHT  # or KING


@micropython.viper  # inline
def _leap(board: ptr8, out: int, begun: int, origin: int, step: int, enemy_pawn: int) -> int:
    """The captures one step away, forward and back."""
    out = int(_take(board, out, begun, origin + step, enemy_pawn))
    return int(_take(board, out, begun, origin - step, enemy_pawn))


@micropython.viper  # inline
def _slide(board: ptr8, out: int, begun: int, origin: int, step: int, enemy_pawn: int) -> int:
    """The captures along a line, forward and back."""
    state = ptr32(int(board) - BOARD)
    out = int(_take(board, out, begun, int(first_blocker(state, origin, step)), enemy_pawn))
    return int(_take(board, out, begun, int(first_blocker(state, origin, 0 - step)), enemy_pawn))


@micropython.viper
def _piece_captures(board: ptr8, out: int, origin: int, enemy_pawn: int) -> int:
    """Each direction is written out, which is faster than reading RAYS."""
    kind = board[origin] & KIND
    begun = int(_begin_capture(origin, kind))
    if kind == KNIGHT:
        out = int(_leap(board, out, begun, origin, 14, enemy_pawn))
        out = int(_leap(board, out, begun, origin, 18, enemy_pawn))
        out = int(_leap(board, out, begun, origin, 31, enemy_pawn))
        return int(_leap(board, out, begun, origin, 33, enemy_pawn))
    if kind == KING:
        out = int(_leap(board, out, begun, origin, 1, enemy_pawn))
        out = int(_leap(board, out, begun, origin, 15, enemy_pawn))
        out = int(_leap(board, out, begun, origin, 16, enemy_pawn))
        return int(_leap(board, out, begun, origin, 17, enemy_pawn))
    if kind != BISHOP:
        out = int(_slide(board, out, begun, origin, 1, enemy_pawn))
        out = int(_slide(board, out, begun, origin, 16, enemy_pawn))
    if kind != ROOK:
        out = int(_slide(board, out, begun, origin, 15, enemy_pawn))
        out = int(_slide(board, out, begun, origin, 17, enemy_pawn))
    return out


@micropython.viper  # noinline
def _noisy_piece_moves(board: ptr8, out: int, side: int) -> int:
    king = int(board) + (LISTS - BOARD) + (side << 3) + 1
    listed = int(board) + (LISTS - BOARD) + ptr8(king - 1)[0]
    while listed >= king:
        out = int(_piece_captures(board, out, ptr8(listed)[0], PAWN + BLACK_BIT - side))
        listed -= 1
    return out


@micropython.viper  # noinline
def _quiet_piece_moves(state: ptr32, out: int, origin: int) -> int:
    board = ptr8(int(state) + BOARD)
    rays = ptr8(int(state) + RAYS)
    piece = board[origin]
    history = ptr16(int(state) + HISTORY + (int(feature(piece, 0)) << 1))
    slides = 0 if _is_leaper(piece) else 1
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
            occupant = frame[CHECKER]
            while cell != castle[2]:
                occupant += ptr8(int(state) + BOARD)[cell]
                cell += 1
            if occupant == side + side + (KING + ROOK):  # the two alone, and no check
                score = ptr16(int(state) + (HISTORY + ((KING - 1) << 8)))[side | castle[0]]
                out = int(_push(out, score, castle[3], castle[0]))
        rights >>= 1
        castle = ptr8(int(castle) + CASTLE_SIZE)
    return out


@micropython.viper
def generate(state: ptr32, move_type: int) -> int:
    """Push the side to move's pseudo-legal moves on the move stack, and return its new top.

    NOISY: captures and promotions. QUIET: the other moves, ordered by history.
    """
    out = int(state) + MOVES + (state[TOP] << 2)
    side = state[SIDE]
    if move_type == QUIET:  # unlikely
        lists = ptr8(int(state) + LISTS)
        index = lists[side << 3]
        out = int(_quiet_pawn_moves(state, out, side))
        while index & IN_LIST:
            out = int(_quiet_piece_moves(state, out, lists[index]))
            index -= 1
        out = int(_castlings(state, out, side))
    else:
        board = ptr8(int(state) + BOARD)
        out = int(_noisy_pawn_moves(board, out, side))
        en_passant = ptr16(int(frame_of(state)))[EN_PASSANT]
        if en_passant:  # unlikely
            out = int(_en_passant_captures(board, out, side, en_passant))
        out = int(_noisy_piece_moves(board, out, side))
    state[TOP] = (out - int(state) - MOVES) >> 2
    return state[TOP]


@micropython.viper
def generate_legal(state: ptr32) -> int:
    """Leave the legal moves at the bottom of the move stack, and return how many there are.

    A move is tried only if it could expose the king.
    """
    moves = ptr32(int(state) + MOVES)
    frame = ptr16(int(frame_of(state)))
    king = int(king_of(state, state[SIDE]))
    risky = frame[CHECKER] | frame[EN_PASSANT]
    state[TOP] = 0
    generate(state, NOISY)
    count = 0
    for index in range(int(generate(state, QUIET))):
        move = moves[index] & 0xFFFF
        moves[count] = move
        if risky or pseudo_attacks(state, QUEEN, int(move_from(move)), king):
            if make(state, move):
                count += 1
            unmake(state)
        else:
            count += 1
    return count
