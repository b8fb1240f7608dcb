"""Draws docs/images/terminal.svg: the real full screen, in the middle of a game on the simulator.

Run `.venv/bin/python -m tools.picture`. Textual's own screenshots load a web font and leave seams
between block characters, so the cells are written here as plain rectangles and letters.
"""

import argparse
import asyncio
import html
import itertools
import tempfile
from collections.abc import Iterator
from pathlib import Path

from rich.style import Style
from textual.strip import Strip

from mcuchess.commands.connect import connect
from mcuchess.screen.app import ChessApp
from mcuchess.screen.picture import BACKGROUND
from mcuchess.session.archive import Archive
from mcuchess.session.session import Session

SIZE = (116, 39)
CELL_WIDTH, HALF_HEIGHT = 9, 9
OPENING = "e4 e5 Nf3 Nc6 Bb5 a6 Bxc6 dxc6 O-O f6 d4 exd4 Nxd4 c5 Nb3 Qxd1 Rxd1 Bg4"
LINES = (
    "set clock 600",
    "set nodes 40000",
    "set book off",
    "new manual",
    *OPENING.split(),
    "sides white",
    "f3",
)
FONTS = "'DejaVu Sans Mono', Menlo, Consolas, monospace"


async def photograph(folder: Path) -> list[Strip]:
    where = argparse.Namespace(sim=True, fast=True, profile="corexy", state=None)
    session = Session(lambda: connect(where), Archive(folder, "Player"))
    app = ChessApp(session)
    try:
        async with app.run_test(size=SIZE) as pilot:
            session.submit("eval on", *LINES)
            await asyncio.to_thread(session.wait)
            if problem := session.failure or session.refusal:
                raise problem
            await pilot.pause(0.5)
            return app.screen._compositor.render_strips()
    finally:
        session.close()


def to_svg(strips: list[Strip]) -> str:
    width, height = CELL_WIDTH * SIZE[0], 2 * HALF_HEIGHT * SIZE[1]
    shapes = [shape for row, strip in enumerate(strips) for shape in _row(row, strip)]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="-8 -8 {width + 16} {height + 16}" '
        f'font-family="{FONTS}" font-size="15" shape-rendering="crispEdges">\n'
        "<title>The MCU Chess terminal</title>\n"
        f'<rect x="-8" y="-8" width="100%" height="100%" rx="8" fill="{BACKGROUND}"/>\n'
        + "\n".join(shapes)
        + "\n</svg>\n"
    )


def _row(row: int, strip: Strip) -> Iterator[str]:
    cells = [(letter, part.style or Style()) for part in strip for letter in part.text]
    for half in (0, 1):
        column = 0
        for colour, run in itertools.groupby(_pixel(*cell, half) for cell in cells):
            length = len(list(run))
            if colour != BACKGROUND:
                yield (
                    f'<rect x="{CELL_WIDTH * column}" y="{HALF_HEIGHT * (2 * row + half)}" '
                    f'width="{CELL_WIDTH * length}" height="{HALF_HEIGHT}" fill="{colour}"/>'
                )
            column += length
    letters = ((x, letter, style) for x, (letter, style) in enumerate(cells) if letter not in " ▀█")
    for style, group in itertools.groupby(letters, key=lambda cell: cell[2]):
        columns, text, _ = zip(*group, strict=True)
        weight = ' font-weight="bold"' if style.bold else ""
        yield (
            f'<text x="{" ".join(str(CELL_WIDTH * x) for x in columns)}" '
            f'y="{2 * HALF_HEIGHT * row + 14}" fill="{_colours(style)[0]}"{weight}>'
            f"{html.escape(''.join(text))}</text>"
        )


def _pixel(letter: str, style: Style, half: int) -> str:
    ink, ground = _colours(style)
    return ink if letter == "█" or (letter == "▀" and not half) else ground


def _colours(style: Style) -> tuple[str, str]:
    ink, ground = (c.get_truecolor().hex if c else BACKGROUND for c in (style.color, style.bgcolor))
    return (ground, ink) if style.reverse else (ink, ground)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, default=Path("docs/images/terminal.svg"))
    target = parser.parse_args().file
    with tempfile.TemporaryDirectory() as folder:
        target.write_text(to_svg(asyncio.run(photograph(Path(folder)))), encoding="utf-8")


if __name__ == "__main__":
    main()
