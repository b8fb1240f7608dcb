"""The windows that open over the game."""

from typing import ClassVar, TypeVar

import chess
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Button, Input, Label, OptionList, RadioSet, Static
from textual.widgets.option_list import Option

from mcuchess.game import MODE_NAMES
from mcuchess.screen.widgets import Radio
from mcuchess.session.intents import ADAPTING, RATED, new_game, strength
from mcuchess.session.state import State

Answer = TypeVar("Answer")

SIDES = {
    "white": "White, first",
    "black": "Black, second",
    "random": "Either, by lot",
    "manual": "Both",
    "demo": "Self-play",
}
CLOCKS = {"": "None", "180+2": "3 + 2", "300+3": "5 + 3", "600+5": "10 + 5", "1800+20": "30 + 20"}
PROMOTIONS = {
    chess.piece_symbol(kind): chess.piece_name(kind).title()
    for kind in (chess.QUEEN, chess.ROOK, chess.BISHOP, chess.KNIGHT)
}


class Dialog(ModalScreen[Answer | None]):
    """Esc closes it, with no answer."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss")]

    def frame(self, title: str) -> Vertical:
        frame = Vertical(classes="dialog")
        frame.border_title = Text(title)
        frame.border_subtitle = "[@click=screen.dismiss]Esc closes[/]"
        return frame


class Choice(Dialog[str]):
    """A short list; the answer is the key of the line chosen."""

    def __init__(self, title: str, choices: dict[str, str], wide: bool = False) -> None:
        super().__init__(classes="wide" if wide else None)
        self._title = title
        self._choices = choices

    def compose(self) -> ComposeResult:
        with self.frame(self._title):
            options = (Option(Text(text), id=key) for key, text in self._choices.items())
            yield OptionList(*options, compact=True)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(event.option_id)


class Page(Dialog[None]):
    """Text that is too long for the message lines."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "dismiss")]

    def __init__(self, title: str, text: Text, from_end: bool = False) -> None:
        super().__init__()
        self._title = title
        self._text = text
        self._from_end = from_end

    def compose(self) -> ComposeResult:
        with self.frame(self._title), VerticalScroll():
            yield Static(self._text)

    def on_mount(self) -> None:
        if self._from_end:
            self.query_one(VerticalScroll).scroll_end(animate=False)


class TokenPrompt(Dialog[str]):
    """Asks for the token of Lichess, which is never shown."""

    def __init__(self, page: str) -> None:
        super().__init__()
        self._page = page

    def compose(self) -> ComposeResult:
        with self.frame("Lichess"):
            advice = (
                f"Make a token at {self._page}\nwith only `board:play` ticked, and paste it here.\n"
                "It is kept in this computer's keyring.\n"
            )
            yield Static(Text(advice))
            yield Input(password=True, compact=True)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.dismiss(event.value)


class NewGame(Dialog[tuple[str, ...]]):
    """The answer is the commands that start the game."""

    AUTO_FOCUS = "#start"

    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        control = state.time_control
        self._columns = {
            "mode": ("Game", MODE_NAMES, state.game.mode),
            "person": ("You play", SIDES, state.person),
            "level": ("Level, rating", _opponents(state), strength(state)),
            "clock": ("Clock", CLOCKS | {control: CLOCKS.get(control, control + " s")}, control),
        }

    def compose(self) -> ComposeResult:
        with self.frame("New game"):
            with Horizontal():
                for name, (heading, choices, chosen) in self._columns.items():
                    with Vertical():
                        yield Label(heading)
                        with RadioSet(id=name, compact=True):
                            for key, text in choices.items():
                                yield Radio(text, key == chosen, name=key, id=_id(name, key))
            yield Button("Start", "primary", id="start", compact=True)

    def on_button_pressed(self) -> None:
        chosen = {
            name: button.name
            if (button := self.query_one(f"#{name}", RadioSet).pressed_button)
            else now
            for name, (_, _, now) in self._columns.items()
        }
        self.dismiss(new_game(self._state, **{k: str(v) for k, v in chosen.items()}))


def _opponents(state: State) -> dict[str, str]:
    levels = {str(n): f"{n:<2} ~{rating}" for n, rating in enumerate(state.ratings, 1)}
    return (
        levels | {ADAPTING: "Adapts to you"} | ({RATED: f"Rated {state.elo}"} if state.elo else {})
    )


def _id(column: str, key: str) -> str:
    return f"{column}-{key.replace('+', '-')}"
