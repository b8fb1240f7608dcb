"""What to draw on the board for a State."""

import chess

from mcuchess.screen.picture import Scene
from mcuchess.session.state import State
from mcuchess.session.status import hinted_squares, torres_zones
from mcuchess.session.words import q_value


def make_scene(state: State, ply: int, selected: int | None, flipped: bool) -> Scene:
    """The position at `ply`. Hint and Q-values show only on the one that they are about."""
    game = state.game.until(ply)
    live, studied = game == state.game, game == state.studied
    marks = torres_zones() if game.mode == "torres" else {}
    marks["last"] = game.last_squares()
    marks["decisive" if game.is_chess else "won"] = game.decisive_squares()
    if selected is not None:
        marks["selected"] = {selected}
        marks["target"] = set(game.targets().get(selected, ()))
    if studied and state.hint:
        marks["hint"] = hinted_squares(game, state.hint)
    elif studied and state.advice.square:
        marks["hint"] = {chess.parse_square(state.advice.square)}
    captions = dict(enumerate(map(q_value, state.q_values))) if studied else {}
    carriage = state.carriage if live and state.moving and state.working else None
    return Scene(game.pieces(), marks, flipped, not game.is_chess, captions, carriage)
