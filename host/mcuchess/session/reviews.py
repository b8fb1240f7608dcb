"""The reviews of saved games, in `reviews/` beside them: as PGN, and as the engine's own lines."""

import contextlib
import re
from pathlib import Path
from typing import NamedTuple

from mcuchess.formats.pgn import read_game
from mcuchess.formats.textfile import write_text
from mcuchess.game import Game
from mcuchess.problems import Problem
from mcuchess.session import catalogue
from mcuchess.session.archive import games_folder
from mcuchess.study import report
from mcuchess.study.lines import Line
from mcuchess.study.players import everyone, read_record, write_record
from mcuchess.study.practice import Practice
from mcuchess.study.review import JUDGEMENTS, Review
from mcuchess.study.syllabus import mistakes_of

BLUNDER = f"${JUDGEMENTS[0].nag}"
FIGURES = re.compile(r'\n\[(PlyCount|WhiteAccuracy|BlackAccuracy) "([0-9]{1,5})"\]')
# Each move follows a comment, and so has its number.
NUMBERED = re.compile(r"\d(\.+)\s+\S+\s+\Z")


class Marks(NamedTuple):
    """What a review has found, for White and for Black."""

    plies: str
    accuracy: dict[str, int]
    blunders: dict[str, int]


def files_of(game: Path) -> tuple[Path, Path]:
    annotated = game.parent / "reviews" / game.name
    return annotated, annotated.with_suffix(".json")


def keep(path: Path, review: Review, program: str | None) -> Path | None:
    """Gives the annotated copy, if `path` is a saved game's. `program` is None for our engine."""
    if not (row := catalogue.row_of(path)):
        return None
    game = read_game(path, 1)
    if tuple(move.uci() for move in game.mainline_moves()) != review.moves:
        return None  # The game has gone on meanwhile.
    annotated, lines = files_of(path)
    record = {"start": review.start, "moves": review.moves, "lines": review.lines}
    write_record(lines, record | {"engine": review.engine, "program": program})
    write_text(annotated, report.annotated(review, game.headers))
    _set_as_puzzles(row, review)
    return annotated


def _set_as_puzzles(row: catalogue.Row, review: Review) -> None:
    """Each player's mistakes will come back among their puzzles."""
    for player in row.owners(everyone()):
        if side := row.side_of(player):
            with contextlib.suppress(Problem):  # A damaged record is reported with the puzzles.
                Practice.of(player).add_mistakes(mistakes_of(review, review.plies(side == "white")))


def kept(path: Path, game: Game, program: str | None) -> Review | None:
    """The review of just this game, unless another engine is asked for."""
    with contextlib.suppress(Problem, OSError, KeyError, TypeError, ValueError):
        record = read_record(files_of(path)[1])
        lines = tuple(Line(cp, mate, tuple(pv), depth) for cp, mate, pv, depth in record["lines"])
        same = (record["start"], tuple(record["moves"])) == (game.start, game.moves)
        if same and len(lines) == len(game.moves) + 1 and program in (None, record["program"]):
            return Review(game.start, game.moves, lines, record["engine"])
    return None


def _marks(path: Path) -> Marks | None:
    try:
        with open(path, "rb", buffering=0) as file:
            text = file.read().decode(errors="replace")
    except OSError:
        return None
    tags = dict(FIGURES.findall(text))
    given = {side: tags.get(f"{side.title()}Accuracy", "") for side in ("white", "black")}
    blunders, at = dict.fromkeys(given, 0), 0
    while at := text.find(BLUNDER, at) + 1:
        if number := NUMBERED.search(text[max(0, at - 20) : at - 1]):
            blunders["white" if number[1] == "." else "black"] += 1
    accuracy = {side: int(figure) for side, figure in given.items() if figure}
    return Marks(tags.get("PlyCount", ""), accuracy, blunders)


_reviews = catalogue.Folder(_marks)


def marks_of(rows: list[catalogue.Row]) -> list[Marks | None]:
    known = _reviews.read(games_folder() / "reviews")
    return [_if_whole(known.get(row.path.name[:-4]), row) for row in rows]


def marks_of_game(row: catalogue.Row) -> Marks | None:
    return _if_whole(_marks(files_of(row.path)[0]), row)


def _if_whole(marks: Marks | None, row: catalogue.Row) -> Marks | None:
    """A review that was made before the game's last moves does not count."""
    return marks if marks and marks.plies == row.tags.get("PlyCount", "") else None
