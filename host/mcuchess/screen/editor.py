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

from mcuchess.formats.fen import board_in_file, board_of, fen_of
from mcuchess.formats.pgn import position_fault
from mcuchess.screen.board import BoardView
from mcuchess.screen.panels import clickable
from mcuchess.screen.picture import ACCENT, DIM, GLYPHS, LIGHT, MARKS, Scene, piece_colour
from mcuchess.screen.widgets import Entry, Panel, PlainCheckbox
from mcuchess.session.words import sentence

CASTLING = {"K": "White O-O", "Q": "White O-O-O", "k": "Black O-O", "q": "Black O-O-O"}
ROOKS = {"K": chess.BB_H1, "Q": chess.BB_A1, "k": chess.BB_H8, "q": chess.BB_A8}
PLACING = re.compile(r"([KQRBNPkqrbnp-])([a-h][1-8])")
ADVICE = "Pick a piece and click squares; a second click removes it."


class Editor(Screen[str | None]):
    """The answer is a FEN."""

    AUTO_FOCUS = "Input"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss")]

    def __init__(self, fen: str, flipped: bool) -> None:
        super().__init__()
        self._board = board_of(fen)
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
            same = str(self._board.piece_at(event.square)) == self._brush
            self._put("-" if same or event.erase else self._brush, event.square)
            self.query_one(Entry).focus()
            self._show()

    def on_checkbox_changed(self, event: Checkbox.Changed) -> None:
        if event.checkbox.name:
            wing = self._wing(event.checkbox.name)
            rights = self._board.castling_rights & ~wing
            self._board.castling_rights = rights | self._rook(wing) if event.value else rights
        else:
            self._board.turn = not event.value
        self._show()

    def on_button_pressed(self, event: Button.Pressed) -> None:
        match event.button.id:
            case "cancel":
                self.dismiss(None)
            case "accept":
                self._accept()
            case name:
                self._board = chess.Board(None if name == "clear" else chess.STARTING_FEN)
                self.query_one(Entry).focus()
                self._show()

    def on_entry_typed(self, event: Entry.Typed) -> None:
        placings = [PLACING.fullmatch(word) for word in event.line.split()]
        if not placings:
            self._accept()
            return
        try:
            if not all(placings):
                self._board = board_in_file(event.line)
        except ValueError:
            self.query_one(Entry).fill(event.line)
            self._show("that is neither a FEN nor pieces on squares, such as Ke1 ke8 -d2")
            return
        for placing in filter(None, placings):
            self._put(placing[1], chess.parse_square(placing[2]))
        self._show()

    def _put(self, letter: str, square: int) -> None:
        piece = None if letter == "-" else chess.Piece.from_symbol(letter)
        if piece and piece.piece_type == chess.KING:
            for old in self._board.pieces(chess.KING, piece.color):
                self._board.remove_piece_at(old)
        self._board.set_piece_at(square, piece)
        self._board.halfmove_clock, self._board.fullmove_number = 0, 1

    def _wing(self, right: str) -> int:
        """The squares where the rook of a castling right may stand."""
        corner, king = ROOKS[right], self._board.king(right.isupper())
        if not self._board.chess960 or king is None:
            return corner
        return chess.between(king, chess.lsb(corner)) | corner

    def _rook(self, wing: int) -> int:
        """The outermost rook there, or else the corner."""
        rooks = wing & self._board.rooks or wing
        return chess.BB_SQUARES[chess.lsb(rooks) if wing & chess.BB_FILE_A else chess.msb(rooks)]

    def _accept(self) -> None:
        if fault := position_fault(self._board):
            self._show(fault)
        else:
            self.dismiss(fen_of(self._board))

    def _show(self, fault: str = "") -> None:
        board = self._board
        pieces = {square: piece.symbol() for square, piece in board.piece_map().items()}
        self._view.show(Scene(pieces, flipped=self._flipped))
        self.query_one("#palette", Panel).show(self._palette())
        with self.prevent(Checkbox.Changed):
            for box in self.query(Checkbox):
                rights = board.clean_castling_rights()
                box.value = bool(rights & self._wing(box.name)) if box.name else not board.turn
        advice = (sentence(fault), f"bold {MARKS['decisive'][0]}") if fault else (ADVICE, "")
        self.query_one("#messages", Static).update(
            Text.assemble((fen_of(board), DIM), "\n", advice)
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
