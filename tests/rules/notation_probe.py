"""Runs in the firmware's runtime: for each [FEN, texts] on stdin, what it makes of them."""

import json
import sys

from base.errors import Refused
from modes.chessrules import ChessRules

rules = ChessRules(None, None)


def understand(text):
    try:
        move = rules.parse(text)
    except Refused as error:
        return str(error).split(" ", 1)
    return [rules.coordinate(move), rules.san(move)]


while line := sys.stdin.readline():
    position, texts = json.loads(line)
    try:
        written = rules.load(position)
    except Refused as error:
        print(json.dumps([str(error), []]))
    else:
        print(json.dumps([written, [understand(text) for text in texts]]))
