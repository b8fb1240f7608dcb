"""What the search keeps in the board's buffer: its slots, its small tables, and each node's frame.

Scores are for the side to move, and biased so that they are never negative:

    0 .. MATED + ply .. LOST ...... ZERO ...... WON .. FLIP - MATED - ply .. FLIP
         is mated                centipawns            gives mate

`FLIP - score` is the same score seen by the other side.
"""

from chess0x88 import SEARCH_FIELDS, SEARCH_SLOTS, SEARCH_TABLES
from micropython import const

ZERO = const(0x4000)
FLIP = const(2 * ZERO)
MATE = const(16000)  # unbiased, with no ply to go
MATED = const(ZERO - MATE)
MATE_PLIES = const(100)
LOST = const(MATED + MATE_PLIES)
WON = const(FLIP - LOST)

# Slots. The engine writes them, and the search CHOICE and SCORE.
PAIRS = const(SEARCH_SLOTS)  # of entries in the hash table
AGE = const(PAIRS + 1)  # of this search, already shifted into place
SELECTIVE = const(AGE + 1)  # 0 for a plain alpha-beta that prunes nothing on a guess
LEARNING = const(SELECTIVE + 1)  # 0 if the hash table has no room for corrections and sequels
EVALUATION = const(LEARNING + 1)  # what the weights are: TABLES, NETWORK or COARSE
FIFTY = const(EVALUATION + 1)  # the halfmove count that is a draw
CHOICE = const(FIFTY + 1)  # the best root move so far
SCORE = const(CHOICE + 1)  # its score, or the root's when the search ends

# Small tables, as byte offsets.
VALUES = const(SEARCH_TABLES)  # by kind, 16 bits: what it counts for in exchanges and margins
LOGS = const(VALUES + 16)  # by n: 16 ln n
LOGS_SIZE = const(64)

# A frame's halfwords. A Cortex-M0+ reaches the first 32 in one instruction: they are the busiest.
ALPHA = const(SEARCH_FIELDS)
BETA = const(ALPHA + 1)
DEPTH = const(BETA + 1)  # 0 in quiescence
HEIGHT = const(DEPTH + 1)  # plies from the root
PRINCIPAL = const(HEIGHT + 1)  # the window was open when the node began
FOE_KING = const(PRINCIPAL + 1)  # its square
LOSING = const(FOE_KING + 1)  # moves from FIRST to here are captures put off; the quiet ones follow
END = const(LOSING + 1)  # of the node's part of the move stack
CURSOR = const(END + 1)  # the stage's next move
LIMIT = const(CURSOR + 1)  # the end of the stage's moves
STAGE = const(LIMIT + 1)
HASH_MOVE = const(STAGE + 1)
KILLER = const(HASH_MOVE + 1)  # two: quiet moves that cut off at this ply
STATIC = const(KILLER + 2)  # the evaluation; 0 in check
PATIENCE = const(STATIC + 1)  # after this many moves, quiet ones must give check
TRIED = const(PATIENCE + 1)  # legal moves so far
BEST = const(TRIED + 1)  # score so far; when the node is left, its result
BEST_MOVE = const(BEST + 1)  # 0 until a move beats alpha
WAITING = const(BEST_MOVE + 1)  # what the search below is
FIRST = const(WAITING + 1)  # the node's part of the move stack starts here
LAST_STAGE = const(FIRST + 1)
IMPROVING = const(LAST_STAGE + 1)  # the evaluation is no lower than two plies ago
FULL_DEPTH = const(IMPROVING + 1)  # of the search below, unreduced
MOVE_CELL = const(FULL_DEPTH + 1)  # of the last move's correction; 0 if it has none
CUTTING = const(MOVE_CELL + 1)  # it is expected to be cut off
BAR = const(CUTTING + 1)  # above LOST, the score for a trial; else the hash move's extra plies
OWN_DEPTH = const(BAR + 1)  # while a trial has another in DEPTH; else 0

TEACHING_DEPTH = const(8)  # deeper searches teach no more than this one
MOST_MOVES = const(280)  # room that a node may need on the move stack

# Stages of handing out moves.
TRY_HASH = const(1)
TRY_CAPTURES = const(2)
TRY_KILLER = const(3)  # and 4
TRY_QUIETS = const(5)
TRY_LOSING = const(6)

# The evaluations.
TABLES = const(0)
NETWORK = const(1)
COARSE = const(1 << 10)  # the network with coarse rows; a bit that no feature has
