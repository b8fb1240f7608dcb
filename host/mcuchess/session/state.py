"""All that a face shows, as one immutable value that protocol lines advance.

The link's thread makes each new State and the screen reads whichever is latest, so neither
waits for the other.
"""

import hashlib
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from mcuchess.game import COLUMNS, ROWS, Game
from mcuchess.link import fields, value_of
from mcuchess.session.items import Item
from mcuchess.session.seats import PlayersView, Seats
from mcuchess.study.lines import Line
from mcuchess.study.review import Review

ADJUDICATIONS = ("time", "resignation", "agreement", "forfeit")
LOCKED = "motion is locked"  # All that a report says of an alarm, beside its code.


@dataclass(frozen=True)
class Clock:
    ms: dict[str, int]
    running: str
    read_at: float

    def left(self, side: str) -> float:
        """Seconds on `side`'s clock now."""
        used = time.monotonic() - self.read_at if side == self.running else 0
        return max(0, self.ms[side] / 1000 - used)

    def stopped(self) -> "Clock":
        return Clock({side: round(1000 * self.left(side)) for side in self.ms}, "none", 0)


@dataclass(frozen=True)
class Carriage:
    file: float  # In squares from the centre of a1.
    rank: float
    magnet: bool
    lift: bool


@dataclass(frozen=True)
class Search:
    """The latest `info`, from White's side."""

    depth: int
    score: int  # Centipawns, or moves to mate.
    mate: bool
    nodes: int
    line: str


@dataclass(frozen=True)
class Proof:
    """How Connect Four ends with best play, after these columns."""

    columns: str
    outcome: str  # The winner, `draw`, or `unknown` after a `solve` that has run out of time.


@dataclass(frozen=True)
class Ranked:
    move: str
    san: str
    score: str


@dataclass(frozen=True)
class Analysis:
    """The PC's best lines for the last position of `game`."""

    game: Game
    lines: tuple[Line, ...]


@dataclass(frozen=True)
class ActivityView:
    kind: str = "game"  # Or `replay`, `puzzle`, `solved`, `online` or `following`.
    title: str = ""
    opponent: str = ""  # Who plays in the board's place.
    players: tuple[str, str] | None = None
    paused: bool = False
    mistake: bool = False  # The puzzle is from the person's own game.
    last: bool = False  # No other mistake follows it.
    tags: dict[str, str] = field(default_factory=dict)  # For the saved game.


@dataclass(frozen=True)
class LichessView:
    user: str = ""  # While connected.
    wants_token: bool = False
    searching: str = ""  # The seek or challenge that is out.
    offer: str = ""  # What waits for `accept`: `draw`, `takeback` or `game`.
    pending: bool = False  # Lichess has yet to answer a command.
    awaiting: bool = False  # It is too early for the person's next move there.


@dataclass(frozen=True)
class StudyView:
    review: Review | None = None  # The latest, which may be of another game.
    names: tuple[str, str] = ("White", "Black")  # Its players.
    multipv: int = 0  # 0 while the live analysis is off.
    analysis: Analysis | None = None


@dataclass(frozen=True)
class AdviceView:
    """The latest hint or verdict, while its position stands."""

    text: str = ""
    how: str = ""  # To go on, for those who type.
    square: str = ""  # Of the piece that a hint has named.
    step: int = 0  # Of the hint: the idea, the piece, the move.


@dataclass(frozen=True)
class CoachView:
    on: bool = False
    question: str = ""  # `undo` and `go` answer it.


