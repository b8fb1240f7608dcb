"""What the `variant` setting makes of a position that a command names, and of the table."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from play.game import Game
    from play.mode import Mode


_BETWEEN = "/pppppppp/8/8/8/8/PPPPPPPP/"


def start_for(mode: Mode, text: str) -> str:
    """The text for `mode.load`. In Chess960 the usual start, "", is drawn by lot."""
    if mode.name != "chess" or text.lower().startswith("chess960"):
        return text
    if not (mode.settings["variant"] == "chess960" or text.isdigit()):
        return text
    from engine.prng import random_below
    from rules.chess960 import STARTS

    seed = mode.seed()
    return "chess960 %s" % (text or random_below(seed, 0, STARTS))


def note_start(game: Game, mode: Mode) -> None:
    """Pieces that are set up by hand stand as this game began, if that was a start of Chess960."""
    if mode.name == "chess":
        pieces, _, rights = game.start.split()[:3]
        whole = pieces[8:-8] == _BETWEEN and (pieces[:8] + pieces[-8:]).isalpha()
        if not whole or rights.lower()[0] not in "abcdefgh":
            pieces = game.usual_start.split()[0]
        game.usual_layout = (pieces[-8:] + "P" * 8 + "." * 32 + "p" * 8 + pieces[:8]).encode()
