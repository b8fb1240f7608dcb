"""The analysis board on the full screen. Nothing moves on the table unless it is put there."""

from collections.abc import Callable
from typing import ClassVar

import chess
from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, Vertical
from textual.message import Message
from textual.screen import Screen
from textual.widgets import Static

from mcuchess.problems import Problem, describe
from mcuchess.screen import overlays, panels
from mcuchess.screen.board import BoardView, choose_move
from mcuchess.screen.dialogs import Choice, Page, Question, listed
from mcuchess.screen.picture import ACCENT, DIM, PIECE_COLOURS
from mcuchess.screen.scene import make_scene
from mcuchess.screen.widgets import Entry, Panel
from mcuchess.session import exploring, words
from mcuchess.session.chores import PROMOTIONS
from mcuchess.session.explorer import Explored
from mcuchess.session.session import Session
from mcuchess.session.state import State
from mcuchess.study.review import JUDGEMENTS

KEYS = {
    "f1": ("Help", "do('help')"),
    "f3": ("Delete", "do('delete')"),
    "f4": ("Engine", "do('engine')"),
    "f5": ("Promote", "do('promote')"),
    "f6": ("Flip", "do('flip')"),
    "f9": ("To the table", "do('table')"),
    "escape": ("Back", "back"),
}
STEPS = {"left": "back", "right": "forward", "space": "forward", "up": "up", "down": "down"}
SIGN_COLOURS = {judgement.sign: panels.JUDGEMENT_COLOURS[judgement] for judgement in JUDGEMENTS}
OVERLAY_HELP = {
    key: does for key, does in words.TYPED_HELP.items() if key.startswith(overlays.WORDS)
}
ADVICE = "Play any move: one that differs starts a side line. ↑ ↓ change the line."


