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
    PAWN,
    PIECES,
    PROMOTION_SHIFT,
    QUEEN,
    SIDE,
    SQUARE,
    TOP,
    attack_table,
    direction,
    first_blocker,
    king_of,
    move_from,
    move_to,
    on_end_rank,
    pawn_step,
    pseudo_attacks,
)
from micropython import const
from rules.movegen import NOISY, QUIET, generate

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
from kernels.see import is_good_capture

_SENTINEL = const(0x3FFFFFFF)


@micropython.viper
def rewind(node: ptr16):  # type: ignore[no-untyped-def]
    node[BAD_CAPTURES_END] = node[MOVES_END] = node[CURSOR] = node[STAGE_END] = node[MOVES_START]
    node[STAGE] = node[MOVE_COUNT] = node[BEST_SCORE] = node[BEST_MOVE] = 0


@micropython.viper
def start(state: ptr32, node: ptr16):  # type: ignore[no-untyped-def]
    rewind(node)
    node[ENEMY_KING] = int(king_of(state, state[SIDE] ^ BLACK_BIT))


@micropython.viper
def next_move(state: ptr32, node: ptr16, tt: ptr16, late: int) -> int:
    """The next pseudo-legal move, or 0. If it is `late`, quiet ones must give check."""
    if node[STAGE] <= STAGE_GOOD_CAPTURES:
        if node[STAGE] != STAGE_GOOD_CAPTURES:
            if node[TT_MOVE] and not node[STAGE] and _begins_with_tt_move(state, node):
                return node[TT_MOVE]
            _generate_stage(state, node, STAGE_GOOD_CAPTURES, NOISY)
        move = int(_next_good_capture(state, node))
        if move or not node[DEPTH] | node[CHECKER]:  # quiescence ends here
            return move

    if node[STAGE] < STAGE_QUIETS:
        move = int(_next_killer(state, node))
        if move:
            return move
        _generate_stage(state, node, STAGE_QUIETS, QUIET)
        if state[HAS_HISTORIES] and not late:
            reorder(state, node, ptr8(int(continuation_history(state, node, tt))))

    if node[STAGE] == STAGE_QUIETS:
        move = int(_next_quiet(state, node, late))
        if move:
            return move
        node[STAGE] = STAGE_BAD_CAPTURES
        node[CURSOR] = node[MOVES_START]
        node[STAGE_END] = node[BAD_CAPTURES_END]
    return int(_best_move(state, node)) if node[CURSOR] < node[STAGE_END] else 0


@micropython.viper
def _begins_with_tt_move(state: ptr32, node: ptr16) -> bool:
    node[STAGE] = STAGE_TT
    if node[TT_MOVE] >> PROMOTION_SHIFT and not node[DEPTH]:  # unlikely
        return False
    if not node[HEIGHT] or _is_playable(state, node, node[TT_MOVE]):  # the root's is legal
        return True
    node[TT_MOVE] = 0
    return False


@micropython.viper  # inline
def _generate_stage(state: ptr32, node: ptr16, stage: int, move_type: int):  # type: ignore[no-untyped-def]
    node[STAGE] = stage
    state[TOP] = node[CURSOR] = node[BAD_CAPTURES_END]
    node[STAGE_END] = node[MOVES_END] = int(generate(state, move_type))
    if node[CHECKER]:  # unlikely
        _keep_evasions(state, node)


@micropython.viper
def _next_good_capture(state: ptr32, node: ptr16) -> int:
    """Bad captures and underpromotions wait until the end; quiescence has no underpromotions."""
    while node[CURSOR] < node[STAGE_END]:
        move = int(_best_move(state, node))
        if move == node[TT_MOVE]:  # unlikely
            continue
        if move >> PROMOTION_SHIFT:  # unlikely
            if not node[DEPTH]:
                continue
        elif is_good_capture(state, move):
            return move
        moves = ptr32(int(state) + MOVES)
        moves[node[BAD_CAPTURES_END]] = moves[node[CURSOR] - 1]
        node[BAD_CAPTURES_END] += 1
    return 0


@micropython.viper
def _next_killer(state: ptr32, node: ptr16) -> int:
    while node[STAGE] <= STAGE_KILLER:
        node[STAGE] += 1
        move = node[KILLER - STAGE_KILLER + node[STAGE]]
        if not move or move == node[TT_MOVE] or ptr8(int(state) + BOARD)[int(move_to(move))]:
            continue
        if _is_playable(state, node, move):
            return move
    return 0


@micropython.viper
def _next_quiet(state: ptr32, node: ptr16, late: int) -> int:
    while node[CURSOR] < node[STAGE_END]:
        move = int(_next_check(state, node)) if late else int(_best_move(state, node))
        if move != node[TT_MOVE] and move != node[KILLER] and move != node[KILLER + 1]:  # likely
            return move
    return 0


@micropython.viper  # inline
def _best_move(state: ptr32, node: ptr16) -> int:
    """Take the stage's best move; a cutoff usually saves sorting the rest."""
    first = ptr32(int(state) + MOVES + (node[CURSOR] << 2))
    end = int(state) + MOVES + (node[STAGE_END] << 2)
    node[CURSOR] += 1
    beyond = ptr32(end)[0]
    ptr32(end)[0] = _SENTINEL  # so that the inner loop needs one test
    other = first[0]
    at = int(first) + 4
    while True:
        move = other
        after_best = at
        while True:
            other = ptr32(at)[0]
            at += 4
            if other >= move:
                break
        if at > end:
            break
    ptr32(end)[0] = beyond
    ptr32(after_best - 4)[0] = first[0]
    first[0] = move
    return move & 0xFFFF


@micropython.viper  # noinline
def _next_check(state: ptr32, node: ptr16) -> int:
    """Take the next move that might give check, as they were generated; 0 if there is none."""
    board = ptr8(int(state) + BOARD)
    moves = ptr32(int(state) + MOVES)
    attackers = ptr16(int(attack_table(state, node[ENEMY_KING])))
    for index in range(node[CURSOR], node[STAGE_END]):
        move = moves[index]
        origin = int(move_from(move))
        if (attackers[int(move_to(move))] >> board[origin] | attackers[origin] >> QUEEN) & 1:
            node[CURSOR] = index + 1
            return move & 0xFFFF
    node[CURSOR] = node[STAGE_END]
    return 0


@micropython.viper  # noinline
def _is_playable(state: ptr32, node: ptr16, move: int) -> bool:
    if node[CHECKER] and not _may_evade_check(state, node, move):
        return False
    return bool(_is_pseudo_legal(state, move))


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


@micropython.viper  # noinline
def _keep_evasions(state: ptr32, node: ptr16):  # type: ignore[no-untyped-def]
    """In check, drop most of the moves just generated before they are scored and sorted."""
    moves = ptr32(int(state) + MOVES)
    end = node[CURSOR]
    for index in range(end, node[STAGE_END]):
        if _may_evade_check(state, node, moves[index]):
            moves[end] = moves[index]
            end += 1
    node[STAGE_END] = node[MOVES_END] = end
