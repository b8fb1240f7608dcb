"""What the gantry reports, and why it refuses: facts 1000 to 1199, each with its fields."""

from micropython import const

# Moving
JOG_ARGUMENTS = const(1000)
BAD_DISTANCE = const(1001)  # least and most mm
JOG_TOO_LONG = const(1002)  # the travel's width and depth
OUT_OF_RANGE = const(1003)  # x and y; least and most x; least and most y
NO_GANTRY = const(1004)
POSITION = const(1005)  # the point, or None
POSITION_UNKNOWN = const(1006)
MOTORS_RELEASED = const(1007)
LOST_STEPS = const(1008)  # of motors A and B; the mm that they come to
COOLING = const(1009)  # the coil; seconds
SPEED_NOT_REACHED = const(1010)  # mm/s asked and reached; the top steps/s; one of the three below
TRAVEL_NOT_REACHED = const(1011)  # the same
TRAVEL_FOLLOWS_SPEED = const(1012)  # the travel_speed that it had
BY_TIMER = const(0)
BY_CHIP = const(1)
BY_LATE_TICKS = const(2)

# Alarms, and their causes
ALARM = const(1020)  # its code and its cause
TRIPPED = const(1021)  # the same, for the command that it ends
ALARM_STANDS = const(1022)  # its code
CAUSE_REMAINS = const(1023)  # the cause
COIL_OVERDUE = const(1024)  # the coil
ESTOP_PRESSED = const(1025)
SUPPLY_OFF = const(1026)
SWITCH_HIT = const(1027)
SWITCH_MISSING = const(1028)  # the axis; mm searched
SWITCH_STUCK = const(1029)  # the axis; mm backed off

# Calibration
STEP_HELP = const(1100)  # its word, and what follows that
STEP_USAGE = const(1101)  # the same
NO_SUCH_STEP = const(1102)
INPUTS = const(1103)  # each input's name, and whether it is on
BAD_PART = const(1104)  # the choices, as for the next two
BAD_MOTOR = const(1105)
BAD_WAY = const(1106)
BAD_BELT_DISTANCE = const(1107)  # least and most mm
BAD_SQUARE = const(1108)
NOT_ONE_SENSOR = const(1109)  # the closed channels
SENSOR_MAPPED = const(1110)  # the square; its channel
NOT_HOMED = const(1111)
POINTS = const(1112)  # how many there are
TOO_MANY_POINTS = const(1113)  # how many there may be
POINTS_TOO_CLOSE = const(1114)
POINTS_DISAGREE = const(1115)  # by how many mm
FIT_ABSURD = const(1116)  # the axis; its scale and skew
CALIBRATED = const(1117)  # each setting's text, by its key; the worst point's mm
CHANNELS = const(1118)  # those that are closed
CHECKS = const(1119)  # each step of the wizard, and whether it has passed
BAD_CHECK = const(1120)  # the choices
NO_TRIAL = const(1121)
TRIAL_NEEDS_LEASE = const(1122)
