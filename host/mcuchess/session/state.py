"""All that a face shows, as one immutable value, which `readers` advances line by line.

The link's thread makes each new State and the screen reads whichever is latest, so neither
waits for the other.
"""

import hashlib
import time
from dataclasses import dataclass, field, replace

from mcuchess.game import Game
from mcuchess.session.items import Item
from mcuchess.session.seats import PlayersView, Seats
from mcuchess.study.lines import Line
from mcuchess.study.review import Review

ADJUDICATIONS = ("time", "resignation", "agreement", "forfeit")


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
        ply = ply if ply is not None and ply < len(self.game.moves) else None
        return self if ply == self.examined else replace(self.without_search(), examined=ply)

    def without_search(self) -> "State":
        return replace(
            self, search=None, hint="", ranking=(), outputs=(), q_values=(), advice=AdviceView()
        )
