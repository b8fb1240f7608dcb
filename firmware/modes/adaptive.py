"""The opponent of `set elo auto`, whose rating follows the person's results."""

from base import storage
from engine.ratings import HIGHEST, LOWEST

TYPE_CHECKING = False
if TYPE_CHECKING:
    from play.controller import GameController
    from play.mode import Mode

_VERSION = 1
_FIRST_RATING = 1200
_STEPS = (200, 160, 120, 100, 80, 60, 50, 40)  # by the games so far; the last goes on


def stored_rating() -> tuple[int, int]:
    """Its rating, and the games that this rests on."""
    record = storage.load("rating")
    if record and record[0] == _VERSION and isinstance(record[1], list) and len(record[1]) == 2:
        rating, games = record[1]
        if isinstance(rating, int) and isinstance(games, int):
            return min(max(rating, LOWEST), HIGHEST), max(games, 0)
    return _FIRST_RATING, 0


def count_game(controller: GameController, person: str, score: str) -> None:
    """Count a game. It is done as the game is left, since `undo` could reopen it until then."""
    before, games = stored_rating()
    gain = 0 if score == "1/2-1/2" else 1 if (score == "1-0") == (person == "white") else -1
    rating = min(max(before + gain * _STEPS[min(games, len(_STEPS) - 1)], LOWEST), HIGHEST)
    try:
        storage.save("rating", _VERSION, [rating, games + 1])
    except OSError as error:
        controller.report("note storage your opponent's rating could not be saved: %r" % error)
        return
    controller.mode.elo = rating
    outcome = ("drew", "won", "lost")[gain]
    controller.report("note you %s, so your opponent is rated %d" % (outcome, rating))


def status_line(mode: Mode) -> str:
    following = ", following your results" if mode.adapts else ""
    return "rating: %d%s; `set elo off` plays by level" % (mode.elo, following)
