"""What the lights show while the robot waits for a person. It is loaded only to draw that."""

from robot.requests import FINISH, PROMOTION
from table.places import EMPTY, SQUARES

from panel.view import FROM, TO, WRONG

TYPE_CHECKING = False
if TYPE_CHECKING:
    from robot.scene import Scene


def marks(scene: Scene) -> dict[int, int]:
    if scene.request == PROMOTION:
        return {}
    return _to_finish(scene) if scene.request == FINISH else _to_put_right(scene)


def _to_finish(scene: Scene) -> dict[int, int]:
    hand, marks = scene.hand, {}
    for source, target, _ in hand.to_do if hand else ():
        marks[source] = FROM if target < SQUARES else WRONG
        marks[target] = TO
    return {square: mark for square, mark in marks.items() if square < SQUARES}


def _to_put_right(scene: Scene) -> dict[int, int]:
    """With sensors, each light goes out as its part of the request is done."""
    table, hand = scene.table, scene.hand
    now, wanted = table.pieces, table.after(table.handed)
    movers = [step[0] for step in table.steps if step[1] < SQUARES]
    marks = {}
    for square in range(SQUARES):
        if not (hand.steady[square] if hand else now[square] != EMPTY):
            if wanted[square] != EMPTY:
                marks[square] = TO
        elif wanted[square] == EMPTY or (
            EMPTY != now[square] != wanted[square] and not (hand and square in hand.lifted)
        ):
            marks[square] = FROM if square in movers else WRONG
    return marks