class ExploreScreen(Screen[str | None]):
    """The answer is a line for the session."""

    AUTO_FOCUS = "Input"
    BINDINGS: ClassVar[list[BindingType]] = [
        *((key, action) for key, (_, action) in KEYS.items()),
        ("ctrl+o", "do('overlay')"),
    ]

    class Changed(Message):
        """The session has news."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._explorer = session, session.explorer
        self._board = BoardView()
        self._overlays = overlays.OverlayView(session, exploring=True)
        self._selected: int | None = None
        self._flipped = False
        self._said = Text(ADVICE, DIM)

    def compose(self) -> ComposeResult:
        yield Panel(id="title")
        with Horizontal(id="main"):
            yield self._board
            with Vertical(id="side"):
                yield Panel(id="tree")
                yield Panel(id="overlay")
                yield Panel(id="thinking")
        yield Panel(id="messages")
        with Horizontal(id="prompt"):
            yield Static("❯")
            yield Entry("Click a piece, or type moves (e4 e5 Nf3) or a command")
        yield Panel(id="keys")

    def on_mount(self) -> None:
        self._session.listeners = [*self._session.listeners, self._receive]

    def on_unmount(self) -> None:
        self._session.listeners = [one for one in self._session.listeners if one != self._receive]
        self._explorer.analyse(0)

    def on_resize(self, event: events.Resize) -> None:
        self._board.fit(event.size)
        self.call_after_refresh(self._draw)

    def _receive(self, line: str, state: State) -> None:
        self.post_message(self.Changed())

    def on_explore_screen_changed(self) -> None:
        self._draw()

    def _draw(self) -> None:
        if not (view := self._explorer.view):  # An online game has begun.
            while self in self.app.screen_stack:
                self.app.pop_screen()
            return
        flipped = self._flipped != (view.source.side == "black")
        best = view.analysis.lines[0].moves[:1] if view.analysis and view.analysis.lines else ()
        state = State(game=view.game, hint="".join(best))
        scene = make_scene(state, len(view.game.moves), self._selected, flipped)
        scene, notes = self._overlays.draw(scene, view.game, self._panel("tree").size.width)
        noted = self._panel("overlay").show_rows(notes)
        self._board.show(scene)
        self._board.preferred = scene.marks.get("target") or set(scene.pieces)
        title = Text.assemble(("Exploring  ", f"bold {ACCENT}"), " - ".join(view.source.names))
        turn = Text(f"{view.game.turn.title()} to move", DIM)
        self._panel("title").show(panels.spread(title, turn, self.size.width - 2))
        self._panel("thinking").display = bool(view.lines)
        self._panel("thinking").styles.height = view.lines + 2
        self._panel("thinking").show(_engine_lines(view))
        self._panel("tree").show(self._tree(view, noted + (view.lines and view.lines + 2)))
        self._panel("messages").show(Text(words.sentence(view.remark)) or self._said)
        keys = [
            (key.upper()[:3].title(), label, f"screen.{do}") for key, (label, do) in KEYS.items()
        ]
        self._panel("keys").show(panels.key_bar(keys))

    def _panel(self, name: str) -> Panel:
        return self.get_widget_by_id(name, Panel)

    def _tree(self, view: Explored, taken: int) -> Text:
        """As many rows as fit beside those that are `taken`, round the move that is in view."""
        width = max(12, self._panel("tree").size.width)
        rows, depth, current = [Text()], 0, 0
        for token in view.tokens:
            depth += token.kind == "("
            if token.kind == "move":
                colour = SIGN_COLOURS.get(token.sign, DIM if depth else "bold")
                cells = [Text(f"{token.number}{token.text}{token.sign}", colour)]
                cells[0].stylize("reverse" if token.node == view.node else "")
                cells[0].stylize(panels.clickable(f"screen.go_to({token.node})"))
            else:
                cells = [Text(word, f"italic {ACCENT}") for word in token.text.split()]
            depth -= token.kind == ")"
            indent = Text("│ " * min(depth, 4), DIM)
            if token.kind in "()":
                rows[len(rows) - (not rows[-1].plain.strip("│ ")) :] = [indent.copy()]
            for cell in cells:
                if rows[-1].cell_len + cell.cell_len > width:
                    rows.append(indent.copy())
                rows[-1] = Text.assemble(rows[-1], cell, " ")
            current = len(rows) - 1 if token.node == view.node else current
        room = max(1, self.get_widget_by_id("side").size.height - taken)
        first = max(0, min(current - room // 2, len(rows) - room))
        return Text("\n").join(rows[first : first + room])

    def _try(self, work: Callable[[], object], done: str = "") -> None:
        self._selected, self._said = None, Text(done) or Text(ADVICE, DIM)
        try:
            work()
        except (Problem, OSError) as error:
            self._said = Text(words.sentence(describe(error)), f"bold {PIECE_COLOURS['X']}")
        self._draw()

    def action_do(self, line: str) -> None:
        word, _, rest = line.lower().partition(" ")
        match word:
            case "help" | "?":
                self.app.push_screen(Page("Exploring", listed(exploring.HELP | OVERLAY_HELP)))
            case "flip":
                self._flipped = not self._flipped
                self._draw()
            case _ if word in overlays.WORDS:
                self._try(lambda: self._overlays.do(line, self._explorer.position()))
            case "table":
                self.dismiss("explore table")
            case "delete" | "reset" if not rest and (view := self._explorer.view):
                self._delete(view, word == "reset")
            case "quit" | "exit":
                self.dismiss(None)
            case _:
                done = "Saved" if word == "save" and rest else ""
                self._try(lambda: exploring.steer(self._explorer, line or "forward"), done)

    def _delete(self, view: Explored, everything: bool) -> None:
        """F3 takes a move back in a game, but here it would drop a whole line for good."""

        def answered(answer: str | None) -> None:
            if answer == "yes":
                self._try(self._explorer.reset if everything else self._explorer.delete)

        game = view.game
        if not (everything or game.moves):
            self._try(self._explorer.delete)  # It says why not.
            return
        what = "all the moves and comments that you have added"
        if not everything:
            what = f"{game.label(len(game.moves) - 1)} {game.sans[-1]} and all that follows it"
        self.app.push_screen(Question("Are you sure?", f"Delete {what}?"), answered)

    def action_back(self) -> None:
        if self._overlays.in_exchange:
            self._try(self._overlays.close)
        else:
            self.dismiss(None)

    def action_go_to(self, node: int) -> None:
        self._try(lambda: self._explorer.go_to(node))

    def on_entry_typed(self, event: Entry.Typed) -> None:
        self.action_do(event.line)

    def on_entry_stepped(self, event: Entry.Stepped) -> None:
        if self._overlays.in_exchange:
            self._try(lambda: self._overlays.step(event.key))
        else:
            self.action_do(STEPS[event.key])

    def on_mouse_scroll_up(self) -> None:
        self.action_do("back")

    def on_mouse_scroll_down(self) -> None:
        self.action_do("forward")

    def on_board_view_touched(self, event: BoardView.Touched) -> None:
        if not (view := self._explorer.view):
            return
        if event.erase or self._overlays.in_exchange:
            if not event.dropped:
                self.action_do(f"exchange {chess.square_name(event.square)}")
            return
        self._selected, move, promotes = choose_move(view.game, self._selected, event)
        if promotes:
            dialog = Choice("Promote to", PROMOTIONS)
            self.app.push_screen(dialog, lambda kind: self.action_do(move + kind) if kind else None)
        elif move:
            self.action_do(move)
        self._draw()


def _engine_lines(view: Explored) -> Text:
    found = view.analysis if view.analysis and view.analysis.lines else None
    head = f"Analysis, depth {found.lines[0].depth}" if found else "Analysing…"
    return Text("\n").join([Text(head, DIM), *map(Text, words.analysis(found) if found else ())])
