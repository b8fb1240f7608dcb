"""The move picker: staged move generation, which generates a stage's moves only when it gets there.

The stages are the TT move, good captures, two killers, the other quiet moves, and bad captures.
"""

import micropython
from chess0x88 import (
    BLACK_BIT,
    BOARD,
    CHECKER,
    EN_PASSANT,
    KIND,
    KING,
    MOVES,
    NOISY,
    PAWN,
    PIECES,
    PROMOTION_SHIFT,
    QUEEN,
    QUIET,
    SIDE,
    SQUARE,
    TOP,
    direction,
    first_blocker,
    generate,
    king_of,
    move_from,
    move_to,
    on_end_rank,
    pawn_step,
    pseudo_attacks,
)
from micropython import const

from kernels.continuation import continuation_history, reorder
from kernels.node import (
    BAD_CAPTURES_END,
    BEST_MOVE,
    BEST_SCORE,
    CURSOR,
    DEPTH,
    ENEMY_KING,
    HAS_HISTORIES,
    HEIGHT,
    KILLER,
    LAST_STAGE,
    MOVE_COUNT,
    MOVES_END,
    MOVES_START,
    STAGE,
    STAGE_BAD_CAPTURES,
    STAGE_END,
    STAGE_GOOD_CAPTURES,
    STAGE_KILLER,
    STAGE_QUIETS,
    STAGE_TT,
    TT_MOVE,
)
from kernels.see import piece_value, see_ge

_SENTINEL = const(0x3FFFFFFF)


@micropython.viper
def rewind(node: ptr16):  # type: ignore[no-untyped-def]
    node[BAD_CAPTURES_END] = node[MOVES_END] = node[CURSOR] = node[STAGE_END] = node[MOVES_START]
    node[STAGE] = node[MOVE_COUNT] = node[BEST_SCORE] = node[BEST_MOVE] = 0


@micropython.viper
def start(state: ptr32, node: ptr16):  # type: ignore[no-untyped-def]
    rewind(node)
    node[LAST_STAGE] = STAGE_BAD_CAPTURES
    node[ENEMY_KING] = int(king_of(state, state[SIDE] ^ BLACK_BIT))


@micropython.viper
def next_move(state: ptr32, node: ptr16, tt: ptr16, late: int) -> int:
    """The next pseudo-legal move, or 0. If it is `late`, quiet ones must give check."""
    while True:
        if node[CURSOR] < node[STAGE_END]:
            move = int(_listed_move(state, node, late))
        elif node[STAGE] < node[LAST_STAGE]:
            move = int(_next_stage(state, node))
            if node[STAGE] == STAGE_QUIETS and state[HAS_HISTORIES] and not late:
                reorder(state, node, ptr8(int(continuation_history(state, node, tt))))
        else:
            return 0
        if move and (not node[CHECKER] or _may_evade_check(state, node, move)):
            return move
    return 0


@micropython.viper
def _listed_move(state: ptr32, node: ptr16, late: int) -> int:
    """Take a move of this stage; 0 if it has been tried already, or if none is left."""
    if late and node[STAGE] == STAGE_QUIETS:
        move = int(_next_check(state, node))
    else:
        move = int(_best_move(state, node))
    node[CURSOR] += 1
    if move == node[TT_MOVE]:
        return 0
    if node[STAGE] == STAGE_QUIETS and (move == node[KILLER] or move == node[KILLER + 1]):
        return 0
    return move


@micropython.viper
def _best_move(state: ptr32, node: ptr16) -> int:
    """Bring the best move to the cursor; a cutoff usually saves sorting the rest."""
    first = ptr32(int(state) + MOVES + (node[CURSOR] << 2))
    end = int(state) + MOVES + (node[STAGE_END] << 2)
    best = first
    move = first[0]
    beyond = ptr32(end)[0]
    ptr32(end)[0] = _SENTINEL  # so that the inner loop needs one test
    other = first
    while True:
        other = ptr32(int(other) + 4)
        while other[0] < move:
            other = ptr32(int(other) + 4)
        if int(other) == end:
            break
        move = other[0]
        best = other
    ptr32(end)[0] = beyond
    best[0] = first[0]
    first[0] = move
    return move & 0xFFFF


