"""The overlays and a square's exchange, on the game's board and on the analysis board."""

from collections.abc import Mapping
from typing import Literal

import chess

from mcuchess.game import Game
from mcuchess.problems import Problem
from mcuchess.session import words
from mcuchess.session.session import MOVED_ON
from mcuchess.session.state import State
from mcuchess.study.overlays import LAYERS, Overlay, Step
from mcuchess.web.boards import arrow, names
from mcuchess.web.client import Client
from mcuchess.web.feature import Feature, Json, intent

Where = Literal["game", "analysis"]
STRONG_LEAD = 2  # In attackers.


class BoardOverlays(Feature):
    def view(self, state: State) -> Mapping[str, Json]:
        explored, offline = self.session.explorer.view, not self.hub.engine_is_off
        return {
            "overlay": {
                "labels": LAYERS,
                "inPuzzle": state.activity.kind == "puzzle",
                "game": self._of(state.game, "game") if offline and state.game.is_chess else None,
                "analysis": self._of(explored.game, "analysis") if offline and explored else None,
            }
        }

    @intent("overlay.switch", engine=True)
    def switch(self, client: Client, where: Where, layers: list[str]) -> str:
        """Gives what that costs, if anything."""
        said = self.session.overlays.switch(" ".join(layers) or "off", where == "analysis")
        self.hub.changed()
        return words.sentence(said.partition("; ")[2])

    @intent("overlay.earlier", engine=True)
    def earlier(self, client: Client, fen: str) -> Json:
        return self._of(self._game_at(fen, "game"), "game")

    @intent("overlay.exchange", engine=True)
    def exchange(self, client: Client, where: Where, fen: str, square: str) -> Json:
        game = self._game_at(fen, where)
        return [*map(_step, self.session.overlays.exchange(game, square, where == "analysis"))]

    def _game_at(self, fen: str, where: Where) -> Game:
        explored = self.session.explorer.view
        game = explored.game if explored and where == "analysis" else self.session.state.game
        if fen not in game.positions or (where == "analysis" and not explored):
            raise Problem(MOVED_ON)
        return game.until(game.positions.index(fen))

    def _of(self, game: Game, where: Where) -> Json:
        overlays, exploring = self.session.overlays, where == "analysis"
        drawn = _drawing(overlays.of(game, exploring))
        return {"fen": game.positions[-1], "layers": overlays.layers(exploring), **drawn}


def _drawing(found: Overlay) -> dict[str, Json]:
    """As the board component takes it."""
    name, control = chess.square_name, found.control
    marks = {
        f"{side}-control": names(at for at in control if sign * control[at].lead > 0)
        for side, sign in (("white", 1), ("black", -1))
    }
    marks["firm"] = names(at for at in control if abs(control[at].lead) >= STRONG_LEAD)
    marks["hanging"] = names(found.hanging)
    return {
        "marks": marks,
        "counts": {name(square): count for square, count in control.items()},
        "labels": {name(square): f"−{pawns}" for square, pawns in found.hanging.items()},
        "lines": [
            {"from": name(slider), "to": name(behind), "kind": kind}
            | ({"through": name(front)} if kind == "pin" else {})
            for kind, slider, front, behind in found.rays
        ],
        "notes": [
            {
                "kind": kind,
                "text": text,
                "square": None if square is None else name(square),
            }
            for kind, text, square in found.notes
        ],
    }


def _step(step: Step) -> Json:
    return {
        "text": step.text,
        "pieces": {chess.square_name(square): letter for square, letter in step.pieces.items()},
        "marks": {"exchange": names([step.square])},
        "labels": {chess.square_name(square): str(n) for square, n in step.order.items()},
        "arrows": [arrow(step.next.uci(), "hint")] if step.next else [],
    }
