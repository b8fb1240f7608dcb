"""The text beside and below the board, made from a State.

Everything is built as rich Text and never parsed as markup, so a name from a file stays a name.
"""

import chess
from rich.style import Style
from rich.text import Text

from mcuchess.game import MODE_NAMES, Game
from mcuchess.screen.picture import (
    ACCENT,
    CARRIAGE,
    DIM,
    GLYPHS,
    LIGHT,
    MAGNET,
    MARKS,
    PIECE_COLOURS,
    piece_colour,
)
from mcuchess.session import status, words
from mcuchess.session.state import State
from mcuchess.study.review import JUDGEMENTS, Judgement, Review

HIGHLIGHT = f"reverse bold {ACCENT}"
LEVELS = "▁▂▃▄▅▆▇█"
PROGRESS_CELLS = 16
STATUS_STYLES = {
    "turn": "bold",
    "question": f"bold {ACCENT}",
    "paused": ACCENT,
    "ended": f"bold {ACCENT}",
}
STATUS_KEYS = {
    "question": " F9 takes it back, F4 says why, Enter plays on.",
    "demo": ". Esc stops it.",
    "machine": ". Enter lets the machine play.",
    "paused": ", or `continue`",
}
JUDGEMENT_COLOURS: dict[Judgement | None, str] = dict(
    zip(JUDGEMENTS, ("#ff6b5e", "#ffa94d", "#74c0fc"), strict=True)
)


def clickable(action: str) -> Style:
    return Style(meta={"@click": action})


def spread(left: Text, right: Text, width: int) -> Text:
    """One line with its two ends pushed apart; the left gives way."""
    left = left.copy()
    left.truncate(max(1, width - right.cell_len - 1), overflow="ellipsis", pad=True)
    return Text.assemble(left, " ", right)


def title(state: State, width: int) -> Text:
    mode = MODE_NAMES.get(state.game.mode, "").removeprefix("Chess")
    heading = state.title or mode
    where = [
        state.players.current.name if len(state.players.everyone) > 1 else "",
        state.lichess.user and "Lichess",
        state.link or "no link",
        state.profile.replace("none", "no robot"),
    ]
    left = Text.assemble(("MCU Chess  ", f"bold {ACCENT}"), heading)
    return spread(left, Text(" · ".join(filter(None, where)), DIM), width)


def player(state: State, side: str, name: str, width: int, colour: bool) -> Text:
    """A side's name and clock, and below them its pieces that are parked."""
    game = state.game
    to_move = game.turn == side and not state.result
    sign = ("K" if side == "white" else "k") if game.is_chess else ("X" if side == "white" else "O")
    left = Text.assemble(
        ("▶ " if to_move else "  ", ACCENT),
        _pieces(sign, colour),
        (" " + words.player(state, side, name), "bold" if to_move else ""),
    )
    clock = Text()
    if state.clock:
        running = state.clock.running == side and not state.result
        clock = Text(f" {words.clock_face(state.clock.left(side))} ", HIGHLIGHT if running else DIM)
    parked = "".join(
        letter for letter in state.parked if piece_colour(letter) == piece_colour(sign)
    )
    below = Text.assemble(("  parked ", DIM), _pieces(parked, colour, width - 9)) if parked else ""
    return Text.assemble(spread(left, clock, width), "\n", below)


def _pieces(letters: str, colour: bool, room: int = 3) -> Text:
    if not colour:
        return Text(letters)
    gap = " " if 2 * len(letters) < room else ""
    bg = "" if letters[0] in "XO" else f" on {LIGHT}"
    shapes = gap.join(GLYPHS[letter.lower()] for letter in letters)
    return Text(f" {shapes} ", piece_colour(letters[0]) + bg)


