"""The position editor. Nothing moves on the table until the position is accepted."""

import re
from typing import ClassVar

import chess
from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.screen import Screen
from textual.widgets import Button, Checkbox, Static

from mcuchess.formats.fen import board_in_file, board_of
from mcuchess.screen.board import BoardView
from mcuchess.screen.panels import clickable
from mcuchess.screen.picture import ACCENT, DIM, GLYPHS, LIGHT, MARKS, Scene, piece_colour
from mcuchess.screen.widgets import Entry, Panel, PlainCheckbox
from mcuchess.session.editor import CASTLING, NO_PIECE, Draft
from mcuchess.session.words import sentence

PLACING = re.compile(r"([KQRBNPkqrbnp-])([a-h][1-8])")
ADVICE = "Pick a piece and click squares; a second click removes it."


class Editor(Screen[str | None]):
    """The answer is a FEN."""

    AUTO_FOCUS = "Input"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss")]

    def __init__(self, fen: str, flipped: bool) -> None:
        super().__init__()
        self._draft = Draft(board_of(fen))
        self._flipped = flipped
        self._brush = "P"
        self._view = BoardView()

    def compose(self) -> ComposeResult:
        yield Static(Text("Position editor", f"bold {ACCENT}"), id="title")
        with Horizontal(id="main"):
            yield self._view
            with Vertical(id="side"):
                yield Panel(id="palette")
                yield PlainCheckbox("Black to move", id="black", compact=True)
                for right, label in CASTLING.items():
                    yield PlainCheckbox(label, name=right, compact=True)
                with Horizontal():
                    yield Button("Clear", id="clear", compact=True)
                    yield Button("Start position", id="reset", compact=True)
                with Horizontal():
                    yield Button("Set up", "primary", id="accept", compact=True)
                    yield Button("Cancel", id="cancel", compact=True)
        yield Static(id="messages")
        yield Entry("Or type Ke1 ke8 -d2, or paste a FEN. Enter alone sets it up.")

    def on_mount(self) -> None:
        self._show()

    def on_resize(self, event: events.Resize) -> None:
        self._view.fit(event.size)

    def action_brush(self, piece: str) -> None:
        self._brush = piece
        self._show()

    def on_board_view_touched(self, event: BoardView.Touched) -> None:
        if not event.dropped:
            self._draft.toggle(NO_PIECE if event.erase else self._brush, event.square)
            self.query_one(Entry).focus()
            self._show()

    def on_checkbox_changed(self, event: Checkbox.Changed) -> None:
        if event.checkbox.name:
            self._draft.set_right(event.checkbox.name, event.value)
        else:
            self._draft.board.turn = not event.value
        self._show()

    def on_button_pressed(self, event: Button.Pressed) -> None:
        match event.button.id:
            case "cancel":
                self.dismiss(None)
            case "accept":
                self._accept()
            case name:
                self._draft.board = chess.Board(None if name == "clear" else chess.STARTING_FEN)
                self.query_one(Entry).focus()
                self._show()

    def on_entry_typed(self, event: Entry.Typed) -> None:
        placings = [PLACING.fullmatch(word) for word in event.line.split()]
        if not placings:
            self._accept()
            return
        try:
            if not all(placings):
                self._draft.board = board_in_file(event.line)
        except ValueError:
            self.query_one(Entry).fill(event.line)
            self._show("that is neither a FEN nor pieces on squares, such as Ke1 ke8 -d2")
            return
        for placing in filter(None, placings):
            self._draft.put(placing[1], chess.parse_square(placing[2]))
        self._show()

    def _accept(self) -> None:
        if fault := self._draft.fault:
            self._show(fault)
        else:
            self.dismiss(self._draft.finished_fen())

    def _show(self, fault: str = "") -> None:
        board = self._draft.board
        pieces = {square: piece.symbol() for square, piece in board.piece_map().items()}
        self._view.show(Scene(pieces, flipped=self._flipped))
        self.query_one("#palette", Panel).show(self._palette())
        with self.prevent(Checkbox.Changed):
            for box in self.query(Checkbox):
                box.value = self._draft.has_right(box.name) if box.name else not board.turn
        advice = (sentence(fault), f"bold {MARKS['decisive'][0]}") if fault else (ADVICE, "")
        self.query_one("#messages", Static).update(
            Text.assemble((self._draft.fen, DIM), "\n", advice)
        )

    def _palette(self) -> Text:
        text = Text()
        for letters in ("KQRBNP", "kqrbnp"):
            for letter in letters:
                shape = letter if self.app.no_color else GLYPHS[letter.lower()]
                chosen = letter == self._brush
                bg = MARKS["selected"][0] if chosen else LIGHT
                cell = Text(
                    f"[ {shape} ]" if chosen else f"  {shape}  ", f"{piece_colour(letter)} on {bg}"
                )
                cell.stylize(clickable(f"screen.brush('{letter}')"))
                text.append_text(cell)
            text.append("\n")
        return text
