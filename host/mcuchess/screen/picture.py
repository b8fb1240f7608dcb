"""Draws a board into character cells. It knows no widgets."""

from dataclasses import dataclass, field
from functools import cache

import chess
from rich.color import Color, blend_rgb
from rich.segment import Segment
from rich.style import Style

from mcuchess.game import COLUMNS, DISCS, ROWS
from mcuchess.screen.sprites import DISC, SPRITES
from mcuchess.session.state import Carriage
from mcuchess.session.words import TORRES_ZONES

BACKGROUND, DIM, ACCENT = "#16191f", "#8b94a3", "#e5b567"
LIGHT, DARK, GRID, HOLE = "#b4966e", "#876646", "#24509c", "#132c59"
PIECE_COLOURS = {"white": "#ffffff", "black": "#000000", "X": "#ff5a4f", "O": "#ffd83d"}
CARRIAGE, MAGNET = "#00f0ff", "#ff2bd1"
HANGS, BADGE = "#ff5a4f", "#ffee58"
# A line's colour, and its strokes without colour: across, down, and the two slopes.
RAYS = {
    "pin": ("#e040c8", "━┃╲╱"),
    "xray": ("#35c4ff", "┄┊⋱⋰"),
    "capture": ("#35c4ff", "━┃╲╱"),
}
# A mark's tint, its strength, and the brackets that stand for it without colour.
MARKS = {
    "white": ("#ffffff", 0.2, "  "),
    "black": ("#101830", 0.22, "  "),
    "left": ("#3f7fd0", 0.5, "  "),
    "right": ("#2f9f9a", 0.45, "  "),
    "hover": ("#ffffff", 0.15, "  "),
    "last": ("#a3ad1f", 0.6, "[]"),
    "hanging": ("#e5322d", 0.45, "  "),
    "hint": ("#3d9be9", 0.7, "??"),
    "selected": ("#3f9d58", 0.8, "<>"),
    "target": ("#3f9d58", 0.4, "()"),
    "decisive": ("#e5322d", 0.8, "**"),
    "won": ("#ffffff", 0.6, "**"),
}
# Solid shapes for both sides, told apart by colour; outlines are too thin to read on a square.
GLYPHS = dict(zip("pnbrqkxo", "♟♞♝♜♛♚●●", strict=True))
MARGIN = 2  # Columns for the rank numbers.


@dataclass(frozen=True)
class Scale:
    """A square's size in cells."""

    columns: int
    rows: int

    @property
    def inset(self) -> int:
        """Two-row squares start half a row down, so that a glyph sits in their middle."""
        return int(self.rows == 2)

    @property
    def width(self) -> int:
        return MARGIN + 8 * self.columns

    @property
    def height(self) -> int:
        return 8 * self.rows + self.inset + 1


SCALES = (Scale(9, 4), Scale(7, 3), Scale(5, 2), Scale(3, 1))


@dataclass(frozen=True)
class Scene:
    pieces: dict[int, str] = field(default_factory=dict)
    marks: dict[str, set[int]] = field(default_factory=dict)
    flipped: bool = False
    discs: bool = False
    captions: dict[int, str] = field(default_factory=dict)  # Above Connect Four's columns.
    carriage: Carriage | None = None
    leads: dict[int, int] = field(default_factory=dict)  # White's attackers less Black's.
    badges: dict[int, str] = field(default_factory=dict)  # To the right of a piece.
    rays: tuple[tuple[str, int, int], ...] = ()  # Each one's kind, and its ends.