def move_list(state: State, viewed: int, rows: int) -> Text:
    """As many rows as fit, ending near the move that is in view."""
    game, review = state.game, state.reviewed
    lines: list[Text] = []
    first = -(game.half_move(0) % 2)
    pairs = range(first, len(game.moves), 2) if game.moves else range(0)
    room = max(1, rows - bool(state.result))
    end = max(room, min(len(pairs), (viewed - first + 1) // 2 + room // 2))
    for white in pairs[end - room : end]:
        line = Text.assemble((f"{game.label(white):>5} ", DIM))
        for ply in (white, white + 1):
            line.append_text(_move_cell(game, ply, viewed, review))
        lines.append(line)
    if state.result:
        lines.append(Text(f"{'':7}{state.result}  {state.reason}", f"bold {ACCENT}"))
    return Text("\n").join(lines)


def _move_cell(game: Game, ply: int, viewed: int, review: Review | None) -> Text:
    if not 0 <= ply < len(game.moves):
        return Text(" ...".ljust(11) if ply < 0 else "", DIM)
    fault = review.judgement(ply) if review else None
    cell = Text(
        f" {game.sans[ply]}{fault.sign if fault else ''} ", JUDGEMENT_COLOURS.get(fault, "")
    )
    cell.stylize("reverse" if ply + 1 == viewed else "")
    cell.stylize(clickable(f"screen.view({ply + 1})"))
    return Text.assemble(cell, " " * (11 - cell.cell_len))


def evaluation_bar(state: State, height: int, flipped: bool, colour: bool) -> Text:
    """White's share of the bar, growing from White's side of the board."""
    share = status.whites_share(state)
    eighths = round(8 * height * (1 - share if flipped else share))
    rising, rest = ("#e8e8e8", "#3a3f4a")[:: -1 if flipped else 1]
    cells = (min(8, max(0, eighths - 8 * row)) for row in reversed(range(height)))
    if not colour:
        return Text("\n".join((" " + LEVELS)[filled] for filled in cells))
    # A full cell is painted as background, which leaves no seams between the rows.
    return Text("\n").join(
        Text((" " + LEVELS)[filled], f"{rising} on {rising if filled == 8 else rest}")
        for filled in cells
    )


def thinking(state: State, width: int, rows: int) -> Text:
    """How the machine chooses, which differs with the mode."""
    if state.game.mode == "torres":
        return _torres(state)
    lines = []
    if state.outputs:
        lines.append(_outputs(state.outputs, width))
    if proof := words.proof(state):
        lines.append(Text(proof, "bold"))
    if state.q_values:
        lines.append(Text(f"Q: each column's worth to {state.game.side_name(state.q_side)}", DIM))
    if state.ranking:
        lines += _ranking(state, rows - len(lines))
    elif (search := state.search) and state.game.is_chess and not state.hides_score:
        score = words.evaluation(search)
        effort = words.effort(search)
        lines += [spread(Text(score, "bold"), Text(effort, DIM), width), Text(search.line)]
    return Text("\n").join(lines)


def _torres(state: State) -> Text:
    lamps = "●" * state.lamp + "○" * (words.TORRES_LAMPS - state.lamp)
    other = words.TORRES_OTHER_RULES.get(state.rule, "")
    head = Text.assemble(("Lamp ", DIM), (lamps, MARKS["decisive"][0] if state.lamp else DIM))
    if other:
        head.append_text(Text.assemble("  ", (f" {other} ", HIGHLIGHT)))
    rules = (
        Text(f"{number} {text}", HIGHLIGHT if number == state.rule else DIM)
        for number, text in words.TORRES_RULES.items()
    )
    return Text("\n").join([head, *rules])


def _outputs(nodes: tuple[int, ...], width: int) -> Text:
    label = "Output nodes "
    wide = max(1, min(2, (width - len(label)) // len(nodes)))
    bars = "".join(LEVELS[min(7, max(0, node * 8 // 1000))] * wide for node in nodes)
    return Text.assemble((label, DIM), (bars, CARRIAGE))


def _ranking(state: State, rows: int) -> list[Text]:
    """Two columns, the best first; F5 shows the whole list."""
    cells = [
        Text.assemble(
            (f"{place:>2} ", DIM),
            (f"{entry.san:6}", "bold" if place == 1 else ""),
            f"{words.ranked_score(entry, state):>6}   ",
        )
        for place, entry in enumerate(state.ranking[: 2 * rows], 1)
    ]
    rows = (len(cells) + 1) // 2
    return [Text.assemble(*cells[row::rows])[:-3] for row in range(rows)]


def status_line(state: State, viewed: int, width: int) -> Text:
    """What is going on, and on the right the carriage and its coils, if a question leaves room."""
    text, machine = _status_text(state, viewed), _machine(state)
    crowded = state.coach.question and text.cell_len + machine.cell_len >= width
    return spread(text, Text() if crowded else machine, width)


def _status_text(state: State, viewed: int) -> Text:
    game = state.game
    if state.link and state.progress:
        done, total, _ = state.progress
        full = min(PROGRESS_CELLS, PROGRESS_CELLS * done // total)
        bar = (("━" * full, ACCENT), ("─" * (PROGRESS_CELLS - full), DIM))
        return Text.assemble(words.progress(state), " ", *bar, f" {done}/{total}")
    if state.link and viewed < len(game.moves):
        return Text(f"Looking back: ply {viewed} of {len(game.moves)}. ↓ returns.", ACCENT)
    text, kind = status.status(state)
    return Text(text + STATUS_KEYS.get(kind, ""), STATUS_STYLES.get(kind, ""))


def _machine(state: State) -> Text:
    carriage = state.carriage
    if not carriage:
        return Text()
    file, rank = round(carriage.file), round(carriage.rank)
    on_board = 0 <= file < 8 and 0 <= rank < 8 and min(carriage.file, carriage.rank) > -0.5
    place = chess.square_name(chess.square(file, rank)) if on_board else "--"
    text = Text.assemble(("carriage ", DIM), ("{" + place + "}", CARRIAGE))
    for name, on in (("magnet", carriage.magnet), ("lift", carriage.lift)):
        text.append(f" {'●' if on else '○'} {name}", MAGNET if on else DIM)
    return text


def key_bar(keys: list[tuple[str, str, str]]) -> Text:
    """Each (key, label, action) as something to click."""
    bar = Text()
    for key, label, action in keys:
        item = Text.assemble(
            (key, f"bold {PIECE_COLOURS['X'] if label == 'Halt' else ACCENT}"), f" {label}"
        )
        item.stylize(clickable(action))
        bar.append_text(item).append("  ")
    bar.rstrip()
    return bar
