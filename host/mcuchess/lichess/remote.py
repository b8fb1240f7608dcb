"""A game as the site last told it."""

import time
from dataclasses import dataclass, field, replace
from datetime import timedelta
from typing import Any

import chess

from mcuchess.formats.fen import fen_of
from mcuchess.formats.textfile import printable
from mcuchess.game import Game
from mcuchess.problems import Problem

Json = Any
SIDES = ("white", "black")
VARIANTS = ("standard", "fromPosition", "chess960")
LIVE = ("created", "started")
UNPLAYED = ("aborted", "noStart", "unknownFinish")
REASONS = {
    "mate": "checkmate",
    "stalemate": "stalemate",
    "resign": "resignation",
    "outoftime": "time",
    "insufficientMaterialClaim": "insufficient",
}
LONGEST_NAME = 40


@dataclass(frozen=True)
class RemoteGame:
    id: str
    game: Game
    side: str = ""  # The person's; empty in a game that is only followed.
    names: tuple[str, str] = ("White", "Black")
    ratings: tuple[str, str] = ("", "")
    rated: bool = False
    control: str = ""  # SECONDS+INCREMENT; empty without a clock.
    ms: tuple[int, int] = (0, 0)
    status: str = "started"
    winner: str = ""
    offers: frozenset[tuple[str, str]] = frozenset()  # (side, `draw` or `takeback`)
    read_at: float = field(default=0.0, compare=False)
    since: float = field(default=0.0, compare=False)  # When its stream was asked for.

    @property
    def live(self) -> bool:
        return self.status in LIVE

    @property
    def offered(self) -> str:
        """What the opponent is waiting to have answered."""
        theirs = sorted(what for side, what in self.offers if side != self.side)
        return theirs[0] if theirs and self.live else ""

    def outcome(self) -> tuple[str, str] | None:
        """Score and reason in the protocol's words; None while live, and if it does not count."""
        if self.live or self.status in UNPLAYED:
            return None
        board = self.game.with_history()
        winner = SIDES[board.turn] if board.is_checkmate() else self.winner
        reason = REASONS.get(self.status, "forfeit")
        if self.status == "draw":
            drawn = {
                "insufficient": board.is_insufficient_material(),
                "repetition": board.is_repetition(),
                "fifty": board.is_fifty_moves(),
            }
            reason = next((name for name, holds in drawn.items() if holds), "agreement")
        return {"white": "1-0", "black": "0-1"}.get(winner, "1/2-1/2"), reason

    def after(self, state: Json, since: float) -> "RemoteGame":
        """With a `gameState` event."""
        kinds = ((side, what) for side in SIDES for what in ("draw", "takeback"))
        return replace(
            self,
            game=self.game.with_moves("chess", self.game.start, state["moves"].split()),
            ms=(_ms(state["wtime"]), _ms(state["btime"])),
            status=str(state["status"]),
            winner=str(state.get("winner") or ""),
            offers=frozenset((side, what) for side, what in kinds if state.get(side[0] + what)),
            read_at=time.monotonic(),
            since=since,
        )


def parse_game(game_id: str, game: Json, players: Json, user: str = "") -> RemoteGame:
    """From the first line of either kind of stream, with no move yet."""
    variant = game.get("variant", {}).get("key", "standard")
    if variant not in VARIANTS:
        raise Problem(f"game {game_id} is {_name(variant)}, which the table cannot play")
    fen = game.get("initialFen", "startpos").replace("startpos", chess.STARTING_FEN)
    white, black = (players.get(side, {}) for side in SIDES)
    clock = game.get("clock") or {}
    timed = user and "initial" in clock
    return RemoteGame(
        game_id,
        Game(positions=(_start(fen, variant),)),
        next((side for side in SIDES if user and players[side].get("id") == user), ""),
        (player_name(white), player_name(black)),
        (_name(white.get("rating", "")), _name(black.get("rating", ""))),
        bool(game.get("rated")),
        f"{clock['initial'] // 1000}+{clock['increment'] // 1000}" if timed else "",
    )


def _start(fen: str, variant: str) -> str:
    """Whatever the variant's name, the site lets a king castle from anywhere on his rank."""
    usual, shuffled = chess.Board(fen), chess.Board(fen, chess960=True)
    plain = usual.clean_castling_rights() == shuffled.clean_castling_rights()
    return fen_of(usual if plain and variant != "chess960" else shuffled)


def player_name(player: Json) -> str:
    if level := player.get("aiLevel"):
        return _name(f"Lichess level {level}")
    return _name(player.get("name") or player.get("user", {}).get("name") or "Anonymous")


def _name(value: object) -> str:
    return printable(str(value))[:LONGEST_NAME]


def _ms(value: timedelta | int) -> int:
    """berserk converts the times of a `gameState`, but not those inside a `gameFull`."""
    return round(1000 * value.total_seconds()) if isinstance(value, timedelta) else int(value)
