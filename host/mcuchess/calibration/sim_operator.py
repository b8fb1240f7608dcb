"""The builder's hands and eyes at a simulated table. Only `sim` lines are sent from here."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

from mcuchess.calibration.dialogue import Question
from mcuchess.link import Link, Refusal, fields

Point = tuple[float, float]


class Observation(NamedTuple):
    text: str
    facts: dict[str, Any]


class SimOperator:
    def __init__(self, link: Link) -> None:
        self._link = link
        self._start: Point = (0, 0)  # where the carriage was marked
        self._placement = ""  # of the pieces that have been cleared away
        self._piece_on = ""
        self._held = ""
        self._supply_was_on = False

    def act(self, question: Question) -> Observation | None:
        """Do what the question asks of a hand, and give what there is to see for its answer."""
        method: Callable[[str], Observation | None] | None = getattr(
            self, f"_on_{question.topic}", None
        )
        try:
            return method(question.about) if method else None
        except Refusal as refusal:
            return Observation(refusal.text, {})

    def tidy(self) -> None:
        """Leave the table as it was found."""
        if self._held:
            self._on_release(self._held)
        if self._supply_was_on:
            self._sim("coils on")
        if self._placement:
            self._sim("clear")
            for rank, row in zip("87654321", self._placement.split("/"), strict=True):
                letters = "".join("." * int(each) if each.isdigit() else each for each in row)
                for file, letter in zip("abcdefgh", letters, strict=True):
                    if letter not in ".?":
                        self._sim(f"put {file}{rank} {letter}")
        self._placement, self._supply_was_on = "", False

    def _sim(self, line: str) -> str:
        told = [each for each in self._link.command(f"sim {line}") if each.startswith("sim ")]
        return " ".join(told[-1].split()[2:]) if told else ""

    def _carriage(self) -> Point:
        seen = fields(self._sim("carriage"))
        return float(seen["x"]), float(seen["y"])

    def _ruler(self) -> dict[str, float]:
        return {key: float(text) for key, text in fields(self._sim("ruler")).items()}

    # Hands

    def _on_clear(self, _: str) -> None:
        self._placement = self._placement or self._sim("board")
        self._sim("clear")
        self._piece_on = ""

    def _on_piece(self, square: str) -> None:
        self._sim("clear")
        self._sim(f"put {square} K")

    def _on_sensor(self, square: str) -> None:
        if self._piece_on:
            self._sim(f"lift {self._piece_on}")
        self._sim(f"put {square} P")
        self._piece_on = square

    def _on_black(self, square: str) -> None:
        self._sim("clear")
        self._sim(f"put {square} p")

    def _on_aside(self, _: str) -> None:
        self._sim("mark")

    def _on_hold(self, name: str) -> None:
        self._press(name, "on")
        self._held = name

    def _on_release(self, name: str) -> None:
        self._held = ""
        self._press(name, "off")
        if name != "estop":
            self._on_push("")  # off the switches

    def _press(self, name: str, state: str) -> None:
        contact = name if name == "estop" else "switch " + name.removeprefix("switch_")
        self._sim(f"{contact} {state}")

    def _on_push(self, _: str) -> None:
        self._sim("push d4")

    def _on_supply_off(self, _: str) -> None:
        self._supply_was_on |= fields(self._sim("coils"))["supply"] == "on"
        self._sim("coils off")

    def _on_supply_on(self, _: str) -> None:
        self._sim("coils on")

    def _on_watch(self, _: str) -> None:
        self._sim("coils")  # what went before is not what is asked

    def _on_start(self, _: str) -> None:
        self._start = self._carriage()

    # Eyes

    def _on_driver(self, part: str) -> Observation:
        seen = fields(self._sim("coils"))[part]
        return Observation(f"the driver was {seen.replace(',', ', then ')}", {"seen": seen})

    def _on_effect(self, part: str) -> Observation:
        coils = fields(self._sim("coils"))
        seen = (
            coils.get(part, "") if part == "solenoid" and coils["supply"] == "on" else coils["pull"]
        )
        return Observation(f"the {part} was {seen.replace(',', ', then ')}", {"seen": seen})

    def _on_unplugged(self, part: str) -> Observation:
        seen = fields(self._sim("coils"))[f"{part}_unplugged"]
        return Observation(f"the driver is {seen}", {"seen": seen})

    def _on_rating(self, _: str) -> Observation:
        rating = float(fields(self._sim("coils"))["rating"])
        return Observation(
            f"its label says {rating:g}%" if rating else "it has no label", {"duty": rating}
        )

    def _on_distance(self, _: str) -> Observation:
        x, y = (now - then for now, then in zip(self._carriage(), self._start, strict=True))
        mm = math.hypot(x, y)
        text = f"it has gone {mm:.1f} mm: {x:.1f} toward h, and {y:.1f} toward rank 8"
        return Observation(text, {"x": x, "y": y, "mm": mm})

    _on_heading = _on_distance

    def _on_light(self, _: str) -> Observation:
        place = self._sim("leds").partition("=")[0] or "--"
        return Observation(f"{place} is lit", {"place": place})

    def _on_size(self, name: str) -> Observation:
        ruler = self._ruler()
        reaches = {"board": 8 * ruler["square_mm"], "left": -ruler["left"], "near": -ruler["near"]}
        mm = (ruler | reaches)[name]
        return Observation(f"the ruler shows {mm:.1f} mm", {"mm": mm})

    def _on_frame(self, _: str) -> Observation:
        ruler = self._ruler()
        text = "the frame is met at x {left:.0f} and {right:.0f}, y {near:.0f} and {far:.0f}; "
        return Observation(
            (text + "home is at x {home_x:.0f}, y {home_y:.0f}").format(**ruler), ruler
        )

    _on_room = _on_frame

    def _on_jog(self, place: str) -> Observation:
        ruler, (x, y) = self._ruler(), self._carriage()
        to_x, to_y = ruler["home_x"], ruler["home_y"]
        if place != "mark":
            to_x = "abcdefgh".index(place[0]) * ruler["square_mm"]
            to_y = (int(place[1]) - 1) * ruler["square_mm"]
        x, y = to_x - x, to_y - y
        return Observation(f"from the magnet, {place} is at {x:z.1f} {y:z.1f}", {"x": x, "y": y})

    _on_centred = _on_jog

    def _on_queens(self, _: str) -> Observation:
        parked = self._sim("parked")
        return Observation(f"parked: {parked or 'nothing'}", {"parked": parked.split()})

    def _on_arrived(self, square: str) -> Observation:
        x, y = map(float, fields(self._sim(f"offset {square}")).values())
        text = f"it is {-x:z.1f} mm short of the centre, and {abs(y):.1f} mm to one side"
        return Observation(text, {"short": -x, "aside": abs(y)})

    _on_short = _on_arrived
