"""The overlays and a square's exchange on a full screen: in its Scene, and in a side panel."""

import textwrap
from dataclasses import replace

import chess
from rich.text import Text

from mcuchess.game import Game
from mcuchess.screen.panels import clickable
from mcuchess.screen.picture import ACCENT, DIM, HANGS, RAYS, Scene
from mcuchess.session.session import Session
from mcuchess.study.overlays import Note, Step

WORDS = ("overlay", "overlays", "exchange")
MOST_ROWS = 6
KEYS = {"hanging": ("!", HANGS), "control": ("±", DIM)}
KEYS |= {kind: (strokes[0], colour) for kind, (colour, strokes) in RAYS.items()}
STEPS = {"left": -1, "right": 1, "space": 1}


class OverlayView:
    """The screen must have an action `do`, which takes a typed line."""

    def __init__(self, session: Session, exploring: bool = False) -> None:
        self._session, self._exploring = session, exploring
        self._steps: list[Step] = []
        self._at, self._fen = 0, ""

    def do(self, line: str, game: Game) -> str:
        """Carry out a line that begins with one of WORDS. Gives what is to be said."""
        word, _, rest = line.strip().partition(" ")
        overlays = self._session.overlays
        if word.lower() != "exchange":
            said, self._steps = overlays.switch(rest, self._exploring), []
            return said
        self._steps = overlays.exchange(game, rest.strip(), self._exploring)
        self._at, self._fen = 0, game.positions[-1]
        return ""

    @property
    def in_exchange(self) -> bool:
        return bool(self._steps)

    def step(self, key: str) -> None:
        if key in STEPS:
            self._at = min(len(self._steps) - 1, max(0, self._at + STEPS[key]))
        else:
            self.close()

    def close(self) -> None:
        self._steps = []

    def draw(self, scene: Scene, game: Game, width: int) -> tuple[Scene, Text]:
        """The scene of the game's last position with the overlays on it, and the panel's text."""
        if game.positions[-1] != self._fen or self._session.is_online():
            self.close()
        if self._steps:
            return self._exchange(scene, max(1, width))
        found = self._session.overlays.of(game, self._exploring)
        leads = {square: count.lead for square, count in found.control.items()}
        marks = {
            "white": {square for square, lead in leads.items() if lead > 0},
            "black": {square for square, lead in leads.items() if lead < 0},
            "hanging": set(found.hanging),
        }
        rows = [_row(note) for note in found.notes]
        if len(rows) > MOST_ROWS:
            rows[MOST_ROWS - 1 :] = [Text(f"  and {len(rows) - MOST_ROWS + 1} more", DIM)]
        drawn = replace(
            scene,
            marks=scene.marks | marks,
            leads=leads,
            rays=tuple((ray.kind, ray.slider, ray.behind) for ray in found.rays),
            badges={ray.front: "#" for ray in found.rays if ray.kind == "pin"}
            | dict.fromkeys(found.hanging, "!"),
        )
        return drawn, Text("\n").join(rows)

    def _exchange(self, scene: Scene, width: int) -> tuple[Scene, Text]:
        step, captures = self._steps[self._at], len(self._steps) - 1
        rays = (("capture", step.next.from_square, step.next.to_square),) if step.next else ()
        badges = {square: str(number) for square, number in step.order.items()}
        drawn = Scene(step.pieces, {"selected": {step.square}}, scene.flipped)
        keys = f"← {self._at} of {captures} →  " * bool(captures) + "Esc leaves"
        rows = [*map(Text, textwrap.wrap(step.text, width)), Text(keys, ACCENT)]
        return replace(drawn, rays=rays, badges=badges), Text("\n").join(rows)


def _row(note: Note) -> Text:
    row = Text.assemble(KEYS[note.kind], " ", note.text)
    if note.square is not None:
        row.stylize(clickable(f"screen.do('exchange {chess.square_name(note.square)}')"))
    return row
