"""Alpha-beta, as an outline. Each idea has its file in kernels/, and engine/ drives the search.

It does not recurse, since a Pico's stack ends near 25 plies: a node's variables live in its frame
of the board's buffer (kernels/node.py). So it can also stop between any two nodes and go on later,
which keeps the serial link alive. It allocates nothing.
"""

import micropython
from chess0x88 import (
    CHECKER,
    FRAME_SIZE,
    HALFMOVE,
    KEPT_PLIES,
    KEYS,
    MAX_PLY,
    MOVE,
    MOVES_SIZE,
    PLY,
    TAKEN,
    frame_of,
    make,
    unmake,
)
from kernels import corrections, hashtable, history, picker, pruning, reductions, singular
from kernels.evaluate import static_score
from kernels.exchange import prize_of
from kernels.node import (
    ALPHA,
    BAR,
    BEST,
    BEST_MOVE,
    BETA,
    CHOICE,
    CUTTING,
    DEPTH,
    END,
    FIFTY,
    FIRST,
    FLIP,
    FULL_DEPTH,
    HASH_MOVE,
    HEIGHT,
    IMPROVING,
    LAST_STAGE,
    LEARNING,
    LOST,
    MATED,
    MOST_MOVES,
    OWN_DEPTH,
    PATIENCE,
    PRINCIPAL,
    SCORE,
    SELECTIVE,
    STAGE,
    STATIC,
    TRIED,
    TRY_CAPTURES,
    TRY_HASH,
    WAITING,
    WON,
    ZERO,
)
from micropython import const

# What a node does next.
_DESCEND = const(0)  # into the move that it has made, as deep as its child's DEPTH says
_GO_ON = const(1)  # to its next move
_LEAVE = const(2)  # with its result in BEST

# What a node waits for. Each search that beats alpha is repeated as the next lower kind.
_FULL = const(0)
_SCOUT = const(1)  # with a closed window
_REDUCED = const(2)  # and less depth
_PASS = const(3)  # the null move

_WEIGHTY_DEPTH = const(4)  # from which a table that is large enough should know a node


@micropython.viper
def run(state: ptr32, budget: int, table: ptr16, weights: ptr8) -> int:
    """Search on for a budget of nodes. Return what is left of it, or -1 if that was too little.

    Before the first call, the root's frame holds its window, DEPTH, HEIGHT, PRINCIPAL, CUTTING
    and FIRST.
    """
    node = ptr16(int(frame_of(state)))
    while budget:
        budget -= 1
        step = int(_enter(state, node, table, weights))
        while step != _DESCEND:
            if step == _GO_ON:
                if node[BEST] < node[BETA] and _make_next_move(state, node, table):
                    break
                if node[OWN_DEPTH]:
                    step = int(_end_trial(node))
                    continue
                _conclude(state, node, table)
            if not node[HEIGHT]:
                state[SCORE] = node[BEST]
                return budget
            node = ptr16(int(node) - FRAME_SIZE)
            step = int(_hear_from_child(state, node, table))
        _open_child(node)
        node = ptr16(int(node) + FRAME_SIZE)
    return -1


