"""A board that is played the other way round, with a1 where h8 was built.

Most sensors cannot tell White from Black. But a piece that is lifted alone and put down again can
be followed, and a few of those show on which side the colours have been set up.
"""

from table.places import EMPTY, SQUARES, mismatches

from robot.hand import PUT
from robot.signs import USUAL_START

TYPE_CHECKING = False
if TYPE_CHECKING:
    from table.record import Table

    from robot.hand import Hand
    from robot.scene import Scene

_LAST = SQUARES - 1


def was_set_turned(table: Table, hand: Hand, lifted: list[int]) -> bool:
    """Whether the full set now stands with White on the side that was Black's."""
    if table.kit != "chess" or mismatches(hand.reading, USUAL_START):
        return False
    if miscoloured := hand.miscoloured(USUAL_START):
        return len(miscoloured) == SQUARES // 2
    white = {at: table.pieces[at] < ord("a") for at in range(SQUARES) if table.pieces[at] != EMPTY}
    for at, is_white in white.items():
        if at not in lifted and is_white == (at < SQUARES // 2):
            return False  # it has stayed at home
    followed: dict[int, bool] = {}
    held: list[bool | None] = []
    for change in hand.trail:
        at = change % PUT
        followed.pop(at, None)
        if change < PUT:
            held.append(white.pop(at, None))
            continue
        if len(held) == 1 and held[0] is not None:
            white[at] = followed[at] = held[0]
        held = []
    votes = [followed[at] != (at < SQUARES // 2) for at in followed if hand.reading[at]]
    return sum(votes) >= max(2, 3 * (len(votes) - sum(votes)))


def turn(scene: Scene) -> None:
    """Give every square the name of the one opposite. No piece moves, and the parking stays."""
    table, hand = scene.table, scene.hand
    table.turned = not table.turned
    rows = [table.places.xs, table.places.ys, table.pieces, table.layout]
    if hand:
        hand.sensors.order = bytes([_opposite(at) for at in hand.sensors.order])
        hand.lifted = [_opposite(at) for at in hand.lifted]
        hand.steady = hand.reading = bytearray(hand.reading)
        rows.append(hand.reading)
    for row in rows:
        for at in range(SQUARES // 2):
            row[at], row[_LAST - at] = row[_LAST - at], row[at]
    table.steps = [(_opposite(one), _opposite(other), piece) for one, other, piece in table.steps]
    scene.report("event turned " + ("on" if table.turned else "off"))


def _opposite(place: int) -> int:
    return _LAST - place if place < SQUARES else place
