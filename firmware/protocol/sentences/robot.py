"""The words in which the robot asks for a hand and describes its table."""

from robot.facts import (
    ASK,
    BAD_PLACED,
    BAD_SCORE,
    CANNOT_TURN,
    CHOOSE_PROMOTION,
    CHORE,
    DISPLAY_SILENT,
    DO_CHORES,
    DROPPED,
    FEW_CHORES,
    GANTRY_OFF,
    NO_SENSORS,
    NOT_PICKED_UP,
    PARKING_LIST,
    PLACED,
    PROGRESS,
    RETRY,
    SENSORS,
    SENSORS_DISAGREE,
    SPARE_UNCONFIRMED,
    STAND_IN,
    STATE_CARRIAGE,
    STATE_CHORE,
    STATE_LOCKED,
    STATE_PARKED,
    STATUS_CARRIAGE,
    STATUS_CHORE,
    STATUS_COILS,
    STATUS_LOCKED,
    STATUS_NO_GANTRY,
    STATUS_PARKED,
    STATUS_PRESUMED,
    STATUS_UNREACHED,
    STATUS_WAITING,
    TURNED,
    WAITING,
    WRONG_SQUARES,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from robot.chores import Chore

    Contents = list[tuple[str, int]]  # places, each with a piece

_NAMES = {"p": "pawn", "n": "knight", "b": "bishop", "r": "rook", "q": "queen", "k": "king"}

_REQUESTS = {
    "remove": "no place is free beside the board: %s, then send placed",
    "supply": "the table lacks a piece: %s, then send placed",
    "refill": "the feed places are empty: %s, then send placed",
    "move": "there is no clear path: %s, then send placed",
    "clear": "clear the table and %s, then send placed",
    "doubt": "pieces may have stopped on their way: %s, then send placed",
    "parking": "check the places beside the board: %s, then send placed",
    "table": "%s, then send placed; or, if nothing was touched, send resume to have it done",
    "hand": "this board moves no piece itself: %s",
    "finish": "the move is half made: %s",
    "unfinished": "send resume and the machine finishes; or %s, then send placed",
}


def _piece(piece: int) -> str:
    letter = chr(piece)
    if letter == ".":
        return "any piece"
    if letter in "XO":
        return letter + " disc"
    return ("white " if letter.isupper() else "black ") + _NAMES[letter.lower()]


def _chore(chore: Chore) -> str:
    piece, source, target = chore
    if not target:
        return "take %s off %s" % (_piece(piece), source)
    return "put %s on %s%s" % (_piece(piece), target, source and " from " + source)


def _do_chores(code: str, chores: list[Chore]) -> str:
    if code == "table" and not chores:
        return "check that the pieces stand as `board` and `parking` show, then send placed"
    listed = " and ".join(map(_chore, chores))
    if len(chores) > FEW_CHORES:
        listed = "do as listed (`status` repeats the list)"
    return _REQUESTS[code] % (listed or "leave it so")


def _corrections(squares: Contents, count: int) -> str:
    needs = [
        name + (" must be empty" if chr(piece) == "." else " needs the " + _piece(piece))
        for name, piece in squares
    ]
    return ", ".join(needs + (["and %d more" % (count - len(needs))] if count > len(needs) else []))


def _promotion(moves: list[str]) -> str:
    return "send one of %s, or press the button that many times" % " ".join(moves)


def _ask(code: str, fact: int, *fields: object) -> str:
    words = SENTENCES[fact]
    assert callable(words)
    return "ask %s %s" % (code, words(*fields))


def _parked(places: Contents, otherwise: str) -> str:
    return " ".join(["%s=%c" % place for place in places]) or otherwise


def _sensors(reading: bytearray) -> str:
    ranks = [reading[first : first + 8] for first in range(56, -1, -8)]
    return "sensors " + "/".join(["".join([".x"[bit] for bit in rank]) for rank in ranks])


def _carriage(point: tuple[float, float] | None) -> str:
    return "carriage: " + ("at %.1f, %.1f mm" % point if point else "position unknown")


SENTENCES = {
    PROGRESS: "event progress %d %d pieces",
    STAND_IN: lambda name, piece: "note the pawn on %s stands in for a %s" % (name, _piece(piece)),
    SPARE_UNCONFIRMED: lambda name, piece: (
        "note if a spare %s stands on %s, send `set spare_queens on`" % (_piece(piece), name)
    ),
    RETRY: "note retry the piece on %s did not follow the magnet",
    NOT_PICKED_UP: "the piece on %s does not follow the magnet",
    DROPPED: "the piece for %s did not arrive",
    ASK: _ask,
    WAITING: "table %s",
    DO_CHORES: _do_chores,
    SENSORS_DISAGREE: lambda *wrong: "the sensors disagree: " + _corrections(*wrong),
    CHOOSE_PROMOTION: _promotion,
    WRONG_SQUARES: lambda *wrong: "table " + _corrections(*wrong),
    CHORE: lambda chore: "note " + _chore(chore),
    PLACED: "event placed",
    BAD_PLACED: "argument what was placed must be one of: %s",
    NO_SENSORS: "setting this table has no sensors: see `get sensors`",
    SENSORS: _sensors,
    PARKING_LIST: lambda places: "parking " + _parked(places, "-"),
    STATUS_CARRIAGE: _carriage,
    STATUS_COILS: lambda names: "coils: " + (", ".join(names) or "off"),
    STATUS_PARKED: lambda places: "beside the board: " + _parked(places, "nothing"),
    STATUS_PRESUMED: lambda names: (
        "not confirmed, so left alone: %s; set spare_queens on or off" % " ".join(names)
    ),
    STATUS_UNREACHED: "places unused, as the carriage cannot reach them: %d",
    STATUS_LOCKED: "locked: %s; send resume when it is safe",
    STATUS_CHORE: lambda chore: "to do: " + _chore(chore),
    STATUS_WAITING: "waiting: %s",
    STATE_PARKED: lambda places: "parked " + ("".join([chr(each) for _, each in places]) or "-"),
    STATE_CARRIAGE: lambda event: event.partition(" ")[2],
    STATE_LOCKED: "alarm %s motion is locked; send resume when it is safe",
    TURNED: lambda turned: "event turned " + ("on" if turned else "off"),
    CANNOT_TURN: "mode only a board with a profile turns, and only in chess or octavius",
    BAD_SCORE: "argument the result must be one of: %s",
    DISPLAY_SILENT: "note display it does not answer; check its plug and display_address. "
    "The game goes on",
    GANTRY_OFF: "setting this board has no gantry: see `get gantry`",
    STATUS_NO_GANTRY: "gantry: none; every piece is moved by hand",
    STATE_CHORE: lambda chore: "chore " + _chore(chore),
}
