"""The stand-in's games and challenges, and its answer to each request. It keeps no time."""

import queue
import re
from typing import Any

import chess

from tools.lichess.game import SPEEDS, USER, Feed, Game, Json, speed

TOKEN = "lip_OnlyForTheLoopback"
OK = {"ok": True}
ENDPOINTS = {
    "follow": r"GET /api/stream/game/(\w+)",
    "channels": r"GET /api/tv/channels",
    "account": r"GET /api/account",
    "events": r"GET /api/stream/event",
    "game": r"GET /api/board/game/stream/(\w+)",
    "move": r"POST /api/board/game/(\w+)/move/(\w+)",
    **{what: rf"POST /api/board/game/(\w+)/{what}/(\w+)" for what in ("draw", "takeback")},
    **{
        what: rf"POST /api/board/game/(\w+)/{what}"
        for what in ("chat", "resign", "abort", "claim-victory", "claim-draw")
    },
    "seek": r"POST /api/board/seek",
    "ai": r"POST /api/challenge/(ai)",
    "challenge": r"POST /api/challenge/([\w-]+)",
    **{what: rf"POST /api/challenge/(\w+)/{what}" for what in ("accept", "decline", "cancel")},
}


class Refused(Exception):
    def __init__(self, status: int, error: Json) -> None:
        self.status, self.error = status, error


def route(request: str) -> tuple[str, tuple[str, ...]]:
    """The endpoint that a method and a path name, and the path's parameters."""
    found = ((name, re.fullmatch(pattern, request)) for name, pattern in ENDPOINTS.items())
    return next(((name, match.groups()) for name, match in found if match), ("", ()))


