"""The saved games as a list, newest first, and the files that `open` and `review` are given."""

import os
import re
from pathlib import Path

from mcuchess.formats.pgn import read_entry
from mcuchess.formats.textfile import printable
from mcuchess.problems import Problem, describe
from mcuchess.session.archive import games_folder, saved_games

USUAL_COUNT = 20
NAMES_WIDTH = 40


def saved_game(number: int) -> Path:
    """1 is the newest."""
    games = saved_games(games_folder())
    if not games:
        raise Problem("you have no saved game yet")
    if not 1 <= number <= len(games):
        raise Problem(f"there is no saved game {number}: `games` lists all {len(games)}")
    return games[-number]


def listing(count: int = USUAL_COUNT) -> list[str]:
    newest = saved_games(games_folder())[::-1]
    rows = [f"{number:>3}  {_describe(path)}" for number, path in enumerate(newest[:count], 1)]
    more = [f"     and {len(newest) - count} earlier"] if len(newest) > count else []
    return rows + more or ["You have no saved game yet."]


def typed_path(text: str) -> Path:
    """A typed file name, perhaps in the quotes that a terminal puts round a dropped file."""
    quoted = len(text) > 2 and text[0] == text[-1] and text[0] in "\"'"
    return Path(os.path.expanduser(text[1:-1] if quoted else text))  # `~nobody` stays a name.


def file_and_number(text: str) -> tuple[Path, int]:
    """`FILE [N]`, or the number of a saved game."""
    if not text:
        raise Problem("name a PGN, EPD or FEN file, or a saved game's number: `games` lists them")
    if re.fullmatch("[0-9]{1,6}", text) and not typed_path(text).exists():
        return saved_game(int(text)), 1
    numbered = re.fullmatch(r"(.+?)\s+([1-9][0-9]{0,8})", text)
    if numbered and not typed_path(text).exists():
        return typed_path(numbered[1]), int(numbered[2])
    return typed_path(text), 1


def _describe(path: Path) -> str:
    try:
        tags = read_entry(path, 1).game.headers
    except (Problem, OSError) as error:
        return printable(describe(error).partition("\n")[0])
    names = f"{tags['White']} - {tags['Black']}"[:NAMES_WIDTH]
    plies = tags.get("PlyCount", "")[:4]
    moves = f"move {(int(plies) + 1) // 2}" if plies.isdecimal() else ""
    return printable(f"{path.stem[:10]}  {names:{NAMES_WIDTH}} {tags['Result'][:7]:7} {moves}")
