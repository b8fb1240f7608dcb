"""The display's words for results, requests, alarms and refusals: short, and with what to do."""

from base.errors import Refused
from base.events import (
    ALARM,
    AUTOMATON_STOPPED,
    CAUSE_REMAINS,
    CHORE,
    COOLING,
    DRAW_DECLINED,
    GAME_DAMAGED,
    GAME_NOT_SAVED,
    GAME_OVER,
    LAMP_LIT,
    NOTHING_OF_YOURS,
    NOTHING_TO_UNDO,
    NOTICE,
    POSITION_UNKNOWN,
    STAND_IN,
    UNASKED_FAULT,
    WAITING,
    WRONG_SQUARES,
)
from robot import chores
from robot.requests import BY_HAND, FINISH, FIX, PROMOTION, UNFINISHED
from robot.signs import USUAL_START
from table.places import EMPTY

from panel.text import PIECES, piece_name, square_of, wrap

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from robot.chores import Chore

    from panel.view import View

_ALARMS = {
    "estop": "Emergency stop. Release it",
    "supply": "No motor power. Switch it on",
    "halted": "Halted. Make it safe",
    "deadline": "A coil was on too long. Let it cool",
    "limit": "I hit an endstop. Clear the way",
    "switch_missing": "No endstop found. Check its wire",
    "switch_stuck": "An endstop is stuck. Free it",
    "pickup": "I could not take the piece. Centre it",
    "dropped": "I dropped a piece. Find it",
}
_REQUESTS = {
    "remove": "No room to park.",
    "supply": "I need a piece.",
    "refill": "I need discs.",
    "move": "No way through.",
    "clear": "Clear the table.",
    "doubt": "Check these:",
    "parking": "Check parking:",
    "table": "Check the board.",
    "fix": "Put this right:",
    "hand": "Please move:",
    "finish": "Finish the move:",
}
_NOTES = {
    DRAW_DECLINED: "No draw. Play on",
    GAME_NOT_SAVED: "Game not saved. Is the flash full?",
    GAME_DAMAGED: "The saved game was damaged. This is a new one",
    COOLING: "Cooling the coil",
    NOTHING_TO_UNDO: "No move to take back",
    NOTHING_OF_YOURS: "No move of yours to take back",
    GAME_OVER: "The game is over",
    AUTOMATON_STOPPED: "Three illegal moves. Start a new game",
    POSITION_UNKNOWN: "Push the carriage to its mark, then choose Machine, Home",
    WAITING: "First do this:",
    WRONG_SQUARES: "Not right yet.",
    CAUSE_REMAINS: "Not yet.",
    ALARM: "",  # the alarm itself says all that there is to say
}
_REASONS = {
    "insufficient": "too few pieces",
    "fifty": "fifty moves",
    "four": "four in a row",
    "full": "board full",
}


def news(view: View) -> list[str]:
    """The notes, then whatever holds the game up."""
    scene = view.scene
    said = [_note(*note) for note in view.notes]
    if view.dialog:
        said.append("Press OK")
    elif alarm := scene.gantry.alarm:
        words = (
            _ALARMS.get(alarm)
            or view.cause
            or "locked motion is locked (%s); send resume when it is safe" % alarm
        )
        said.append(words + ", then press OK")
    elif view.controller.game.script and (view.over() or not scene.request):
        from panel import scripted

        said += scripted.lines(view, _result(view)[:2])
    elif view.over():
        said += _result(view)
    elif scene.request == PROMOTION:
        said += _promotion(view)
    elif scene.request == UNFINISHED:
        said += ["I had not done.", "OK: I go on"]
    elif scene.request:
        said += _request(view)
    return [line for text in said for line in wrap(text, view.columns)]


def _note(event: int, *details: Any) -> str:
    if event == UNASKED_FAULT:
        error: Refused = details[0]
        return _NOTES[error.args[2]] if error.args[2:] else str(error.args[1])
    if event == NOTICE:
        return str(details[0][0].upper() + details[0][1:])
    if event == CHORE:
        return _chore(details[0])
    if event == STAND_IN:
        return "The pawn on %s is a %s" % (details[0], PIECES[chr(details[1]).lower()].lower())
    return "Illegal move %d of 3" % details[0] if event == LAMP_LIT else _NOTES[event]


def _result(view: View) -> list[str]:
    score, reason = view.controller.game.result or ("", "")
    sides = ("White", "Black") if view.controller.mode.kit == "chess" else "XO"
    verdict = "Draw" if "/" in score else "%s wins %s" % (sides[score == "0-1"], score)
    lines = [verdict, _REASONS.get(reason, reason)]
    again = ["Set the pieces up to play again"] if view.scene.hand and view.rows > 4 else []
    return lines + (again + ["OK: menu"] * view.has_keys if view.rows > 2 else [])


def _promotion(view: View) -> list[str]:
    hand = view.scene.hand
    assert hand
    chosen = max(hand.presses - 1, 0)
    lines = [" >"[at == chosen] + PIECES[move[-1]] for at, move in enumerate(hand.options)]
    return ["Promote to"] + (lines if view.rows > len(lines) else [lines[chosen]])


def _request(view: View) -> list[str]:
    scene = view.scene
    table, hand, request = scene.table, scene.hand, scene.request
    todo = chores.for_request(scene)
    if hand and request in (BY_HAND, FIX):
        todo = [chore for chore in todo if not _done(view, chore)] or todo
    lines = [_chore(chore) for chore in todo]
    if len(todo) > 4 and table.layout == USUAL_START:
        beside = [_chore(chore) for chore in todo if chore[2][:1] in ("L", "R")]
        lines = ["Set the pieces up" + " with White far" * table.turned] + beside
    if hand and request in (BY_HAND, FIX):
        lines = lines[: max(3, view.rows - 1)]  # the next ones move up as these are done
    title = [] if request == BY_HAND and len(lines) >= view.rows else [_REQUESTS[scene.code()]]
    watched = hand and request in (BY_HAND, FIX, FINISH)
    return title + lines + ([] if watched else ["Then press OK"])


def _done(view: View, chore: Chore) -> bool:
    """Whether the sensors show it. A square that has its piece replaced was seen empty first."""
    table, hand = view.scene.table, view.scene.hand
    assert hand
    source, target = square_of(chore[1]), square_of(chore[2])
    if view.scene.request == FIX:
        return hand.steady[max(source, target)] == (target >= 0) and target not in hand.lifted
    left = source < 0 or not hand.steady[source] or source in hand.lifted
    if target < 0:
        return left
    was_free = table.pieces[target] == EMPTY or target in hand.lifted
    return left and was_free and hand.steady[target] == 1


def _chore(chore: Chore) -> str:
    piece, source, target = chore
    if not target:
        return "Take off " + source
    if source:
        return "%s %s to %s" % (PIECES[chr(piece).lower()], source, target)
    return "%s on %s" % (piece_name(piece), target)
