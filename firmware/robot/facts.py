"""What the robot reports, and why it refuses: facts 1200 to 1299, each with its fields.

A piece is its letter's code, and a place its name. A chore is (piece, from where, to where), with
"" for the person's own hand and EMPTY for any piece.
"""

from micropython import const

# At work
CARRIAGE = const(1200)  # x and y in hundredths of a square; whether magnet and lift are on
PROGRESS = const(1201)  # pieces moved so far, and in all
STAND_IN = const(1202)  # the pawn's square; the piece that it plays
RETRY = const(1203)  # the piece's place
NOT_PICKED_UP = const(1204)  # the same
DROPPED = const(1205)  # the place that the piece was bound for
SPARE_UNCONFIRMED = const(1206)  # its place; the piece

# Requests
ASK = const(1210)  # its code, then one of the next three and its fields
DO_CHORES = const(1211)  # the code; the first few chores
SENSORS_DISAGREE = const(1212)  # the fields of WRONG_SQUARES
CHOOSE_PROMOTION = const(1213)  # the moves
WRONG_SQUARES = const(1214)  # the first few, each with its right piece; how many there are
CHORE = const(1215)  # the chore
PLACED = const(1216)
WAITING = const(1217)  # what was asked
BAD_PLACED = const(1218)  # the choices

# Replies
NO_SENSORS = const(1220)
SENSORS = const(1221)  # 1 or 0 for each square
PARKING_LIST = const(1222)  # (place, piece) for each piece beside the board
STATUS_CARRIAGE = const(1223)  # its point, or None
STATUS_COILS = const(1224)  # those that are on
STATUS_PARKED = const(1225)  # as for PARKING_LIST
STATUS_UNREACHED = const(1226)  # how many places
STATUS_LOCKED = const(1227)  # the alarm's code
STATUS_CHORE = const(1228)  # the chore
STATUS_WAITING = const(1229)  # what was asked
STATE_PARKED = const(1230)  # as for PARKING_LIST
STATE_CARRIAGE = const(1231)  # a CARRIAGE
STATE_LOCKED = const(1232)  # the alarm's code
STATE_CHORE = const(1233)  # the chore
STATUS_PRESUMED = const(1234)  # the places

# By hand, and the display
TURNED = const(1250)  # whether the board now is
CANNOT_TURN = const(1251)
BAD_SCORE = const(1252)  # the choices
DISPLAY_SILENT = const(1253)
STATUS_NO_GANTRY = const(1254)
GANTRY_OFF = const(1255)

FEW_CHORES = const(3)  # a list of up to this many is repeated in the request itself
