"""The player's saved games as a list, newest first, and the files that `open` and `review` get."""

import os
import re
from pathlib import Path

from mcuchess.formats.textfile import printable, write_text
from mcuchess.problems import Problem
from mcuchess.session import catalogue, seats
from mcuchess.session.catalogue import Row
from mcuchess.session.export import tag_section
from mcuchess.session.items import ID_TAG
from mcuchess.session.seats import PLAYERS_TAG, RATED_TAG, Seats
from mcuchess.study import players
from mcuchess.study.players import Player

USUAL_COUNT = 20
NAMES_WIDTH = 40


def saved_game(number: int) -> Path:
    """1 is the newest."""
    games = catalogue.games_of(players.current())
    if not games:
        raise Problem("you have no saved game yet")
    if not 1 <= number <= len(games):
        raise Problem(f"there is no saved game {number}: `games` lists all {len(games)}")
    return games[-number].path


def listing(count: int = USUAL_COUNT, query: str = "") -> list[str]:
    """A game has the same number whatever is searched for."""
    player, everyone = players.current(), players.everyone()
    newest = catalogue.games_of(player)[::-1]
    numbers = {id(row): number for number, row in enumerate(newest, 1)}
    found = catalogue.search(newest, query, player)
    rows = [f"{numbers[id(row)]:>3}  {_describe(row, everyone)}" for row in found[:count]]
    more = [f"     and {len(found) - count} earlier"] if len(found) > count else []
    return rows + more or ["No saved game fits that." if newest else "You have no saved game yet."]


def may_give(row: Row) -> bool:
    return len(row.tags.get(PLAYERS_TAG, "").split()) < 2 and RATED_TAG not in row.tags


def give(path: Path, player: Player) -> None:
    """Make a saved game that player's. Its moves and notes stay as they are."""
    row, own = catalogue.row_of(path), catalogue.own_layout(path)
    if not (row and own):
        raise Problem(f"{path.name} has been edited, so its tags are left as they are")
    tags, movetext = own
    if not may_give(row):
        raise Problem("a game of two players, or one that counts for a rating, stays theirs")
    owner = row.owners(players.everyone())[0]
    for side in ("White", "Black"):
        if tags[side] in (owner.name, *owner.former_names, players.FIRST_NAME):
            tags[side] = player.name
    tags[PLAYERS_TAG] = player.id
    for game_id in tags.get(ID_TAG, "").split()[-1:] if not row.result else ():
        seats.store(game_id, Seats((player.id,), (player.name,)))
    write_text(path, f"{tag_section(tags)}\n\n{movetext}")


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


def _describe(row: Row, everyone: list[Player]) -> str:
    if row.fault:
        return row.fault
    names = " - ".join(row.names(everyone))[:NAMES_WIDTH]
    moves = f"move {(row.plies + 1) // 2}" if row.plies else ""
    result = row.tags["Result"][:7]
    return printable(f"{row.date}  {names:{NAMES_WIDTH}} {result:7} {moves}")