@dataclass(frozen=True)
class State:
    # From the board.
    game: Game = field(default_factory=Game)
    game_id: str = ""  # Empty for a game that release 0.1.0 began.
    person: str = "white"
    level: str = ""
    elo: str = ""  # The rating that is played in place of the level.
    ratings: tuple[int, ...] = ()  # The estimate for each level.
    online: tuple[str, str] | None = None  # Side and label, while the board's engine is off.
    script: str = ""  # `replay` or `puzzle`, while the board runs one of its own.
    profile: str = ""
    demo: bool = False
    self_played: bool = False  # The last moves were a demo's, though it may be over.
    result: str = ""
    reason: str = ""
    clock: Clock | None = None
    time_control: str = ""
    parked: str = ""
    carriage: Carriage | None = None
    moving: bool = False
    progress: tuple[int, int, str] | None = None
    ask: str = ""  # `<code> <text>`, and so is `alarm`.
    alarm: str = ""
    last_alarm: str = ""  # As it was raised, with its cause.
    chores: tuple[str, ...] = ()  # What the request comes to, a piece at a time.
    search: Search | None = None
    hint: str = ""
    ranking: tuple[Ranked, ...] = ()
    ranked_ply: int = 0
    outputs: tuple[int, ...] = ()  # Octavius's output nodes, in thousandths.
    q_values: tuple[int | None, ...] = ()  # Connect Four's, in thousandths; None if full.
    q_side: str = ""  # Whose choice they were.
    proof: Proof | None = None  # The latest; `proven` says whether it still holds.
    rule: str = ""  # The rule that chose El Ajedrecista's last move.
    lamp: int = 0
    examined: int | None = None  # An earlier ply that search, hint and ranking are about.
    heading: tuple[str, str] = ("", "")  # Mode and start, until the `history` that follows them.
    # From the session.
    link: str = ""  # The port's name while there is a link.
    link_error: str = ""  # Why there is none.
    greeting: tuple[str, ...] = ()  # The board's notes from its boot.
    busy: bool = True
    show_scores: bool = False  # The player has asked to see the machine's during the game.
    item: Item | None = None  # What is open of a file.
    # From the activity and the services, each of which sets its own afresh for every state.
    activity: ActivityView = field(default_factory=ActivityView)
    lichess: LichessView = LichessView()
    study: StudyView = StudyView()
    advice: AdviceView = AdviceView()
    coach: CoachView = CoachView()
    players: PlayersView = field(default_factory=PlayersView)
    seats: Seats | None = None  # None where no session keeps them.

    @property
    def simulated(self) -> bool:
        return self.link == "simulator"

    @property
    def position_id(self) -> str:
        """Names this position of this game, the same in every run of the program."""
        game = self.game
        text = " ".join((self.game_id, game.mode, game.start, *game.moves))
        return hashlib.blake2s(text.encode(), digest_size=8).hexdigest()

    @property
    def working(self) -> bool:
        return self.busy or self.demo

    @property
    def title(self) -> str:
        return self.item.title if self.item else self.activity.title

    @property
    def replayed(self) -> Item | None:
        return self.item if self.activity.kind == "replay" else None

    @property
    def supervised(self) -> bool:
        """Whether a puzzle or Lichess decides which moves stand."""
        return self.activity.kind not in ("game", "replay")

    @property
    def adjudicated(self) -> bool:
        """Whether the game has an end that `undo` takes back alone."""
        return self.reason in ADJUDICATIONS

    @property
    def hides_score(self) -> bool:
        """While a person is playing chess, unless that person has asked."""
        playing = not (self.result or self.self_played or self.replayed)
        return playing and self.game.mode == "chess" and not self.show_scores

    @property
    def reviewed(self) -> Review | None:
        """The review, if it is of this game."""
        review, game = self.study.review, self.game
        same = review and (review.start, review.moves) == (game.start, game.moves)
        return review if same else None

    @property
    def proven(self) -> str:
        """A Proof's outcome, if it is this position's. No move saves the side that is lost."""
        proof, game = self.proof, self.game
        if not proof or game.is_chess or self.result:
            return ""
        columns = game.positions[-1]
        hinted = self.hint and self.examined is None and proof.columns == columns + self.hint
        loser_moved = proof.outcome == game.turn and proof.columns == columns[:-1]
        return proof.outcome if proof.columns == columns or hinted or loser_moved else ""

    @property
    def clock_paused(self) -> bool:
        stands = self.clock and self.clock.running == "none" and self.game.moves
        return bool(stands) and not (self.result or self.busy or self.needs_hand or self.supervised)

    @property
    def persons_turn(self) -> bool:
        return not self.result and not self.demo and self.person in ("manual", self.game.turn)

    @property
    def takes_moves(self) -> bool:
        return self.persons_turn and (self.activity.paused or not self.replayed)

    @property
    def behind_black(self) -> bool:
        """Which way up to draw. Torres's rules call rank 1 "down", so it stays there."""
        return self.person == "black" and self.game.mode != "torres"

    @property
    def needs_hand(self) -> bool:
        return bool(self.ask or self.alarm)

    @property
    def studied(self) -> Game:
        """The game as far as the position that the board is thinking about."""
        return self.game if self.examined is None else self.game.until(self.examined)

    def examining(self, ply: int | None) -> "State":
        """With nothing left of what was thought about another position."""
        return self if ply == self.examined else replace(_without_search(self), examined=ply)

    def has_game_of(self, report: list[str]) -> bool:
        """Whether the reply to `state` is about this very game, so that `history` has no news."""
        values, game = fields(value_of("state", report) or ""), self.game
        known = (game.mode, self.game_id, str(len(game.moves)))
        return known == (values.get("mode"), _id_in(values), values.get("plies")) and all(
            (value_of(word, report) or "").strip("-").split()[:3] == position.split()[:3]
            for word, position in (("start", game.start), ("fen", game.positions[-1]))
        )

    def after(self, line: str) -> "State":
        """The state after a line. Lines that are unknown or garbled change nothing."""
        word, _, rest = line.partition(" ")
        if word == "event":
            kind, _, rest = rest.partition(" ")
            word = kind if kind in EVENTS else ""
        try:
            return READERS[word](self, rest)
        except (KeyError, ValueError, IndexError):
            return self


