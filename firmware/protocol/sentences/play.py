"""The words for what happens in any game."""

from play.facts import (
    DEMO_RUNS,
    DRAW_DECLINED,
    FILES,
    GAME_FULL,
    GAME_NOT_SAVED,
    GAME_OVER,
    NEW_GAME,
    NO_MOVE,
    NO_ROBOT,
    NOTHING_OF_YOURS,
    NOTHING_TO_UNDO,
    RANK,
    RATING_CHANGED,
    RATING_NOT_SAVED,
    RESULT,
)


def _rank(number: int, letters: str) -> str:
    return "%d  %s" % (number, " ".join(letters))


def _rating(gain: int, rating: int) -> str:
    return "note you %s, so your opponent is rated %d" % (("drew", "won", "lost")[gain], rating)


SENTENCES = {
    RESULT: "result %s %s",
    NEW_GAME: "event game mode %s person %s plies %d id %s start %s",
    RANK: _rank,
    FILES: "   a b c d e f g h",
    NO_ROBOT: "robot: none; `set profile NAME` chooses a machine",
    GAME_NOT_SAVED: "note storage the game could not be saved: %r",
    GAME_OVER: "over the game has ended, %s by %s; try new or undo",
    GAME_FULL: "limit a game holds %d plies; try new or setup",
    NO_MOVE: "over there is no move in this position",
    DEMO_RUNS: "turn the machine is playing both sides; send stop first",
    NOTHING_TO_UNDO: "undo there is no move to take back",
    NOTHING_OF_YOURS: "undo you have no move to take back; `undo 1` takes back the machine's",
    DRAW_DECLINED: "note the machine declines the draw",
    RATING_CHANGED: _rating,
    RATING_NOT_SAVED: "note storage your opponent's rating could not be saved: %r",
}
