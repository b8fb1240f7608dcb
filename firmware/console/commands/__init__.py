"""The serial commands. Each is a function with `@command`, in any module of this package.

Its name is its word, less a final underscore; any other word is a move. It asks by name for what
it needs of `controller`, `links`, `settings`, `mode` and `args`, the rest of the line, and without
`args` it takes no arguments. It is a task if it may take more than a few milliseconds.

Its module is imported for the command and dropped after it. A module with a mode's name serves
only that mode.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    Function = TypeVar("Function")

    def command(usage: str = "", meaning: str = "") -> Callable[[Function], Function]:
        """A line of `help`. It is empty for a command that another's line describes too."""


MODES = "chess|torres|octavius|connect4"
LARGE = "game scripted table calibrate"  # these modules need most of the free heap
USE_ENGINE = "thinking analysis octavius connect4"  # and these are refused in an online game

TABLE = ""  # the build fills it: for each module, a line "module: word word "

# The order of `help`, which the build writes to data/help.txt: a heading, then the commands that
# follow it. Any that are not named here come last.
HELP_ORDER = (
    ("Type a move, such as e2e4, Nf3, O-O or a8=N, or a command.", ""),
    ("Playing:", "new go undo setup sides resign draw clock mode archive replay puzzle"),
    ("  stop, halt                  finish the move now; emergency stop", ""),
    ("Asking:", "board levels fen hint evals analyse explain solve outputs"),
    (
        "  LIMITS are depth D, nodes N, movetime MS, wtime btime winc binc MS, movestogo N, "
        "infinite",
        "",
    ),
    ("The table:", "placed turn declare resume jog parking calibrate"),
    ("Settings:", "settings set unset use stage"),
    ("For programs and builders:", "help state watch lease online chesslink perft timing network"),
)
