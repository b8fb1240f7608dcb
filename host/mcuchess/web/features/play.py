"""The live game."""

from collections.abc import Mapping

from mcuchess.session.state import State
from mcuchess.web.boards import board_view
from mcuchess.web.feature import Feature, Json, Screen


class Play(Feature):
    screens = (Screen("play", "Game", "play", "play/game.js", order=0),)

    def view(self, state: State) -> Mapping[str, Json]:
        board = board_view(state.game, state.takes_moves) | {"flipped": state.behind_black}
        return {"game": {"position": state.position_id, "board": board}}