@micropython.viper
def _next_check(state: ptr32, node: ptr16) -> int:
    """Bring the cursor to a move that might give check; 0 if there is none."""
    board = ptr8(int(state) + BOARD)
    moves = ptr32(int(state) + MOVES)
    king = node[ENEMY_KING]
    index = node[CURSOR]
    limit = node[STAGE_END]
    while index != limit:
        origin = int(move_from(moves[index]))
        to = int(move_to(moves[index]))
        if pseudo_attacks(state, board[origin], to, king) or pseudo_attacks(
            state, QUEEN, origin, king
        ):
            break
        index += 1
    node[CURSOR] = index
    return moves[index] & 0xFFFF if index != limit else 0


@micropython.viper
def _next_stage(state: ptr32, node: ptr16) -> int:
    """Generate the next stage's moves and return 0, or return its TT move or killer."""
    node[STAGE] = stage = node[STAGE] + 1
    if stage == STAGE_GOOD_CAPTURES or stage == STAGE_QUIETS:
        state[TOP] = node[CURSOR] = node[BAD_CAPTURES_END]
        node[STAGE_END] = node[MOVES_END] = int(
            generate(state, QUIET if stage == STAGE_QUIETS else NOISY)
        )
        return 0
    if stage == STAGE_BAD_CAPTURES:
        node[CURSOR] = node[MOVES_START]
        node[STAGE_END] = node[BAD_CAPTURES_END]
        return 0
    if stage == STAGE_TT:
        move = node[TT_MOVE]
        if not move or not node[HEIGHT]:  # the root's is known to be legal
            return move
    else:
        move = node[KILLER - STAGE_KILLER + stage]
        if not move or move == node[TT_MOVE] or ptr8(int(state) + BOARD)[int(move_to(move))]:
            return 0
    if _is_pseudo_legal(state, move):
        return move
    if stage == STAGE_TT:
        node[TT_MOVE] = 0
    return 0


@micropython.viper
def _is_pseudo_legal(state: ptr32, move: int) -> bool:
    """Whether a TT move or killer, which may come from another position, can be made here.

    Castling and en passant are refused; they come with their stage's other moves.
    """
    board = ptr8(int(state) + BOARD)
    origin = int(move_from(move))
    to = int(move_to(move))
    own = PIECES << state[SIDE]
    piece = board[origin]
    if not own >> piece & 1 or own >> board[to] & 1:
        return False
    if piece & KIND == PAWN and not board[to]:
        step = int(pawn_step(state[SIDE]))
        if to == origin + step:
            return True
        return (
            to == origin + 2 * step and board[to - step] == 0 and bool(on_end_rank(origin - step))
        )
    if not pseudo_attacks(state, piece, origin, to):
        return False
    step = int(direction(state, origin, to))
    stop = int(first_blocker(state, origin, step))
    return stop >= to if step > 0 else stop <= to


@micropython.viper
def _may_evade_check(state: ptr32, node: ptr16, move: int) -> bool:
    """Any piece but the king must capture the checker or block it."""
    to = int(move_to(move))
    checker = node[CHECKER] & SQUARE
    if ptr8(int(state) + BOARD)[int(move_from(move))] & KIND == KING:
        return True
    if to == checker or to == node[EN_PASSANT]:
        return True
    king = int(king_of(state, state[SIDE]))
    step = int(direction(state, checker, king))
    return step == int(direction(state, to, king)) and step == int(direction(state, checker, to))


@micropython.viper
def defers(state: ptr32, node: ptr16, move: int, gain: int) -> bool:
    """Bad captures and underpromotions wait until the end, which quiescence seldom reaches."""
    if move >> PROMOTION_SHIFT:
        if not node[DEPTH]:
            return True
        if node[STAGE] != STAGE_GOOD_CAPTURES:
            return False
    elif node[STAGE] != STAGE_GOOD_CAPTURES:
        return False
    elif gain >= int(piece_value(state, int(move_from(move)))) or see_ge(state, move, 0):
        return False
    moves = ptr32(int(state) + MOVES)
    moves[node[BAD_CAPTURES_END]] = moves[node[CURSOR] - 1]
    node[BAD_CAPTURES_END] += 1
    return True
