"""Hands out a node's moves in stages, and generates a stage's moves only when it gets there.

The stages are the hash move, captures that lose nothing, two killers, the other quiet moves, and
the losing captures.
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
    aims_at,
    first_met,
    generate,
    king_of,
    move_from,
    move_to,
    on_end_rank,
    pawn_step,
    step_toward,
)
from micropython import const

from kernels.exchange import gains, value_of
from kernels.node import (
    BEST,
    BEST_MOVE,
    CURSOR,
    DEPTH,
    END,
    FIRST,
    FOE_KING,
    HASH_MOVE,
    HEIGHT,
    KILLER,
    LAST_STAGE,
    LEARNING,
    LIMIT,
    LOSING,
    STAGE,
    TRIED,
    TRY_CAPTURES,
    TRY_HASH,
    TRY_KILLER,
    TRY_LOSING,
    TRY_QUIETS,
)
from kernels.sequels import reorder, sequels_of

_UNBEATABLE = const(0x3FFFFFFF)


@micropython.viper
def rewind(node: ptr16):  # type: ignore[no-untyped-def]
    node[LOSING] = node[END] = node[CURSOR] = node[LIMIT] = node[FIRST]
    node[STAGE] = node[TRIED] = node[BEST] = node[BEST_MOVE] = 0


@micropython.viper
def start(state: ptr32, node: ptr16):  # type: ignore[no-untyped-def]
    rewind(node)
    node[LAST_STAGE] = TRY_LOSING
    node[FOE_KING] = int(king_of(state, state[SIDE] ^ BLACK_BIT))


@micropython.viper
def next_move(state: ptr32, node: ptr16, table: ptr16, late: int) -> int:
    """The next pseudo-legal move, or 0. If it is `late`, quiet ones must give check."""
    while True:
        if node[CURSOR] < node[LIMIT]:
            move = int(_listed_move(state, node, late))
        elif node[STAGE] < node[LAST_STAGE]:
            move = int(_next_stage(state, node))
            if node[STAGE] == TRY_QUIETS and state[LEARNING] and not late:
                reorder(state, node, ptr8(int(sequels_of(state, node, table))))
        else:
            return 0
        if move and (not node[CHECKER] or _may_answer_check(state, node, move)):
            return move
    return 0


@micropython.viper
def _listed_move(state: ptr32, node: ptr16, late: int) -> int:
    """Take a move of this stage; 0 if it has been tried already, or if none is left."""
    if late and node[STAGE] == TRY_QUIETS:
        move = int(_next_check(state, node))
    else:
        move = int(_best_move(state, node))
    node[CURSOR] += 1
    if move == node[HASH_MOVE]:
        return 0
    if node[STAGE] == TRY_QUIETS and (move == node[KILLER] or move == node[KILLER + 1]):
        return 0
    return move


@micropython.viper
def _best_move(state: ptr32, node: ptr16) -> int:
    """Bring the best move to the cursor; a cut-off usually saves sorting the rest."""
    first = ptr32(int(state) + MOVES + (node[CURSOR] << 2))
    end = int(state) + MOVES + (node[LIMIT] << 2)
    best = first
    move = first[0]
    beyond = ptr32(end)[0]
    ptr32(end)[0] = _UNBEATABLE  # so that the inner loop needs one test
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
    king = node[FOE_KING]
    index = node[CURSOR]
    limit = node[LIMIT]
    while index != limit:
        origin = int(move_from(moves[index]))
        to = int(move_to(moves[index]))
        if aims_at(state, board[origin], to, king) or aims_at(state, QUEEN, origin, king):
            break
        index += 1
    node[CURSOR] = index
    return moves[index] & 0xFFFF if index != limit else 0


@micropython.viper
def _next_stage(state: ptr32, node: ptr16) -> int:
    """List the next stage's moves and return 0, or return its one remembered move."""
    node[STAGE] = stage = node[STAGE] + 1
    if stage == TRY_CAPTURES or stage == TRY_QUIETS:
        state[TOP] = node[CURSOR] = node[LOSING]
        node[LIMIT] = node[END] = int(generate(state, QUIET if stage == TRY_QUIETS else NOISY))
        return 0
    if stage == TRY_LOSING:
        node[CURSOR] = node[FIRST]
        node[LIMIT] = node[LOSING]
        return 0
    if stage == TRY_HASH:
        move = node[HASH_MOVE]
        if not move or not node[HEIGHT]:  # the root's is known to be legal
            return move
    else:
        move = node[KILLER - TRY_KILLER + stage]
        if not move or move == node[HASH_MOVE] or ptr8(int(state) + BOARD)[int(move_to(move))]:
            return 0
    if _fits(state, move):
        return move
    if stage == TRY_HASH:
        node[HASH_MOVE] = 0
    return 0


@micropython.viper
def _fits(state: ptr32, move: int) -> bool:
    """Whether a remembered move, which may come from another position, can be made in this one.

    Castling and en passant never fit; they come with their stage's other moves.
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
    if not aims_at(state, piece, origin, to):
        return False
    step = int(step_toward(state, origin, to))
    stop = int(first_met(state, origin, step))
    return stop >= to if step > 0 else stop <= to


@micropython.viper
def _may_answer_check(state: ptr32, node: ptr16, move: int) -> bool:
    """Any piece but the king must take the checker or step in its way."""
    to = int(move_to(move))
    checker = node[CHECKER] & SQUARE
    if ptr8(int(state) + BOARD)[int(move_from(move))] & KIND == KING:
        return True
    if to == checker or to == node[EN_PASSANT]:
        return True
    king = int(king_of(state, state[SIDE]))
    step = int(step_toward(state, checker, king))
    return step == int(step_toward(state, to, king)) and step == int(
        step_toward(state, checker, to)
    )


@micropython.viper
def puts_off(state: ptr32, node: ptr16, move: int, prize: int) -> bool:
    """Losing captures and underpromotions wait until the end, which quiescence seldom reaches."""
    if move >> PROMOTION_SHIFT:
        if not node[DEPTH]:
            return True
        if node[STAGE] != TRY_CAPTURES:
            return False
    elif node[STAGE] != TRY_CAPTURES:
        return False
    elif prize >= int(value_of(state, int(move_from(move)))) or gains(state, move, 0):
        return False
    moves = ptr32(int(state) + MOVES)
    moves[node[LOSING]] = moves[node[CURSOR] - 1]
    node[LOSING] += 1
    return True
