"""The Lichess account, and its commands. The modules that load berserk are imported on demand."""

import functools
import itertools
import re
import threading
from dataclasses import replace
from typing import TYPE_CHECKING

from mcuchess.game import Game
from mcuchess.lichess import token
from mcuchess.lichess.terms import read_terms
from mcuchess.problems import Problem
from mcuchess.session.activities.online import OnlineGame
from mcuchess.session.activity import Handler
from mcuchess.session.core import Core
from mcuchess.session.state import LichessView, State
from mcuchess.session.sync import setup_command
from mcuchess.session.words import ONLINE_HELP, is_move

if TYPE_CHECKING:
    from mcuchess.lichess.client import Client
    from mcuchess.lichess.lobby import Lobby
    from mcuchess.lichess.player import PlayerStream
    from mcuchess.lichess.stream import GameStream

LOBBY_WORDS = ("seek", "challenge", "ai", "accept", "decline", "cancel", "join")
GAME_WORDS = ("draw", "takeback", "undo", "resign", "abort", "claim", "say")
HELP_WORDS = {"go", "hint", "evals", "analyse", "explain", "bench", "review", "analysis", "retry"}
HELP_WORDS |= {"learn", "coach"}
REPLACING = ("new", "setup", "mode", "open", "puzzles", "puzzle", "replay")
CONFIGURING = ("sides", "online", "lease", "use", "set", "unset", "stage", "pause", "declare")
NO_HELP = "the engine is off during an online game: Lichess forbids its help"
IN_GAME = "you are in a game: finish it first"
UNATTENDED = "this is a game of Lichess: `lichess` goes on with it, `new` leaves it"
ADVICE = "`seek 15+10`, `challenge NAME`, `ai LEVEL` or `follow`"
LONGEST_CHAT = 140
GAME_ID = re.compile(r"(?:\S*/)?(\w{8})(?:\w{4})?(?:/white|/black)?(?:#\d*)?", re.ASCII)
CHANNELS = ("classical", "rapid", "blitz", "bullet", "best", "chess960", "bot", "computer")


