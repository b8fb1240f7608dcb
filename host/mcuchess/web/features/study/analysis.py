"""The analysis board, with the review of the game that is on it."""

import asyncio
import functools
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Literal

import chess
from aiohttp import web

from mcuchess.game import Game
from mcuchess.problems import Problem
from mcuchess.session.explorer import Explored
from mcuchess.session.live import MOST_LINES
from mcuchess.session.state import Analysis, State
from mcuchess.study import report
from mcuchess.study.lines import Line
from mcuchess.study.openings import opening_by_san
from mcuchess.study.review import JUDGEMENTS, Review
from mcuchess.web.boards import arrow, board_view
from mcuchess.web.client import Client
from mcuchess.web.feature import Json, Screen, intent
from mcuchess.web.features.study import STYLES, Study, download

if TYPE_CHECKING:
    from mcuchess.web.hub import Hub

TOPICS = ("explored", "tree", "review", "engine")
SHOWN_PLIES, LONGEST_LINE = 10, 40
FADED_AT = 20  # An arrow goes when its move loses so many points of the chances.


class AnalysisBoard(Study):
    screens = (
        Screen(
            "analysis",
            "Analysis",
            "study",
            "study/analysis.js",
            (*STYLES, "study/analysis.css", "lib/overlays.css"),
            order=20,
        ),
    )

    def __init__(self, hub: "Hub") -> None:
        super().__init__(hub)
        self._explorer = self.session.explorer
        self._worker = ThreadPoolExecutor(1)  # So that key presses keep their order.

    def view(self, state: State) -> Mapping[str, Json]:
        if self.hub.engine_is_off or not (view := self._explorer.view):
            return dict.fromkeys(TOPICS)
        return {
            "explored": _position(view),
            "tree": view.tokens,
            "review": view.review and _review(view.review, view.source.names),
            "engine": {"count": view.lines, "most": MOST_LINES, **_lines(view.analysis)},
        }

    def routes(self) -> list[web.RouteDef]:
        return [web.get("/study/analysis", self._download)]

    def close(self) -> None:
        self._worker.shutdown(wait=False, cancel_futures=True)

    @intent("explore.wake", engine=True)
    async def wake(self, client: Client) -> None:
        await self._do(self._explorer.wake)

    @intent("explore.table", engine=True)
    async def table(self, client: Client, ply: int | None = None) -> None:
        await self._do(self._explorer.open_table, ply and max(0, ply))

    @intent("explore.fen", engine=True)
    async def fen(self, client: Client, fen: str) -> None:
        await self._do(self._explorer.open_position, fen)

    @intent("explore.play", engine=True)
    async def play(self, client: Client, node: int, moves: list[str]) -> None:
        await self._do(self._explorer.play, moves[:LONGEST_LINE], node)

    @intent("explore.go", engine=True)
    async def go(
        self, client: Client, way: Literal["back", "forward", "start", "end", "up", "down"]
    ) -> None:
        await self._do(self._explorer.go, way)

    @intent("explore.go_to", engine=True)
    async def go_to(self, client: Client, node: int) -> None:
        await self._do(self._explorer.go_to, node)

    @intent("explore.delete", engine=True)
    async def delete(self, client: Client, node: int) -> None:
        await self._do(self._explorer.delete, node)

    @intent("explore.promote", engine=True)
    async def promote(self, client: Client, node: int) -> None:
        await self._do(self._explorer.promote, node)

    @intent("explore.comment", engine=True)
    async def comment(self, client: Client, node: int, text: str) -> None:
        await self._do(self._explorer.comment, text, node)

    @intent("explore.reset", engine=True)
    async def reset(self, client: Client) -> None:
        await self._do(self._explorer.reset)

    @intent("explore.engine", engine=True)
    async def engine(self, client: Client, count: int) -> None:
        if not 0 <= count <= MOST_LINES:
            raise Problem(f"the engine shows up to {MOST_LINES} lines")
        await self._do(self._explorer.analyse, count)

    @intent("explore.review", engine=True)
    async def review(self, client: Client, on: bool) -> None:
        await self._do(self._explorer.start_review if on else self._explorer.stop_review)

    @intent("explore.learn", engine=True)
    async def learn(
        self, client: Client, side: Literal["white", "black"], ply: int | None = None
    ) -> None:
        if not (review := self._explorer.view and self._explorer.view.review):
            raise Problem("review the game first")

        def begin() -> None:
            self.session.check_offline()
            self.session.coach.learn(review, [side == "white"], ply)

        await self.hub.call(begin)

    @intent("explore.to_table", engine=True)
    async def to_table(self, client: Client, node: int) -> None:
        game = await self.offline(lambda: self._explorer.position(node))
        await self.hub.call(lambda: self.session.put_on_table(game))

    async def _do(self, work: Callable[..., None], *arguments: object) -> None:
        await asyncio.get_running_loop().run_in_executor(self._worker, work, *arguments)

    async def _download(self, request: web.Request) -> web.Response:
        return download("analysis.pgn", (await self.offline(self._explorer.pgn)).encode())


