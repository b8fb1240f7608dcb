"""The typed `explore` command."""

import re
from typing import TYPE_CHECKING

from mcuchess.formats.output import append_text
from mcuchess.formats.pgn import NOT_A_MOVE, TOKEN
from mcuchess.problems import Problem
from mcuchess.session import catalogue, library
from mcuchess.session.analysis import lines_wanted
from mcuchess.session.explorer import STEPS, Explorer
from mcuchess.session.items import load_item

if TYPE_CHECKING:
    from mcuchess.session.analysis import Analyser

OPENING_WORDS = ("open", "fen", "new", "game", "ply")
HELP = {
    "e4 e5 Nf3": "play moves; one that differs starts a side line",
    "back, forward": "step; also start and end",
    "up, down": "another line from the same position",
    "promote, delete": "make this the main line; drop this move and its sequel",
    "comment TEXT": "a note on this move; `reset` drops all that you added",
    "engine [LINES]": "the best lines here",
    "game, ply N": "the table's game; the same after N plies",
    "open FILE [N]": "a game of a file, or a number from `games`",
    "fen FEN, new": "any position; the usual start",
    "save FILE": "add it all to a PGN file",
    "table": "put this position on the table, and play on from it",
}


def steer(explorer: Explorer, line: str) -> None:
    """Carry out one of HELP's lines, but for `table`, which needs the board."""
    word, _, rest = line.strip().partition(" ")
    rest = rest.strip()
    match word.lower(), rest:
        case "" | "game", "":
            explorer.open_table()
        case "ply", _ if re.fullmatch("[0-9]{1,4}", rest):
            explorer.open_table(int(rest))
        case "open", _:
            explorer.open_item(load_item(*library.file_and_number(rest)))
        case "fen" | "new", _:
            explorer.open_position(rest)
        case way, "" if way in STEPS:
            explorer.go(way)
        case "promote" | "delete" | "reset" as action, "":
            {"promote": explorer.promote, "delete": explorer.delete, "reset": explorer.reset}[
                action
            ]()
        case "comment", _:
            explorer.comment(rest)
        case "engine", _:
            view = explorer.view
            explorer.analyse(lines_wanted(rest, view.lines if view else 0, "engine"))
        case "save", _:
            _save(explorer, rest)
        case _:
            explorer.play([w for w in TOKEN.findall(line) if not NOT_A_MOVE.fullmatch(w)])


def in_lines(explorer: Explorer, analyser: "Analyser", line: str) -> list[str]:
    """For a face without a second board: carry the line out, and say how things stand."""
    word, _, rest = line.lower().partition(" ")
    if word == "help":
        return [f"explore {what:18}{does}" for what, does in HELP.items()]
    if word == "engine":
        analyser.list_lines(explorer.position(), lines_wanted(rest, 0, "engine") or 1)
        return []
    if not explorer.view and word not in OPENING_WORDS:
        explorer.open_table()
    steer(explorer, line)
    view = explorer.view
    assert view
    said = []
    for token in view.tokens:
        move = f"{token.number} {token.text}{token.sign}".strip()
        forms = {"move": f"[{move}]" if token.node == view.node else move}
        said.append((forms | {"comment": f"{{{token.text}}}"}).get(token.kind, token.kind))
    text = " ".join(said).replace("( ", "(").replace(" )", ")")
    return [*filter(None, (view.remark, text)), f"fen {view.game.positions[-1]}"]


def _save(explorer: Explorer, name: str) -> None:
    path = library.typed_path(name)
    if not name or (path.exists() and path.suffix.lower() != ".pgn") or catalogue.row_of(path):
        raise Problem("name a .pgn file that is not a saved game's own")
    append_text(path, explorer.pgn())
