"""The options of the commands that open the terminal, and the choice of its face."""

import argparse
import contextlib
import gc
import os
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

from mcuchess.commands.connect import add_link_arguments, connect
from mcuchess.commands.games import add_player_argument, take_player
from mcuchess.lichess.token import SERVER, checked_server
from mcuchess.session.archive import Archive
from mcuchess.session.session import Session
from mcuchess.session.speech import Announcer

if TYPE_CHECKING:
    from mcuchess.session.opponent import Opponent

PIPED_TIMEOUT_SECONDS = 30.0  # Nobody is there to plug the board in again.
MOST_SECONDS = 3600


def seconds(text: str) -> float:
    """An argparse type."""
    with contextlib.suppress(ValueError):
        if 0 <= float(text) <= MOST_SECONDS:
            return float(text)
    raise argparse.ArgumentTypeError(f"must be from 0 to {MOST_SECONDS} seconds")


def add_play_arguments(parser: argparse.ArgumentParser, in_terminal: bool = True) -> None:
    parser.add_argument("--eval", action="store_true", help="show the machine's scores in a game")
    parser.add_argument(
        "--analyst", metavar="PROGRAM", help="a UCI engine for review and analysis (default: ours)"
    )
    parser.add_argument(
        "--server", metavar="URL", default=SERVER, help="where Lichess is (default: %(default)s)"
    )
    add_terminal_arguments(parser, in_terminal)


def add_terminal_arguments(parser: argparse.ArgumentParser, in_terminal: bool = True) -> None:
    parser.set_defaults(eval=False, analyst=None, server=SERVER)
    if in_terminal:
        parser.add_argument("--plain", action="store_true", help="line mode, not the full screen")
    parser.add_argument("--name", default="Player", help="your name, for the saved games")
    add_player_argument(parser)
    parser.add_argument(
        "--speech",
        choices=("auto", "on", "off"),
        default="auto",
        help="say check and mate aloud (auto: only El Ajedrecista does)",
    )
    add_link_arguments(parser)


def interactive() -> bool:
    """Whether a person is at both ends, rather than a pipe."""
    return sys.stdin.isatty() and sys.stdout.isatty()


def full_screen(args: argparse.Namespace) -> bool:
    return interactive() and not args.plain and os.environ.get("TERM") != "dumb"


def make_session(
    args: argparse.Namespace, opponent: "Opponent | None" = None, waits_for_ever: bool = False
) -> Session:
    take_player(args)
    session: Session = Session(
        lambda: connect(args, tell=session.note, greet=False),
        Archive(name=args.name),
        opponent,
        checked_server(args.server),
        args.analyst,
        None if waits_for_ever or interactive() else PIPED_TIMEOUT_SECONDS,
    )
    session.show_scores = args.eval
    if args.speech != "off":
        session.listeners.append(Announcer(always=args.speech == "on"))
    return session


def close(session: Session) -> None:
    """A game that the disk will not take is printed, as the last way to keep it."""
    for text in session.close():
        print(f"mcuchess: this game could not be saved:\n\n{text}", end="", file=sys.stderr)


def show(args: argparse.Namespace, session: Session, opening: str = "") -> None:
    """Run the terminal until the player leaves."""
    with running(args, session):
        if full_screen(args):
            from mcuchess.screen.app import ChessApp

            gc.freeze()  # A full collection of all that was imported would hold a key for 25 ms.
            ChessApp(session, opening).run()
        else:
            from mcuchess.screen.linemode import LineMode

            LineMode(session).run(interactive(), opening)
            if not interactive():  # A pipe leaves the session no idle time.
                session.enqueue(session.fetch_games)
                session.wait()


@contextlib.contextmanager
def running(args: argparse.Namespace, session: Session) -> Iterator[None]:
    """Ends the session when its face has ended, and says where the game is."""
    try:
        yield
    finally:
        if session.state.moving and session.state.link:
            if args.sim and not args.state:
                session.submit("halt")  # This table is about to vanish.
            else:
                print("Letting the pieces arrive...")
        close(session)
    if session.failure:
        raise session.failure
    if session.archive.path:
        print(f"The game is saved in {session.archive.path}")
