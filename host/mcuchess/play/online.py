"""The commands for Lichess."""

import functools
import re
import threading
from dataclasses import replace
from typing import TYPE_CHECKING

from mcuchess.lichess import token
from mcuchess.lichess.terms import read_terms
from mcuchess.play import steps
from mcuchess.play.activity import Activity, Stage
from mcuchess.play.game import Game
from mcuchess.play.mirror import Mirror
from mcuchess.play.state import State
from mcuchess.play.words import ONLINE_HELP, is_move
from mcuchess.problems import Problem

if TYPE_CHECKING:
    from mcuchess.lichess.lobby import Lobby
    from mcuchess.lichess.seat import Seat
    from mcuchess.lichess.site import Site

LOBBY_WORDS = ("seek", "challenge", "ai", "accept", "decline", "cancel", "join")
GAME_WORDS = ("draw", "takeback", "undo", "resign", "abort", "claim", "say")
HELP_WORDS = ("go", "hint", "evals", "analyse", "explain", "bench", "review", "analysis", "retry")
REPLACING = ("new", "setup", "mode", "open", "puzzles", "puzzle")
MEDDLING = ("sides", "online", "lease", "use", "set", "unset", "stage", "pause", "declare")
NO_HELP = "the engine is off during an online game: Lichess forbids its help"
ADVICE = "`seek 15+10`, `challenge NAME`, `ai LEVEL` or `follow`"
LONGEST_CHAT = 140
GAME_ID = re.compile(r"(?:\S*/)?(\w{8})(?:\w{4})?(?:/white|/black)?(?:#\d*)?", re.ASCII)
CHANNELS = ("classical", "rapid", "blitz", "bullet", "best", "chess960", "bot", "computer")


