"""Who sits at the table: each game's players, their settings, and the opponent that adapts.

The board keeps its own `elo auto` for play without a PC. Here `use elo` lays the player's rating
over it, so the board neither plays at its own rating nor moves it.
"""

import contextlib
import random
import re
from collections.abc import Callable
from dataclasses import replace

from mcuchess.problems import Problem
from mcuchess.session import adapting, catalogue, seats
from mcuchess.session.activity import Handler
from mcuchess.session.archive import USUAL_NAME
from mcuchess.session.core import Core
from mcuchess.session.seats import PLAYERS_TAG, RATED_TAG, PlayersView, Seats
from mcuchess.session.state import State
from mcuchess.study import players
from mcuchess.study.players import Player

OWN_SETTINGS = ("level", "elo", "clock", "increment", "odds", "variant")
COLOURS = ("white", "black")
AGAINST = re.compile(r"(?:(white|black|random)\s+)?against\s+(.+)", re.IGNORECASE)


class Seating(Handler):
    def __init__(self, session: Core, send: Callable[[str], None]) -> None:
        """`send` gives a line to the ordinary game."""
        self._session, self._send = session, send
        self._view = PlayersView(players.current(), tuple(players.everyone()))
        self._opened_by = self._view.current.id  # `--name` is this player's.
        self._owes = len(self._view.everyone) > 1  # The board may have another player's settings.
        self._game_id, self._seats = "", Seats()
        self._plies, self._result, self._announce = 0, "", False
        self._next: Seats | None = None  # Of the game that `new` is beginning.
        self._left: Player | None = None  # Who was playing, until the table has been handed over.
        self._typed: set[str] = set()  # Settings that may have changed.
        self._overlaid = ""  # The rating that `use elo` holds.
        self._probing = False  # The state is to have the rating as the board gives it.
        self.question = ""

    # From any thread.

    def reload(self) -> None:
        """The players may have changed, here or in another program."""
        before, current, everyone = self._view.current, players.current(), (*players.everyone(),)
        if (current, everyone) == (before, self._view.everyone):
            return
        self._view = replace(self._view, current=current, everyone=everyone)
        if before.id != self._view.current.id:
            self._left = self._left or before
        self._seat(self._seats)
        self._session.enqueue(None)

    def unrate(self) -> None:
        """The game on the table is to leave the rating alone."""
        self._seat(replace(self._seats, rated_side=""))

    def give(self, player: Player) -> None:
        """The game on the table is this player's after all."""
        self._seat(Seats((player.id,), elo=self._seats.elo))

    def overlay(self, state: State) -> State:
        plies, own = len(state.game.moves), self._seats
        if state.game_id != self._game_id:
            self._game_id, self._seats = state.game_id, seats.stored(state.game_id)
            unclaimed = not plies and self._seats == Seats()
            self._seat(self._newly_seated(state) if unclaimed else self._seats)
        elif own.rated_side and not state.replayed:
            if plies > self._plies and (state.person != own.rated_side or state.self_played):
                self.unrate()
            self._announce |= bool(state.result and not self._result)
        self._plies, self._result = plies, state.result
        choices = self._view.current.choices if self._owes else {}
        owed = {key: choices[key] for key in OWN_SETTINGS if key in choices}
        view = replace(self._view, owed=owed, question=self.question)
        elo = self._wanted_elo(state) or state.elo
        return replace(state, seats=self._seats, players=view, elo=elo)

    # On the session's thread.

    def prepare(self) -> None:
        self._overlaid = self._overlaid or self._seats.elo  # A killed program may have left it.
        self._drop_rating()
        self._read_settings()
        if not self._session.state.game.moves:
            self._begin_afresh()

    def due(self, state: State) -> float | None:
        unsent = self._wanted_elo(state) not in ("", self._overlaid) and self._is_home(state)
        return 0 if self._left or self._typed or self._announce or unsent else None

    def step(self) -> None:
        self._hand_over()
        self._keep_typed()
        if self._announce:
            self._announce = False
            self._tell_rating()
        if self._is_home(self._session.state):
            self._lay_rating(self._wanted_elo(self._session.state))

    def handle(self, word: str, rest: str) -> bool:
        self._hand_over()
        key = rest.lower().partition(" ")[0]
        if word in ("set", "unset", "use") and key in OWN_SETTINGS:
            if key == "elo":
                self._drop_rating()
            keys = {"clock", "increment"} if key == "clock" else {key}
            self._typed |= {"use"} if word == "use" else keys
        elif word == "new":
            self._new(rest)
        return word == "new"

    def end(self) -> None:
        if self._result and not self._session.closing.is_set():
            self.unrate()  # Trying a lost game again does not undo the loss.
        self._drop_rating()

    def _new(self, rest: str) -> None:
        session, player = self._session, self._view.current
        pair = self._pair(against[1], against[2]) if (against := AGAINST.fullmatch(rest)) else ()
        side = "manual" if pair else rest.lower() or "white"
        self._keep_typed()
        session.clear()
        self._apply_choices()
        chess = session.state.game.mode == "chess" and not session.state.activity.opponent
        adapts = self._view.adapting and chess
        if adapts and side == "random":
            side = random.choice(COLOURS)
        rated = side if adapts and side in COLOURS else ""
        if adapts:
            self._read_settings()
        games = catalogue.games_of(player) if rated else []
        adopts = bool(rated) and self._adopts(player, games)
        elo = str(self._view.rating) if adapts and not adopts else ""
        self._lay_rating(elo)
        self._next = Seats(pair or self._alone(), (), elo, rated if elo else "")
        try:
            self._send(f"new {side}" if pair or rated else f"new {rest}".strip())
        finally:
            self._next = None
        if adopts:  # The board has now counted the game before, too.
            session.refresh()
            behind = adapting.games_behind(games)
            self._seat(Seats(self._alone(), (), session.state.elo, rated, behind))
            self._view = replace(self._view, rating=int(session.state.elo))

    def _pair(self, side: str | None, name: str) -> tuple[str, ...]:
        self.reload()
        player, other = self._view.current, players.named(name)
        if not other or other.id == player.id:
            raise Problem("name another player: `players` lists them, and `player add NAME` adds")
        side = random.choice(COLOURS) if (side := (side or "white").lower()) == "random" else side
        return (player.id, other.id)[:: 1 if side == "white" else -1]

    def _adopts(self, player: Player, games: list[catalogue.Row]) -> bool:
        """Whether the board has a rating of its own, or a result that is about to give it one."""
        uncounted = self._result and not any(RATED_TAG in row.tags for row in games)
        has_one = adapting.BOARDS_RATING in player.choices
        ended_there = uncounted and games and games[-1].saved.elo and not self._seats.elo
        return adapting.may_adopt(player, games) and bool(has_one or ended_there)

    def _alone(self) -> tuple[str, ...]:
        return (self._view.current.id,) if len(self._view.everyone) > 1 else ()

    def _newly_seated(self, state: State) -> Seats:
        if self._next:
            return self._next
        item, player = state.item, self._view.current
        if not (item and item.saved and not item.saved.result):
            return Seats(self._alone(), elo=str(self._view.rating) * self._view.adapting)
        tags = dict(item.tags)
        ids = tuple(tags.get(PLAYERS_TAG, "").split()[:2])
        row = catalogue.row_of(item.path)
        owned = row and player.id in (one.id for one in row.owners(self._view.everyone))
        rated = item.saved.person if owned and RATED_TAG in tags else ""
        adopted = adapting.adopted_games(row) if row and rated else None
        return Seats(
            ids if row else self._alone(), (), item.saved.elo * bool(rated), rated, adopted
        )

    def _seat(self, wanted: Seats) -> None:
        """A disk that refuses is reported with the game, whose own file says the same."""
        everyone = {player.id: player.name for player in self._view.everyone}
        first = self._view.everyone[0]
        names = [everyone.get(id_, USUAL_NAME) for id_ in wanted.ids] or [first.name]
        alone = (wanted.ids or (first.id,)) == (self._opened_by,)
        if names == [USUAL_NAME] or (alone and self._session.archive.name != USUAL_NAME):
            names = []
        wanted, before = replace(wanted, names=tuple(names)), self._seats
        self._seats = wanted
        if wanted != before and self._game_id:
            with contextlib.suppress(Problem, OSError):
                seats.store(self._game_id, wanted)

    def _is_home(self, state: State) -> bool:
        return self._session.activity is self._session.home and not state.online

    def _wanted_elo(self, state: State) -> str:
        plays = state.game.mode == "chess" and not (state.activity.opponent or self._probing)
        return self._seats.elo if plays else ""

    def _lay_rating(self, elo: str) -> None:
        if elo and elo != self._overlaid:
            self._overlaid = elo
            self._session.command(f"use elo {elo}")

    def _drop_rating(self) -> None:
        if self._overlaid:
            self._overlaid = ""
            self._session.command("use elo")

    def _read_settings(self) -> None:
        session, player = self._session, self._view.current
        adapts = self._view.adapting if self._overlaid else session.setting("elo") == "auto"
        rating = 0
        if adapts:
            self._note_boards_rating()
            player = players.by_id(player.id) or player
            rating = adapting.rating_of(player, catalogue.games_of(player))
        variant = session.setting("variant")
        self._view = replace(
            self._view, current=player, adapting=adapts, rating=rating, variant=variant
        )

    def _note_boards_rating(self) -> None:
        first = self._view.everyone[0]
        if self._overlaid or not adapting.may_adopt(first, catalogue.games_of(first)):
            return
        self._probing = True
        try:
            self._session.refresh()
            elo = self._session.state.elo
        finally:
            self._probing = False
        if elo not in ("", str(adapting.FIRST_RATING)):
            first.remember(**{adapting.BOARDS_RATING: elo})

    def _keep_typed(self) -> None:
        """What a player sets becomes that player's choice."""
        typed, self._typed = self._typed, set()
        if not typed:
            return
        adapted = self._view.adapting
        self._read_settings()
        if len(self._view.everyone) > 1:
            player = self._view.current.remember(**self._settings(typed - {"use"}))
            self._view = replace(self._view, current=player)
        if not self._view.adapting and (adapted or "elo" in typed):
            self._seat(replace(self._seats, elo="", rated_side=""))
        elif self._view.adapting and not self._seats.elo:
            self._seat(replace(self._seats, elo=str(self._view.rating)))

    def _settings(self, keys: set[str]) -> dict[str, str]:
        values = {key: self._session.setting(key) for key in keys}
        return values | ({"elo": "auto"} if "elo" in keys and self._view.adapting else {})

    def _hand_over(self) -> None:
        session, before, self._left = self._session, self._left, None
        if not before:
            return
        if session.state.activity.kind in ("puzzle", "solved"):
            session.finish()  # A puzzle is its solver's.
        typed, self._typed = self._typed - {"use"}, set()
        self._read_settings()
        if stored := players.by_id(before.id):
            unknown = set(OWN_SETTINGS) - set(stored.choices) - set(session.overrides)
            stored.remember(**self._settings(typed | unknown))
        self._owes = True
        if not session.state.game.moves:
            self._begin_afresh()
        elif not session.state.result and self._view.current.id not in self._seats.ids:
            names = " and ".join(self._seats.names) or session.archive.name
            session.note(f"the game on the table stays with {names}: `new` begins yours")

    def _begin_afresh(self) -> None:
        """A game without a move is for whoever is playing now."""
        state, own, player = self._session.state, self._seats, self._view.current
        if not self._is_home(state) or (len(own.ids) == 2 and player.id in own.ids):
            return
        self._apply_choices()
        elo = str(self._view.rating) * self._view.adapting
        same = own.elo == elo and own.ids == self._alone()
        if not same:
            rated = own.rated_side if elo and own.adopted_games is None else ""
            self._seat(Seats(self._alone(), (), elo, rated))

    def _apply_choices(self) -> None:
        owes, self._owes = self._owes, False
        player = players.by_id(self._view.current.id) or self._view.current
        wanted = {key: player.choices[key] for key in OWN_SETTINGS if key in player.choices}
        if not (owes and wanted):
            return
        self._drop_rating()
        held = {key: self._session.setting(key) for key in wanted}
        if changes := [f"stage {key} {text}" for key, text in wanted.items() if text != held[key]]:
            for line in ("stage drop", *changes, "stage apply"):
                self._session.command(line)
        self._read_settings()
        self._session.refresh(settings=True)

    def _tell_rating(self) -> None:
        own, everyone = self._seats, self._view.everyone
        player = players.by_id(own.ids[0]) if own.ids else everyone[0]
        if not (player and own.rated_side == self._session.state.person):
            return
        rating = adapting.rating_of(player, catalogue.games_of(player))
        if player.id == self._view.current.id:
            self._view = replace(self._view, rating=rating)
        self._session.note(f"your next opponent is rated {rating}")