@micropython.viper
def _enter(state: ptr32, node: ptr16, table: ptr16, weights: ptr8) -> int:
    """Settle a node at once, or get ready to try its moves."""
    if node[HEIGHT]:
        node[BEST] = ZERO
        if _is_draw(state, node):
            return _LEAVE
        node[BEST] = FLIP - MATED - 1 - state[PLY]  # the quickest mate that it could give
        if node[BEST] <= node[ALPHA]:
            return _LEAVE

    bound = int(hashtable.look_up(state, node, table))
    if hashtable.settles(node, bound):
        return _LEAVE
    if not node[HEIGHT]:
        node[HASH_MOVE] = state[CHOICE]

    static = int(static_score(state, node, table, weights))
    guess = node[BEST] if hashtable.outdoes(node, bound, static) else static
    if state[PLY] >= MAX_PLY - 1 or node[FIRST] > MOVES_SIZE - MOST_MOVES:
        node[BEST] = static
        return _LEAVE

    node[BAR] = node[OWN_DEPTH] = 0
    if node[DEPTH] >= _WEIGHTY_DEPTH and node[HEIGHT] and state[SELECTIVE] and state[LEARNING]:
        if node[HASH_MOVE]:
            singular.set_bar(node, bound)
        elif node[PRINCIPAL] | node[CUTTING]:
            node[DEPTH] -= 1  # it did not matter in the last round, and has no move to start with
    picker.start(state, node)
    if node[CHECKER]:
        node[STATIC] = node[IMPROVING] = 0
        node[PATIENCE] = MOST_MOVES if node[DEPTH] else 0
        return _GO_ON
    node[STATIC] = static
    if node[DEPTH]:
        return int(_enter_main_search(state, node, guess))
    return int(_enter_quiescence(node, guess))


@micropython.viper
def _is_draw(state: ptr32, node: ptr16) -> bool:
    """By the fifty-move rule, or by a single repetition."""
    halfmoves = node[HALFMOVE]
    if halfmoves < 4:
        return False
    if halfmoves >= state[FIFTY] + (1 if node[CHECKER] else 0):
        return True
    keys = ptr32(int(state) + KEYS)
    key = keys[state[PLY]]
    earliest = state[PLY] - (halfmoves if halfmoves < KEPT_PLIES else KEPT_PLIES)
    ply = state[PLY] - 4
    while ply >= earliest and keys[ply] != key:
        ply -= 2
    return ply >= earliest


@micropython.viper
def _enter_quiescence(node: ptr16, guess: int) -> int:
    """Stand pat, or capture."""
    node[BEST] = guess
    if guess >= node[BETA]:
        return _LEAVE
    if guess > node[ALPHA]:
        node[ALPHA] = guess
    node[PATIENCE] = 0
    node[LAST_STAGE] = TRY_CAPTURES
    return _GO_ON


@micropython.viper
def _enter_main_search(state: ptr32, node: ptr16, guess: int) -> int:
    """Outside the principal line, a node that is far ahead may be cut short, or try a pass."""
    node[IMPROVING] = 1
    if node[HEIGHT] >= 2 and node[STATIC] < ptr16(int(node) - 2 * FRAME_SIZE)[STATIC]:
        node[IMPROVING] = 0
    if node[PRINCIPAL] or not state[SELECTIVE]:
        node[PATIENCE] = MOST_MOVES
        return _GO_ON
    node[PATIENCE] = int(pruning.patience(node))
    lead = guess - node[BETA]
    if lead < 0 or node[BETA] <= LOST:
        return _GO_ON
    if guess < WON and pruning.is_far_ahead(node, lead):
        node[BEST] = guess - (lead >> 1)
        return _LEAVE
    if not pruning.may_pass(state, node):
        return _GO_ON
    make(state, 0)
    _send_down(node, _PASS, int(pruning.depth_after_pass(node, lead)))
    return _DESCEND


@micropython.viper
def _make_next_move(state: ptr32, node: ptr16, table: ptr16) -> bool:
    """Find the next legal move that is worth a search, and make it."""
    if node[BAR] > LOST:
        singular.begin_trial(node)
    may_prune = state[SELECTIVE] if node[BEST] > LOST and node[HEIGHT] else 0
    late = may_prune if node[TRIED] >= node[PATIENCE] else 0
    while True:
        move = int(picker.next_move(state, node, table, late))
        if not move:
            return False
        prize = int(prize_of(state, move))
        if picker.puts_off(state, node, move, prize):
            continue
        if may_prune and pruning.leaves_out(state, node, move, prize, late):
            continue
        sound = bool(reductions.is_sound(state, node, move))
        if make(state, move):
            break
        unmake(state)

    # A move with no rival or a sound check keeps the depth, and a late one may lose more of it.
    depth = node[DEPTH]
    if node[BAR] and node[STAGE] == TRY_HASH:
        depth += node[BAR] - 1
    elif depth and not (sound and ptr16(int(node) + FRAME_SIZE)[CHECKER]):
        depth -= 1
    node[FULL_DEPTH] = depth
    _send_down(node, _SCOUT if node[TRIED] and node[DEPTH] else _FULL, depth)
    node[TRIED] += 1
    if depth > 1 and node[WAITING] and state[SELECTIVE] and node[ALPHA] < WON:
        less = int(reductions.reduction(state, node, table))
        if less > 0:
            _send_down(node, _REDUCED, depth - less if less < depth else 1)
    return True


