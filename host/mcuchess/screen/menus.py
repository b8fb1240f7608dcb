"""The keys, the menu and the help: what the player can do in each state."""

from rich.style import Style
from rich.text import Text

from mcuchess.screen.dialogs import listed
from mcuchess.screen.panels import clickable
from mcuchess.screen.picture import DIM
from mcuchess.session import actions, chores, intents, words
from mcuchess.session.state import State

BINDINGS = {
    "f1": "do('help')",
    "f2": "new",
    "f3": "do('undo')",
    "f4": "do('hint')",
    "f5": "do('evals')",
    "f6": "do('flip')",
    "f7": "do('edit')",
    "f8": "menu",
    "f9": "remedy",
    "ctrl+o": "do('overlay')",
    "escape": "escape",
}
LABELS = {"f1": "Help", "f2": "New", "f3": "Undo", "f4": "Hint", "f5": "Rank", "f6": "Flip"}
KEY_HELP = {
    "Mouse": "click or drag a piece; click a move to look back",
    "← → ↑ ↓": "step through the game; its start; its end",
    "F1 to F8": "help, new, undo, hint, rank, flip, editor, menu",
    "F9": "what fits: done, review, try again, accept, next",
    "^O, right click": "the overlays, on or off; the exchange on a square",
    "Esc, ^X, ^Q": "finish the move now; emergency stop; leave",
}
RANKING_COLUMNS = 3
CHORES_IN_REQUEST = 3  # The board words this many into the request itself.


def keys(state: State, viewed: int = 0) -> list[tuple[str, str, str]]:
    """The bottom line, as (key, label, action)."""
    shown = [(key.upper(), label, BINDINGS[key]) for key, label in LABELS.items()]
    if state.replayed:
        shown[2:5] = [
            ("Space", "Play " if state.activity.paused else "Pause", "step('space')"),
            ("←", "Back", "step('left')"),
            ("→", "Step", "step('right')"),
        ]
    elif state.activity.kind == "online":
        shown[1:5] = [("F3", "Take back", "do('takeback')"), ("", "Draw", "do('draw')")]
    shown.append(("F8", "Menu", "menu"))
    if label := intents.next_step(state, viewed)[0]:
        shown = [key for key in shown if key[1] not in ("Rank", "Flip")] + [("F9", label, "remedy")]
    bar = [(key, label, f"screen.{action}") for key, label, action in shown]
    working = state.working and state.profile != "none"
    return [*bar, ("^X", "Halt", "app.halt") if working else ("^Q", "Quit", "app.quit")]


def menu(state: State) -> dict[str, str]:
    """Labels by the line to carry out; the player finishes one that ends in a space."""
    always = {"status": "The machine's status", "log": "Earlier messages", "quit": "Quit"}
    if state.activity.kind == "online":
        return actions.menu(state) | always
    return actions.menu(state) | {
        "review": "Review this game",
        "learn": "Learn from your mistakes",
        "analysis": f"Live analysis {'off' if state.study.multipv else 'on'}",
        "overlay": "Overlays on or off",
        "exchange ": "The exchange on a square…",
        "explore": "Explore side lines",
        "puzzles": "Puzzles",
        "puzzles mine": "Puzzles from your own mistakes",
        "players": "Players…",
        "progress": "Progress",
        "lichess": "Play on Lichess…",
        "games": "Saved games…",
        "edit": "Edit the position",
        "save ": "Save the game as…",
        "open ": "Open a game or puzzle file…",
        **always,
    }


def lobby(state: State) -> dict[str, str]:
    """As `menu`, for Lichess between games."""
    challenged = {"accept": "Accept the challenge", "decline": "Decline it"}
    return {
        **(challenged if state.lichess.offer else {}),
        **({"cancel": "Stop seeking"} if state.lichess.searching else {}),
        "seek 15+10": "Casual game, 15+10",
        "seek 15+10 rated": "Rated game, 15+10",
        "seek ": "Another clock…",
        "challenge ": "Challenge a friend, by name…",
        "ai ": "The site's computer, 1 to 8…",
        "join": "Go on with a game",
        "follow": "Follow the top classical game",
        "follow ": "Follow a game, by its address…",
        "lichess off": "Disconnect",
    }


def placeholder(state: State) -> str:
    if state.activity.kind == "solved" and state.activity.last:
        return "Enter plays on from here; F2 starts a new game"
    if state.activity.kind == "solved":
        return "Enter sets up the next one; `go` plays on from here"
    if state.result:
        return "F2 starts a new game; the arrows step through this one"
    if state.replayed:
        return "Type next or previous for another game of the file"
    if not state.game.is_chess:
        return "Click a column, or type its number"
    return "Click a piece, or type a move (e4, Nf3, e2e4) or a command"


def remedy(state: State, refusal: str) -> Text:
    """What is wrong, the key that says it has been put right, and why that was not enough."""
    if state.link_error:
        return Text(state.link_error)
    text = _button("F9 Resume" if state.alarm else "F9 Done", "screen.remedy")
    if not state.alarm and "resume" in chores.answers(state):
        text += _button("Resume", "screen.do('resume')")
    if len(state.chores) > CHORES_IN_REQUEST:
        text += _button("List", "screen.chores")
    request = words.request(state).replace("as listed above", "as listed")
    request = request.replace("send placed", "press F9").replace("send resume", "type resume")
    repeats = refusal.lower() in state.ask.lower()
    return text.append(request if repeats else f"{request}\n{refusal}")


def _button(label: str, action: str) -> Text:
    return Text.assemble((f" {label} ", clickable(action) + Style(reverse=True)), " ")


def help_page() -> Text:
    return listed(KEY_HELP | words.TYPED_HELP | words.ONLINE_HELP)


def ranking(state: State) -> Text:
    cells = [
        Text.assemble(
            (f"{place:>3} ", DIM), f"{entry.san:8}{words.ranked_score(entry, state):>8}  "
        )
        for place, entry in enumerate(state.ranking, 1)
    ]
    rows = -(-len(cells) // RANKING_COLUMNS)
    return Text("\n").join(Text.assemble(*cells[row::rows]) for row in range(rows))
