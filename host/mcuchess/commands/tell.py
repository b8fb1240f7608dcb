"""Answer the board during a game in other chess software, or give it the game's last move.

Without a word, it says what the board is waiting for.
"""

import argparse
import json

from mcuchess.commands.connect import add_link_arguments, connect
from mcuchess.formats.textfile import printable
from mcuchess.problems import Problem
from mcuchess.session import words
from mcuchess.session.board import REMEDIES, Board
from mcuchess.uci import control_socket


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "word", nargs="?", default="", help="placed, resume, home, halt, follow, or a move"
    )
    add_link_arguments(parser)


def run(args: argparse.Namespace) -> int:
    request = json.dumps([args.port, args.word[:20]])
    if answer := control_socket.ask(request, everyone=args.word.lower() == "halt"):
        done, text = json.loads(answer)
        if not done:
            raise Problem(text)
    else:
        with Board(lambda: connect(args)) as board:
            text = _tell_board(board, args.word)
    print(printable(text))
    return 0


def _tell_board(board: Board, word: str) -> str:
    """No engine is running, so a move must not get a reply."""
    if word.lower() == "follow":
        raise Problem("no chess program is using the board, so there is no game to follow")
    if word.lower() in (*REMEDIES, "halt"):
        board.command(word)
    elif word:
        board.play_typed(word)
    board.refresh()
    return words.waiting_for(board.state)
