"""The alpha-beta search: principal variation search, with quiescence search at depth 0.

Each technique has a heading here and its file in kernels/. engine/ does the iterative deepening.

It does not recurse, since a Pico's stack ends near 25 plies: a node's variables live in its frame
of the board's buffer (kernels/node.py). So it can also stop between any two nodes and go on later,
which keeps the serial link alive. It allocates nothing.
"""

import micropython
from chess0x88 import (
    CAPTURED,
    CHECKER,
    FRAME_SIZE,
    HALFMOVE,
    KEYS,
    MAX_PLY,
    MOVE,
    MOVES_SIZE,
    PLY,
    REPETITION_PLIES,
    frame_of,
    make,
    unmake,
)
from kernels import (
    abdada,
    corrections,
    history,
    movepicker,
    pruning,
    reductions,
    singular,
    transposition,
)
from kernels.evaluate import static_evaluation
from kernels.node import (
    ALPHA,
    BEST_MOVE,
    BEST_SCORE,
    BETA,
    CHILD_SEARCH,
    CUT_NODE,
    DEPTH,
    DRAW_HALFMOVES,
    EXTENSION,
    FLIP,
    HAS_HISTORIES,
    HEIGHT,
    IMPROVING,
    LMP_LIMIT,
    MATE_IN_MAX,
    MATED,
    MATED_IN_MAX,
    MAX_MOVES,
    MOVE_COUNT,
    MOVES_END,
    MOVES_START,
    NEW_DEPTH,
    PV_NODE,
    ROOT_MOVE,
    ROOT_SCORE,
    SAVED_DEPTH,
    SELECTIVE,
    SINGULAR_BETA,
    STAGE,
    STAGE_TT,
    STATIC_EVAL,
    TT_MOVE,
    ZERO,
)
from micropython import const

# What a node does next.
_DESCEND = const(0)  # into the move that it has made, as deep as its child's DEPTH says
_NEXT_MOVE = const(1)
_RETURN = const(2)  # with its result in BEST_SCORE

# The kinds of CHILD_SEARCH. One that beats alpha is re-searched as the next lower kind.
_FULL_WINDOW = const(0)
_ZERO_WINDOW = const(1)
_REDUCED = const(2)  # zero window, at a reduced depth
_NULL_MOVE = const(3)

_IIR_DEPTH = const(4)  # from which a large enough transposition table should know a node


@micropython.viper
def run(state: ptr32, budget: int, tt: ptr16, weights: ptr8) -> int:
    """Search on for a budget of nodes. Return what is left of it, or -1 if that was too little.

    Before the first call, the root's frame holds its window, DEPTH, HEIGHT, PV_NODE, CUT_NODE and
    MOVES_START.
    """
    node = ptr16(int(frame_of(state)))
    while budget:
        budget -= 1
        step = int(_enter(state, node, tt, weights))
        while step != _DESCEND:
            if step == _NEXT_MOVE:
                if node[BEST_SCORE] < node[BETA] and _make_next_move(state, node, tt):
                    break
                if node[SAVED_DEPTH]:  # unlikely
                    step = int(_end_singular_search(node))
                    continue
                _finish(state, node, tt)
            if not node[HEIGHT]:  # unlikely
                state[ROOT_SCORE] = node[BEST_SCORE]
                return budget
            node = ptr16(int(node) - FRAME_SIZE)
            step = int(_back_up(state, node, tt))
        _open_child(node)
        node = ptr16(int(node) + FRAME_SIZE)
    return -1


