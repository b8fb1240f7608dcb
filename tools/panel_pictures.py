"""Draws the pictures of docs/play/standalone.md from what the simulator decodes.

Run `.venv/bin/python -m tools.panel_pictures`. The display's rows are set in the reader's font.
"""

import html
from collections.abc import Iterator
from pathlib import Path

import chess

from mcuchess.screen.picture import BACKGROUND, DARK, LIGHT
from mcuchess.sim.client import SimBoard
from tools.person import EXAMPLES, Person
from tools.picture import FONTS

FOLDER = Path("docs/images")
SETTINGS = {"nodes": 2000, "seed": 3}
SQUARE, LETTER, ROW, GAP = 26, 10, 17, 16
WIDTH = 8 * SQUARE
GLASS = {"standalone": ("#04090c", "#cfeeff", 16, 8), "sensor-board": ("#1d3fb5", "#eef4ff", 20, 4)}


def snapshot(person: Person, example: str) -> str:
    """The display, and under it the table with its lights."""
    ground, ink, columns, rows = GLASS[example]
    left = (WIDTH - LETTER * columns) // 2
    shapes = [f'<rect width="{WIDTH}" height="{ROW * rows + 8}" rx="4" fill="{ground}"/>']
    for number, line in enumerate(person.board.ok("sim display")):
        letters = [(at, letter) for at, letter in enumerate(line[12:]) if letter != " "]
        if letters:
            places = " ".join(str(left + LETTER * at) for at, _ in letters)
            text = html.escape("".join(letter for _, letter in letters))
            shapes.append(f'<text x="{places}" y="{ROW * (number + 1)}" fill="{ink}">{text}</text>')
    return "".join([*shapes, *_table(person, ROW * rows + GAP)])


def _table(person: Person, top: int) -> Iterator[str]:
    pieces = chess.BaseBoard(person.board.value("sim board"))
    lit = dict(word.split("=") for word in person.board.value("sim leds").split())
    yield f'<rect y="{top}" width="{WIDTH}" height="{WIDTH}" fill="{DARK}"/>'
    for square in chess.SQUARES:
        x, y = SQUARE * (square % 8), top + SQUARE * (7 - square // 8)
        colour = lit.get(chess.square_name(square))
        if colour or chess.BB_SQUARES[square] & chess.BB_LIGHT_SQUARES:
            fill = f"#{colour}" if colour else LIGHT
            yield f'<rect x="{x}" y="{y}" width="{SQUARE}" height="{SQUARE}" fill="{fill}"/>'
        if piece := pieces.piece_at(square):
            glyph = chess.Piece(piece.piece_type, chess.BLACK).unicode_symbol()
            ink = "#fff" if piece.color else "#000"
            yield (
                f'<text x="{x + SQUARE // 2}" y="{y + SQUARE - 5}" font-size="24" '
                f'text-anchor="middle" fill="{ink}">{glyph}\ufe0e</text>'
            )


def write(example: str, views: list[str]) -> None:
    width, height = len(views) * (WIDTH + GAP) + GAP, ROW * GLASS[example][3] + WIDTH + 3 * GAP
    groups = [
        f'<g transform="translate({GAP + at * (WIDTH + GAP)} {GAP})">{view}</g>\n'
        for at, view in enumerate(views)
    ]
    (FOLDER / f"{example}.svg").write_text(
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" '
        f'font-family="{FONTS}" font-size="15">\n<title>{example} in the simulator</title>\n'
        f'<rect width="100%" height="100%" rx="8" fill="{BACKGROUND}"/>\n{"".join(groups)}</svg>\n',
        encoding="utf-8",
    )


def standalone(person: Person) -> Iterator[None]:
    person.menu("Clock", "10 min")
    person.menu("New game", "Black", "Level 3")
    yield
    person.do("lift g8")
    yield
    person.move("box f6")
    person.press("down down")
    yield
    person.press("select")
    yield


def sensor_board(person: Person) -> Iterator[None]:
    person.move("e2 e4")
    yield
    person.do("obey", "wait 500")
    person.move("f1 f4")
    yield
    person.move("f4 f1")
    person.do("lift e1", "lift e8", "lift e4", "put e4 K", "put d5 k", "wait 1000")
    yield


def main() -> None:
    for example, visit in (("standalone", standalone), ("sensor-board", sensor_board)):
        with SimBoard(EXAMPLES / f"{example}.conf", settings=SETTINGS) as board:
            person = Person(board)
            write(example, [snapshot(person, example) for _ in visit(person)])


if __name__ == "__main__":
    main()
