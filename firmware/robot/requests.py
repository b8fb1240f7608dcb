"""The open request, of which there is at most one: its states, and what can happen to it.

transitions.py has the table, and is the only place that changes the state.
"""

from micropython import const

# States, in the order of CODES
NONE = const(0)
REMOVE = const(1)  # these four: the next steps are beyond the machine
SUPPLY = const(2)
REFILL = const(3)
MOVE = const(4)
CLEAR = const(5)  # the table must be emptied and set
DOUBT = const(6)  # a halt, an alarm or a power cut left pieces between places
PARKING = const(7)  # a hand has been at places that the machine must now use
TABLE = const(8)  # these two: `placed` says that a person did all steps, `resume` starts them
UNFINISHED = const(9)
FIX = const(10)  # the sensors contradict the game
PROMOTION = const(11)  # the sensors show half a choice
BY_HAND = const(12)  # there is no gantry, so every step is a person's
FINISH = const(13)  # the sensors show half a castling or a capture

# As `ask` and the saved game name them
CODES = "/remove/supply/refill/move/clear/doubt/parking/table/unfinished/fix/promotion/hand/finish"

# Events at work
NO_PLACE = const(20)
NO_PIECE = const(21)
NO_FEED = const(22)
NO_PATH = const(23)
PLACE_UNSURE = const(24)
STOPPED = const(25)  # with steps left, and no piece on its way
CUT_SHORT = const(26)  # with a piece on its way
NO_CARRIAGE = const(27)

# Events from the person
DONE = const(30)  # by `placed`, the button or the sensors
RESUMED = const(31)
CONTRADICTED = const(32)
PROMOTED = const(33)
HALF_MADE = const(34)

# Events from the game and from a boot; SEEN where the squares have sensors
REPLANNED = const(40)
REPLANNED_SEEN = const(41)
BOOTED = const(42)
BOOTED_SEEN = const(43)
LEFT_BEHIND = const(44)  # the game went on without this table
TABLE_UNKNOWN = const(45)  # its record is gone, or is of other pieces or places