@micropython.viper
def _enter(state: ptr32, node: ptr16, tt: ptr16, weights: ptr8) -> int:
    """Return from a node at once, or get ready for its move loop."""
    if node[HEIGHT]:
        # Draw detection
        if _is_draw(state, node):  # unlikely
            node[BEST_SCORE] = ZERO
            return _RETURN

        # Mate distance pruning
        fastest_mate = FLIP - MATED - 1 - state[PLY]
        if fastest_mate <= node[ALPHA]:  # unlikely
            node[BEST_SCORE] = fastest_mate
            return _RETURN

    # Transposition table probe, and cutoff
    tt_info = int(transposition.probe(state, node, tt))
    if transposition.is_cutoff(node, tt_info):
        return _RETURN
    if not node[HEIGHT]:  # unlikely
        node[TT_MOVE] = state[ROOT_MOVE]

    # Static evaluation; the table's score is the better estimate, where its bound allows
    static_eval = int(static_evaluation(state, node, tt, weights))
    estimate = (
        node[BEST_SCORE] if transposition.improves_eval(node, tt_info, static_eval) else static_eval
    )

    # Maximum ply, or a full move stack
    if state[PLY] >= MAX_PLY - 1 or node[MOVES_START] > MOVES_SIZE - MAX_MOVES:  # unlikely
        node[BEST_SCORE] = static_eval
        return _RETURN

    # Stand pat
    node[STATIC_EVAL] = static_eval
    if not node[DEPTH] | node[CHECKER] and estimate >= node[BETA]:
        node[BEST_SCORE] = estimate
        return _RETURN

    node[SINGULAR_BETA] = node[SAVED_DEPTH] = 0
    if node[DEPTH] >= _IIR_DEPTH and node[HEIGHT] and state[SELECTIVE] and state[HAS_HISTORIES]:
        if node[TT_MOVE]:
            # Singular extension: mark the candidate
            singular.set_singular_beta(node, tt_info)
        elif node[PV_NODE] | node[CUT_NODE]:
            # Internal iterative reduction
            node[DEPTH] -= 1

    # In check there is no stand pat and no forward pruning
    movepicker.start(state, node)
    if node[CHECKER]:  # unlikely
        node[STATIC_EVAL] = node[IMPROVING] = 0
        node[LMP_LIMIT] = MAX_MOVES if node[DEPTH] else 0
        return _NEXT_MOVE
    if node[DEPTH]:
        return int(_enter_main_search(state, node, estimate))

    # Quiescence search: the good captures must beat standing pat
    node[BEST_SCORE] = estimate
    if estimate > node[ALPHA]:
        node[ALPHA] = estimate
    node[LMP_LIMIT] = 0
    return _NEXT_MOVE


@micropython.viper
def _is_draw(state: ptr32, node: ptr16) -> bool:
    """By the fifty-move rule, or by a single repetition."""
    halfmoves = node[HALFMOVE]
    if halfmoves < 4:
        return False
    if halfmoves >= state[DRAW_HALFMOVES] + (1 if node[CHECKER] else 0):
        return True
    keys = ptr32(int(state) + KEYS)
    key = keys[state[PLY]]
    earliest = state[PLY] - (halfmoves if halfmoves < REPETITION_PLIES else REPETITION_PLIES)
    ply = state[PLY] - 4
    while ply >= earliest and keys[ply] != key:
        ply -= 2
    return ply >= earliest


@micropython.viper
def _enter_main_search(state: ptr32, node: ptr16, estimate: int) -> int:
    """Forward pruning of the whole node, which a PV node is spared."""
    # Improving
    node[IMPROVING] = 1
    if node[HEIGHT] >= 2 and node[STATIC_EVAL] < ptr16(int(node) - 2 * FRAME_SIZE)[STATIC_EVAL]:
        node[IMPROVING] = 0
    if node[PV_NODE] or not state[SELECTIVE]:
        node[LMP_LIMIT] = MAX_MOVES
        return _NEXT_MOVE

    # Futility pruning and late-move pruning: set the move loop's limit
    node[LMP_LIMIT] = int(pruning.lmp_limit(node))
    margin = estimate - node[BETA]
    if margin < 0 or node[BETA] <= MATED_IN_MAX:
        return _NEXT_MOVE

    # Reverse futility pruning
    if estimate < MATE_IN_MAX and pruning.reverse_futility(node, margin):
        node[BEST_SCORE] = estimate - (margin >> 1)
        return _RETURN

    # Null-move pruning
    if not pruning.allows_null_move(state, node):
        return _NEXT_MOVE
    make(state, 0)
    _request_search(node, _NULL_MOVE, int(pruning.null_move_depth(node, margin)))
    return _DESCEND


@micropython.viper
def _make_next_move(state: ptr32, node: ptr16, tt: ptr16) -> bool:
    """The move loop: find the next legal move that is not pruned, and make it."""
    # Singular search, before the transposition table's move
    if node[SINGULAR_BETA] > MATED_IN_MAX:  # unlikely
        singular.begin_search(node)

    # Move ordering
    may_prune = state[SELECTIVE] if node[BEST_SCORE] > MATED_IN_MAX and node[HEIGHT] else 0
    late = may_prune if node[MOVE_COUNT] >= node[LMP_LIMIT] else 0
    while True:
        move = int(movepicker.next_move(state, node, tt, late))

        # Late-move, futility, delta and SEE pruning
        if move and may_prune and pruning.should_prune(state, node, move, late):
            continue

        # ABDADA: with two threads, defer the move that the other is searching
        if abdada.is_shared(state, node):  # unlikely
            listed = move
            move = int(abdada.claim(state, node, tt, listed))
            if listed and not move:
                continue
        if not move:
            return False

        # Make the move, if it is legal
        extends = bool(reductions.extends_if_check(state, node, move))
        if make(state, move):  # likely
            break
        unmake(state)

    # Singular extension and check extension
    depth = node[DEPTH]
    if node[EXTENSION] and node[STAGE] == STAGE_TT:  # unlikely
        depth += node[EXTENSION] - 1
    elif depth and not (extends and ptr16(int(node) + FRAME_SIZE)[CHECKER]):
        depth -= 1
    node[NEW_DEPTH] = depth

    # Principal variation search: a full window for the first move only
    _request_search(node, _ZERO_WINDOW if node[MOVE_COUNT] and node[DEPTH] else _FULL_WINDOW, depth)
    node[MOVE_COUNT] += 1

    # Late-move reductions
    if depth > 1 and node[CHILD_SEARCH] and state[SELECTIVE] and node[ALPHA] < MATE_IN_MAX:
        reduction = int(reductions.late_move_reduction(state, node, tt))
        if reduction > 0:
            _request_search(node, _REDUCED, depth - reduction if reduction < depth else 1)
    return True


