"""What a person does in place of the machine's steps, or to put the table right."""

from micropython import const
from table.places import EMPTY, HAND, SQUARES, mismatches

from robot.requests import DOUBT, FINISH, FIX, PARKING

TYPE_CHECKING = False
if TYPE_CHECKING:
    from table.places import Step
    from table.record import Table

    from robot.hand import Hand
    from robot.scene import Scene

    # A piece's letter, or EMPTY for any; from where; to where. "" is the person's own hand.
    Chore = tuple[int, str, str]

_NAMED_SQUARES = const(6)
_KINDS = "pawn knight bishop rook queen king"


def piece_name(piece: int) -> str:
    letter = chr(piece)
    if piece == EMPTY:
        return "any piece"
    if letter in "XO":
        return letter + " disc"
    colour = "white " if letter.isupper() else "black "
    return colour + _KINDS.split()["pnbrqk".index(letter.lower())]


def describe(chore: Chore) -> str:
    piece, source, target = chore
    if not target:
        return "take %s off %s" % (piece_name(piece), source)
    return "put %s on %s%s" % (piece_name(piece), target, source and " from " + source)


def for_steps(table: Table, steps: list[Step], only_beside: bool = False) -> list[Chore]:
    """Each piece goes straight to where it ends."""
    name = table.places.name
    origins: dict[int, int] = {}
    ends: dict[int, int] = {}
    taken = []
    for source, target, piece in steps:
        origin = origins.pop(source, source)
        ends.pop(source, None)
        if target < table.places.count:
            origins[target], ends[target] = origin, piece
        elif origin != HAND:
            taken.append((piece, name(origin), ""))
    return taken + [
        (ends[place], "" if origins[place] in (HAND, place) else name(origins[place]), name(place))
        for place in sorted(ends)
        if max(place, origins[place]) >= SQUARES or not only_beside
    ]


def for_request(scene: Scene) -> list[Chore]:
    """What the open request wants done."""
    table = scene.table
    if scene.request == PARKING:
        return _contents(table, sorted(table.unsure - set(presumed(table))))
    if scene.request == FIX and scene.hand:
        return _contents(table, suspects(scene.hand, table))
    if scene.request == FINISH and scene.hand:
        return for_steps(table, scene.hand.to_do)
    todo = for_steps(table, table.steps[: table.handed])
    return todo + _contents(table, _stopovers(table) if scene.request == DOUBT else [])


def presumed(table: Table) -> list[int]:
    """The places on which a spare is listed, though nobody has said that it is there."""
    return sorted([at for at, piece in table.places.presumed.items() if table.pieces[at] == piece])


def suspects(hand: Hand, table: Table) -> list[int]:
    """The squares that are wrong, then those whose piece may have been swapped."""
    wrong = mismatches(hand.reading, table.pieces) + hand.miscoloured(table.pieces)
    return wrong + [square for square in hand.lifted if square not in wrong]


def corrections(table: Table, pieces: bytes | bytearray, squares: list[int]) -> str:
    """What the first of these squares should hold."""
    needs = [
        table.places.name(at)
        + (" must be empty" if pieces[at] == EMPTY else " needs the " + piece_name(pieces[at]))
        for at in squares[:_NAMED_SQUARES]
    ]
    more = len(squares) - len(needs)
    return ", ".join(needs + ["and %d more" % more] * (more > 0))


def _contents(table: Table, places: list[int]) -> list[Chore]:
    """Chores that give these places what they should hold once the request is met."""
    pieces, name = table.after(table.handed), table.places.name
    return [
        (EMPTY, name(at), "") if pieces[at] == EMPTY else (pieces[at], "", name(at))
        for at in places
    ]


def _stopovers(table: Table) -> list[int]:
    """Places on which a piece was only to wait, perhaps after another had left them."""
    after = table.after(table.handed)
    visited = {step[1] for step in table.steps[: table.handed] if step[1] < len(after)}
    return sorted([at for at in visited if after[at] == EMPTY])
