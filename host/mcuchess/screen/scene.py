"""What to draw on the board for a State."""

import chess

from mcuchess.game import ROWS, Game
from mcuchess.screen.picture import Scene, zone_marks
from mcuchess.session.state import State
from mcuchess.session.words import q_value


def make_scene(state: State, ply: int, selected: int | None, flipped: bool) -> Scene:
    """The position at `ply`. Hint and Q-values show only on the one that they are about."""
    game = state.game.until(ply)
    live, studied = game == state.game, game == state.studied
    marks = zone_marks() if game.mode == "torres" else {}
    marks["last"] = game.last_squares()
    marks["decisive" if game.is_chess else "won"] = game.decisive_squares()
    if selected is not None:
        marks["selected"] = {selected}
        marks["target"] = {move.to_square for move in game.legal_moves(selected)}
    if studied and state.hint:
        marks["hint"] = _hinted(game, state.hint)
    captions = dict(enumerate(map(q_value, state.q_values))) if studied else {}
    carriage = state.carriage if live and state.moving and state.working else None
    return Scene(game.pieces(), marks, flipped, not game.is_chess, captions, carriage)


def _hinted(game: Game, hint: str) -> set[int]:
    if game.is_chess:
        return {chess.parse_square(hint[:2]), chess.parse_square(hint[2:4])}
    return {chess.square(int(hint) - 1, row) for row in range(ROWS)}
