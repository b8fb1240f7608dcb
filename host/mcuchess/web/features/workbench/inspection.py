"""What a network makes of a game and its positions. Each screen holds its own game."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from typing import Literal

import chess

from mcuchess.formats.fen import board_of
from mcuchess.game import Game
from mcuchess.problems import Problem
from mcuchess.session.items import MOST_PLIES
from mcuchess.study.tree import start_of
from mcuchess.training import needing_extra
from mcuchess.web.boards import board_view
from mcuchess.web.client import Client
from mcuchess.web.feature import Json, intent
from mcuchess.web.features.study import Study
from mcuchess.web.features.study.games import item_of
from mcuchess.web.hub import Hub
from mcuchess.workbench import networks

Output = Literal["raw", "threshold", "highest"]


class Inspection(Study):
    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self._worker = ThreadPoolExecutor(1)  # However many ask, the game keeps its share.

    def close(self) -> None:
        self._worker.shutdown(wait=False, cancel_futures=True)

    @intent("inspect.table", engine=True)
    def table(self, client: Client) -> Json:
        state = self.session.state
        if not state.game.is_chess:
            raise Problem("the game on the table is not chess")
        if state.activity.kind == "puzzle":
            raise Problem("solve the puzzle first, or ask for its solution")
        return _opened(state.game)

    @intent("inspect.saved", engine=True)
    async def saved(self, client: Client, game: str, upload: str = "") -> Json:
        found = await self.offline(lambda: item_of(upload, game).game())
        if not found.is_chess:
            raise Problem("that game is not chess")
        return _opened(found)

    @intent("inspect.game", engine=True)
    async def game(
        self, client: Client, network: str, output: Output, start: str, moves: list[str]
    ) -> Json:
        """Its positions, and the place that the network gives each move that was played."""

        def work() -> Json:
            from mcuchess.workbench import inspection

            game, model = _game(start, moves), inspection.model_of(networks.find(network).file())
            return {
                "positions": game.positions,
                "names": [f"{game.label(ply)} {san}" for ply, san in enumerate(game.sans)],
                "places": inspection.moves_played(model, game, output),
            }

        return await self._do(work)

    @intent("inspect.position", engine=True)
    async def position(
        self,
        client: Client,
        network: str,
        fen: str,
        output: Output = "raw",
        move: str = "",
        pieces: str = "",
        layers: list[Literal["pieces", "moves", "counts", "tactics"]] | None = None,
        merge: Literal["none", "sum", "mean"] = "none",
        noise: float = 0,
        seed: int = 0,
    ) -> Json:
        """Every move's score; and the inputs and outputs of the position, or of that after `move`.

        `pieces` has the letters, as in a FEN, of the planes that are wanted.
        """
        if not (0 <= noise <= 1 and 0 <= seed < 2**32):
            raise Problem("noise is from 0 to 1, and its seed a whole number of 32 bits")

        def work() -> Json:
            from mcuchess.training.octavius import views
            from mcuchess.training.octavius.model import THRESHOLD
            from mcuchess.workbench import inspection

            game = _game(fen, [move] if move else [])
            model, seen = inspection.model_of(networks.find(network).file()), board_of(game.start)
            for made in game.moves:
                seen.push_uci(made)  # The move itself is among the inputs.
            inputs = views.inputs_of(seen, model.encoding, noise, seed)
            nodes = model.outputs(inputs[None])[0]
            every = views.planes(seen, model.encoding, inputs)
            planes = views.chosen(every, pieces, layers or [], merge)
            ranked = inspection.every_move(model, board_of(game.start), output)
            return {
                "board": board_view(game.until(0)),
                "moves": [asdict(one) for one in ranked],
                "after": "".join(game.sans),
                "seenBy": chess.COLOR_NAMES[not seen.turn],
                "nodes": nodes.round(4).tolist(),
                "score": float(model.score(nodes, output)),
                "threshold": THRESHOLD,
                "inputs": len(inputs),
                "outOfRange": len(views.out_of_range(inputs)),
                "planes": [
                    {
                        "piece": plane.piece,
                        "layer": plane.layer,
                        "title": plane.title,
                        "names": plane.names,
                        "values": plane.values.astype(float).round(3).ravel().tolist(),
                        "outOfRange": views.out_of_range(plane.values),
                    }
                    for plane in planes
                ],
            }

        return await self._do(work)

    async def _do(self, work: Callable[[], Json]) -> Json:
        with needing_extra():
            return await asyncio.get_running_loop().run_in_executor(self._worker, work)


def _opened(game: Game) -> Json:
    return {"start": game.start, "moves": game.moves}


def _game(start: str, moves: list[str]) -> Game:
    if len(moves) > MOST_PLIES:
        raise Problem(f"a game has at most {MOST_PLIES} plies")
    try:
        return Game().with_moves("chess", start_of(start), moves)
    except ValueError as error:
        raise Problem("those moves cannot be played in that position") from error
