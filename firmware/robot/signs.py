"""What pieces can say that is not a move: take moves back, or end the game."""

from table.places import EMPTY, SQUARES, mismatches

from robot.requests import CONTRADICTED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from robot.hand import Choices, Earlier, Hand
    from robot.scene import Scene

USUAL_START = b"RNBQKBNR" + b"P" * 8 + b"." * 32 + b"p" * 8 + b"rnbqkbnr"

_MOST_WRONG = 12  # squares; with more, the person is setting pieces up
_MOST_PLIES = 4  # at one go; with a pause between them, any number can be taken back
_LIGHT_CENTRE = (28, 35)  # e4 and d5
_CENTRE = _LIGHT_CENTRE + (27, 36)
_SCORES = ("0-1", "1/2-1/2", "1-0")  # by the kings on light squares


def shows(hand: Hand, now: bytearray, wanted: bytes | bytearray) -> bool:
    """Whether the right squares are occupied, and every replaced piece was lifted."""
    replaced = {at for at in range(SQUARES) if EMPTY != now[at] != wanted[at] != EMPTY}
    wrong = mismatches(hand.reading, wanted) or hand.miscoloured(wanted)
    return replaced.issubset(hand.lifted) and not wrong


def read(
    scene: Scene, hand: Hand, wrong: list[int], choices: Choices, earlier: Earlier
) -> str | None:
    """The command, if the `wrong` squares spell one."""
    table = scene.table
    layouts = earlier(_MOST_PLIES) if len(wrong) <= _MOST_WRONG else None
    if layouts is None:
        return None
    now = table.pieces if table.steps else table.layout  # in which no pawn stands in
    for plies, layout in enumerate(layouts, 1):
        if shows(hand, now, layout):
            hand.made, hand.set_up = [], layout
            return "undo %d" % plies

    kings = [at for at in range(SQUARES) if now[at] in b"Kk"]
    placed = [at for at in _CENTRE if hand.reading[at] and (now[at] == EMPTY or at in hand.lifted)]
    gone = [at for at in kings if at in hand.lifted and (at in _CENTRE or at in wrong)]
    others = [at for at in wrong if at not in kings and at not in _CENTRE]
    if len(gone) != 2 or len(placed) != 2 or others or not any(choices()):
        return None
    from robot import asks

    asks.ask(scene, CONTRADICTED)  # the kings are not where the game has them
    return "declare " + _SCORES[len([at for at in placed if at in _LIGHT_CENTRE])]
