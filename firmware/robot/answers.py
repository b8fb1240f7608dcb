"""What a person's answer does to the table and to the open request."""

from base.errors import Refused
from base.events import CHORE, WAITING, WRONG_SQUARES
from table.places import EMPTY, HAND, SQUARES

from robot import chores
from robot.requests import DONE, FINISH, FIX, NONE, PARKING, RESUMED, TABLE, UNFINISHED
from robot.transitions import transition

TYPE_CHECKING = False
if TYPE_CHECKING:
    from robot.scene import Scene


def placed(scene: Scene) -> None:
    """The person has done as asked, or has set the whole position up."""
    table, hand = scene.table, scene.hand
    asked = table.after(table.handed)
    if hand and scene.request == FINISH and hand.mismatches(asked):
        raise Refused("table", scene.asked, WAITING)
    went_further = hand and hand.mismatches(asked) and not hand.mismatches(table.layout)
    if not went_further:
        _check_sensors(scene, asked)
    if scene.request in (NONE, PARKING):
        table.unsure = set()
    elif scene.request not in (FIX, FINISH):  # which are about the squares alone
        # It has not asked whether a piece was left on a place that should be empty.
        table.unsure = {at for at in table.unsure if table.pieces[at] == asked[at] == EMPTY}
    if went_further:  # and did the machine's steps too
        seen(scene, len(table.steps))
    else:
        _done(scene, table.handed)


def tidied_up(scene: Scene, start: bytes) -> None:
    """The pieces stand as at the start of a game."""
    from table import rearrange

    table = scene.table
    _check_sensors(scene, start)
    steps = rearrange.plan(table.places, table.after(len(table.steps)), start, False)
    table.steps += steps
    # Nobody has said where a piece went that the new game does not need, such as a spare queen.
    table.unsure = {step[1] for step in steps if step[1] in table.places.stock}
    _done(scene, len(table.steps))


def resume(scene: Scene) -> None:
    """Clear an alarm, and leave the steps to the machine; refused if they need a person."""
    table, request = scene.table, scene.request
    scene.gantry.clear()
    if table.steps and request in (TABLE, UNFINISHED, PARKING):
        scene.gantry.check()
    if not transition(scene, RESUMED):
        raise Refused("table", scene.asked, WAITING)
    if request == PARKING:
        table.unsure = set()
    scene.paused = False


def seen(scene: Scene, count: int, is_move: bool = False) -> None:
    """The sensors show `count` steps done by hand. Beside the board they have seen nothing."""
    table = scene.table
    stock, discs = table.places.stock, table.places.discs
    beside = [step for step in table.steps[:count] if max(step[:2]) >= SQUARES]
    for source, target, piece in beside:
        if SQUARES <= target < table.places.count:
            table.unsure.add(target)
        elif discs:
            table.unsure.update([place for place in stock if stock[place] == piece])
        elif is_move and SQUARES <= source < HAND:
            table.unsure.add(source)  # the pawn may have been left to stand in
        else:
            table.unsure.discard(source)
    if is_move and beside and not discs:
        for chore in chores.for_steps(table, table.steps, True):
            scene.report("note " + chores.describe(chore), CHORE, chore)
    _done(scene, count)


def _done(scene: Scene, count: int) -> None:
    scene.table.finish(count)
    transition(scene, DONE)
    if scene.hand:
        scene.hand.forget()
        if count and scene.hand.plies > 1:  # the reply has moved
            scene.hand.end_slide()


def _check_sensors(scene: Scene, pieces: bytes | bytearray) -> None:
    if scene.hand and (wrong := scene.hand.mismatches(pieces)):
        raise Refused("table", chores.corrections(scene.table, pieces, wrong), WRONG_SQUARES)
