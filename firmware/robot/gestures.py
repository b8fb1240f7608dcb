"""What a settled table means: a move, an answer, a sign to the game, or a mistake."""

from table.places import mismatches

from robot import moves, signs
from robot.hand import DEBOUNCE_MS, PATIENCE, PUT
from robot.requests import (
    BY_HAND,
    CONTRADICTED,
    DONE,
    FINISH,
    FIX,
    HALF_MADE,
    PARKING,
    PROMOTED,
    PROMOTION,
    REFILL,
    STOPPED,
)
from robot.transitions import WATCHFUL, transition

TYPE_CHECKING = False
if TYPE_CHECKING:
    from robot.hand import Choice, Choices, Earlier, Hand
    from robot.scene import Scene

_PROMOTIONS = "qrbn"  # in the order of the button's presses
_MOST_IN_A_MOVE = 4  # squares that change; with more, the person is setting pieces up


def interpret(
    scene: Scene, hand: Hand, choices: Choices, start: bytes, earlier: Earlier
) -> str | None:
    """The command that the table spells."""
    table, request = scene.table, scene.request
    returned, hand.returned = hand.returned, []
    if len(returned) == 2 and request in WATCHFUL and not table.steps:
        moves.match(hand, set(), returned, choices)  # king and rook may have swapped squares
        if hand.made:
            hand.returned = returned if hand.confirms else []  # it is judged again at the press
            return _take(scene, hand, [], earlier)
    at_start = not mismatches(hand.reading, start)
    miscoloured = at_start and hand.miscoloured(start)
    if miscoloured or (at_start and len(hand.trail) > _MOST_IN_A_MOVE):
        from robot import turning

        if turning.was_set_turned(table, hand, hand.lifted + returned) and earlier(1) is not None:
            hand.made, hand.set_up = [], start
            return "turn"
    if request and (hand.stirred or request in WATCHFUL):
        for count in (table.handed, len(table.steps)):
            if signs.shows(hand, table.pieces, table.after(count)):
                return _go_on(scene, count)

    wrong = mismatches(hand.reading, table.pieces)
    if not wrong and hand.miscoloured(table.pieces):
        _ask(scene, CONTRADICTED)
        return None
    if not wrong:
        # With no keyboard, a piece that is lifted and put back says `resume`.
        hand.stirred = False
        return _go_on(scene, 0) if scene.paused and not request else None

    watching = request in WATCHFUL and not table.steps
    # While the machine's reply waits for a slide to end, no other piece makes a move.
    may_move = watching and not (scene.paused and hand.plies)
    longer = moves.match(hand, set(wrong), hand.lifted, choices) if may_move else []
    if hand.made is not None:
        return _take(scene, hand, longer, earlier)
    goes_on = bool(hand.plies) and moves.goes_on(table, hand, bool(longer or table.steps))
    if goes_on and earlier(0) is not None:
        scene.paused = False
        transition(scene, DONE)
        return "retract %d" % moves.retract(table, hand)
    if at_start and not miscoloured and table.layout != start:
        hand.made, hand.set_up = [], start
        return "new"

    if rest := moves.still_to_do(hand, table.pieces, longer):
        if request != FINISH or rest != hand.to_do:
            if not moves.wait(hand, hand.settle_ms // 2 * moves.HALF_MADE):
                hand.to_do = rest
                _ask(scene, HALF_MADE)
        return None
    arrived = any([hand.reading[square] for square in wrong])
    if (watching or request == BY_HAND) and (arrived or len(hand.lifted) > 2):
        if command := signs.read(scene, hand, wrong, choices, earlier):
            return command
    if hand.lifted == wrong or request not in WATCHFUL:  # pieces in the air, or chores under way
        return None
    under_way = longer or goes_on is None or not arrived
    if under_way and moves.wait(hand, hand.settle_ms // 2 * PATIENCE):
        return None
    if request != FIX or len(wrong) <= _MOST_IN_A_MOVE:
        _ask(scene, CONTRADICTED)
        if not request and max(len(wrong), len(hand.lifted)) <= 2 and any(choices()):
            return "illegal"
    return None


def confirm(scene: Scene, hand: Hand) -> bool:
    """Whether a press of the button is for a move. If so, the squares are judged as they are."""
    if scene.request not in WATCHFUL or scene.gantry.alarm:
        return False
    if not (hand.mismatches(scene.table.pieces) or hand.made or hand.stirred):
        return False
    hand.confirmed = hand.reading
    if hand.due_ms != DEBOUNCE_MS:
        hand.due_ms = DEBOUNCE_MS + 1  # at once, since the other side may be quick to move
    return True


def _take(scene: Scene, hand: Hand, longer: list[Choice], earlier: Earlier) -> str | None:
    """The squares show a whole move."""
    assert hand.made
    if hand.confirms:
        if hand.confirmed is not hand.reading and scene.request != PROMOTION:
            return None
        longer = []
    if moves.must_wait(scene.table, hand, longer, bool(longer) and earlier(0) is None):
        return None
    if len(hand.options) == 1:
        return hand.options[0]
    return _offer_promotion(scene, hand, hand.made[-1])


def _offer_promotion(scene: Scene, hand: Hand, journey: tuple[int, ...]) -> str | None:
    """Lifting the new piece and putting it back counts as the button does, from two times up.

    Once is only the pawn being swapped, so it is the king that is lifted to take the one on offer.
    """
    hand.options.sort(key=lambda text: _PROMOTIONS.find(text[-1]))
    layout, trail = scene.table.layout, list(hand.trail)
    king = bytes(layout).find(b"K" if layout[journey[0]] == ord("P") else b"k")
    if scene.request != PROMOTION:
        hand.trail = b""
        hand.offer()
    elif (count := trail.count(journey[1] + PUT)) > 1:
        hand.offer((count - 1) % len(hand.options) + 1, True)
        scene.gantry.signals.beep(hand.presses)
        return None
    elif king + PUT in trail:
        return hand.options[max(hand.presses - 1, 0)]
    else:
        hand.offer(hand.presses, hand.counted)  # the pawn has been swapped for its piece
    _ask(scene, PROMOTED)
    return None


def _go_on(scene: Scene, count: int) -> str | None:
    """The person has done `count` steps. That does not clear an alarm."""
    if scene.request in (PARKING, REFILL):
        scene.paused = False
        return "placed"
    from robot import answers

    answers.seen(scene, count)
    if not scene.gantry.alarm:
        return "resume"
    if scene.table.steps:
        _ask(scene, STOPPED, len(scene.table.steps))
    return None


def _ask(scene: Scene, event: int, handed: int = 0) -> None:
    from robot import asks  # not loaded for a plain move

    asks.ask(scene, event, handed)
