"""What the display shows: a dialog, or else news and the state of the game, a page at a time.

The words of an ordinary turn are here. The others are loaded when they are needed.
"""

from time import ticks_diff, ticks_ms

from base.heap import TemporaryImports
from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hardware.display import Display

    from panel.view import View

_PAGE_MS = const(2500)
_OK_MEANS = {"": "OK: menu", "move": "OK: make a move"}


class Screen:
    def __init__(self, display: Display, view: View) -> None:
        self._display = display
        self._view = view
        self._news: list[str] = []
        self._answered = True
        self._page = self._pages = 0
        self._turned_at = ticks_ms()

    def turn_page(self) -> bool:
        """False if this is the last."""
        self._page, self._turned_at = self._page + 1, ticks_ms()
        return self._page < self._pages

    def draw(self, stale: bool) -> None:
        view, rows = self._view, self._view.rows
        scene = view.scene
        game = view.controller.game
        stalled = scene.gantry.alarm or scene.request or game.result or game.script
        if stale:
            news = []
            if view.notes or (stalled and not view.dialog):
                with TemporaryImports():
                    from panel import words

                    news = words.news(view)
            if news != self._news:
                self._news, self._page, self._turned_at = news, 0, ticks_ms()
        lines = self._news or view.lines
        if not (stalled or view.dialog):
            lines = self._news + self._game()
            lines = lines[: max(rows, len(self._news) + 2 * bool(self._news))]
        if not 0 <= ticks_diff(ticks_ms(), self._turned_at) < _PAGE_MS:
            self.turn_page()
        self._pages = (len(lines) + rows - 1) // rows or 1
        self._page %= self._pages
        answered, self._answered = self._answered, self._display.show(lines[self._page * rows :])
        if answered and not self._answered:
            scene.report(
                "note display it does not answer; check its plug and display_address. The game "
                "goes on"
            )

    def _game(self) -> list[str]:
        """The lines that matter most come first, since a small display shows only two."""
        view = self._view
        game, mode, action = view.controller.game, view.controller.mode, view.action()
        colour = (("White", "Black") if mode.kit == "chess" else "XO")[view.side]
        if view.busy:
            moving = view.scene.table.steps
            thinking = view.machines_turn() and not moving
            turn = "Moving..." if moving else colour + " thinks..." if thinking else "One moment..."
        elif action in ("go", "resume"):
            turn = "OK: I play " + colour
        elif view.check:
            turn = colour + " in check!"
        else:
            turn = colour + (" to move" if game.person == "manual" or game.demo else ": your move")
        lines = [turn]
        if view.hint:
            lines.append(self._named("Hint ", *view.hint[:2]))
        if view.last:
            lines.append(self._named("Last ", view.last, view.san))
        if game.clock:
            clocks = ""
            for side in (0, 1):
                seconds = (game.clock.left(side) + 999) // 1000
                mark = " >"[side == view.side] + "WB"[side]
                clocks += "%-8s" % ("%s%2d:%02d" % (mark, seconds // 60, seconds % 60))
            if view.rows == 2 and len(lines) > 1 and action not in ("go", "resume"):
                lines.pop(0)  # the mark at the clock tells whose turn it is
            lines.insert(min(len(lines), view.rows - 1), clocks)
        if view.rows > 4:
            elo, level = mode.elo, mode.settings["level"]
            player = "Rating %d" % elo if elo else "Level %d" % level
            lines += ["", player if mode.name in ("chess", "connect4") else ""]
        if view.has_keys and (game.demo or not view.busy):
            lines.append("Any key: stop" if game.demo else _OK_MEANS.get(action, ""))
        return lines

    def _named(self, label: str, coordinate: str, san: str) -> str:
        """A move by both its names, as far as there is room."""
        if len(coordinate) > 2:
            san = "" if san in coordinate else san + " "
            coordinate = "%s%s-%s" % (san, coordinate[:2], coordinate[2:])
        return (label if len(label + coordinate) <= self._view.columns else "") + coordinate