def _id_in(values: dict[str, str]) -> str:
    return values.get("id", "").strip("-")


def _state(state: State, text: str) -> State:
    """The first line of a report. Whatever still holds is repeated in the lines after it."""
    values = fields(text)
    return replace(
        state,
        heading=(values["mode"], ""),
        game_id=_id_in(values),
        person=values["person"],
        level=values.get("level", ""),
        elo=values.get("elo", ""),
        online=(values["online"], values["label"]) if "online" in values else None,
        script=values.get("script", ""),
        profile=values.get("profile", ""),
        demo=values.get("demo") == "on",
        self_played=state.self_played or values.get("demo") == "on",
        result=values["result"].strip("*"),
        reason=values.get("reason", ""),
        clock=None,
        carriage=None,
        parked="",
        ask="",
        alarm="",
        chores=(),
    )


def _history(state: State, text: str) -> State:
    game = state.game.with_moves(*state.heading, text.split())
    return state if game == state.game else _replaced(state, game)


def _game(state: State, text: str) -> State:
    """Another game, told before the table is rearranged: a new one, or this one cut back."""
    head, _, start = text.partition(" start")
    values = fields(head)
    game = state.game.with_moves(values["mode"], start.strip(), [])
    if state.game_id == _id_in(values) and state.game.extends(game):
        game = state.game.until(int(values["plies"]))
    demo = values["person"] == "demo"  # A short one can be over before `state` is answered.
    state = replace(
        state, person=values["person"], demo=demo, self_played=demo, result="", reason=""
    )
    if state.online and not game.moves:  # Perhaps `new`, which ends it: the next report will tell.
        state = replace(state, online=("watch", "?"))
    return _replaced(replace(state, game_id=_id_in(values), script=values.get("script", "")), game)


def _replaced(state: State, game: Game) -> State:
    return replace(_without_search(state), game=game, rule="", examined=None)


def _without_search(state: State) -> State:
    return replace(
        state, search=None, hint="", ranking=(), outputs=(), q_values=(), advice=AdviceView()
    )


def _move(state: State, text: str) -> State:
    """A ranking outlives the move that it chose, so that there is time to read it."""
    game, state = state.game.played(text.split()[0]), state.examining(None)
    ranking = state.ranking if state.ranked_ply == len(state.game.moves) else ()
    state = replace(state, self_played=state.demo)
    clock = state.clock and state.clock.stopped()  # Travel costs no clock time.
    return replace(state, game=game, hint="", ranking=ranking, progress=None, clock=clock)


def _result(state: State, text: str) -> State:
    score, _, reason = text.partition(" ")
    return replace(state, result=score, reason=reason, demo=False, search=None)


