"""The words in which the robot asks for a hand and describes its table."""

from places import EMPTY, HAND, SQUARES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from places import Step
    from robot import Robot
    from table import Table

_NAMES = {"p": "pawn", "n": "knight", "b": "bishop", "r": "rook", "q": "queen", "k": "king"}
_SHORT = 3  # a list of up to this many chores is repeated in the request itself

_REQUESTS = {
    "remove": "no place is free beside the board: %s, then send placed",
    "supply": "the table lacks a piece: %s, then send placed",
    "refill": "the feed places are empty: %s, then send placed",
    "move": "there is no clear path: %s, then send placed",
    "clear": "clear the table, then %s, and send placed",
    "doubt": "pieces may have stopped on their way: %s, then send placed",
    "parking": "check the places beside the board: %s, then send placed",
    "table": "%s and send placed; or, if nothing was touched, send resume and the machine does it",
    "unfinished": "send resume and the machine finishes; or %s, then send placed",
}


def piece_name(piece: int) -> str:
    letter = chr(piece)
    if letter in "XO":
        return letter + " disc"
    return ("white " if letter.isupper() else "black ") + _NAMES[letter.lower()]


def stand_in(table: Table, square: int) -> str:
    return "note the pawn on %s stands in for a %s" % (
        table.places.name(square),
        piece_name(table.layout[square]),
    )


def chores(table: Table, steps: list[Step]) -> list[str]:
    """What a person does in place of these steps: each piece goes straight to where it ends."""
    name = table.places.name
    origins: dict[int, int] = {}
    ends: dict[int, int] = {}
    taken = []
    for source, target, piece in steps:
        origin = origins.pop(source, source)
        ends.pop(source, None)
        if target != HAND:
            origins[target], ends[target] = origin, piece
        elif origin != HAND:
            taken.append("take %s off %s" % (piece_name(piece), name(origin)))
    return taken + [
        "put %s on %s" % (piece_name(ends[place]), name(place))
        + ("" if origins[place] == HAND else " from " + name(origins[place]))
        for place in sorted(ends)
    ]


def corrections(table: Table, pieces: bytearray, squares: list[int]) -> str:
    """What these squares should hold."""
    return ", ".join(
        [
            table.places.name(at)
            + (" must be empty" if pieces[at] == EMPTY else " needs the " + piece_name(pieces[at]))
            for at in squares[:6]
        ]
        + (["and %d more" % (len(squares) - 6)] if len(squares) > 6 else [])
    )


def announce(robot: Robot) -> str:
    """Say the open request, after a note for each of its chores, and give its line."""
    table, hand = robot.table, robot.hand
    code = table.request
    todo = chores(table, table.steps[: table.handed])
    if code == "parking":
        places = sorted(table.unsure.intersection(table.parked()))
        todo = chores(table, [(place, place, table.pieces[place]) for place in places])
        todo = [chore.split(" from ")[0] for chore in todo]
    for chore in todo:
        robot.app.say("note " + chore)

    if hand and code == "fix":
        text = "the sensors disagree: " + corrections(table, table.pieces, hand.suspects())
    elif hand and code == "promotion":
        text = "send one of %s, or press the button that many times" % " ".join(hand.options)
    elif code == "table" and not todo:
        text = "check that the pieces stand as `board` and `parking` show, then send placed"
    else:
        listed = "do as listed above" if len(todo) > _SHORT else " and ".join(todo)
        text = _REQUESTS[code] % (listed or "leave it so")
    line = "ask %s %s" % (code, text)
    robot.app.say(line)
    return line


def parking(table: Table) -> str:
    """Such as "L1=Q R3=p"."""
    name = table.places.name
    return " ".join(["%s=%s" % (name(at), chr(table.pieces[at])) for at in table.parked()])


def describe(robot: Robot) -> list[str]:
    table, gantry = robot.table, robot.gantry
    position = gantry.position
    lines = [
        "carriage: " + ("at %.1f, %.1f mm" % position if position else "position unknown"),
        "coils: " + (", ".join(gantry.coils) or "off"),
        "beside the board: " + (parking(table) or "nothing"),
    ]
    unreachable = table.places.count - SQUARES - len(table.places.stores)
    if unreachable:
        lines.append("unused: %d places lie outside the carriage's travel" % unreachable)
    if gantry.alarm:
        lines.append("locked: %s; send resume when it is safe" % gantry.alarm)
    if table.request:
        lines.append("waiting: " + robot.asked.split(" ", 2)[2])
    return lines