class Online(Activity):
    def __init__(self, server: str = token.SERVER) -> None:
        self.server = server
        self.user = ""
        self._site: Site | None = None
        self._lobby: Lobby | None = None
        self._mirror: Mirror | None = None
        self._session: Stage | None = None
        self._offered = ""  # A token that is yet to be tried.
        self._wants_token = False
        self._next: list[str] = []  # Games that have started, and wait for the table.
        self._closed = threading.Event()

    @property
    def has_table(self) -> bool:
        return bool(self._mirror and not self._mirror.done)

    def offer_token(self, text: str) -> None:
        """The next `lichess` tries it, and keeps it if the site takes it."""
        self._offered = text

    def log_in(self) -> None:
        from mcuchess.lichess.site import Site, text

        offered, self._offered, self._wants_token = self._offered, "", True
        secret = token.checked(offered, self.server) if offered else token.find(self.server)
        if not secret:
            raise token.NoToken("playing on Lichess needs a token", self.server)
        site = Site(self.server, secret, self._tell)
        try:
            self.user = site.insist(lambda api: text(api.account.get()["id"]), self._closed)
        except Problem as problem:
            self._wants_token = isinstance(problem, token.NoToken)
            raise
        self._site, self._wants_token = site, False
        if offered:
            token.keep(self.server, secret)

    def record(self, state: State) -> State | None:
        mirror = self._mirror
        if mirror and (mirror.shows(state) or not mirror.done):
            return mirror.record(state)
        return None if state.online else state

    def colour(self, state: State) -> State:
        lobby, mirror = self._lobby, self._mirror
        if not (lobby or mirror or self._wants_token):
            return state
        searching = lobby.searching if lobby else ""
        playing = mirror if mirror and not mirror.done else None
        in_lobby = lobby and lobby.pending and not self._seat()  # A game never waits for it.
        pending = bool(in_lobby or (playing and playing.feed.pending)) or self._may_sit_down()
        state = mirror.colour(state) if mirror else state
        return replace(
            state,
            user=self.user if lobby else "",
            wants_token=self._wants_token,
            searching=searching,
            offer=state.offer or ("game" if lobby and lobby.challenges and not playing else ""),
            pending=pending or bool(playing and playing.step(state)),
            awaiting=pending or bool(searching) or bool(playing and playing.waits(state)),
        )

    def prepare(self, session: Stage) -> None:
        if self._mirror:
            self._mirror.lent = False
        elif session.state.online and not self.user:
            session.tell(
                "note this is a game of Lichess: `lichess` goes on with it, `new` leaves it"
            )

    def due(self, state: State) -> float | None:
        lobby, mirror = self._lobby, self._mirror
        if (lobby and lobby.fault) or (mirror and mirror.feed.fault) or self._may_sit_down():
            return 0
        return mirror.due(state) if mirror else None

    def act(self, session: Stage) -> None:
        lobby, mirror = self._lobby, self._mirror
        if lobby and lobby.fault:
            self._lobby, self.user = None, ""
            raise lobby.fault
        if mirror and (fault := mirror.feed.fault):
            self._leave(session)
            raise fault
        if self._may_sit_down():
            self._sit_down(self._next[0])
        elif mirror:
            mirror.act(session)

    def follow_up(self, session: Stage) -> None:
        if self._mirror and self._mirror.done and not self._mirror.shows(session.state):
            self._mirror = None

    def close(self) -> None:
        self._closed.set()
        if self._lobby:
            self._lobby.close()
        if self._mirror:
            self._mirror.feed.close()

    def obey(self, session: Stage, word: str, rest: str) -> bool:
        self._session, self._wants_token = session, False
        line = f"{word} {rest}"
        if token.PASTED.search(line) or (self._site and self._site.is_secret(rest or word)):
            raise Problem("that looks like a token, so it goes nowhere: `lichess` asks for one")
        if word == "lichess":
            first, _, more = rest.partition(" ")
            if rest.lower() == "off":
                self._disconnect(session)
            elif not rest:
                self._connect(session)
                for what, does in ONLINE_HELP.items():
                    session.tell(f"list {what:22}{does}")
                session.tell(f"note you are {self.user} on Lichess: {ADVICE}")
            elif not self.obey(session, first.lower(), more.strip()):
                raise Problem(f"after `lichess` come {ADVICE}; or `off`")
            return True
        if (seat := self._seat()) and self._obey_in_game(seat, word, rest):
            return True
        if word == "follow":
            self._follow(session, rest)
        elif word in LOBBY_WORDS:
            self._obey_in_lobby(session, word, rest.split())
        elif word in ("abort", "claim", "say"):
            raise Problem(f"`{word}` is for a game on Lichess")
        else:
            self._guard(session, word, rest)
            return False
        return True

    def _seat(self) -> "Seat | None":
        """Of the game that the person is playing."""
        mirror = self._mirror
        if not mirror or mirror.done:
            return None
        from mcuchess.lichess.seat import Seat

        return mirror.feed if isinstance(mirror.feed, Seat) else None

    def _may_sit_down(self) -> bool:
        """A game with a clock keeps the table until its end is shown."""
        seat = self._seat()
        return bool(self._next) and (not seat or bool(seat.match and not seat.match.control))

    def _guard(self, session: Stage, word: str, rest: str) -> None:
        """Refuse what would help the person, or part the table from the site's game."""
        state, mirror = session.state, self._mirror
        if word in HELP_WORDS and (state.online or self.has_table):
            raise Problem(NO_HELP)
        if not (mirror and self.has_table):
            if state.awaiting and is_move(word):
                raise Problem("the game has not begun yet")
            if state.online and word in REPLACING:
                session.command("online off")
            return
        replacing = word in REPLACING or (word, rest.lower()) == ("placed", "start")
        if replacing and not self._seat():
            self._leave(session)
        elif replacing or word in MEDDLING + GAME_WORDS or (word == "clock" and rest):
            how = "`resign` or `abort` ends it" if self._seat() else "`follow off` leaves it"
            raise Problem(f"`{word}` must wait until the online game is over; {how}")
        elif is_move(word) and mirror.waits(state):
            raise Problem("it is not your turn")

    def _obey_in_game(self, seat: "Seat", word: str, rest: str) -> bool:
        yes, offered = rest.lower() != "no", seat.match and seat.match.offered
        if word in ("accept", "decline") and offered:
            word, yes = offered, word == "accept"
        if word in ("draw", "takeback", "undo") and rest.lower() not in ("", "yes", "no"):
            raise Problem(f"type `{word}` to offer or accept, or `{word} no` to decline")
        ask = functools.partial(seat.ask, in_vain=f"nothing has come of `{word}` on Lichess")
        match word:
            case "draw":
                ask(lambda api: api.board.handle_draw_offer(seat.id, yes))
            case "takeback" | "undo":
                ask(lambda api: api.board.handle_takeback_offer(seat.id, yes))
            case "resign":
                seat.ask(lambda api: api.board.resign_game(seat.id))
            case "abort":
                seat.ask(lambda api: api.board.abort_game(seat.id))
            case "claim":  # berserk's own path for this has a slash too many.
                what = "draw" if rest.lower() == "draw" else "victory"
                ask(lambda api: api.bare.post(f"/api/board/game/{seat.id}/claim-{what}"))
            case "say" if 0 < len(rest) <= LONGEST_CHAT:
                seat.ask(lambda api: api.board.post_message(seat.id, rest), changes_game=False)
            case "say":
                raise Problem(f"`say` takes a message of up to {LONGEST_CHAT} characters")
            case _:
                return False
        if yes and not offered and word in ("draw", "takeback", "undo"):
            self._tell("your opponent is being asked")
        return True

    def _obey_in_lobby(self, session: Stage, word: str, words: list[str]) -> None:
        seat = self._seat()
        leaves_it = word == "join" and seat and seat.match and not seat.match.control
        if seat and word not in ("decline", "cancel") and not leaves_it:
            raise Problem("you are in a game: finish it first")
        first = words[0] if words else ""
        if word == "seek":
            terms = read_terms(words, "seek")
            self._get_ready(session).seek(terms)
        elif word == "challenge":
            if not re.fullmatch(r"@?[\w-]{2,30}", first, re.ASCII) or first in ("ai", "open"):
                raise Problem("name a player: challenge NAME 15+10; `ai LEVEL` is the computer")
            name, terms = first.removeprefix("@"), read_terms(words[1:], "challenge")
            if name.lower() == self._connect(session).user:
                raise Problem("you cannot challenge yourself")
            self._get_ready(session).challenge(name, terms)
        elif word == "ai":
            if not re.fullmatch("[1-8]", first):
                raise Problem("the site's computer has levels 1 to 8: ai 3 15+10")
            terms = read_terms(words[1:], "challenge")
            if terms.rated:
                raise Problem("a game against the site's computer is never rated")
            self._get_ready(session).challenge_computer(int(first), terms)
        elif word == "cancel":
            self._connect(session).cancel()
        elif word == "join":
            if game := _choose(session, word, self._connect(session).games, first, "game"):
                self._sit_down(game)
        else:
            lobby = self._connect(session)
            if challenge := _choose(session, word, lobby.challenges, first, "challenge"):
                (self._get_ready(session).accept if word == "accept" else lobby.decline)(challenge)

    def _get_ready(self, session: Stage) -> "Lobby":
        """Set the pieces first: that can take minutes, and the site aborts a game left so long."""
        lobby = self._connect(session)
        if self._seat():
            raise Problem("you are in a game: finish it first")
        self._leave(session)
        session.vacate()
        steps.take_over(session)
        if session.state.game != Game() or session.state.result:
            steps.take_step(session, steps.fresh_start(Game()), Game())
        if session.state.needs_hand:
            raise Problem("the pieces are not set yet: do what the board asks, then try again")
        return lobby

    def _follow(self, session: Stage, what: str) -> None:
        from mcuchess.lichess.gallery import Gallery
        from mcuchess.lichess.site import Site

        if self._seat():
            raise Problem("you are in a game: finish it first")
        if what.lower() == "off":
            self._leave(session)
            return
        site = self._site or Site(self.server, "", self._tell)
        if (channel := what.lower() or CHANNELS[0]) in CHANNELS:
            what = site.insist(
                lambda api: str(api.tv.get_current_games()[channel]["gameId"]), self._closed
            )
        if not (game := GAME_ID.fullmatch(what)):
            raise Problem(f"`follow` takes a game's address or id, or one of {', '.join(CHANNELS)}")
        self._mirror_with(Mirror(Gallery(site, game[1], session.wake), self.server))

    def _connect(self, session: Stage) -> "Lobby":
        if self._lobby:
            return self._lobby
        from mcuchess.lichess.lobby import Lobby
        from mcuchess.lichess.offer import IDENTIFIER

        try:
            if not self.user:
                self.log_in()
        except Problem as problem:
            if not self.user:
                raise
            session.tell(f"note {problem.fault}, so it is used for this once")
        assert self._site
        held = session.state.online
        if held and held[0] != "watch" and IDENTIFIER.fullmatch(held[1]):
            self._sit_down(held[1])  # Even if it has ended meanwhile: the board lacks the end.
        elif held and not self._mirror:
            session.command("online off")
        self._lobby = Lobby(self._site, self.user, self._started, self._finished, session.wake)
        return self._lobby

    def _disconnect(self, session: Stage) -> None:
        if self._seat():
            session.tell("note your game and its clock go on at Lichess: `lichess` returns to it")
            self._mirror_with(None)
        else:
            self._leave(session)
        if self._lobby:
            self._lobby.close()
        self._lobby, self._next = None, []

    def _leave(self, session: Stage) -> None:
        """The game is no concern of the table's any more."""
        mirror = self._mirror
        self._mirror_with(None)
        if session.state.online and not (mirror and isinstance(mirror.feed.fault, token.NoToken)):
            session.command("online off")
        if mirror and mirror.lent and not mirror.done:
            steps.restore_limits(session)

    def _mirror_with(self, mirror: Mirror | None) -> None:
        old, self._mirror = self._mirror, mirror
        if old:
            old.feed.close()

    def _sit_down(self, game_id: str) -> None:
        from mcuchess.lichess.seat import Seat

        assert self._site and self._session
        seat = Seat(self._site, game_id, self.user, self._session.wake)
        self._mirror_with(Mirror(seat, self.server))
        if game_id in self._next:
            self._next.remove(game_id)

    def _started(self, game_id: str, now: bool) -> None:
        """On the lobby's threads."""
        seat, session = self._seat(), self._session
        assert session
        if seat and seat.id == game_id:
            return
        if not now:
            self._tell("you have a game by correspondence: `join` puts it on the table")
            return
        if session.state.busy and not (session.state.moving or self.has_table):
            session.submit("stop")  # A search or a review.
        self._next.append(game_id)
        session.wake()

    def _finished(self, game_id: str) -> None:
        if (seat := self._seat()) and seat.id == game_id:
            seat.refresh()

    def _tell(self, text: str) -> None:
        if self._session:
            self._session.tell(f"note {text}")


def _choose(session: Stage, word: str, among: dict[str, str], number: str, what: str) -> str:
    """The id of the only one, or of that number. With several and no number they are listed."""
    items = list(among.copy().items())
    if not items:
        raise Problem(f"there is no {what} to {word}")
    if not number and len(items) == 1:
        return items[0][0]
    if number in map(str, range(1, len(items) + 1)):
        return items[int(number) - 1][0]
    for place, (_, text) in enumerate(items, 1):
        session.tell(f"list `{word} {place}`: {text}")
    return ""
