"""Decides how far the remembered table can be trusted: after a boot, and before rearranging it."""

from base.errors import Refused
from base.events import UNASKED_FAULT
from base.heap import TemporaryImports
from table.places import EMPTY, HAND, SQUARES
from table.record import VERSION

from robot.requests import (
    BOOTED,
    BOOTED_SEEN,
    CLEAR,
    CONTRADICTED,
    CUT_SHORT,
    DOUBT,
    FINISH,
    FIX,
    LEFT_BEHIND,
    PROMOTION,
    REPLANNED,
    REPLANNED_SEEN,
    STOPPED,
    TABLE_UNKNOWN,
)
from robot.transitions import take_up, transition

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from base.types import Json
    from table.record import Table

    from robot.scene import Scene

_SPARES = (b"", b"Q", b"q", b"Qq")


def restore(scene: Scene, state: Json, layout: bytes, kit: str, fresh: bool) -> None:
    """Take up a saved state, and open a request about whatever may have changed since."""
    if scene.table.places.sensed and not scene.hand:
        fault = Refused(
            "sensors",
            "the analog sensors are not read until their levels have been learnt: "
            "run `mcuchess calibrate sensors`",
        )
        scene.report("note %s" % fault, UNASKED_FAULT, fault)
    known = state and state["version"] == VERSION
    if known:
        scene.paused = "gantry" not in state  # else the power has stayed on
        if scene.table.kit != state["kit"]:
            _set_afresh(scene, b"", state["kit"])
    if known and state["places"] == scene.table.signature:
        _take_up(scene, state)
        if scene.table.layout != layout or kit != scene.table.kit:
            transition(scene, LEFT_BEHIND)
            _replan(scene, layout, kit, True)
        elif scene.paused or scene.request in (FIX, PROMOTION, FINISH):
            _look_again(scene)
        return

    table = _set_afresh(scene, layout, kit)
    if known:
        _move_house(scene, state)
    elif fresh and not state and kit == "chess":
        _take_as_set(table, False)
    else:
        transition(scene, TABLE_UNKNOWN, len(table.steps))


def arrange(
    scene: Scene, layout: bytes, kit: str, stand_ins: bool, save: Callable[[], None]
) -> None:
    """Plan the way to `layout` and save it; only then is anything asked."""
    _replan(scene, layout, kit, stand_ins)
    save()
    if scene.request or stand_ins:
        from robot import asks

        asks.name_stand_ins(scene, scene.table.steps)
        if scene.request:
            asks.announce(scene)


def _take_up(scene: Scene, state: Json) -> None:
    table = scene.table
    if state.get("turned"):
        from robot import turning

        turning.turn(scene)
    table.pieces = bytearray(state["pieces"].encode())
    table.layout = bytearray(state["layout"].encode())
    steps = bytes.fromhex(state["steps"])
    table.steps = [(steps[at], steps[at + 1], steps[at + 2]) for at in range(0, len(steps), 3)]
    table.unsure = set(state["unsure"])
    table.used = not state.get("untouched")
    take_up(scene, state["request"], state["handed"])
    if table.steps:
        transition(scene, CUT_SHORT, len(table.steps))


def _look_again(scene: Scene) -> None:
    """Anything may have happened since the last look, and no sensor sees the parking."""
    table, hand = scene.table, scene.hand
    if not hand:
        transition(scene, BOOTED, len(table.steps))
    elif transition(scene, BOOTED_SEEN):
        table.unsure.update(table.parked())
        if hand.mismatches(table.pieces):
            transition(scene, CONTRADICTED)
        elif table.steps:
            transition(scene, STOPPED, len(table.steps))


def _set_afresh(scene: Scene, layout: bytes, kit: str) -> Table:
    """Lay an empty table, and plan for a person to set it."""
    with TemporaryImports():
        if scene.table.turned:
            from robot import turning

            turning.turn(scene)
        from table.laying import lay

        table = scene.table = lay(scene.dimensions, kit)
    table.layout = bytearray(layout)
    table.steps = [(HAND, at, piece) for at, piece in enumerate(layout) if piece != EMPTY]
    for at, piece in sorted(table.places.stock.items()):
        if at in table.places.presumed:  # nobody is asked for a piece that they may not have
            table.pieces[at] = piece
        else:
            table.steps.append((HAND, at, piece))
    return table


def _take_as_set(table: Table, used: bool) -> None:
    """A builder is still describing the table, so nothing is asked."""
    table.finish(len(table.steps))
    table.used = used


def _move_house(scene: Scene, state: Json) -> None:
    """The places beside the board were changed, so a person must move what was on them."""
    table, kit = scene.table, scene.table.kit
    parked = list(state["pieces"][SQUARES:].replace(".", "").encode())
    at_rest = state["pieces"][:SQUARES].encode() == table.layout and not state["request"]
    at_rest = at_rest and not state.get("turned")
    if "gantry" in state and at_rest and kit == "chess" and bytes(parked) in _SPARES:
        _take_as_set(table, not state.get("untouched"))
        if parked:  # the spares may still stand where their places were
            table.unsure.update(table.parked())
        return
    # A second queen is a spare. It goes to its own place, or if it has none any more, is no more.
    spares = [queen for queen in b"Qq" if state["pieces"].count(chr(queen)) > 1]
    stock = list(table.places.stock.values())
    for piece in stock + [queen for queen in spares if queen not in stock]:
        if piece in parked:
            parked.remove(piece)
    free = [place for place in table.places.stores if place not in table.places.stock]
    if kit == state["kit"]:
        table.steps += [(HAND, place, piece) for place, piece in zip(free, parked)]
    transition(scene, TABLE_UNKNOWN, len(table.steps))


def _replan(scene: Scene, layout: bytes, kit: str, stand_ins: bool) -> None:
    """Replace the steps by those that lead to `layout`, with a request if they rest on a guess."""
    table, hand = scene.table, scene.hand
    scene.paused = False
    if hand:
        hand.end_slide()
    if kit != table.kit or scene.request == CLEAR:
        transition(scene, TABLE_UNKNOWN, len(_set_afresh(scene, layout, kit).steps))
        return

    if hand and hand.take([]) and not hand.mismatches(layout):  # the person has set a start up
        from robot import answers

        _head_for(scene, hand.set_up, stand_ins)
        answers.seen(scene, len(table.steps))
        if layout == hand.set_up:
            return
    _head_for(scene, layout, stand_ins)
    transition(scene, REPLANNED_SEEN if hand else REPLANNED, len(table.steps))


def _head_for(scene: Scene, layout: bytes, stand_ins: bool) -> None:
    """Pieces in doubt stay in doubt, so their steps stay too."""
    table = scene.table
    kept = table.handed if scene.request == DOUBT else 0
    with TemporaryImports():
        from table import rearrange

        steps = rearrange.plan(table.places, table.after(kept), layout, stand_ins)
    table.steps = table.steps[:kept] + steps
    table.layout = bytearray(layout)
