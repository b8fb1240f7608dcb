"""Which move the squares show, and whether the hand that makes it may not have finished.

A move is the one whose transfers explain the occupied squares. A capture leaves its square
occupied, so the victim must also have been seen to leave. So must a king or a rook whose square the
other takes, when they castle in Chess960. Sensors that tell colours must also show the mover's.

A piece that rests on its way shows a shorter move. Such a move waits longer before it counts, and
is retracted if the piece goes on after all.
"""

from table.places import EMPTY, HAND, SQUARES, mismatches

from robot.hand import PATIENCE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from table.places import Step
    from table.record import Table

    from robot.hand import Choice, Choices, Hand

# Waits, in halves of `settle_ms`
_CARRIED = 3  # for a piece that could go on
_SLID = 6  # if it has touched the squares on its way
HALF_MADE = 5  # before the rest of a move is asked for
_REPLY = 4  # more, before the machine's reply

_LONGEST_REST_MS = 10_000  # a piece that stood for longer was not on its way


def match(hand: Hand, changed: set[int], lifted: list[int], choices: Choices) -> list[Choice]:
    """Set `made` and `options` to the moves that fit; give those that may be under way."""
    longer, latest = [], -2
    touched = changed | set(lifted)
    for text, transfers in choices():
        journeys = _journeys(transfers)
        left = {journey[0] for journey in journeys if journey[0] < SQUARES}
        reached = {journey[1] for journey in journeys if journey[1] < SQUARES}
        victims = left & reached
        if changed == left ^ reached:
            if victims.issubset(lifted) and not hand.miscoloured(_arrivals(journeys)):
                # Of several captures, the one whose victim was lifted last.
                order = max([lifted.index(square) for square in victims] + [-1])
                if order > latest:
                    latest, hand.options = order, []
                    hand.made = [transfer[:2] for transfer in transfers]
                if order == latest:
                    hand.options.append(text)
        elif left & touched:
            way = left | reached | _passed(journeys)
            if changed <= way and any([hand.reading[at] for at in touched & way]):
                longer.append((text, transfers))
    return longer


def wait(hand: Hand, ms: int) -> bool:
    """Have this reading judged again when it is `ms` old; false if it has had that time."""
    if ms > hand.judged_ms:
        hand.made, hand.due_ms = None, ms
    return ms > hand.judged_ms


def must_wait(table: Table, hand: Hand, longer: list[Choice], final: bool) -> bool:
    """Whether the move that is `made` is too young to count. A `final` one cannot be retracted."""
    assert hand.made
    half = hand.settle_ms // 2
    passed = _passed(hand.made)
    rests = [ms for at, ms in hand.rests.items() if at in passed and 0 <= ms < _LONGEST_REST_MS]
    pace_ms = max([hand.pace_ms] + [ms + ms // 2 for ms in rests])
    wait_ms = 0
    if longer:
        carried = passed and not rests
        wait_ms = max(pace_ms, half * (_SLID if rests else _CARRIED))
        if (final and not carried) or _castles(table, hand, longer):
            wait_ms = half * PATIENCE
        wait_ms = min(wait_ms, half * PATIENCE)
        if wait(hand, wait_ms):
            return True
    hand.pace_ms, hand.rests = min(pace_ms - pace_ms // 16, half * PATIENCE), {}
    hand.plies, hand.onward = 0, [] if final else longer
    hand.watched = {step[0] for _, steps in longer for step in steps} | {hand.made[0][1]}
    hand.before = bytes(table.pieces), bytes(table.layout)
    hand.hold_ms = wait_ms + half * _REPLY
    return False


def still_to_do(hand: Hand, pieces: bytes | bytearray, longer: list[Choice]) -> list[Step]:
    """What is left of a castling or a capture, once one of its two pieces is done with."""

    def is_new(at: int) -> bool:
        return pieces[at] == EMPTY or at in hand.lifted

    for _, transfers in longer:
        journeys, rest = _journeys(transfers), []
        targets = [journey[1] for journey in journeys]
        for source, target, piece in journeys:
            if hand.reading[source] and not (source in targets and is_new(source)):
                rest.append((source, target, piece))
            elif target < SQUARES and not (hand.reading[target] and is_new(target)):
                way = _passed([(source, target)])
                stops = [at for at in way if hand.reading[at] and is_new(at) and at not in targets]
                rest.append(((stops + [HAND])[0], target, piece))
        if 0 < len(rest) < len(journeys):
            return rest
    return []


def goes_on(table: Table, hand: Hand, contested: bool) -> bool | None:
    """Whether the last move by hand has become a longer one; None if it may be about to.

    It is `contested` if the other side's move may be under way, which half a capture can be too.
    """
    pieces = hand.before[0]
    lifted = _lifted_since(table, hand)
    longer = match(hand, set(mismatches(hand.reading, pieces)), lifted, lambda: hand.onward)
    whole, hand.made = hand.made, None
    arrived = any([hand.reading[at] for at in mismatches(hand.reading, table.pieces)])
    certain = [choice for choice in longer if choice[1][0][1] < SQUARES or not contested]
    if whole or (arrived and still_to_do(hand, pieces, certain)):
        return True
    return None if longer and arrived else False


def retract(table: Table, hand: Hand) -> int:
    """Put the record back to before that move, and judge the squares anew. Gives the plies."""
    hand.lifted = _lifted_since(table, hand)
    table.pieces, table.layout = map(bytearray, hand.before)
    table.steps = []
    plies, hand.plies, hand.onward = hand.plies, 0, []
    hand.made, hand.due_ms = None, hand.settle_ms
    return plies


def _lifted_since(table: Table, hand: Hand) -> list[int]:
    """As `hand.lifted` would be, had the last move by hand not counted."""
    pieces = hand.before[0]
    moved = [at for at in range(SQUARES) if table.pieces[at] == EMPTY != pieces[at]]
    return moved + [at for at in hand.lifted if pieces[at] != EMPTY]


def _castles(table: Table, hand: Hand, longer: list[Choice]) -> bool:
    """Whether the piece stands where one of the two in a castling would end."""
    wrong = set(mismatches(hand.reading, table.pieces))
    return any([wrong <= {at for step in each for at in step[:2]} for _, each in longer])


def _arrivals(journeys: list[Step]) -> bytearray:
    """A layout of the pieces that move, where they end."""
    layout = bytearray(b"." * SQUARES)
    for _, target, piece in journeys:
        if target < SQUARES:
            layout[target] = piece
    return layout


def _journeys(transfers: list[Step]) -> list[Step]:
    """King and rook swap by way of a third square, which a hand does not need."""
    if len(transfers) < 3:
        return transfers
    return [transfers[1], transfers[0][:1] + transfers[2][1:]]


def _passed(journeys: Iterable[tuple[int, ...]]) -> set[int]:
    """The squares between the ends of those that go in a straight line."""
    squares: set[int] = set()
    for journey in journeys:
        source, target = journey[0], journey[1]
        files, ranks = abs(target % 8 - source % 8), abs(target // 8 - source // 8)
        if max(source, target) < SQUARES and (files == ranks or not files * ranks):
            stride = (target - source) // max(files, ranks)
            squares.update(range(source + stride, target, stride))
    return squares
