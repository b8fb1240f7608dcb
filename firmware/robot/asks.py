"""Tells the person what the table needs."""

from base.events import ASK, CHORE, STAND_IN
from micropython import const
from table.places import HAND, SQUARES

from robot import chores
from robot.requests import FIX, NO_FEED, NO_PIECE, NO_PLACE, PLACE_UNSURE, PROMOTION
from robot.transitions import WATCHFUL, transition

TYPE_CHECKING = False
if TYPE_CHECKING:
    from table.places import Step

    from robot.chores import Chore
    from robot.scene import Scene

_FEW_CHORES = const(3)  # a list of up to this many is repeated in the request itself
_REQUESTS = {
    "remove": "no place is free beside the board: %s, then send placed",
    "supply": "the table lacks a piece: %s, then send placed",
    "refill": "the feed places are empty: %s, then send placed",
    "move": "there is no clear path: %s, then send placed",
    "clear": "clear the table and %s, then send placed",
    "doubt": "pieces may have stopped on their way: %s, then send placed",
    "parking": "check the places beside the board: %s, then send placed",
    "table": "%s, then send placed; or, if nothing was touched, send resume to have it done",
    "hand": "this board moves no piece itself: %s",
    "finish": "the move is half made: %s",
    "unfinished": "send resume and the machine finishes; or %s, then send placed",
}


def ask(scene: Scene, event: int, handed: int = 0) -> None:
    """Open the request that an event leads to, and say it."""
    if transition(scene, event, handed):
        announce(scene)


def for_next_steps(scene: Scene) -> None:
    """The next steps are a person's, or else one would use a place that is in doubt."""
    steps = scene.table.steps
    count = 0
    while count < len(steps) and HAND in steps[count][:2]:
        count += 1
    target = steps[0][1]
    event = NO_PLACE if target == HAND else NO_PIECE if target < SQUARES else NO_FEED
    ask(scene, event if count else PLACE_UNSURE, count)


def announce(scene: Scene) -> None:
    """Say the open request, after a note for each of its chores."""
    table, hand, request = scene.table, scene.hand, scene.request
    if hand and request not in WATCHFUL:
        hand.await_change()
    todo = chores.for_request(scene)
    for chore in todo:
        scene.report("note " + chores.describe(chore), CHORE, chore)

    if hand and request == FIX:
        wrong = chores.corrections(table, table.pieces, chores.suspects(hand, table))
        scene.asked = "the sensors disagree: " + wrong
    elif hand and request == PROMOTION:
        scene.asked = "send one of %s, or press the button that many times" % " ".join(hand.options)
    else:
        scene.asked = _request_text(scene.code(), todo)
    scene.report("ask %s %s" % (scene.code(), scene.asked), ASK)
    if not scene.gantry.alarm:
        scene.gantry.signals.beep()


def _request_text(code: str, todo: list[Chore]) -> str:
    if len(todo) > _FEW_CHORES:
        return _REQUESTS[code] % "do as listed (`status` repeats the list)"
    if code == "table" and not todo:
        return "check that the pieces stand as `board` and `parking` show, then send placed"
    return _REQUESTS[code] % (" and ".join(map(chores.describe, todo)) or "leave it so")


def name_stand_ins(scene: Scene, steps: list[Step]) -> None:
    """Say so when one of these steps brings a pawn that is to play another piece."""
    table = scene.table
    final = table.after(len(table.steps))
    for _, target, piece in steps:
        if target < SQUARES and piece == final[target] != table.layout[target]:
            square, played = table.places.name(target), table.layout[target]
            name = chores.piece_name(played)
            scene.report(
                "note the pawn on %s stands in for a %s" % (square, name), STAND_IN, square, played
            )
            for place in chores.presumed(table):
                if table.pieces[place] == played:
                    scene.report(
                        "note if a spare %s stands on %s, send `set spare_queens on`"
                        % (name, table.places.name(place))
                    )
