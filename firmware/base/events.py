"""The lines and refusals that the panel must recognise. Each is worded where it happens.

An event follows the line in `report(line, EVENT, *details)`, and the text in `Refused`.
"""

from micropython import const

INFO = const(1)
MOVE = const(2)  # coordinate, SAN
HINT = const(3)  # coordinate, SAN
NEW_GAME = const(4)
RESULT = const(5)
ASK = const(6)
PLACED = const(7)
ALARM = const(8)  # its cause; also a refusal that adds nothing to the alarm

# Notes, which stay on the display until a key or a hand
CHORE = const(10)  # the chore
STAND_IN = const(11)  # the pawn's square, the piece that it plays
LAMP_LIT = const(12)  # illegal moves so far
COOLING = const(13)
DRAW_DECLINED = const(14)
GAME_NOT_SAVED = const(15)
GAME_DAMAGED = const(16)
UNASKED_FAULT = const(17)  # the refusal of work that no link asked for
NOTICE = const(18)  # the words for the display

# Refusals
NOTHING_TO_UNDO = const(20)
NOTHING_OF_YOURS = const(21)
GAME_OVER = const(22)
AUTOMATON_STOPPED = const(23)
POSITION_UNKNOWN = const(24)
CAUSE_REMAINS = const(25)
WAITING = const(26)
WRONG_SQUARES = const(27)
