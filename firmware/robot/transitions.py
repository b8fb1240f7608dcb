"""The state machine of the open request."""

from base.events import PLACED

from robot.requests import (
    BOOTED,
    BOOTED_SEEN,
    BY_HAND,
    CLEAR,
    CODES,
    CONTRADICTED,
    CUT_SHORT,
    DONE,
    DOUBT,
    FINISH,
    FIX,
    HALF_MADE,
    LEFT_BEHIND,
    MOVE,
    NO_CARRIAGE,
    NO_FEED,
    NO_PATH,
    NO_PIECE,
    NO_PLACE,
    NONE,
    PARKING,
    PLACE_UNSURE,
    PROMOTED,
    PROMOTION,
    REFILL,
    REMOVE,
    REPLANNED,
    REPLANNED_SEEN,
    RESUMED,
    STOPPED,
    SUPPLY,
    TABLE,
    TABLE_UNKNOWN,
    UNFINISHED,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from robot.scene import Scene

WATCHFUL = (NONE, FIX, PROMOTION, FINISH)  # a move may still be made by hand
_CHORES = (REMOVE, SUPPLY, REFILL, MOVE, BY_HAND)
_UNHARMED = WATCHFUL + (TABLE, UNFINISHED)  # nothing is asked that a fresh look could not tell
_PLACES_KNOWN = _UNHARMED + _CHORES + (PARKING,)
_ANY = _PLACES_KNOWN + (CLEAR, DOUBT)

# An event, the states in which it counts, and the state that follows. In others it changes nothing.
TRANSITIONS = (
    (NO_PLACE, (NONE,), REMOVE),
    (NO_PIECE, (NONE,), SUPPLY),
    (NO_FEED, (NONE,), REFILL),
    (NO_PATH, (NONE,), MOVE),
    (NO_CARRIAGE, (NONE, TABLE, UNFINISHED), BY_HAND),
    (PLACE_UNSURE, (NONE,), PARKING),
    (STOPPED, (NONE,), UNFINISHED),
    (CUT_SHORT, (NONE,), DOUBT),
    (DONE, _ANY, NONE),
    (RESUMED, (NONE, TABLE, UNFINISHED, PARKING), NONE),
    (CONTRADICTED, WATCHFUL, FIX),
    (PROMOTED, WATCHFUL, PROMOTION),
    (HALF_MADE, WATCHFUL, FINISH),
    (REPLANNED, (NONE, UNFINISHED, PARKING), NONE),
    (REPLANNED, _CHORES + (TABLE, FIX, PROMOTION, FINISH), TABLE),  # it may have been half done
    (REPLANNED, (DOUBT,), DOUBT),
    (REPLANNED_SEEN, WATCHFUL + _CHORES + (UNFINISHED, PARKING), NONE),  # each step looks first
    (REPLANNED_SEEN, (TABLE,), TABLE),
    (REPLANNED_SEEN, (DOUBT,), DOUBT),
    (BOOTED, _UNHARMED, TABLE),
    (BOOTED_SEEN, _UNHARMED, NONE),
    (LEFT_BEHIND, _PLACES_KNOWN, TABLE),
    (TABLE_UNKNOWN, _ANY, CLEAR),
)


def transition(scene: Scene, event: int, handed: int = 0) -> bool:
    """Gives whether the event counts. `placed` will then declare the first `handed` steps done."""
    for each, states, following in TRANSITIONS:
        if each == event and scene.request in states:
            scene.request = following
            scene.table.handed = handed if following else 0
            if scene.asked and not following:
                scene.asked = ""
                scene.report("event placed", PLACED)
            return True
    return False


def take_up(scene: Scene, code: str, handed: int) -> None:
    """Start from the state that was saved."""
    scene.request, scene.table.handed = CODES.split("/").index(code), handed
