"""What the machine believes about its table, and what remains to be done on it."""

from micropython import const

from table.places import EMPTY, HAND, SQUARES, Places
from table.planner import apply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from base.types import Json

    from table.paths import Paths
    from table.places import Step

VERSION = const(1)


class Table:
    def __init__(self, kit: str, places: Places, paths: Paths | None, signature: int) -> None:
        self.kit = kit
        self.places = places
        self.paths = paths  # None where pieces are lifted
        self.signature = signature  # a saved table with another had other places beside the board
        self.used = False  # a piece has moved since the machine was first given a profile
        self.turned = False  # a1 is where h8 was built
        self.pieces = bytearray(b"." * self.places.count)  # what stands on each place now
        self.layout = self.pieces[:SQUARES]  # the game's position, which the steps lead to
        self.steps: list[Step] = []
        self.handed = 0  # how many of the first steps `placed` declares done
        self.unsure: set[int] = set()  # places beside the board where a hand may have been

    def after(self, count: int) -> bytearray:
        """The pieces as they will stand after the first `count` steps."""
        pieces = bytearray(self.pieces)
        for step in self.steps[:count]:
            apply(pieces, step)
        return pieces

    def finish(self, count: int) -> None:
        """The first `count` steps have been done."""
        self.pieces = self.after(count)
        self.steps = self.steps[count:]
        self.handed = 0
        self.used = self.used or count > 0

    def needs_hand(self) -> bool:
        """Whether the next step is a person's, or any step would use a place that is in doubt."""
        for source, target, _ in self.steps:
            if source in self.unsure or target in self.unsure:
                return True
        return HAND in self.steps[0][:2]

    def parked(self) -> list[int]:
        """The occupied places beside the board."""
        return [place for place in self.places.stores if self.pieces[place] != EMPTY]

    def state(self, request: str) -> Json:
        """Steps without a request mean that the machine is at work on them."""
        return {
            "version": VERSION,
            "kit": self.kit,
            "places": self.signature,
            "pieces": self.pieces.decode(),
            "layout": self.layout.decode(),
            "steps": bytes([part for step in self.steps for part in step]).hex(),
            "request": request,
            "handed": self.handed,
            "unsure": sorted(self.unsure),
            "turned": self.turned,
            "untouched": not (self.used or self.steps or request),
        }
