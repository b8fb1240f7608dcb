"""What the links, the console and the boot report or refuse: facts, each with its fields."""

from micropython import const

# What follows a command's word
BAD_SIDE = const(110)  # the choices
MOVES_WITHOUT_DEMO = const(111)
BAD_MOVE_COUNT = const(112)  # least, most
BAD_PLY_COUNT = const(113)  # least, most
BAD_DEPTH = const(114)  # least, most
BAD_LIMIT = const(115)  # its word, least, most
UNKNOWN_LIMIT = const(116)  # the known ones, with commas
SETUP_NEEDS_POSITION = const(117)
FEN_NEEDS_POSITION = const(118)
OUTPUTS_NEEDS_MOVE = const(119)
EXPLAIN_TAKES_SQUARE = const(120)
BAD_MODE = const(121)  # the choices
BAD_WATCH = const(122)  # the choices
NO_SUCH_COMMAND = const(123)
OTHER_MODES_COMMAND = const(124)  # the command, its mode
NEEDS_CHESSMEN = const(125)
NEEDS_ENGINE = const(126)
NEEDS_CLOCKS = const(127)
NO_MOVE_LEFT = const(128)  # the word that lists moves
ONLINE = const(129)
BAD_ONLINE = const(130)  # the choices

# Replies to programs
FEN = const(200)  # as `setup` takes it
LEGAL_MOVES = const(201)  # their names follow
HISTORY = const(202)  # the moves' names follow
NO_CLOCKS = const(203)
# Mode, person, side to move, plies, result or None, level, profile, rating or 0, online, id
STATE = const(204)
START_POSITION = const(205)  # the position
MODE = const(206)  # its name
HINT = const(207)  # coordinate, SAN
BEST = const(208)  # coordinate, SAN
BEST_AND_REPLY = const(209)  # coordinate, SAN, the expected reply
SOLVED = const(210)  # win, draw, loss or unknown
PERFT = const(211)  # the count
PERFT_STOPPED = const(212)
BENCH = const(213)  # nodes, ms, nodes a second
BENCH_STOPPED = const(214)
BENCH_NEEDS_HASH = const(215)  # KB
HEAP = const(216)  # bytes used, free and spare
LEASE_ENDED = const(217)
# INFO's fields, then the furthest ply, the hash table's thousandths in use, the line's rank or 0
FULL_INFO = const(218)

# The board about itself
READY = const(300)  # profile, mode
VERSIONS = const(301)  # profile, mode
HELP = const(302)  # a line of data/help.txt
STATUS_GAME = const(303)  # mode, plies, result or None, side to move, person
STATUS_POSITION = const(304)  # the position
STATUS_NODES = const(305)  # level, nodes
STATUS_MOVETIME = const(306)  # level, ms
STATUS_PROFILE = const(307)  # its name
STATUS_CLOCKS = const(308)  # White's seconds, Black's
STATUS_TEMPORARY = const(309)  # texts by key
LEVEL_RATING = const(310)  # level, its estimated rating
STATUS_RATING = const(311)  # the rating in force, whether it adapts
# MHz, the longest timer gap and the one allowed in µs, a flash stall in µs, a save in ms, RESERVE
TIMING = const(320)
TIMING_NEEDS_REST = const(321)
TIMING_NEEDS_FLASH = const(322)  # the OSError

# Faults of a link, of the firmware, and at boot
HALTED = const(400)
HEAP_FULL = const(401)
LINE_TOO_LONG = const(402)  # the most bytes
QUEUE_FULL = const(403)  # the most bytes
UNREADABLE = const(404)
BUG = const(405)  # the exception
UNASKED_FAULT = const(406)  # the refusal of work that no link asked for
HEAP_TOO_SMALL = const(407)
MODE_NOT_SAVED = const(408)  # the OSError
MODE_STAYS = const(409)  # the refusal
GAME_DAMAGED = const(410)
SETTINGS_DAMAGED = const(411)
WITHOUT_GAME = const(412)  # the refusal
WITHOUT_UART = const(413)  # the refusal
WITHOUT_ROBOT = const(414)  # the refusal
WITHOUT_TABLE = const(415)  # the refusal
WITH_DEFAULT = const(416)  # the refusal, the default's text
GAME_UNPLAYABLE = const(417)