def _alarm(state: State, text: str) -> State:
    return replace(state, alarm=text, last_alarm=state.last_alarm if LOCKED in text else text)


def _clock(state: State, text: str) -> State:
    values = fields(text)
    ms = {side: int(values[side]) for side in ("white", "black")}
    return replace(state, clock=Clock(ms, values["running"], time.monotonic()))


def _carriage(state: State, text: str) -> State:
    x, y, *coils = text.split()
    values = fields(" ".join(coils))
    on = (values.get("magnet") == "on", values.get("lift") == "on")
    return replace(state, carriage=Carriage(int(x) / 100, int(y) / 100, *on), moving=True)


def _progress(state: State, text: str) -> State:
    done, total, what = text.split(maxsplit=2)
    return replace(state, progress=(int(done), int(total), what) if int(total) > 0 else None)


def _info(state: State, text: str) -> State:
    head, _, line = text.partition(" pv")
    values = fields(head.replace("score ", ""))
    if values.get("multipv", "1") != "1":
        return state
    sign = 1 if state.studied.turn == "white" else -1
    search = Search(
        depth=int(values["depth"]),
        score=sign * int(values.get("mate") or values["cp"]),
        mate="mate" in values,
        nodes=int(values.get("nodes", 0)),
        line=state.studied.variation(line.split()),
    )
    if not state.game.is_chess and line.split():
        state = replace(state, proof=_proof(state.studied, search, line.split()[0]) or state.proof)
    return replace(state, search=search, moving=False)


def _proof(game: Game, search: Search, column: str) -> Proof | None:
    """A score is its move's: at a low level, that need not be the best one."""
    columns = game.positions[-1]
    if search.mate:
        return Proof(columns + column, "white" if search.score > 0 else "black")
    to_the_end = search.depth >= COLUMNS * ROWS - len(columns)
    return Proof(columns + column, "draw") if to_the_end and not search.score else None


def _solve(state: State, text: str) -> State:
    game = state.game
    outcome = {"win": game.turn, "loss": game.side_at(len(game.moves) + 1)}.get(text, text)
    known = outcome == "unknown" and state.proven
    return state if known else replace(state, proof=Proof(game.positions[-1], outcome))


def _eval(state: State, text: str) -> State:
    move, score, *_ = text.split()
    ply = len(state.studied.moves)
    ranking = state.ranking
    if state.ranked_ply != ply or any(entry.move == move for entry in ranking):
        ranking = ()
    entry = Ranked(move, state.studied.variation([move]), score)
    return replace(state, ranking=(*ranking, entry), ranked_ply=ply)


def _level(state: State, text: str) -> State:
    level, _, rating = text.split()
    return replace(state, ratings=(*state.ratings[: int(level) - 1], int(rating)))


def _in_order(letters: str) -> str:
    return "".join(sorted(letters, key="KQRBNPXkqrbnpO".find))


def _q(state: State, text: str) -> State:
    values = tuple(None if q == "-" else int(q) for q in text.split())
    return replace(state, q_values=values, q_side=state.studied.turn)


EVENTS = ("outputs", "q", "carriage", "progress", "lamp", "placed", "game")
READERS: dict[str, Callable[[State, str], State]] = {
    "state": _state,
    "start": lambda state, text: replace(state, heading=(state.heading[0], text)),
    "history": _history,
    "game": _game,
    "move": _move,
    "result": _result,
    "clock": _clock,
    "carriage": _carriage,
    "progress": _progress,
    "info": _info,
    "eval": _eval,
    "q": _q,
    "solve": _solve,
    "level": _level,
    "chore": lambda state, text: replace(state, chores=(*state.chores, text)),
    "parked": lambda state, text: replace(state, parked=_in_order(text.strip("-"))),
    "ask": lambda state, text: replace(state, ask=text),
    "alarm": _alarm,
    "placed": lambda state, text: replace(state, ask=""),
    "hint": lambda state, text: replace(state, hint=text.split()[0]),
    "outputs": lambda state, text: replace(state, outputs=tuple(map(int, text.split()[1:]))),
    "rule": lambda state, text: replace(state, rule=text.split()[0]),
    "lamp": lambda state, text: replace(state, lamp=int(text)),
}
