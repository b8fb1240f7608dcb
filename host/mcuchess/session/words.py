"""What the faces say alike."""

import re

from mcuchess.formats.textfile import printable
from mcuchess.game import MODE_NAMES, Game
from mcuchess.link import fields
from mcuchess.session import alarms
from mcuchess.session.readers import ASIDE
from mcuchess.session.state import Analysis, Ranked, Search, State

TORRES_RULES = {
    "1": "Rook in king's zone: rook crosses",
    "2": "Rook 2+ ranks above: rook down",
    "3": "King 3+ ranks above: king down",
    "4": "Kings odd files apart: rook waits",
    "5": "Even files apart: king closes in",
    "6": "Kings on one file: rook down",
}
TORRES_OTHER_RULES = {"steer": "steering", "perfect": "perfect play"}
TORRES_ZONES = {"left": range(3), "right": range(5, 8)}
TORRES_LAMPS = 3
REASONS = {
    "checkmate": "by checkmate",
    "stalemate": "by stalemate",
    "insufficient": "by insufficient material",
    "repetition": "by repetition",
    "fifty": "by the fifty-move rule",
    "time": "on time",
    "resignation": "by resignation",
    "agreement": "by agreement",
    "forfeit": "by forfeit",
    "solved": "as the puzzle asked",
    "shown": "as the solution shows",
    "four": "with four in a row",
    "full": "with the grid full",
}
TYPED_HELP = {
    "e4, Nf3, e2e4": "a move (in Connect Four, a column: 1 to 7)",
    "new [SIDE]": "new game: white, black, random, manual (both), demo",
    "mode NAME": "another game: chess, torres, octavius or connect4",
    "set level 1..10": "how well the machine plays",
    "set elo N|auto|off": "a rating from 600 instead; auto follows your results",
    "undo, hint, resign": "take back (or `takeback`); advice, in steps; give up",
    "draw, pause": "offer a draw; stop the clocks until `continue`",
    "set clock 15+10": "or 10:00, or seconds; `set odds`: your opponent's",
    "eval on|off": "show the machine's scores during a game, or hide them",
    "review [FILE [N]]": "find the mistakes; `retry 12.` plays on from one",
    "learn [SIDE]": "put your mistakes right, one at a time",
    "coach on|off": 'a coach asks "are you sure?" after a blunder',
    "overlay [LAYERS]": "draw control, hanging, pins or xrays; alone, all or none",
    "exchange SQUARE": "the captures on that square, step by step",
    "analysis [LINES]": "the best lines of the position that you look at",
    "puzzles [FILE]": "for your rating; or add 1200-1600, a theme, or `mine`",
    "games [WORDS]": "list or search saved games, for `open 3` or `review 3`",
    "explore": "try side lines; `explore help` has more",
    "player [NAME]": "who is playing; also add, rename, export and remove",
    "new against NAME": "a game of two players; or `new black against NAME`",
    "progress": "your rating, accuracy, results and missed themes",
    "lichess": "play online; it then lists its own commands",
    "go, evals": "let the machine move; rank every move",
    "setup FEN": "set a position up; a number is a start of Chess960",
    "open FILE [N]": "go on with a saved game; replay a PGN; set a puzzle",
    "pause, step, back": "in a replay; also continue, next and previous",
    "save [FILE]": "add the game to a PGN file; each is kept anyway",
    "stop, halt": "finish the move now; emergency stop",
    "placed, resume": "you did what was asked; clear an alarm",
    "flip, quit": "turn the board round; leave",
    "commands": "list the board's own commands, which work here too",
}
ONLINE_HELP = {
    "seek 15+10": "a game with anyone; add rated, white, black, chess960",
    "challenge NAME 15+10": "a game with a friend; `cancel` withdraws either",
    "ai LEVEL 15+10": "a game with the site's computer, 1 to 8",
    "accept, decline": "answer a challenge, a draw offer or a take-back",
    "join": "put a game that is going on onto the table",
    "draw, takeback": "offer a draw; ask to take your move back",
    "resign, abort, claim": "give up; call it off; win when the other has left",
    "say TEXT": "write in the chat",
    "follow [GAME]": "the table plays a live game: its address, or rapid…",
    "lichess off": "disconnect",
}
# Lines that the terminal draws, or that only programs need.
DRAWN = {"ok", "info", "event", "eval", "rule", "move", "result", "ask", "alarm", "review"}
SCORING = ("hint", "evals", "analyse")
POSITION_WORDS = {"go", *SCORING, "explain", "solve", "outputs", "perft"}
POSITION_WORDS |= {"exchange", "fen", "moves", "board", "oo", "ooo"}
MOVE = re.compile(
    r"(\d+\.+)?(\S?[a-h]?[1-8]?[-x]?[a-h][1-8]\S{0,5}|[o0]-[o0]\S*)|\d+\.+", re.IGNORECASE
)
EARLIER = re.compile(r"(hint|evals)(?: move)? ply (\d{1,4})")


