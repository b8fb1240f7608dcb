"""Play a game of a PGN file on the board, or set up a puzzle of an EPD or FEN file.

The item is checked before anything moves. In a terminal the replay can be paused and stepped;
piped, it runs to the end, and the last line is the board's `fen`.
"""

import argparse
from pathlib import Path

from mcuchess.commands.games import take_player
from mcuchess.commands.launch import (
    add_terminal_arguments,
    close,
    interactive,
    make_session,
    seconds,
    show,
)
from mcuchess.problems import Problem
from mcuchess.screen.linemode import LineMode
from mcuchess.session.board import UNATTENDED
from mcuchess.session.catalogue import games_of
from mcuchess.session.items import load_item
from mcuchess.session.session import Session
from mcuchess.session.words import request
from mcuchess.study import players
from mcuchess.training.options import whole_number


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE", type=Path, nargs="?", help="default: the last game that you played"
    )
    parser.add_argument(
        "--game",
        metavar="N",
        type=whole_number(1, 10**9),
        default=1,
        help="which game or position (default: 1)",
    )
    parser.add_argument(
        "--interval",
        metavar="SECONDS",
        type=seconds,
        help="the wait between moves (default: 1, or 0 when piped)",
    )
    parser.add_argument("--paused", action="store_true", help="set up, then wait for a step")
    add_terminal_arguments(parser)


def run(args: argparse.Namespace) -> int:
    take_player(args)
    item = load_item(args.file or _last_game(), args.game)
    if args.paused and not interactive():
        raise Problem("--paused needs a terminal to take the steps from")
    session = make_session(args)
    session.interval = float(interactive()) if args.interval is None else args.interval
    session.enqueue(lambda: session.open(item, args.paused))
    if interactive():
        show(args, session)
    else:
        LineMode(session)
        try:
            _run_through(session)
        finally:
            session.listeners.clear()  # With its draws back, the board may still give a result.
            close(session)
    return 0


def _last_game() -> Path:
    games = games_of(players.current())
    if not games:
        raise Problem("you have no saved game yet", "Name a file: mcuchess replay FILE")
    return games[-1].path


def _run_through(session: Session) -> None:
    session.start()
    session.wait()
    helped = None
    # The simulator's hand does as asked, unless that has just been tried in vain.
    while (state := session.state).ask and state.simulated and not session.ended:
        if helped == (state.game, state.ask):
            break
        helped = (state.game, state.ask)
        session.submit("placed")
        session.wait()
    if session.failure:
        raise session.failure
    if state.needs_hand:
        raise Problem(f"the replay needs a hand: {request(state)}", UNATTENDED)
    if session.refusal:
        raise session.refusal
    session.submit("fen")
    session.wait()
