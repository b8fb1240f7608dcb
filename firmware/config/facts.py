"""What the settings report, and why one is refused: facts, each with its fields."""

from micropython import const

VALUE = const(500)  # key, text
SETTING = const(501)  # key, text, rule, origin, help
ECHO_SETTING = const(502)  # on or off
NEEDS_KEY = const(503)
NEEDS_KEY_AND_VALUE = const(504)
UNKNOWN_KEY = const(505)  # key
KEY_NEEDS_PROFILE = const(506)  # key
KEY_IS_NOT_TEMPORARY = const(507)  # key
NOT_A_CHOICE = const(508)  # key, the choices
NOT_WHOLE = const(509)  # key, least, most
NOT_WHOLE_OR_WORD = const(510)  # key, the word, least, most
NOT_A_NUMBER = const(511)  # key, least, most
NOT_A_NUMBER_OR_WORD = const(512)  # key, the word, least, most
BAD_VALUE = const(513)  # key, its parser's reason
NO_SUCH_PROFILE = const(514)  # those that there are, with commas
UNKNOWN_PROFILE_KEY = const(515)  # profile, key
TOO_MUCH_STAGED = const(516)
SETTINGS_NOT_SAVED = const(517)  # the OSError
CUTS_OWN_LINK = const(518)
UART_FAILED = const(519)  # its number, the exception
FIGURES_MISSING = const(520)  # profile, the keys
COMMA_IN_NUMBER = const(540)  # key, its text with a point, and with nothing, for the comma

# A machine's pins and profile. A parser raises ValueError with the fact that is its reason.
NOT_PINS = const(1300)
PIN_COUNT = const(1301)  # key, how many it takes, and for what or ""
PIN_TAKEN = const(1302)  # key, GPIO, the other key
PIN_NOT_FREE = const(1303)  # key, GPIO, chip, the runs of free GPIOs
PIN_SERVES_MEMORY = const(1304)  # key, GPIO
PIN_INPUT_ONLY = const(1305)  # key, GPIO, chip; as for the next two
PIN_UNSTEADY = const(1306)
PIN_LOW_AT_BOOT = const(1307)
CHIP_UNKNOWN = const(1308)  # its name, those that are known
UART_PINS_SAME = const(1309)  # the GPIO
UART_IS_CONSOLE = const(1310)
NO_THIRD_UART = const(1311)
UART_PIN_UNFIT = const(1312)  # the UART, key, the GPIOs that fit
WIRING = const(1320)  # one of the cautions below, as a reply
WIRING_NOTE = const(1321)  # the same, unasked
COIL_ACTIVE_LOW = const(1322)  # key, GPIO; as for the next three
NEEDS_PULL_UP = const(1323)
NEEDS_PULL_DOWN = const(1324)
ERRATUM_E9 = const(1325)
NO_PROFILE_FILE = const(1330)  # its name
PROFILE_LINE = const(1331)  # its name, the line's number, one of the faults below
BAD_LINE_ENDS = const(1332)
NOT_ASCII = const(1333)
NOT_KEY_AND_VALUE = const(1334)
BAD_CHIP = const(1335)  # the chips
KEY_TWICE = const(1336)  # key, the earlier line
PIN_NOT_INVERTIBLE = const(1340)
NOT_EXPANDERS = const(1341)
PIN_SHARED_UNLIKE = const(1342)  # key, GPIO, the other key
MICROSTEPS_UNFIT = const(1343)  # the lines' key, the chip, the microsteps that they can choose
MICROSTEP_PINS_ARE_ADDRESS = const(1344)  # key
UART_TAKEN = const(1345)  # its number
SAME_ADDRESS = const(1346)
CURRENT_TOO_HIGH = const(1347)  # the most milliamperes

# A machine's dimensions
TRAVEL_TOO_SHORT = const(1400)  # the axis
SWITCH_MISPLACED = const(1401)  # the axis; whether at its high end; whether only just inside
MARK_MISPLACED = const(1402)  # the axis
RATING_TOO_LOW = const(1403)  # magnet or lift
NOT_A_PLACE = const(1404)
PLACE_TOO_FAR = const(1405)  # least and most squares
PLACE_ON_BOARD = const(1406)  # its text
TOO_MANY_PLACES = const(1407)  # the most
NOT_A_MAP = const(1408)
PIECES_TOO_WIDE = const(1409)
PLACES_OVERLAP = const(1410)  # the keys; file and rank
PLACES_SCATTERED = const(1411)  # the keys
PLACE_OUT_OF_REACH = const(1412)  # its name, its x and y, the travel's bounds
LANE_OUT_OF_REACH = const(1413)  # the limit's key, and where the lane is
INNER_SWITCH_MISPLACED = const(1414)  # the axis, the most mm inside
BIN_AMONG_PLACES = const(1415)  # the key; file and rank

# Display, keys and lights
NOT_AN_ADDRESS = const(1460)
ADDRESS_TAKEN = const(1461)  # the address
KEYS_INCOMPLETE = const(1462)
NOT_A_LIGHTS_MAP = const(1463)  # the most LEDs
LIGHT_OFF_BOARD = const(1464)
MATRIX_TOO_LARGE = const(1465)
LIGHTS_NEED_CURRENT = const(1466)  # how many there are; the least mA
NO_LIGHTS = const(1467)
BAD_LIGHT = const(1468)  # least and most
BAD_LIGHT_PLACE = const(1469)  # the last place
LIGHT = const(1470)  # its number, how many there are, its place