def narrate(line: str, state: State) -> str | None:
    """A line for people, or None if it is shown some other way."""
    word, _, rest = line.partition(" ")
    if line.startswith(ASIDE):
        return _aside(rest, state)
    if word == "info" and " multipv " in rest:
        return searched_line(rest, state, state.studied)
    if not line or word in DRAWN or line.startswith("clock white"):
        return None
    if line.startswith("error halted"):  # The alarm says it better.
        return None
    if word == "error":
        code, _, text = rest.partition(" ")
        return text if code == "syntax" else sentence(text or code)  # That one quotes the player.
    if word == "note":
        return sentence(rest.removeprefix("heat "))
    if word in ("list", "advice"):
        return rest
    if word == "hint":
        return f"Hint: {state.studied.variation([state.hint])}"
    if word == "ready":
        return "The board has restarted."
    return line


def is_move(line: str) -> bool:
    """Whether a typed line looks like a chess move, rather than a command."""
    return MOVE.fullmatch(line.strip().partition(" ")[0]) is not None


def needs_position(line: str) -> bool:
    """Whether a line is about the game's last position: a move, however spelled, or a question."""
    word, _, rest = line.strip().lower().partition(" ")
    if word in SCORING and re.search(r"\b(ply|fen)\b", rest):
        return False
    return word in POSITION_WORDS or len(word) < 2 or not word.isalpha()


def is_aside(word: str, rest: str) -> bool:
    """Whether a command searches another position than the game's, or only some of its moves."""
    named = re.search(r"\b(fen|moves|searchmoves|skipmoves)\s", rest, re.IGNORECASE)
    return word in SCORING and named is not None


def analysis(found: Analysis) -> list[str]:
    return [f"{line!s:>6} {found.game.variation(list(line.moves))}" for line in found.lines]


def waiting_online(state: State) -> str:
    """What Lichess is being waited for, if anything."""
    if state.lichess.searching:
        return f"{sentence(state.lichess.searching)}… `cancel` stops."
    if state.activity.kind == "following":
        return "Following the game. `follow off` stops."
    waits = state.activity.kind == "online" and not (state.persons_turn or state.result)
    return f"Waiting for {state.activity.opponent}…" if waits else ""


def _aside(line: str, state: State) -> str | None:
    """The position is not known here, so its moves stay as the board has written them."""
    match line.split():
        case ["hint", _, san, *_]:
            return f"Hint for that position: {san}"
        case ["eval", move, score, *_]:
            return f"{move} {_score(score, state)}"
        case ["info", *info] if "multipv" in info:
            return searched_line(" ".join(info), state)
        case ["rule", *_]:
            return line
    return None


