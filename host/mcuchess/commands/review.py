"""Find a game's inaccuracies, mistakes and blunders, with the better lines. It needs no board.

The annotated game goes to --output or, without that, into a pipe.
"""

import argparse
import re
import sys
from contextlib import closing
from pathlib import Path

from mcuchess.commands.games import add_player_argument, take_player
from mcuchess.commands.launch import seconds
from mcuchess.formats.fen import fen_of
from mcuchess.formats.output import add_force_argument, check_output
from mcuchess.formats.pgn import read_game
from mcuchess.formats.textfile import write_text
from mcuchess.problems import Problem
from mcuchess.progress import progress
from mcuchess.session import reviews
from mcuchess.session.items import check_length, check_not_live
from mcuchess.session.library import saved_game
from mcuchess.study import report
from mcuchess.study.analyst import MOVE_SECONDS, Analyst
from mcuchess.study.review import review_game, steps_for
from mcuchess.training.options import whole_number


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file",
        metavar="FILE",
        nargs="?",
        default="1",
        help="a PGN file, or a number from `mcuchess games` (default: your last game)",
    )
    parser.add_argument(
        "--game", metavar="N", type=whole_number(1, 10**9), default=1, help="which (default: 1)"
    )
    parser.add_argument("--output", metavar="OUT.pgn", type=Path, help="write the game here")
    add_force_argument(parser)
    add_player_argument(parser)
    parser.add_argument("--engine", metavar="PROGRAM", help="a UCI engine, in place of ours")
    parser.add_argument(
        "--time",
        metavar="SECONDS",
        type=seconds,
        help=f"for a position (default: a fixed count of nodes, or {MOVE_SECONDS} with --engine)",
    )


def run(args: argparse.Namespace) -> int:
    take_player(args)
    path = Path(args.file)
    if args.file.isdecimal() and not path.exists():
        path = saved_game(int(args.file))
    game = read_game(path, args.game)
    moves = tuple(move.uci() for move in game.mainline_moves())
    if not moves:
        raise Problem(f"{path}, game {args.game}: it has no move")
    check_length(path, args.game, len(moves))
    check_not_live(path, game.headers)
    if args.output:
        _check_output(args.output, path, args.force)
    with (
        closing(Analyst(args.engine, args.time)) as analyst,
        progress("Reviewing", steps_for(len(moves)), "steps") as advance,
    ):
        review = review_game(fen_of(game.board()), moves, analyst, advance)
    reviews.keep(path, review, args.engine)
    white, black = (game.headers[side].strip("?") or side for side in ("White", "Black"))
    piped = not (args.output or sys.stdout.isatty())
    print(*report.summary(review, (white, black)), sep="\n", file=sys.stderr if piped else None)
    if args.output:
        _check_output(args.output, path, args.force)  # Minutes may have passed.
        write_text(args.output, report.annotated(review, game.headers))
    elif piped:
        print(report.annotated(review, game.headers), end="")
    else:
        print("--output FILE writes this as PGN. In `mcuchess play`, `review` lets you try again.")
    return 0


def _check_output(output: Path, source: Path, force: bool) -> None:
    if output.exists() and output.samefile(source) and not force:
        raise Problem(
            f"{output} is the file being read",
            "Its other games and comments would be lost. Choose another name, or add --force.",
        )
    check_output(output, "a review", _is_review, force)


def _is_review(data: bytes) -> bool:
    """One game, with the tags that a review adds, and nothing after it."""
    tags, *moves = re.split(rb"(?:\r?\n){2,}", data.strip())
    marks = (rb"\A\[Event ", rb"\n\[Annotator ", rb"\n\[(White|Black)Accuracy ")
    return len(moves) == 1 and b"[Event " not in moves[0] and all(re.search(m, tags) for m in marks)
