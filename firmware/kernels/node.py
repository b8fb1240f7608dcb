"""What the search keeps in the board's buffer: its slots, its small tables, and each node's frame.

Scores are for the side to move, and biased so that they are never negative:

    0 .. MATED + ply .. MATED_IN_MAX .. ZERO .. MATE_IN_MAX .. FLIP - MATED - ply .. FLIP
         is mated                    centipawns                gives mate

`FLIP - score` is the same score seen by the other side.
"""

from chess0x88 import SEARCH_FIELDS, SEARCH_SLOTS, SEARCH_TABLES
from micropython import const

ZERO = const(0x4000)
FLIP = const(2 * ZERO)
MATE = const(16000)  # unbiased, with no ply to go
MATED = const(ZERO - MATE)
MATE_PLIES = const(100)
MATED_IN_MAX = const(MATED + MATE_PLIES)
MATE_IN_MAX = const(FLIP - MATED_IN_MAX)

# Slots. The engine writes them, and the search ROOT_MOVE and ROOT_SCORE.
TT_BUCKETS = const(SEARCH_SLOTS)  # in the transposition table
GENERATION = const(TT_BUCKETS + 1)  # of this search, already shifted into place
SELECTIVE = const(GENERATION + 1)  # 0 for a plain alpha-beta, with no forward pruning
CONTINUATION_SPAN = const(SELECTIVE + 1)  # bytes in which a continuation history's row may start
HAS_HISTORIES = const(CONTINUATION_SPAN)  # the same slot as a flag: 0 in too small a hash table
EVALUATOR = const(CONTINUATION_SPAN + 1)  # PSQT, NNUE or NNUE_INT8
# Where the accumulator stack is: 0 for after the weights. A searcher that shares another's weights
# has a longer buffer, and keeps here the byte offset of a stack of its own in that.
ACCUMULATORS = const(EVALUATOR + 1)
DRAW_HALFMOVES = const(ACCUMULATORS + 1)  # the halfmove clock that is a draw
ROOT_MOVE = const(DRAW_HALFMOVES + 1)  # the best so far
ROOT_SCORE = const(ROOT_MOVE + 1)  # its score, or the root's when the search ends
THREAD = const(ROOT_SCORE + 1)  # which of two this is (kernels/abdada.py); 0 if it is alone

# Small tables, as byte offsets.
VALUES = const(SEARCH_TABLES)  # by kind, 16 bits: piece values, for SEE and pruning margins
LOGS = const(VALUES + 16)  # by n: 16 ln n, for late-move reductions
LOGS_SIZE = const(64)

# A frame's halfwords. A Cortex-M0+ reaches the first 32 in one instruction: they are the busiest.
ALPHA = const(SEARCH_FIELDS)
BETA = const(ALPHA + 1)
DEPTH = const(BETA + 1)  # 0 in quiescence
HEIGHT = const(DEPTH + 1)  # plies from the root
PV_NODE = const(HEIGHT + 1)  # it began with a full window
ENEMY_KING = const(PV_NODE + 1)  # its square
BAD_CAPTURES_END = const(ENEMY_KING + 1)  # they lie from MOVES_START; the quiet moves follow
MOVES_END = const(BAD_CAPTURES_END + 1)  # of the node's part of the move stack
CURSOR = const(MOVES_END + 1)  # the stage's next move
STAGE_END = const(CURSOR + 1)  # of the stage's moves
STAGE = const(STAGE_END + 1)
TT_MOVE = const(STAGE + 1)
KILLER = const(TT_MOVE + 1)  # two killer moves
STATIC_EVAL = const(KILLER + 2)  # 0 in check
LMP_LIMIT = const(STATIC_EVAL + 1)  # after this many moves, quiet ones must give check
MOVE_COUNT = const(LMP_LIMIT + 1)  # legal moves searched so far
BEST_SCORE = const(MOVE_COUNT + 1)  # so far; when the node returns, its result
BEST_MOVE = const(BEST_SCORE + 1)  # 0 until a move beats alpha
CHILD_SEARCH = const(BEST_MOVE + 1)  # which kind of search the node is waiting for
MOVES_START = const(CHILD_SEARCH + 1)  # of the node's part of the move stack
IMPROVING = const(MOVES_START + 1)  # the static evaluation is no lower than two plies ago
NEW_DEPTH = const(IMPROVING + 1)  # of the child, unreduced
CORRECTION_INDEX = const(NEW_DEPTH + 1)  # of the last move's correction; 0 if it has none
CUT_NODE = const(CORRECTION_INDEX + 1)  # it is expected to fail high
SINGULAR_BETA = const(CUT_NODE + 1)  # above MATED_IN_MAX while a singular search is due
EXTENSION = const(SINGULAR_BETA)  # of TT_MOVE, in plies. The frame is full, so they share a field
SAVED_DEPTH = const(SINGULAR_BETA + 1)  # the node's DEPTH during a singular search; else 0

MAX_BONUS_DEPTH = const(8)  # a deeper search gives no larger history bonus
MAX_MOVES = const(280)  # room that a node may need on the move stack

# The move picker's stages.
STAGE_TT = const(1)
STAGE_GOOD_CAPTURES = const(2)
STAGE_KILLER = const(3)  # and 4
STAGE_QUIETS = const(5)
STAGE_BAD_CAPTURES = const(6)

# The evaluators.
PSQT = const(0)  # piece-square tables
NNUE = const(1)
NNUE_INT8 = const(1 << 10)  # the NNUE with 8-bit feature weights; a bit that no feature has
