"""Textual's widgets, adjusted for this screen."""

from dataclasses import dataclass

from rich.text import Text
from textual import events
from textual.message import Message
from textual.widgets import Checkbox, Input, RadioButton, Static

LONGEST_TYPED = 1000
STEP_KEYS = ("left", "right", "up", "down", "space")


class Panel(Static):
    """Text that is repainted only when it changes, and keeps its own colours when clickable."""

    ALLOW_SELECT = False
    shown = Text()

    def on_mount(self) -> None:
        self.auto_links = False

    def show(self, text: Text) -> None:
        if (text, text.style) != (self.shown, self.shown.style):
            self.shown = text
            self.update(text, layout=bool(self.styles.height and self.styles.height.is_auto))

    def show_rows(self, text: Text) -> int:
        """Be as high as the text and the rule above it, or hidden. Gives that height."""
        self.styles.height = rows = len(text.split("\n")) + 1 if text else 0
        self.display = bool(rows)
        self.show(text)
        return rows


class Entry(Input):
    """The line to type in. While it is empty, the arrows and the space bar step the game.

    It takes these keys itself: a binding would run out of turn when keys come in a burst.
    """

    @dataclass
    class Typed(Message):
        line: str

    @dataclass
    class Stepped(Message):
        key: str

    def __init__(self, placeholder: str = "") -> None:
        super().__init__(
            placeholder=placeholder, max_length=LONGEST_TYPED, compact=True, select_on_focus=False
        )
        self.cursor_blink = False

    def on_key(self, event: events.Key) -> None:
        if event.key == "enter":
            self.post_message(self.Typed(self.value.strip()))
            self.clear()
        elif event.key == "backspace":
            self.action_delete_left()
        elif event.key in STEP_KEYS and not self.value:
            self.post_message(self.Stepped(event.key))
        else:
            return
        event.stop()
        event.prevent_default()

    def fill(self, text: str) -> None:
        self.value = text
        self.cursor_position = len(text)


# Textual tells on from off by colour alone, which NO_COLOR would hide.


class PlainCheckbox(Checkbox):
    BUTTON_INNER = property(lambda self: "x" if self.value else " ")


class Radio(RadioButton):
    BUTTON_INNER = property(lambda self: "●" if self.value else " ")