def searched_line(info: str, state: State, game: Game | None = None) -> str:
    """Its score is for the side to move. Without the `game`, it stays in coordinates."""
    head, _, moves = info.partition(" pv ")
    values = fields(head.replace("score ", ""))
    score = f"mate {values['mate']}" if "mate" in values else _score(values["cp"], state)
    shown = game.variation(moves.split()) if game else moves
    return f"Line {values.get('multipv', 1)}: depth {values['depth']}, {score}, {shown}"


def player(state: State, side: str, name: str) -> str:
    """Who plays `side`, given the person's name."""
    if names := state.activity.players:
        return names[side == "black"]
    if state.person in (side, "manual") and not state.self_played:
        return printable((state.seats and state.seats.name_at(side)) or name)
    if state.activity.opponent and not state.self_played:
        return state.activity.opponent
    if state.game.mode in ("torres", "octavius"):
        return MODE_NAMES[state.game.mode]
    if state.elo:
        return f"MCU Chess rated {state.elo}"
    return f"MCU Chess level {state.level}" if state.game.is_chess else "MCU Chess"


def players(state: State, name: str) -> tuple[str, str]:
    return player(state, "white", name), player(state, "black", name)


def outcome(state: State) -> str:
    reason = REASONS.get(state.reason, f"({state.reason})")
    winner = {"1-0": "white", "0-1": "black"}.get(state.result)
    if not winner:
        return f"Draw {reason}"
    return f"{state.game.side_name(winner)} wins {reason}, {state.result}"


def request(state: State) -> str:
    """The alarm or request that stands, without its code."""
    if alarm := alarms.standing(state):
        return f"{sentence(alarm.cause)}. {alarm.remedy}, then resume."
    return sentence(state.ask.partition(" ")[2])


def waiting_for(state: State) -> str:
    """For `mcuchess tell`: all that the board asks, and the word that answers it."""
    if not state.needs_hand and not state.carriage and state.profile != "none":
        return "Unless the carriage has homing switches, put it on its mark (mcuchess tell home)"
    if not state.needs_hand:
        return "The board needs nothing."
    word = "resume" if state.alarm else "placed"
    asked = "; ".join(
        [*(chore for chore in state.chores if chore not in state.ask), request(state)]
    )
    return f"{sentence(asked)} (mcuchess tell {word})"


def evaluation(search: Search) -> str:
    if search.mate:
        return f"#{search.score}"
    return f"{search.score / 100:+.2f}"


def effort(search: Search) -> str:
    return f"depth {search.depth}" + f" · {search.nodes:,} nodes" * bool(search.nodes)


def ranked_score(entry: Ranked, state: State) -> str:
    return _score(entry.score, state)


def _score(text: str, state: State) -> str:
    """Pawns in chess; the other modes' scores have no unit."""
    if state.game.mode == "chess" and text.lstrip("-").isdecimal():
        return f"{int(text) / 100:+.2f}"
    return text


def proof(state: State) -> str:
    """What is known of the end of a game of Connect Four, if anything."""
    if state.proven in ("white", "black"):
        return f"Proven: {state.game.side_name(state.proven)} wins with best play"
    texts = {"draw": "Proven: a draw with best play", "unknown": "Not proven in the time allowed"}
    return texts.get(state.proven, "")


def q_value(thousandths: int | None) -> str:
    """Four characters at most: `+.35`, `-1.0`."""
    if thousandths is None:
        return ""
    text = f"{thousandths / 1000:+.2f}"
    return text[0] + text[2:] if text[1] == "0" else text[:4]


def progress(state: State) -> str:
    what = state.progress[2] if state.progress else ""
    return "Setting the pieces" if what == "pieces" else sentence(what)


def clock_face(seconds: float) -> str:
    if seconds < 10:
        return f"0:{int(seconds * 10) / 10:04.1f}"
    minutes, rest = divmod(int(seconds), 60)
    return f"{minutes}:{rest:02}"


def sentence(text: str) -> str:
    """Capitalise the first word, unless it may be a move, a key or a file's name."""
    first = text.partition(" ")[0]
    return text[:1].upper() + text[1:] if first.isalpha() else text