@micropython.viper
def _end_trial(node: ptr16) -> int:
    """The other moves have met the bar or missed it: start again, with the node's own window."""
    bar = node[BETA]
    _pass_window(ptr16(int(node) - FRAME_SIZE), node)
    if singular.end_trial(node, bar):
        return _LEAVE
    picker.rewind(node)
    return _GO_ON


@micropython.viper
def _send_down(node: ptr16, search: int, depth: int):  # type: ignore[no-untyped-def]
    node[WAITING] = search
    ptr16(int(node) + FRAME_SIZE)[DEPTH] = depth


@micropython.viper
def _pass_window(node: ptr16, child: ptr16):  # type: ignore[no-untyped-def]
    child[BETA] = FLIP - node[ALPHA]
    if node[WAITING] == _FULL:
        child[PRINCIPAL] = node[PRINCIPAL]
        child[ALPHA] = FLIP - node[BETA]
    else:
        child[PRINCIPAL] = 0
        child[ALPHA] = child[BETA] - 1


@micropython.viper
def _open_child(node: ptr16):  # type: ignore[no-untyped-def]
    """Give the child its window, and its place on the move stack."""
    child = ptr16(int(node) + FRAME_SIZE)
    child[HEIGHT] = node[HEIGHT] + 1
    child[FIRST] = node[END]
    _pass_window(node, child)
    child[CUTTING] = 1 if node[WAITING] == _REDUCED else 1 ^ (node[CUTTING] | child[PRINCIPAL])


@micropython.viper
def _hear_from_child(state: ptr32, node: ptr16, table: ptr16) -> int:
    """Take in the result of the search below, or ask for a fuller one."""
    child = ptr16(int(node) + FRAME_SIZE)
    score = FLIP - child[BEST]
    search = node[WAITING]
    if score > node[ALPHA] and (search == _REDUCED or (search == _SCOUT and score < node[BETA])):
        _send_down(node, search - 1, node[FULL_DEPTH])
        return _DESCEND
    unmake(state)
    if search == _PASS:
        if score >= node[BETA]:
            node[BEST] = node[BETA] if score > WON else score  # a pass proves no mate
        return _GO_ON
    if score > node[BEST]:
        node[BEST] = score
    if score > node[ALPHA]:
        node[ALPHA] = score
        node[BEST_MOVE] = child[MOVE]
        if not node[HEIGHT]:
            state[CHOICE] = child[MOVE]
            state[SCORE] = score
        if score >= node[BETA] and node[DEPTH] and not child[TAKEN]:
            history.credit_cut_off(state, node, child, table)
    return _GO_ON


@micropython.viper
def _conclude(state: ptr32, node: ptr16, table: ptr16):  # type: ignore[no-untyped-def]
    """The node has been cut off or has run out of moves: learn from its result, and store it."""
    if not node[BEST]:
        node[BEST] = MATED + state[PLY] if node[CHECKER] else ZERO
    if node[DEPTH] and node[BEST] < node[BETA] and not node[BEST_MOVE] | node[TAKEN]:
        history.credit_unanswered(state, node)
    corrections.learn(state, node, table)
    hashtable.store(state, node, table)
