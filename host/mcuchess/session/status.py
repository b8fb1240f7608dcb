"""How the game stands, as every face tells it."""

import math
from collections import Counter
from typing import Literal, NamedTuple

import chess

from mcuchess.game import ROWS, Game
from mcuchess.session import words
from mcuchess.session.state import State

EVEN_ODDS_CP = 250  # An advantage of this much fills about three quarters of the bar.
PAWNS_WORTH = {"p": 1, "n": 3, "b": 3, "r": 5, "q": 9}


class Status(NamedTuple):
    text: str
    kind: Literal["waiting", "turn", "question", "paused", "ended", "demo", "machine", "wizard"] = (
        "waiting"
    )


def status(state: State) -> Status:
    """`machine` is a machine that is to move, and waits for `go`."""
    game = state.game
    if not state.link:
        return Status("Looking for the board…")
    if state.activity.kind == "calibration":
        return Status("The wizard has the machine", "wizard")
    if state.replayed:
        done, total = len(game.moves), len(state.replayed.moves)
        how = "Replayed" if done == total else "Paused" if state.activity.paused else "Replaying"
        return Status(f"{how}: ply {done} of {total}")
    if waiting := words.waiting_online(state):
        return Status("Moving the pieces…" if state.busy and state.moving else waiting)
    if state.activity.kind == "solved" and not state.busy:
        return Status("That is the whole line", "ended")
    if state.result:
        return Status(words.outcome(state), "ended")
    side = game.side_name(game.turn)
    if state.demo:
        return Status("Self-play", "demo")
    if state.busy and state.moving:
        return Status("Moving the pieces…")
    if state.busy:
        return Status("Working…" if state.persons_turn else f"{side} is thinking…")
    if state.needs_hand:
        return Status("Waiting for you")
    if state.coach.question:
        return Status(state.coach.question, "question")
    if not state.persons_turn:
        return Status(f"{side} to move", "machine")
    if state.clock_paused:
        return Status("The clocks stand until your move", "paused")
    check = "Check! " if game.is_chess and game.decisive_squares() else ""
    return Status(check + (f"{side} to move" if state.person == "manual" else "Your move"), "turn")


def whites_share(state: State) -> float:
    """How much of the evaluation bar is White's."""
    if not (search := state.search):
        return {"1-0": 1, "0-1": 0}.get(state.result, 0.5)
    if search.mate:
        return float(search.score > 0)
    return 0.5 + math.atan(search.score / EVEN_ODDS_CP) / math.pi


def captured(game: Game, side: str) -> str:
    """The letters of the pieces that `side` has taken, the dearest first."""
    taken: Counter[str] = Counter()
    for ply, san in enumerate(game.sans):
        if "x" in san and game.side_at(ply) == side:
            taken += _letters(game.positions[ply]) - _letters(game.positions[ply + 1])
    return "".join(letter * taken[letter] for letter in ("qrbnp" if side == "white" else "QRBNP"))


def material_lead(game: Game, side: str) -> int:
    """In pawns; negative for the side that is behind."""
    held = _letters(game.positions[-1])
    lead = sum(worth * (held[kind.upper()] - held[kind]) for kind, worth in PAWNS_WORTH.items())
    return lead if side == "white" else -lead


def hinted_squares(game: Game, hint: str) -> set[int]:
    if game.is_chess:
        return {chess.parse_square(hint[:2]), chess.parse_square(hint[2:4])}
    return {chess.square(int(hint) - 1, row) for row in range(ROWS)}


def torres_zones() -> dict[str, set[int]]:
    return {
        zone: {square for square in chess.SQUARES if chess.square_file(square) in files}
        for zone, files in words.TORRES_ZONES.items()
    }


def _letters(fen: str) -> Counter[str]:
    return Counter(fen.partition(" ")[0])
