"""The players, and their progress, on the full screen."""

import textwrap
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.widgets import Static

from mcuchess.screen.dialogs import Dialog
from mcuchess.screen.panels import clickable
from mcuchess.screen.picture import ACCENT, DIM
from mcuchess.session import progress
from mcuchess.session.state import State

CHART_WIDTH, CHART_ROWS, ROW_NAME_WIDTH = 36, 3, 50


def menu(state: State) -> dict[str, str]:
    """As `menus.menu`."""
    current, everyone = state.players.current, state.players.everyone
    others = [player for player in everyone if player.id != current.id]
    return {
        **{f"player choose {player.name}": f"Play as {player.name}" for player in others},
        "player add ": "Add a player…",
        "player rename ": f"Rename {current.name}…",
        "player export": f"Export {current.name} to a zip",
        **({"player remove ": "Remove a player…"} if others else {}),
    }


class ProgressPage(Dialog[str]):
    """The answer is a line for the session."""

    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(str(n + 1), f"theme({n})") for n in range(progress.MOST_THEMES)),
        Binding("r", "review"),
    ]

    def __init__(self, shown: progress.Progress) -> None:
        super().__init__()
        self._progress = shown

    def compose(self) -> ComposeResult:
        shown, rows = self._progress, []
        charts = [_chart(series) for series in shown.series]
        for left, right in zip(charts[::2], charts[1::2], strict=True):
            rows += [Text.assemble(a, "  ", b) for a, b in zip(left, right, strict=True)]
        for count, theme in enumerate(shown.themes):
            text = f"Puzzles: {theme.name} (missed {theme.missed} of {theme.tried})"
            rows.append(_key(str(count + 1), text, f"theme({count})"))
        if waiting := len(shown.unreviewed):
            count = min(waiting, progress.REVIEWED_AT_ONCE)
            rows.append(
                _key("r", f"Review the latest {count}; without a review: {waiting}", "review")
            )
        for heading, results in (("colour", shown.by_colour), ("opening", shown.by_opening)):
            listed = [Text(progress.results_row(r, ROW_NAME_WIDTH)) for r in results if r.games]
            rows += [Text(f"Results by {heading}", f"bold {ACCENT}"), *listed] if listed else []
        with self.frame(f"{shown.player.name}'s progress"), VerticalScroll():
            yield Static(Text("\n").join(rows))

    def action_theme(self, count: int) -> None:
        if count < len(self._progress.themes):
            self.dismiss(f"puzzles {self._progress.themes[count].key}")

    def action_review(self) -> None:
        if self._progress.unreviewed:
            self.dismiss("progress review")


def _key(key: str, text: str, action: str) -> Text:
    row = Text.assemble((f" {key} ", "reverse"), f" {text}")
    row.stylize(clickable(f"screen.{action}"))
    return row


def _chart(series: progress.Series) -> list[Text]:
    head = Text.assemble((series.name, f"bold {ACCENT}"), f" {series.now}")
    if series.points:
        head.append(f"  {progress.span_of(series.points)}", DIM)
        body = [Text(row) for row in progress.chart(series.points, CHART_WIDTH, CHART_ROWS)]
    else:
        body = [Text(row, DIM) for row in textwrap.wrap(series.advice, CHART_WIDTH)]
    rows = [head, *body, *(Text() for _ in range(CHART_ROWS + 1 - len(body)))]
    for row in rows:
        row.truncate(CHART_WIDTH, pad=True)
    return rows
