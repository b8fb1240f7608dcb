"""The windows that open over the game."""

from typing import ClassVar, TypeVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Button, Input, Label, OptionList, RadioSet, Static
from textual.widgets.option_list import Option

from mcuchess.problems import Problem
from mcuchess.screen.picture import ACCENT, PIECE_COLOURS
from mcuchess.screen.widgets import Radio
from mcuchess.session.intents import OWN_CLOCK, RATED, new_game, new_game_form
from mcuchess.session.state import State
from mcuchess.session.words import sentence

Answer = TypeVar("Answer")

NEW_GAME_COLUMNS = (
    ("mode", "variant"),
    ("person", "against"),
    ("level", "rating"),
    ("clock", "own_clock"),
)
TYPED_FOR = {"rating": ("level", RATED), "own_clock": ("clock", OWN_CLOCK)}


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


class Question(Dialog[str]):
    """The answer is `yes` or `no`."""

    def __init__(self, title: str, text: str) -> None:
        super().__init__()
        self._title, self._text = title, text

    def compose(self) -> ComposeResult:
        with self.frame(self._title):
            yield Static(Text(self._text))
            yield OptionList(Option("No", id="no"), Option("Yes", id="yes"), compact=True)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(event.option_id)


class NewGame(Dialog[tuple[str, ...]]):
    """The answer is the commands that start the game."""

    AUTO_FOCUS = "#start"

    def __init__(self, state: State) -> None:
        super().__init__()
        self._state, self._form = state, new_game_form(state)

    def compose(self) -> ComposeResult:
        with self.frame("New game"):
            with Horizontal():
                for names in NEW_GAME_COLUMNS:
                    with Vertical():
                        for name in names:
                            yield from self._question(name)
            with Horizontal(id="last"):
                yield Button("Start", "primary", id="start", compact=True)
                yield Static(id="fault")

    def _question(self, name: str) -> ComposeResult:
        label, options, usual = self._form[name]
        if not options:
            yield Input(usual, id=name, compact=True, max_length=16)
            yield Static(label, classes="unit")
        elif len(options) > 1:
            yield Label(label)
            with RadioSet(id=name, compact=True):
                for key, text in options.items():
                    yield Radio(Text(text), key == usual, name=key)

    def on_input_changed(self, event: Input.Changed) -> None:
        """Typing a rating or a clock chooses it."""
        if event.input.has_focus:
            name, key = TYPED_FOR[str(event.input.id)]
            next(
                one for one in self.query(f"#{name} Radio").results(Radio) if one.name == key
            ).value = True

    def on_input_submitted(self) -> None:
        self.on_button_pressed()

    def on_button_pressed(self) -> None:
        chosen = {name: question.usual for name, question in self._form.items()}
        chosen |= {str(typed.id): typed.value for typed in self.query(Input)}
        for radios in self.query(RadioSet):
            if button := radios.pressed_button:
                chosen[str(radios.id)] = button.name or ""
        try:
            self.dismiss(new_game(self._state, **chosen))
        except Problem as problem:
            fault = Text(sentence(problem.fault), f"bold {PIECE_COLOURS['X']}")
            self.query_one("#fault", Static).update(fault)


def listed(rows: dict[str, str]) -> Text:
    """What to type, and what it does."""
    lines = (Text.assemble((f"{what:21}", ACCENT), does) for what, does in rows.items())
    return Text("\n").join(lines)
