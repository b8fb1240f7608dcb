"""The Textual application: its theme, and the keys that work on every screen."""

import os
from typing import ClassVar

from textual.app import App
from textual.binding import Binding, BindingType
from textual.theme import Theme

from mcuchess.screen.game import GameScreen
from mcuchess.screen.picture import ACCENT, BACKGROUND
from mcuchess.session.session import Session

THEME = Theme(
    name="mcuchess",
    primary=ACCENT,
    accent=ACCENT,
    foreground="#dfe3ea",
    background=BACKGROUND,
    surface="#20252e",
    panel="#2b313d",
)


class ChessApp(App[None]):
    CSS_PATH = "app.tcss"
    TITLE = "MCU Chess"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+x", "halt", priority=True),
        Binding("ctrl+q,ctrl+c", "quit", priority=True),
    ]

    def __init__(self, session: Session, opening: str = "") -> None:
        """`opening` is carried out as if it had been typed first."""
        # With its own colours Textual would answer NO_COLOR with greys, not with none.
        super().__init__(ansi_color=bool(os.environ.get("NO_COLOR")) or None)
        self.game = GameScreen(session, opening)
        self.register_theme(THEME)
        self.theme = THEME.name
        self.animation_level = "none"

    def get_default_screen(self) -> GameScreen:
        return self.game

    def action_halt(self) -> None:
        self.game.session.submit("halt")