def squares_at(x: int, y: int, scale: Scale, flipped: bool) -> list[int]:
    """The square under a cell, or both if the cell lies half in each."""
    column = (x - MARGIN) // scale.columns
    rows = sorted({(2 * y + half - scale.inset) // (2 * scale.rows) for half in (0, 1)})
    squares = [chess.square(column, 7 - row) for row in rows if 0 <= row < 8 and 0 <= column < 8]
    return [63 - square if flipped else square for square in squares]


def centre_of(square: int, scale: Scale, flipped: bool) -> tuple[int, int]:
    return _cell_at(chess.square_file(square), chess.square_rank(square), scale, flipped)


def _cell_at(file: float, rank: float, scale: Scale, flipped: bool) -> tuple[int, int]:
    across, down = (7 - file, rank) if flipped else (file, 7 - rank)
    x = MARGIN + int((across + 0.5) * scale.columns)
    return x, int((down + 0.5) * scale.rows + scale.inset / 2)


class Picture:
    """Coloured half-cell pixels, with letters laid over them."""

    def __init__(self, scene: Scene, scale: Scale, colour: bool) -> None:
        self._scene, self._scale, self._colour = scene, scale, colour
        self._pixels = [[BACKGROUND] * scale.width for _ in range(2 * scale.height)]
        self._letters: dict[tuple[int, int], tuple[str, str]] = {}
        self._sprites: set[tuple[int, int]] = set()  # Their pixels.
        files, ranks = (COLUMNS, ROWS) if scene.discs else (8, 8)
        for rank in range(ranks):
            for file in range(files):
                self._square(chess.square(file, rank))
        self._labels(files)
        self._annotate()
        for ray in scene.rays:
            self._ray(*ray)
        if scene.carriage:
            self._carriage(scene.carriage)

    def row(self, y: int) -> list[Segment]:
        cells = []
        halves = zip(self._pixels[2 * y], self._pixels[2 * y + 1], strict=True)
        for x, (upper, lower) in enumerate(halves):
            letter, fg = self._letters.get((x, y), (" " if upper == lower else "▀", upper))
            cells.append(Segment(letter, _style(fg, lower) if self._colour else None))
        return list(Segment.simplify(cells))

    def _square(self, square: int) -> None:
        scene, scale = self._scene, self._scale
        x, y = centre_of(square, scale, scene.flipped)
        left = x - scale.columns // 2
        top = 2 * (y - scale.rows // 2) + scale.inset
        marks = [MARKS[name] for name in MARKS if square in scene.marks.get(name, ())]
        light = bool(chess.BB_SQUARES[square] & chess.BB_LIGHT_SQUARES)
        piece = scene.pieces.get(square, "")
        if not self._colour:
            brackets = next((pair for *_, pair in reversed(marks) if pair.strip()), "  ")
            self._write(x - 1, y, brackets[0] + (piece or "·") + brackets[1], DIM)
            return
        bg = GRID if scene.discs else LIGHT if light else DARK
        for tint, strength, _ in marks:
            bg = _blend(bg, tint, strength)
        for pixels in self._pixels[top : top + 2 * scale.rows]:
            pixels[left : left + scale.columns] = [bg] * scale.columns
        fg = piece_colour(piece) if piece else HOLE
        sprite = SPRITES.get(2 * scale.rows, {}).get(DISC if scene.discs else piece.lower())
        if sprite:
            for across, down in sprite:
                self._pixels[top + down][left + across] = fg
                self._sprites.add((left + across, top + down))
        elif piece or scene.discs:
            self._write(x, y, GLYPHS.get(piece.lower(), "●"), fg)
        elif square in scene.marks.get("target", ()):
            self._write(x, y, "•", _blend(bg, "#000000", 0.6))

    def _labels(self, files: int) -> None:
        scene, scale = self._scene, self._scale
        for index in range(files):
            x, y = centre_of(chess.square(index, index), scale, scene.flipped)
            name = str(index + 1) if scene.discs else chess.FILE_NAMES[index]
            self._write(x, scale.height - 1, name, DIM)
            if not scene.discs:
                self._write(0, y, str(index + 1), DIM)
        for file, caption in scene.captions.items():
            x, y = centre_of(chess.square(file, ROWS), scale, scene.flipped)
            caption = caption[: scale.columns]
            self._write(x - len(caption) // 2, y, caption, ACCENT)
            self._write(0, y, "Q", DIM)
        for zone, zone_files in TORRES_ZONES.items():
            if zone in scene.marks:
                ends = sorted(
                    centre_of(zone_files[end], scale, scene.flipped)[0] for end in (0, -1)
                )
                for x in range(ends[0] - 1, ends[1] + 2):
                    self._letters.setdefault((x, scale.height - 1), ("━", MARKS[zone][0]))

    def _annotate(self) -> None:
        """At a square's left who leads there, as `+2`, `-1` or `=`, and at its right any badge."""
        scene, scale = self._scene, self._scale
        reach, rise = scale.columns // 2, (scale.rows // 2 if scale.rows > 2 else 0)
        for square, lead in scene.leads.items():
            x, y = centre_of(square, scale, scene.flipped)
            text = (f"{lead:+}" if lead else "=")[:reach]
            self._write(x - reach, y - rise, text, PIECE_COLOURS["black" if lead < 0 else "white"])
        for square, badge in scene.badges.items():
            x, y = centre_of(square, scale, scene.flipped)
            self._write(x + reach + 1 - len(badge), y - rise, badge, BADGE)

    def _ray(self, kind: str, start: int, end: int) -> None:
        """It passes behind pieces and letters. An X-ray is dotted."""
        scale, (colour, strokes) = self._scale, RAYS[kind]
        (x, y), (end_x, end_y) = (centre_of(at, scale, self._scene.flipped) for at in (start, end))
        across, down = end_x - x, end_y - y
        if not self._colour:
            stroke = strokes[0 if not down else 1 if not across else 2 if across * down > 0 else 3]
            steps = abs(down or across)
            for step in range(1, steps):
                cell = x + round(across * step / steps), y + down * step // steps
                if self._letters.get(cell, " ")[0] in " ·":
                    self._write(*cell, stroke, colour)
            return
        steps = max(abs(across), 2 * abs(down))
        for step in range(1, steps, 2 if kind == "xray" else 1):
            column, half = x + round(across * step / steps), 2 * y + round(2 * down * step / steps)
            if (column, half // 2) not in self._letters and (column, half) not in self._sprites:
                self._pixels[half][column] = colour

    def _carriage(self, carriage: Carriage) -> None:
        """Braces round the spot; at the board's edge while it is over the parking places."""
        scale = self._scale
        file, rank = (min(7.3, max(-0.3, at)) for at in (carriage.file, carriage.rank))
        # Between two-row squares a cell has two colours, and no room for a letter.
        x, y = _cell_at(file, round(rank) if scale.inset else rank, scale, self._scene.flipped)
        reach = scale.columns // 2
        for offset, brace in ((-reach, "{"), (reach, "}")):
            self._write(x + offset, y, brace, MAGNET if carriage.magnet else CARRIAGE)

    def _write(self, x: int, y: int, text: str, fg: str) -> None:
        for offset, letter in enumerate(text):
            self._letters[x + offset, y] = (letter, fg)


def piece_colour(piece: str) -> str:
    return PIECE_COLOURS[piece if piece in DISCS else "white" if piece.isupper() else "black"]


@cache
def _style(fg: str, bg: str) -> Style:
    return Style(color=fg, bgcolor=bg, bold=fg in (CARRIAGE, MAGNET, BADGE))


@cache
def _blend(bg: str, tint: str, strength: float) -> str:
    under, over = (Color.parse(name).get_truecolor() for name in (bg, tint))
    return blend_rgb(under, over, strength).hex