class Site:
    """Whoever calls it holds the server's lock."""

    def __init__(self) -> None:
        self.games: dict[str, Game] = {}
        self.events: Feed | None = None
        self.offers: list[tuple[dict[str, str], Feed]] = []  # Seeks and challenges that are out.
        self.challenges: dict[str, Json] = {}  # To the user.
        self._dares = 0
        self.breaches: list[str] = []  # Of the specification, by the client.

    # What the other players do.

    def start(self, side: chess.Color | None, game_id: str = "", **details: Any) -> Game:
        game_id = game_id or f"game{len(self.games):04}"
        game = self.games[game_id] = Game(game_id, side, **{"board": chess.Board(), **details})
        if side is not None:
            self._announce(game.event("gameStart"))
        return game

    def pair(self, side: chess.Color, **details: Any) -> Game:
        """Take the user's seek or challenge."""
        form, feed = self.offers.pop()
        game = self.start(side, form.get("id", ""), **details)
        if "id" in form:
            feed.put({"done": "accepted"})
        feed.put(None)
        return game

    def challenge(self, name: str = "Bob", clock: tuple[int, int] = (900, 10)) -> str:
        """Only a challenge that is new says whether a board may play it."""
        identifier = f"chal{len(self.games) + len(self.challenges):04}"
        told = _challenge(identifier, {"id": "bob", "name": name, "rating": 1600}, USER, clock)
        self.challenges[identifier] = event = {"type": "challenge", "challenge": told}
        fits = SPEEDS[speed(*clock)] >= SPEEDS["blitz"]
        self._announce(event | {"compat": {"bot": False, "board": fits}})
        return identifier

    def move(self, game: Game, move: chess.Move) -> None:
        board = game.board
        board.push(move)
        game.offers.clear()
        for feed in game.spectators:
            feed.put(game.positions()[-1])
        if board.is_checkmate():
            self.end(game, "mate", not board.turn)
        elif board.is_stalemate() or board.is_insufficient_material():
            self.end(game, "stalemate" if board.is_stalemate() else "draw")
        else:
            self.tell(game, game.state())

    def offer(self, game: Game, side: chess.Color, what: str, yes: bool = True) -> None:
        own, other = ("w" + what, "b" + what)[:: 1 if side else -1]
        if not yes:
            game.offers.discard(other)
        elif other not in game.offers:
            game.offers.add(own)
        elif what == "draw":
            self.end(game, "draw")
            return
        else:
            game.offers.clear()
            for _ in range(min(len(game.board.move_stack), 1 + (game.board.turn != side))):
                game.board.pop()
        self.tell(game, game.state())

    def end(self, game: Game, status: str, winner: chess.Color | None = None) -> None:
        game.status, game.winner = status, winner
        game.offers.clear()
        self.tell(game, game.state())
        self.tell(game, None)
        for feed in game.spectators:
            feed.put(game.description())
            feed.put(None)
        if game.side is not None:
            self._announce(game.event("gameFinish"))

    def tell(self, game: Game, event: Json) -> None:
        for feed in game.feeds:
            feed.put(event)

    def _announce(self, event: Json) -> None:
        if self.events:
            self.events.put(event)

    # What the client asks.

    def answer(self, request: str, form: dict[str, str], authorised: bool) -> Json | Feed:
        """`request` is the method and the path."""
        endpoint, names = route(request)
        if not authorised and endpoint not in ("follow", "channels"):
            raise Refused(401, "No such token")
        match endpoint:
            case "follow":
                game = self._game(*names)
                ended = [] if game.status == "started" else [game.description(), None]
                game.spectators.append(_feed(game.description(), *game.positions(), *ended))
                return game.spectators[-1]
            case "channels":
                return {"classical": {"gameId": max(self.games), "rating": 2000, "color": "white"}}
            case "account":
                return {"id": USER, "username": USER.title()}
            case "events":
                self._announce(None)  # There is only one at a time.
                own = (game for game in self.games.values() if game.side is not None)
                live = (game.event("gameStart") for game in own if game.status == "started")
                self.events = _feed(*live, *self.challenges.values())
                return self.events
            case "game":
                game = self._game(*names)
                game.feeds.append(_feed(game.full(), *([] if game.status == "started" else [None])))
                return game.feeds[-1]
            case "seek":
                return self._seek(form)
            case "ai" | "challenge":
                return self._dare(names[0], form)
            case "accept" | "decline":
                return self._answer_challenge(names[0], endpoint)
            case "cancel":
                return self._cancel(*names)
            case "":
                self.breaches.append(f"no such request: {request}")
                raise Refused(404, "Not found")
        return self._play(self._game(names[0]), endpoint, names[-1], form)

    def hung_up(self, feed: Feed) -> None:
        """A seek ends with its connection. A challenge is only no longer kept from lapsing."""
        self.offers = [(form, own) for form, own in self.offers if own is not feed or "id" in form]
        self.events = None if self.events is feed else self.events
        for game in self.games.values():
            game.feeds = [other for other in game.feeds if other is not feed]

    def _game(self, game_id: str) -> Game:
        if game_id not in self.games:
            raise Refused(404, "Not found")
        return self.games[game_id]

    def _seek(self, form: dict[str, str]) -> Json | Feed:
        if "days" in form:
            return {"id": "seek0001"}
        self._check_clock(60 * float(form["time"]), int(form["increment"]), "rapid")
        if not self.events:
            self.breaches.append("a seek came before the event stream")
        self.offers.append((form, feed := _feed()))
        return feed

    def _dare(self, name: str, form: dict[str, str]) -> Json | Feed:
        clock = int(form["clock.limit"]), int(form["clock.increment"])
        self._check_clock(*clock, "blitz")
        if name == "ai":
            game = self.start(form.get("color") != "black", opponent="", clock=clock)
            return {"id": game.id, "fullId": game.id + "abcd"}
        if name.lower() == USER:
            raise Refused(404, "Not found")
        self._dares += 1
        told = _challenge(f"dare{self._dares:04}", {"id": USER, "name": USER.title()}, name, clock)
        self._announce({"type": "challenge", "challenge": told})
        self.offers.append((form | {"id": told["id"]}, feed := _feed(told)))
        return feed if form.get("keepAliveStream") == "true" else told

    def _cancel(self, identifier: str) -> Json:
        """It also aborts the game that has come of a challenge."""
        for offer in self.offers:
            if offer[0].get("id") == identifier:
                self.offers.remove(offer)
                self._announce({"type": "challengeCanceled", "challenge": {"id": identifier}})
                offer[1].put({"done": "canceled"})
                offer[1].put(None)
                return OK
        if not (game := self._game(identifier)).abortable:
            raise Refused(400, "Missing opponentToken")
        self.end(game, "aborted")
        return OK

    def _check_clock(self, limit: float, increment: int, fastest: str) -> None:
        if SPEEDS[speed(limit, increment)] < SPEEDS[fastest]:
            self.breaches.append(f"a clock faster than {fastest}")
            raise Refused(400, {"global": ["Invalid time control"]})

    def _answer_challenge(self, identifier: str, answer: str) -> Json:
        if not self.challenges.pop(identifier, None):
            raise Refused(404, "Not found")
        if answer == "accept":
            self.start(chess.BLACK, identifier)
        return OK

    def _play(self, game: Game, what: str, value: str, form: dict[str, str]) -> Json:
        """A draw, a take-back or a claim that is not allowed is ignored, and answered with OK."""
        if game.side is None:
            raise Refused(404, "Not your game")
        live = game.status == "started"
        if what == "move":
            if not live or game.board.turn != game.side:
                raise Refused(400, "Not your turn, or game already over")
            try:
                self.move(game, game.board.parse_uci(value))
            except ValueError:
                raise Refused(400, f"Illegal move {value}") from None
        elif what == "chat":
            game.chat.append(form["text"])
            self.tell(game, {"type": "chatLine", "username": USER.title(), **form})
        elif what in ("abort", "resign") and game.abortable:
            self.end(game, "aborted")
        elif what == "resign" and live:
            self.end(game, "resign", not game.side)
        elif what in ("abort", "resign"):
            raise Refused(400, f"This game does not allow {what} now")
        elif not live or (what == "draw" and game.abortable):
            pass
        elif what in ("draw", "takeback"):
            self.offer(game, game.side, what, value in ("yes", "true"))
        elif "gone" in game.offers:
            self.end(game, "timeout", game.side if what == "claim-victory" else None)
        return OK


def _feed(*events: Json) -> Feed:
    feed: Feed = queue.SimpleQueue()
    for event in events:
        feed.put(event)
    return feed


def _challenge(identifier: str, challenger: Json, to: str, clock: tuple[int, int]) -> Json:
    limit, increment = clock
    control = {"type": "clock", "limit": limit, "increment": increment}
    return {
        "id": identifier,
        "status": "created",
        "challenger": challenger,
        "destUser": {"id": to.lower(), "name": to},
        "variant": {"key": "standard", "name": "Standard", "short": "Std"},
        "rated": False,
        "speed": speed(*clock),
        "timeControl": control | {"show": f"{limit / 60:g}+{increment}"},
        "color": "random",
    }
