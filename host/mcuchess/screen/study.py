"""The review and the live analysis on the full screen."""

import textwrap
from dataclasses import replace

from rich.text import Text
from textual.app import ComposeResult
from textual.widgets import OptionList, Static
from textual.widgets.option_list import Option

from mcuchess.screen.dialogs import Dialog
from mcuchess.screen.panels import JUDGEMENT_COLOURS, clickable
from mcuchess.screen.picture import ACCENT, DIM
from mcuchess.session import words
from mcuchess.session.state import Analysis, Search, State
from mcuchess.study import report
from mcuchess.study.reasons import of_review
from mcuchess.study.review import Review

PAGE_WIDTH, PAGE_GRAPH_ROWS = 76, 5
MOST_ROWS = 9  # Of the side panel, which grows for a sentence at the cost of the moves.
LEARN = -1  # In place of a ply.
GRAPH_FG, GRAPH_BG = "#e8e8e8", "#3a3f4a"


def _analysis_at(state: State, ply: int) -> Analysis | None:
    found = state.study.analysis
    return found if found and found.lines and found.game == state.game.until(ply) else None


def score(state: State, ply: int) -> State | None:
    """A state whose search is the PC's opinion of that position, if it has one."""
    if found := _analysis_at(state, ply):
        line = found.lines[0]
    elif review := state.reviewed:
        line = review.lines[ply]
    else:
        return None
    return replace(state, result="", search=Search(line.depth, line.cp, False, 0, ""))


def graph(review: Review, width: int, rows: int, viewed: int | None = None) -> Text:
    """White's chances, with each mistake in its colour. A click looks at that move."""
    lines = [Text(row) for row in report.graph(review, width, rows)]
    for column, plies in enumerate(report.column_plies(review, width)):
        faults = [fault for ply in plies if ply and (fault := review.judgement(ply - 1))]
        fg = JUDGEMENT_COLOURS.get(max(faults, key=lambda f: f.least_loss, default=None), GRAPH_FG)
        for line in lines:
            line.stylize(f"{fg} on {ACCENT if viewed in plies else GRAPH_BG}", column, column + 1)
            if viewed is not None:
                line.stylize(clickable(f"screen.view({plies[-1]})"), column, column + 1)
    return Text("\n").join(lines)


def thinking(state: State, ply: int, width: int, rows: int) -> Text | None:
    """In place of what the board thinks, if the PC has something to show."""
    if state.advice.text and ply == len(state.studied.moves):
        score = [Text(words.evaluation(state.search), DIM)] if state.hint and state.search else []
        lines = [*_wrapped(state.advice.text, width), *score]
    elif state.study.multipv:
        found = _analysis_at(state, ply)
        head = f"Analysis, depth {found.lines[0].depth}" if found else "Analysing…"
        lines = [Text(head, DIM), *map(Text, words.analysis(found) if found else ())][:rows]
    elif (review := state.reviewed) and not (state.hint or state.ranking):
        lines = [*graph(review, width, rows - 2, ply).split("\n")]
        if ply:
            what, better = report.verdict(review, ply - 1, state.game.until(ply - 1).board())
            lines.append(Text(what, JUDGEMENT_COLOURS.get(review.judgement(ply - 1), "")))
            lines += _wrapped(_why(review, ply - 1), width)
            lines.append(Text(better and f"Better: {better}"))
    else:
        return None
    for line in lines:
        line.truncate(max(1, width), overflow="ellipsis")
    return Text("\n").join(lines[:MOST_ROWS])


def _why(review: Review, ply: int) -> str:
    """A reason goes without its line, for which there is no room."""
    reason = of_review(review, ply)
    return reason.text if reason else report.why(review, ply)


def _wrapped(text: str, width: int) -> list[Text]:
    return [Text(row) for row in textwrap.wrap(text, max(1, width))]


class ReviewPage(Dialog[int]):
    """The answer is the ply of the fault that was chosen, or LEARN."""

    def __init__(self, state: State) -> None:
        super().__init__()
        assert state.study.review
        self._review, self._names = state.study.review, state.study.names
        self._advice = (
            "Choose one to look at it" if state.reviewed else "Choose one to try it again"
        )

    def compose(self) -> ComposeResult:
        review = self._review
        options = [
            Option(
                Text.assemble(
                    (what, JUDGEMENT_COLOURS[review.judgement(ply)]), (f"  {better}", DIM)
                )[: PAGE_WIDTH - 2]
                + "\n  "
                + textwrap.shorten(_why(review, ply), PAGE_WIDTH - 4, placeholder="…"),
                id=str(ply),
            )
            for ply, what, better in report.mistakes(review)
        ]
        with self.frame("Review"):
            yield Static(graph(review, PAGE_WIDTH, PAGE_GRAPH_ROWS))
            yield Static(Text("\n".join(report.totals(review, self._names))))
            if options:
                yield Static(Text(f"The faults, and what was better. {self._advice}.", DIM))
                learn = Option("Learn from your mistakes, one at a time", id=str(LEARN))
                yield OptionList(learn, *options, compact=True)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(int(event.option_id or 0))