@micropython.viper
def _end_singular_search(node: ptr16) -> int:
    """Restore the node's own window. Then multi-cut, or start the move loop again."""
    singular_beta = node[BETA]
    _set_child_window(ptr16(int(node) - FRAME_SIZE), node)
    if singular.end_search(node, singular_beta):
        return _RETURN
    movepicker.rewind(node)
    return _NEXT_MOVE


@micropython.viper
def _request_search(node: ptr16, search: int, depth: int):  # type: ignore[no-untyped-def]
    node[CHILD_SEARCH] = search
    ptr16(int(node) + FRAME_SIZE)[DEPTH] = depth


@micropython.viper
def _set_child_window(node: ptr16, child: ptr16):  # type: ignore[no-untyped-def]
    child[BETA] = FLIP - node[ALPHA]
    if node[CHILD_SEARCH] == _FULL_WINDOW:
        child[PV_NODE] = node[PV_NODE]
        child[ALPHA] = FLIP - node[BETA]
    else:
        child[PV_NODE] = 0
        child[ALPHA] = child[BETA] - 1


@micropython.viper
def _open_child(node: ptr16):  # type: ignore[no-untyped-def]
    """Give the child its window, its node type and its place on the move stack."""
    child = ptr16(int(node) + FRAME_SIZE)
    child[HEIGHT] = node[HEIGHT] + 1
    child[MOVES_START] = node[MOVES_END]
    _set_child_window(node, child)
    child[CUT_NODE] = 1 if node[CHILD_SEARCH] == _REDUCED else 1 ^ (node[CUT_NODE] | child[PV_NODE])


@micropython.viper
def _back_up(state: ptr32, node: ptr16, tt: ptr16) -> int:
    """Take in the child's score, or search it again."""
    child = ptr16(int(node) + FRAME_SIZE)
    score = FLIP - child[BEST_SCORE]
    search = node[CHILD_SEARCH]

    # Re-search, at full depth and then with the full window
    if score > node[ALPHA] and (
        search == _REDUCED or (search == _ZERO_WINDOW and score < node[BETA])
    ):
        _request_search(node, search - 1, node[NEW_DEPTH])
        return _DESCEND
    unmake(state)

    # Null-move cutoff, whose mate score is unproven
    if search == _NULL_MOVE:  # unlikely
        if score >= node[BETA]:
            node[BEST_SCORE] = node[BETA] if score > MATE_IN_MAX else score
        return _NEXT_MOVE

    # New best move
    if score > node[BEST_SCORE]:
        node[BEST_SCORE] = score
    if score > node[ALPHA]:
        node[ALPHA] = score
        node[BEST_MOVE] = child[MOVE]
        if not node[HEIGHT]:  # unlikely
            state[ROOT_MOVE] = child[MOVE]
            state[ROOT_SCORE] = score

        # Beta cutoff by a quiet move: update killers and histories
        if score >= node[BETA] and node[DEPTH] and not child[CAPTURED]:
            history.update_quiet_histories(state, node, child, tt)
    return _NEXT_MOVE


@micropython.viper
def _finish(state: ptr32, node: ptr16, tt: ptr16):  # type: ignore[no-untyped-def]
    """After a beta cutoff or the last move."""
    # Checkmate or stalemate
    if not node[BEST_SCORE]:  # unlikely
        node[BEST_SCORE] = MATED + state[PLY] if node[CHECKER] else ZERO

    # Fail-low bonus, for the quiet move that led here
    if node[DEPTH] and node[BEST_SCORE] < node[BETA] and not node[BEST_MOVE] | node[CAPTURED]:
        history.fail_low_bonus(state, node)

    # Correction history, and the transposition table's entry
    corrections.update(state, node, tt)
    transposition.store(state, node, tt)
