"""The live game: its board, moves, players, clocks, and what can be done next."""

from collections.abc import Mapping

import chess

from mcuchess.game import MODE_NAMES, Game
from mcuchess.problems import Problem
from mcuchess.session import actions, chores, intents, status, words
from mcuchess.session.session import MOVED_ON
from mcuchess.session.state import State
from mcuchess.web import lines
from mcuchess.web.boards import arrow, board_view, names
from mcuchess.web.client import Client
from mcuchess.web.feature import Feature, Json, Screen, intent

SIDES = ("white", "black")
STYLES = ("play/play.css", "lib/overlays.css", "machine/table.css")


class LiveGame(Feature):
    screens = (Screen("play", "Game", "play", "play/game.js", STYLES, order=0),)

    def view(self, state: State) -> Mapping[str, Json]:
        game, clock = state.game, state.clock
        label, line = intents.next_step(state, len(game.moves))
        advice = "" if state.examined is not None else state.advice.text
        return {
            "game": {"position": state.position_id, "board": _live_board(state)},
            "moves": {"sans": game.sans, "first": game.half_move(0), "result": state.result},
            "sides": {
                "names": {side: words.player(state, side, self._name) for side in SIDES},
                "toMove": "" if state.result else game.turn,
            },
            "clock": clock
            and {
                "ms": clock.ms,
                "running": "none" if state.result else clock.running,
                "readAt": clock.read_at,
            },
            "status": status.status(state)._asdict()
            | {"title": state.title or MODE_NAMES.get(game.mode, "")},
            "advice": advice or words.proof(state),
            "actions": {
                "chief": _offered(state, actions.chief(state)),
                "menu": _offered(state, actions.menu(state) | _page_menu(state)),
                "next": line and {"label": label, "line": line},
                "offer": state.lichess.offer,
                "mayReplace": state.activity.kind not in ("online", "calibration"),
            },
        }

    @intent("play.move")
    async def move(self, client: Client, move: str, position: str) -> None:
        """Even an illegal one: the board says why, and El Ajedrecista lights its lamp."""
        if not lines.is_move(move):
            raise Problem("that is not a move: write one as e4, Nf3 or e2e4")
        if position == self.session.state.position_id and not _takes_moves(self.session.state):
            raise Problem("it is not your turn")
        await self.hub.run(move, position=position)

    @intent("play.earlier")
    def earlier(self, client: Client, ply: int) -> Json:
        state = self.session.state
        if not 0 <= ply <= len(state.game.moves):
            raise Problem(MOVED_ON)
        return _board(state.game.until(ply), movable=False) | {"game": state.game_id}

    @property
    def _name(self) -> str:
        return self.session.archive.name


def _takes_moves(state: State) -> bool:
    return state.takes_moves and not (
        state.lichess.awaiting or state.activity.kind in ("following", "calibration")
    )


def _board(game: Game, movable: bool) -> dict[str, Json]:
    view = board_view(game, movable)
    if game.mode == "torres":
        view["marks"] |= {f"zone-{zone}": names(at) for zone, at in status.torres_zones().items()}
    elif game.is_chess:
        view["captured"] = {side: status.captured(game, side) for side in SIDES}
        view["lead"] = {side: status.material_lead(game, side) for side in SIDES}
    return view


def _live_board(state: State) -> dict[str, Json]:
    game = state.game
    view = _board(game, bool(state.link) and _takes_moves(state))
    view |= {"game": state.game_id, "position": state.position_id, "arrows": []}
    view["flipped"] = game.is_chess and state.behind_black
    view |= {"labels": {}, "triesIllegal": game.mode == "torres"}
    if state.hint and state.examined is None:
        if game.is_chess:
            view["arrows"].append(arrow(state.hint, "hint"))
        else:
            view["marks"]["hint"] = names(status.hinted_squares(game, state.hint))
    elif state.advice.square and state.examined is None:
        view["marks"]["hint"] = [state.advice.square]
    for source, target in chores.transfers(state) if state.ask else ():
        ends = {source: "take", target: "put"}
        view["labels"] |= {
            place: verb for place, verb in ends.items() if place in chess.SQUARE_NAMES
        }
        if source in chess.SQUARE_NAMES and target in chess.SQUARE_NAMES:
            view["arrows"].append(arrow(source + target, "ask"))
    view["marks"]["ask"] = list(view["labels"])
    return view


def _page_menu(state: State) -> dict[str, str]:
    solve = {} if state.game.is_chess else {"solve": "Who wins with best play?"}
    return {} if state.supervised else {"evals": "Rank every move"} | solve


def _offered(state: State, labels: dict[str, str]) -> list[Json]:
    return [
        {"line": line, "label": label, "possible": actions.is_worth_trying(state, line)}
        for line, label in labels.items()
        if not line.endswith(" ")
    ]
