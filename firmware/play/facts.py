"""What happens in any game: facts, each with its fields."""

from micropython import const

MOVE = const(600)  # coordinate, SAN
INFO = const(601)  # depth, centipawns, moves to mate or 0, nodes, ms, the line's moves by name
CLOCKS = const(602)  # White's ms, Black's, the side whose clock runs or None
EVAL = const(603)  # coordinate, score
RESULT = const(604)  # score, reason
NEW_GAME = const(605)  # mode, person, plies, `Game.id`, start
RANK = const(606)  # its number, its letters
FILES = const(607)
NO_ROBOT = const(608)
GAME_NOT_SAVED = const(609)  # the exception
GAME_OVER = const(610)  # score, reason
GAME_FULL = const(611)  # the most plies
NO_MOVE = const(612)
DEMO_RUNS = const(613)
NOTHING_TO_UNDO = const(614)
NOTHING_OF_YOURS = const(615)
DRAW_DECLINED = const(616)
RATING_CHANGED = const(617)  # the person's result as 1, 0 or -1, the opponent's rating now
RATING_NOT_SAVED = const(618)  # the OSError
