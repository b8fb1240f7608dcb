"""Whose game it is. Its file says so in tags; `seats.json` does for the games on the boards."""

import contextlib
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from mcuchess.paths import data_dir
from mcuchess.problems import Problem
from mcuchess.study import players
from mcuchess.study.players import Player

PLAYERS_TAG, RATED_TAG = "MCUChessPlayers", "MCUChessRated"
REMEMBERED_GAMES = 20


@dataclass(frozen=True)
class Seats:
    ids: tuple[str, ...] = ()  # Of its one player, or White's and Black's. None: the first player.
    names: tuple[str, ...] = ()  # The same people's; empty where `--name` is to stand.
    elo: str = ""  # At which the adapting opponent plays it.
    rated_side: str = ""  # The player's, if the result moves that opponent's rating.
    adopted_games: int | None = None  # `elo` is the board's own, which rests on so many games.

    def name_at(self, side: str) -> str:
        return self.names[-1 if side == "black" else 0] if self.names else ""

    def tags(self, person: str) -> dict[str, str]:
        tags = {PLAYERS_TAG: " ".join(self.ids)} if self.ids else {}
        if self.rated_side == person:
            adopted = self.adopted_games is not None
            tags[RATED_TAG] = f"board {self.adopted_games}" if adopted else "yes"
        return tags


@dataclass(frozen=True)
class PlayersView:
    current: Player = field(default_factory=lambda: Player(players.FIRST_ID, players.FIRST_NAME))
    everyone: tuple[Player, ...] = ()
    rating: int = 0  # Of the opponent that adapts to the current player, while it is in use.
    adapting: bool = False
    variant: str = "standard"
    owed: Mapping[str, str] = field(default_factory=dict)  # Settings that wait for the next game.
    question: str = ""  # `yes` answers it.


def stored(game_id: str) -> Seats:
    with contextlib.suppress(KeyError, TypeError):
        seats = Seats(**_table()[game_id])
        return replace(seats, ids=tuple(seats.ids), names=tuple(seats.names))
    return Seats()


def store(game_id: str, seats: Seats) -> None:
    earlier = [entry for entry in _table().items() if entry[0] != game_id]
    table = dict([*earlier, (game_id, asdict(seats))][-REMEMBERED_GAMES:])
    players.write_record(_path(), {"games": table})


def _table() -> dict[str, dict]:  # type: ignore[type-arg]
    with contextlib.suppress(Problem, OSError, TypeError, ValueError):
        return dict(players.read_record(_path()).get("games", {}))
    return {}


def _path() -> Path:
    return data_dir() / "players" / "seats.json"
