"""Reads the saved game back. A checksum shows that a record is whole, not that it is right."""

from array import array

from base.errors import Refused
from console.commands import MODES
from modes.variant import note_start
from play.game import MAX_PLIES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from base.types import Json
    from play.game import Game
    from play.mode import Mode


def is_valid(record: Json) -> bool:
    """Whether it has the fields that `GameController.save` writes, each of its kind."""
    try:
        return (
            record["mode"] in MODES.split("|")
            and isinstance(record["start"], str)
            and isinstance(record.get("id", ""), str)
            and record["person"] in ("white", "black", "manual")
            and record["reply_owed"] in (False, True)
            and record.get("rated", False) in (False, True)
            and _none_or_list(record["verdict"], str, str)
            and _none_or_list(record.get("online"), str, str)
            and _none_or_list(record["clock"], int, int)
            and _none_or_list(record["robot"], str, dict)
            and _none_or_list(record.get("terms"), str, int, int, int, int)
            and _none_or_list(record.get("script"), str, int, int, bool)
        )
    except (KeyError, TypeError):
        return False


def _unplayable() -> Refused:
    return Refused("storage", "the saved game is damaged: it cannot be played through")


def replay(game: Game, mode: Mode, record: Json, moves: bytes) -> None:
    """Each move is checked, because a kernel that makes an illegal one writes anywhere."""
    if len(moves) % 2 or len(moves) > 2 * MAX_PLIES:
        raise _unplayable()
    game.start, game.moves = mode.load(record["start"]), array("H", moves)
    game.id = record.get("id", "")  # a game from release 0.1.0 has none
    note_start(game, mode)
    for move in game.moves:
        legal = mode.legal_moves()
        if move not in legal and move not in [mode.recorded(other) for other in legal]:
            raise _unplayable()
        mode.play(move)
    game.person, game.reply_owed = record["person"], record["reply_owed"]
    game.online, game.rated = record.get("online"), bool(record.get("rated"))
    game.verdict = record["verdict"] and tuple(record["verdict"])
    if game.clock and record["clock"]:
        game.clock.remaining = record["clock"]
    mode.restore(record["extra"])
    game.terms, game.script = record.get("terms"), record.get("script")
    if "terms" not in record and game.moves:  # from release 0.1.0
        game.note_terms(True)
    game.result = game.verdict or (None if game.script else mode.outcome())


def _none_or_list(value: Json, *kinds: type) -> bool:
    return value is None or (isinstance(value, list) and [type(v) for v in value] == list(kinds))
