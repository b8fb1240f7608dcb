"""Tells the person what the table needs."""

from base.errors import Refused
from table.places import HAND, SQUARES

from robot import chores
from robot.facts import (
    ASK,
    CHOOSE_PROMOTION,
    CHORE,
    DO_CHORES,
    FEW_CHORES,
    SENSORS_DISAGREE,
    SPARE_UNCONFIRMED,
    STAND_IN,
)
from robot.requests import FIX, NO_FEED, NO_PIECE, NO_PLACE, PLACE_UNSURE, PROMOTION
from robot.transitions import WATCHFUL, happen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from table.places import Step

    from robot.scene import Scene


def ask(scene: Scene, event: int, handed: int = 0) -> None:
    """Open the request that an event leads to, and say it."""
    if happen(scene, event, handed):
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
        scene.report(CHORE, chore)

    if hand and request == FIX:
        wrong = chores.corrections(table, table.pieces, chores.suspects(hand, table))
        scene.asked = Refused(SENSORS_DISAGREE, *wrong)
    elif hand and request == PROMOTION:
        scene.asked = Refused(CHOOSE_PROMOTION, hand.options)
    else:
        scene.asked = Refused(DO_CHORES, scene.code(), todo[: FEW_CHORES + 1])
    scene.report(ASK, scene.code(), *scene.asked.args)
    if not scene.gantry.alarm:
        scene.gantry.signals.beep()


def name_stand_ins(scene: Scene, steps: list[Step]) -> None:
    """Say so when one of these steps brings a pawn that is to play another piece."""
    table = scene.table
    final = table.after(len(table.steps))
    for _, target, piece in steps:
        if target < SQUARES and piece == final[target] != table.layout[target]:
            scene.report(STAND_IN, table.places.name(target), table.layout[target])
            for place in chores.presumed(table):
                if table.pieces[place] == table.layout[target]:
                    scene.report(SPARE_UNCONFIRMED, table.places.name(place), table.pieces[place])
