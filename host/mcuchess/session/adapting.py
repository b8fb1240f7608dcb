"""The rating of the opponent that adapts to a player.

It is worked out from the saved games, so no kill can count a game twice or miss one. The steps are
those by which the board adapts when it has no PC.
"""

from collections.abc import Sequence
from typing import NamedTuple

from mcuchess.session.catalogue import Row
from mcuchess.session.seats import RATED_TAG
from mcuchess.study.players import FIRST_ID, Player

FIRST_RATING, LOWEST, HIGHEST = 1200, 600, 2600
STEPS = (200, 160, 120, 100, 80, 60, 50, 40)  # By the games so far; the last goes on.
BOARDS_RATING = "board_rating"  # The first player's choice that holds it, until it is adopted.


class Point(NamedTuple):
    date: str
    value: float


def history(player: Player, games: Sequence[Row]) -> list[Point]:
    """Where it started, and where it stood after each game that counted."""
    # A game whose end was taken back goes on in a later file, which is the one that counts.
    rated = {row.game_id: row for row in games if RATED_TAG in row.tags}
    rating, count, points = FIRST_RATING, 0, list[Point]()
    for row in rated.values():
        if (adopted := adopted_games(row)) is not None:
            rating, count = int(row.saved.elo), adopted
        if not points or adopted is not None:
            points.append(Point(row.date, rating))
        if (scored := row.points_of(player)) is not None:
            step = round(2 * scored - 1) * STEPS[min(count, len(STEPS) - 1)]
            rating, count = min(max(rating + step, LOWEST), HIGHEST), count + 1
            points.append(Point(row.date, rating))
    return points


def rating_of(player: Player, games: Sequence[Row], points: Sequence[Point] = ()) -> int:
    """`points` is their `history`, if that is at hand."""
    boards = player.choices.get(BOARDS_RATING, "")
    if boards.isdecimal() and may_adopt(player, games):
        return int(boards)
    points = points or history(player, games)
    return int(points[-1].value) if points else FIRST_RATING


def may_adopt(player: Player, games: Sequence[Row]) -> bool:
    """The first player takes a board's own rating over once. Trying the simulator leaves that."""
    return player.id == FIRST_ID and not any(
        adopted_games(row) is not None or not row.tags.get("Site", "").endswith("simulator")
        for row in games
        if RATED_TAG in row.tags
    )


def games_behind(games: Sequence[Row]) -> int:
    """On how many the board's rating rests. It does not tell, so those against any rating count."""
    earlier = (row for row in games if RATED_TAG not in row.tags)
    return max(1, sum(bool(row.result and row.saved.elo) for row in earlier))


def adopted_games(row: Row) -> int | None:
    count = row.tags[RATED_TAG].removeprefix("board ")[:9]
    return int(count) if count.isdecimal() and row.saved.elo else None