class Account(Handler):
    def __init__(self, session: Core, server: str) -> None:
        self.server = server
        self.user = ""
        self.new_token = ""  # The next login tries it, and keeps it if the site takes it.
        self.rejoins = False  # Whether a game that is found on the table is taken up unasked.
        self._session = session
        self._client: Client | None = None
        self._lobby: Lobby | None = None
        self._game: OnlineGame | None = None
        self._player: PlayerStream | None = None  # That game's stream, unless it is only followed.
        self._wants_token = False
        self._waiting: list[str] = []  # Games that have started, and wait for the table.
        self._closed = threading.Event()

    @property
    def game(self) -> OnlineGame | None:
        """The one that has the table, or is about to take it."""
        game = self._game
        return game if game and not game.done else None

    def log_in(self) -> None:
        from mcuchess.lichess.client import Client, text

        given, self.new_token, self._wants_token = self.new_token, "", True
        secret = token.checked(given, self.server) if given else token.find(self.server)
        if not secret:
            raise token.NoToken("playing on Lichess needs a token", self.server)
        client = Client(self.server, secret, self._session.note)
        try:
            self.user = client.retry(lambda api: text(api.account.get()["id"]), self._closed)
        except Problem as problem:
            self._wants_token = isinstance(problem, token.NoToken)
            raise
        self._client, self._wants_token = client, False
        if given:
            token.keep(self.server, secret)

    def waiting(self, word: str) -> dict[str, str]:
        """The games to `join`, or the challenges to `accept` or `decline`, in words, by id."""
        lobby = self._lobby
        return (lobby.games if word == "join" else lobby.challenges).copy() if lobby else {}

    def answer(self, word: str, identifier: str) -> None:
        """Do `word` to one of those that are `waiting`."""
        if identifier not in self.waiting(word):
            raise Problem(f"that is no longer there to {word}")
        if word == "decline":
            self.connect().decline(identifier)
        elif word == "accept":
            self._get_ready().accept(identifier)
        elif self._bound:
            raise Problem(IN_GAME)
        else:
            self._join(identifier)

    def overlay(self, state: State) -> State:
        lobby, game = self._lobby, self.game
        if game and game.stream.remote:
            game.stream.sync(game.table_moves(state))
        searching = lobby.searching if lobby else ""
        in_lobby = lobby and lobby.pending and not self._playing  # A game never waits for it.
        pending = bool(in_lobby or (game and game.stream.pending)) or self._may_join()
        remote = game and game.shown(state)
        view = LichessView(
            user=self.user if lobby else "",
            wants_token=self._wants_token,
            searching=searching,
            offer=remote.offered
            if remote
            else "game" * bool(lobby and lobby.challenges and not game),
            pending=pending or bool(game and game.next_command(state)),
            awaiting=pending or bool(searching or (game and game.waits(state))),
        )
        return replace(state, lichess=view)

    def prepare(self) -> None:
        label = self._session.state.online
        if not label or self.user or self.game:
            return
        if self.rejoins and GAME_ID.fullmatch(label[1]):
            self.rejoins = False
            threading.Thread(target=self._rejoin, args=(label,), daemon=True).start()
        else:
            self._session.note(UNATTENDED)

    def make_way(self) -> None:
        """Another game takes the table, so the engine may be on again."""
        if self._session.state.online and not self.game:
            self._leave()

    def due(self, state: State) -> float | None:
        lobby, game = self._lobby, self.game
        if (lobby and lobby.fault) or (game and game.stream.fault) or self._may_join():
            return 0
        return game.due(state) if game else None

    def step(self) -> None:
        lobby, game = self._lobby, self.game
        if lobby and lobby.fault:
            self._lobby, self.user = None, ""
            raise lobby.fault
        if game and (fault := game.stream.fault):
            self._leave()
            raise fault
        if self._may_join():
            self._join(self._waiting[0])
        elif game:
            game.step()

    def close(self) -> None:
        self._closed.set()
        if self._lobby:
            self._lobby.close()
        if self._game:
            self._game.stream.close()

    def handle(self, word: str, rest: str) -> bool:
        self._wants_token = False
        secret = self._client and self._client.is_secret(rest or word)
        if secret or token.PASTED.search(f"{word} {rest}"):
            raise Problem("that looks like a token, so it goes nowhere: `lichess` asks for one")
        first, _, more = rest.partition(" ")
        if (word, rest.lower()) == ("lichess", "off"):
            self._disconnect()
        elif (word, rest) == ("lichess", ""):
            self.connect()
            for what, does in ONLINE_HELP.items():
                self._session.emit(f"list {what:22}{does}")
            self._session.note(f"you are {self.user} on Lichess: {ADVICE}")
        elif word == "lichess":
            if not self.handle(first.lower(), more.strip()):
                raise Problem(f"after `lichess` come {ADVICE}; or `off`")
        elif (player := self._playing) and self._handle_in_game(player, word, rest):
            pass
        elif word == "follow":
            self._follow(rest)
        elif word in LOBBY_WORDS:
            self._handle_in_lobby(word, rest.split())
        elif word in ("abort", "claim", "say"):
            raise Problem(f"`{word}` is for a game on Lichess")
        else:
            self._guard(word, rest)
            return False
        return True

    @property
    def _playing(self) -> "PlayerStream | None":
        return self._player if self.game else None

    @property
    def _bound(self) -> bool:
        """A game with a clock keeps the table until its end is shown."""
        player = self._playing
        return bool(player and (not player.remote or player.remote.control))

    @property
    def _unattended(self) -> tuple[str, str] | None:
        """The board's label for a game of the person's own that goes on without us."""
        label = self._session.state.online
        return label if label and label[0] != "watch" and not self.game else None

    def _rejoin(self, label: tuple[str, str]) -> None:
        """On a thread of its own: after a power cut the network may come up later than we do."""
        from mcuchess.lichess.client import Unreachable, delay

        def take_up() -> None:
            if session.state.online != label or self.game:
                return
            if label[0] == "watch":
                self._follow(label[1])
            else:
                self.connect()

        session = self._session
        for failures in itertools.count(1):
            try:
                if label[0] != "watch":
                    self.log_in()
                session.enqueue(take_up)
            except Unreachable as fault:
                if failures == 1:
                    session.note(f"{fault.fault}; trying again, to go on with your game")
                if not self._closed.wait(delay(fault, failures)) and self._unattended == label:
                    continue
            except Problem as problem:
                session.note(f"{problem.fault}; {UNATTENDED}")
            return

    def _may_join(self) -> bool:
        return bool(self._waiting) and not self._bound

    def _guard(self, word: str, rest: str) -> None:
        """Refuse what would help the person, or part the table from the site's game."""
        state, game = self._session.state, self.game
        replacing = word in REPLACING or (word, rest.lower()) == ("placed", "start")
        if (word, rest) == ("mode", ""):  # It only asks.
            return
        if word in HELP_WORDS and (state.online or game):
            raise Problem(NO_HELP)
        if not game:
            if state.lichess.awaiting and is_move(word):
                raise Problem("the game has not begun yet")
        elif replacing and not self._playing:
            self._leave()
        elif replacing or word in CONFIGURING + GAME_WORDS or (word == "clock" and rest):
            how = "`resign` or `abort` ends it" if self._playing else "`follow off` leaves it"
            raise Problem(f"`{word}` must wait until the online game is over; {how}")
        elif is_move(word) and game.waits(state):
            raise Problem("it is not your turn")

    def _handle_in_game(self, player: "PlayerStream", word: str, rest: str) -> bool:
        yes, offered = rest.lower() != "no", player.remote and player.remote.offered
        if word in ("accept", "decline") and offered:
            word, yes = offered, word == "accept"
        if word in ("draw", "takeback", "undo") and rest.lower() not in ("", "yes", "no"):
            raise Problem(f"type `{word}` to offer or accept, or `{word} no` to decline")
        send = functools.partial(player.send, if_ignored=f"nothing has come of `{word}` on Lichess")
        match word:
            case "draw":
                send(lambda api: api.board.handle_draw_offer(player.id, yes))
            case "takeback" | "undo":
                send(lambda api: api.board.handle_takeback_offer(player.id, yes))
            case "resign":
                player.send(lambda api: api.board.resign_game(player.id))
            case "abort":
                player.send(lambda api: api.board.abort_game(player.id))
            case "claim":  # berserk's own path for this has a slash too many.
                what = "draw" if rest.lower() == "draw" else "victory"
                send(lambda api: api.raw.post(f"/api/board/game/{player.id}/claim-{what}"))
            case "say" if 0 < len(rest) <= LONGEST_CHAT:
                player.send(lambda api: api.board.post_message(player.id, rest), changes_game=False)
            case "say":
                raise Problem(f"`say` takes a message of up to {LONGEST_CHAT} characters")
            case _:
                return False
        if yes and not offered and word in ("draw", "takeback", "undo"):
            self._session.note("your opponent is being asked")
        return True

    def _handle_in_lobby(self, word: str, words: list[str]) -> None:
        if word not in ("decline", "cancel") and (self._bound if word == "join" else self._playing):
            raise Problem(IN_GAME)
        first = words[0] if words else ""
        if word == "seek":
            terms = read_terms(words, "seek")
            self._get_ready().seek(terms)
        elif word == "challenge":
            if not re.fullmatch(r"@?[\w-]{2,30}", first, re.ASCII) or first in ("ai", "open"):
                raise Problem("name a player: challenge NAME 15+10; `ai LEVEL` is the computer")
            name, terms = first.removeprefix("@"), read_terms(words[1:], "challenge")
            if name.lower() == self.connect().user:
                raise Problem("you cannot challenge yourself")
            self._get_ready().challenge(name, terms)
        elif word == "ai":
            if not re.fullmatch("[1-8]", first):
                raise Problem("the site's computer has levels 1 to 8: ai 3 15+10")
            terms = read_terms(words[1:], "challenge")
            if terms.rated:
                raise Problem("a game against the site's computer is never rated")
            self._get_ready().challenge_computer(int(first), terms)
        elif word == "cancel":
            self.connect().cancel()
        elif chosen := self._choose(word, first):
            self.answer(word, chosen)

    def _choose(self, word: str, number: str) -> str:
        """The id of the only one, or of that number. With several and no number they are listed."""
        self.connect()
        items, what = list(self.waiting(word).items()), "game" if word == "join" else "challenge"
        if not items:
            raise Problem(f"there is no {what} to {word}")
        if not number and len(items) == 1:
            return items[0][0]
        if number in map(str, range(1, len(items) + 1)):
            return items[int(number) - 1][0]
        for place, (_, text) in enumerate(items, 1):
            self._session.emit(f"list `{word} {place}`: {text}")
        return ""

    def _get_ready(self) -> "Lobby":
        """Set the pieces first: that can take minutes, and the site aborts a game left so long."""
        session, lobby = self._session, self.connect()
        if self._playing:
            raise Problem(IN_GAME)
        self._leave()
        session.begin(session.home, {})
        if session.state.game != Game() or session.state.result:
            session.step_to(Game(), setup_command(Game()))
        if session.state.needs_hand:
            raise Problem("the pieces are not set yet: do what the board asks, then try again")
        return lobby

    def _follow(self, what: str) -> None:
        from mcuchess.lichess.client import Client
        from mcuchess.lichess.spectator import SpectatorStream

        if self._playing:
            raise Problem(IN_GAME)
        if self._unattended:
            raise Problem(UNATTENDED)
        if what.lower() == "off":
            self._leave()
            return
        client = self._client or Client(self.server, "", self._session.note)
        if (channel := what.lower() or CHANNELS[0]) in CHANNELS:
            what = client.retry(
                lambda api: str(api.tv.get_current_games()[channel]["gameId"]), self._closed
            )
        if not (game := GAME_ID.fullmatch(what)):
            raise Problem(f"`follow` takes a game's address or id, or one of {', '.join(CHANNELS)}")
        self._switch_to(SpectatorStream(client, game[1], self._session.wake))

    def _join(self, game_id: str) -> None:
        from mcuchess.lichess.player import PlayerStream

        assert self._client
        self._switch_to(
            player := PlayerStream(self._client, game_id, self.user, self._session.wake)
        )
        self._player = player
        if game_id in self._waiting:
            self._waiting.remove(game_id)

    def connect(self) -> "Lobby":
        if self._lobby:
            return self._lobby
        from mcuchess.lichess.lobby import Lobby
        from mcuchess.lichess.request import IDENTIFIER

        session = self._session
        try:
            if not self.user:
                self.log_in()
        except Problem as problem:
            if not self.user:
                raise
            session.note(f"{problem.fault}, so it is used for this once")
        assert self._client
        label = session.state.online
        if label and label[0] != "watch" and IDENTIFIER.fullmatch(label[1]):
            self._join(label[1])  # Even if it has ended meanwhile: the board lacks the end.
        elif label and not self.game:
            self._leave()
        self._lobby = Lobby(self._client, self.user, self._started, self._finished, session.wake)
        return self._lobby

    def _disconnect(self) -> None:
        if self._playing:
            self._session.note("your game and its clock go on at Lichess: `lichess` returns to it")
            self._switch_to(None)
        elif not self._unattended:
            self._leave()
        if self._lobby:
            self._lobby.close()
        self._lobby, self._waiting = None, []

    def _leave(self) -> None:
        """The game is no concern of the table's any more."""
        session, game = self._session, self.game
        had_table = game and game.active
        self._switch_to(None)
        if session.state.online and not (game and isinstance(game.stream.fault, token.NoToken)):
            session.command("online off")
            session.refresh()
        if had_table:
            session.release()

    def _switch_to(self, stream: "GameStream | None") -> None:
        old, self._player = self._game, None
        self._game = OnlineGame(self._session, stream, self.server) if stream else None
        if old:
            (self._session.finish if old.active else old.end)()

    def _started(self, game_id: str, now: bool) -> None:
        """On the lobby's threads."""
        session, player = self._session, self._playing
        if player and player.id == game_id:
            return
        if not now:
            session.note("you have a game by correspondence: `join` puts it on the table")
            return
        if session.state.busy and not (session.state.moving or self.game):
            session.interrupt()  # A search or a review.
        self._waiting.append(game_id)
        session.wake()

    def _finished(self, game_id: str) -> None:
        if (player := self._playing) and player.id == game_id:
            player.refresh()