def _position(view: Explored) -> Json:
    game, source, ply, review = view.game, view.source, view.ply, view.review
    board, score = dict(_board(game)), review.lines[ply] if review and ply is not None else None
    verdict = _verdict(review, ply - 1) if review and ply else None
    opening = game.start == chess.STARTING_FEN and opening_by_san(game.sans)
    tags = [source.tags.get(tag, "").strip("?.*") for tag in ("Result", "Event", "Date")]
    return {
        "node": view.node,
        "board": board | {"flipped": source.side == "black"},
        "move": f"{game.label(len(game.moves) - 1)} {game.sans[-1]}" if game.moves else "",
        "comment": view.comment,
        "inSideLine": view.in_side_line,
        "ply": ply,
        "plies": view.plies,
        "title": " – ".join(source.names) if source.game.moves else "Analysis board",
        "details": [*filter(None, tags)],
        "opening": " ".join(opening or ()),
        "score": score and _score(score),
        "verdict": verdict,
        "edited": view.edited,
        "remark": view.remark,
        "reviewable": bool(source.game.moves),
        "reviewing": view.reviewing,
    }


@functools.lru_cache(maxsize=1)
def _board(game: Game) -> dict[str, Json]:
    return board_view(game)


def _score(line: Line) -> dict[str, Json]:
    """A mate fills the bar."""
    chances = line.chances() if line.mate is None else 100 * (line.cp > 0)
    return {"text": str(line), "chances": round(chances, 1)}


@functools.lru_cache(maxsize=1)
def _lines(found: Analysis | None) -> dict[str, Json]:
    if not (found and found.lines):
        return {"depth": 0, "lines": [], "arrows": []}
    turn, lines, arrows = found.game.turn == "white", [], []
    for place, line in enumerate(found.lines):
        moves = line.moves[:SHOWN_PLIES]
        board = found.game.board()
        text = board.variation_san([chess.Move.from_uci(move) for move in moves])
        lines.append({**_score(line), "moves": moves, "line": text})
        weight = 1 - (found.lines[0].chances(turn) - line.chances(turn)) / FADED_AT
        if moves and weight > 0:
            arrows.append(arrow(moves[0], "other", 0.6 * weight) if place else arrow(moves[0]))
    return {"depth": found.lines[0].depth, "lines": lines, "arrows": arrows[::-1]}


@functools.lru_cache(maxsize=1)
def _verdict(review: Review, ply: int) -> Json:
    if not (judgement := review.judgement(ply)):
        return None
    better = report.better_line(review, ply)
    return {
        "kind": judgement.name,
        "sign": judgement.sign,
        "side": chess.COLOR_NAMES[review.side_at(ply)],
        "ply": ply,
        "square": review.moves[ply][2:4],
        "change": f"{review.lines[ply]} to {review.lines[ply + 1]}",
        "reason": report.why(review, ply),
        "better": report.boards(review)[ply].variation_san(better),
        "moves": [move.uci() for move in better],
        "arrows": [arrow(move.uci(), "hint") for move in better[:1]],
    }


@functools.lru_cache(maxsize=1)
def _review(review: Review, names: tuple[str, str]) -> Json:
    kinds = [(one := review.judgement(ply)) and one.name for ply in range(len(review.moves))]
    sides = [
        {
            "side": chess.COLOR_NAMES[side],
            "name": name,
            "accuracy": None if (value := review.accuracy(side)) is None else round(value),
            "faults": [
                {
                    "kind": kind.name,
                    "plies": (
                        plies := [p + 1 for p in review.plies(side) if kinds[p] == kind.name]
                    ),
                    "text": kind.name if len(plies) == 1 else report.PLURALS[kind.name],
                }
                for kind in reversed(JUDGEMENTS)
            ],
        }
        for side, name in zip(chess.COLORS, report.told_apart(names), strict=True)
    ]
    chances = [_score(line)["chances"] for line in review.lines]
    return {"chances": chances, "kinds": [None, *kinds], "sides": sides, "engine": review.engine}
