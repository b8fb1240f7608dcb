"""Take miswired tables through the wizard with a model of a builder, then play a game on each.

Each run is also broken off at a question, and taken up again where the board says it stands.
Every fifth builder has the speeds raised; the others have them only checked.
"""

import argparse
import collections
import contextlib
import functools
import itertools
import random
import resource
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import chess

from mcuchess.board.discovery import open_link
from mcuchess.calibration.dialogue import Aborted, Question
from mcuchess.calibration.steps import STEPS, calibrate, untried
from mcuchess.link import Link, Refusal, fields
from mcuchess.problems import Problem
from mcuchess.sim.client import Report
from mcuchess.sim.simulator import Simulator
from tools.builder import Builder

SHIPPED = ("corexy", "cornell")
EXAMPLES = sorted((Path(__file__).parents[2] / "examples" / "profiles").glob("*.conf"))
GAME = "d4 e5 dxe5 Bd6 exd6 Nf6 dxc7 O-O cxb8=Q"
WAYS = ("q", "Ctrl-C", "refusal", "cable", "power")
MOST_ERROR_MM = 1.5
PLAYS, REWIRE, REBUILD = "plays", "told to rewire a coil", "told of another fault"

# From the step, the question's place in it and the question: how to break off there, if at all.
Breaks = Callable[[str, int, Question], str | None]


class Fault(Exception):
    """The wizard has not done what it promises."""


def require(truth: object, fault: str) -> None:
    if not truth:
        raise Fault(fault)


@contextlib.contextmanager
def table(profile: str | Path, seed: int | None, **options: object) -> Iterator[Link]:
    simulator = Simulator(profile, fast=True, inline=False, miswire=seed, **options)  # type: ignore[arg-type]
    with simulator, open_link(simulator.port, 300) as link:
        link.simulated = True
        yield link


def report(link: Link) -> Report:
    return Report.parse(link.command("sim report")[-1].removeprefix("sim report"))


def settings(link: Link) -> list[str]:
    """Those that are not the profile's, with where each is from."""
    rows = [line.split(" | ") for line in link.command("settings") if line.startswith("setting")]
    own = [row for row in rows if row[2] in ("user", "temporary")]
    return [f"{row[0]} ({row[2]})" for row in own if "ponder" not in row[0]]


def check_coils_off(link: Link) -> None:
    """Also at each driver, so whatever the supply does, unless only rewiring can mend it."""
    require(report(link).coils == "off", "a coil is on")
    link.command("sim coils")
    seen = fields(link.command("sim coils")[-1].removeprefix("sim coils"))
    for part in ("magnet", "solenoid"):
        if seen.get(f"{part}_unplugged") == "off":
            require(seen[part] == "off", f"the {part}'s driver is on")


def at_numbers(ways: dict[int, str]) -> Breaks:
    """At these questions, counted from 0."""
    numbers = itertools.count()
    return lambda step, place, question: ways.get(next(numbers))


def at_each() -> Breaks:
    """One question later each time that a step is begun. Two sensors stand for all."""
    ways, reached = itertools.cycle(WAYS), collections.Counter[str]()

    def way(step: str, place: int, question: Question) -> str | None:
        alike = question.topic == "sensor" and question.about not in ("a1", "a8")
        if alike or place < reached[step]:
            return None
        reached[step] = place + 1
        return next(ways)

    return way


class Run:
    """One table. It is the wizard's face, and watches over the builder's shoulder."""

    def __init__(self, link: Link, breaks: Breaks, faster: bool) -> None:
        self._link = link
        self._breaks = breaks
        self._kept: list[str] = []  # the settings as the step under way found them
        self._broke_off = False
        self._step = ""
        self._place = self.broken = 0
        self.builder = Builder(link, faster, self._at)

    def ask(self, question: Question) -> str:
        return self.builder.ask(question)

    def say(self, text: str) -> None:
        if text.startswith("\n=="):
            self._step, self._place, self.builder.asked = text, 0, []
            self._kept = settings(self._link)
        self.builder.say(text)

    def calibrate(self) -> str:
        link, steps = self._link, list(STEPS)
        while steps:
            try:
                calibrate(link, self, steps)
                require(not untried(link), "a step is left untried")
            except (Problem, KeyboardInterrupt) as ending:
                check_coils_off(link)
                require(not report(link).collisions, "a collision")
                if not self._broke_off:
                    if isinstance(ending, Refusal) or not getattr(ending, "remedy", ""):
                        raise Fault(f"refused: {ending}") from None
                    self.builder.say(str(ending))
                    if "Rewire" not in str(ending):
                        return REBUILD
                    require("_unplugged on" in link.command("sim coils")[-1], "nothing to rewire")
                    return REWIRE
                require(settings(link) == self._kept, "breaking off has changed a setting")
                self._broke_off = False
                self.builder.operator.tidy()
            steps = untried(link)
        self.builder.operator.tidy()
        require(not report(link).collisions, "a collision")
        return PLAYS

    def _at(self, question: Question) -> None:
        link, way = self._link, self._breaks(self._step, self._place, question)
        self._place += 1
        if question.topic not in ("sensor", "light"):
            require(report(link).coils == "off", f"a coil is on at: {question.text}")
        if not way:
            return
        self.broken += 1
        self._broke_off = True
        if way == "q":
            raise Aborted
        if way == "Ctrl-C":
            raise KeyboardInterrupt
        if way == "refusal":
            link.command("calibrate motor c 1")
        if way == "cable":  # silence, on the board's clock
            link.command("lease 10")
            link.command("sim wait 11000")
        else:
            link.command("sim cut 0")
            with contextlib.suppress(Refusal):
                link.command("sim wait 1")
            with contextlib.suppress(Refusal):  # which the boot may void
                link.command("sim wait 0")
        require(settings(link) == self._kept, f"the board keeps a trial after: {way}")
        check_coils_off(link)
        raise Aborted


def play(link: Link) -> None:
    """Captures, a promotion and castling. A hand helps only where the board asks for one."""
    link.command("halt")
    link.command("sim mark")
    for line in ("home", "placed start", "new manual"):
        link.command(line)
    before, parked = report(link), link.command("sim parked")[-1]
    for move in GAME.split():
        lines = link.command(move)
        while any(line.startswith("ask ") for line in lines):
            require(link.query("get parking_left") == "none", f"{move} needs a hand: {lines}")
            link.command("sim obey")
            lines = link.command("placed")
    after = report(link)
    board = link.command("sim board")[-1].split()[-1]
    wanted = link.query("fen").split()[0]
    spare = "=Q" in parked and link.query("get spare_queens") != "unknown"
    allowed = [wanted] if spare else [wanted, wanted.replace("Q", "P", 1)]
    require(board in allowed, f"the table shows {board}")
    require(not after.collisions, "a collision in the game")
    require(after.lost_steps == before.lost_steps, "steps were lost in the game")
    offsets = [
        link.command(f"sim offset {square}")[-1].split()[3::2]
        for square in ("b8", "f8", "g8", "f6")
    ]
    worst = max(abs(complex(float(x), float(y))) for x, y in offsets)
    require(worst <= MOST_ERROR_MM, f"a piece stands {worst:.1f} mm from its centre")
    duty = float(fields(link.command("sim coils")[-1].removeprefix("sim coils"))["rating"]) or 100
    heat = fields(link.command("sim heat")[-1].removeprefix("sim heat"))
    peaks = [float(value) for key, value in heat.items() if key.endswith("_peak")]
    require(100 * max(peaks, default=0) <= duty, "a coil has run above its rating")


def rehearse(profile: str | Path, seed: int, breaks: Breaks, show: bool = False) -> tuple[str, Run]:
    """How the wizard ends on this table; raises Fault."""
    with table(profile, seed) as link:
        run = Run(link, breaks, faster=seed % 5 == 0)
        try:
            outcome = run.calibrate()
            if outcome == PLAYS and link.query("get gantry") == "on":
                play(link)
            if outcome == PLAYS and (link.query("get gantry") == "off" or is_analog(link)):
                sense(link)
        except (Refusal, AssertionError) as error:
            raise Fault(str(error)) from error
        finally:
            if show:
                print("\n".join(run.builder.told))
    return outcome, run


def is_analog(link: Link) -> bool:
    return link.query("get sensor_analog") == "on"


def sense(link: Link) -> None:
    """A move that is made by hand must be seen."""
    link.command(f"sim arrange {chess.STARTING_BOARD_FEN}")
    for line in ("placed start", "new manual", "sim move g1 f3"):
        link.command(line)
    if link.query("get confirm_moves") == "on":
        link.command("sim press button")
    require("/5N2/" in link.query("fen"), "a move by hand is not seen")


def one_break(seed: int, profile: str | Path) -> Breaks:
    chance = random.Random(f"break {seed}")
    return at_numbers({chance.randrange(45 if profile == "cornell" else 110): chance.choice(WAYS)})


def one_table(profile: str | Path, seed: int, each: bool, show: bool) -> tuple[str, int]:
    """The outcome, and how often the wizard was broken off."""
    breaks = at_each() if each else one_break(seed, profile)
    try:
        outcome, run = rehearse(profile, seed, breaks, show)
    except Fault as fault:
        print(f"{Path(profile).stem}, seed {seed} FAILED: {fault}", flush=True)
        return "FAILED", 0
    if outcome == REBUILD:
        print(f"{Path(profile).stem}, seed {seed}: {run.builder.told[-1]}", flush=True)
    return outcome, run.broken


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=300, help="how many; the profiles take turns")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--profile", action="append", help="instead of the shipped two")
    parser.add_argument("--examples", action="store_true", help="the example profiles instead")
    parser.add_argument("--each", action="store_true", help="break off at each question in turn")
    parser.add_argument("--show", action="store_true", help="print each dialogue")
    parser.add_argument("--jobs", type=int, default=1, help="tables at a time")
    args = parser.parse_args()
    listed = args.profile or (EXAMPLES if args.examples else SHIPPED)
    seeds = range(args.first, args.first + args.seeds)
    profiles = [listed[seed % len(listed)] for seed in seeds]
    outcomes: dict[str, collections.Counter[str]] = collections.defaultdict(collections.Counter)
    broken = 0
    with ThreadPoolExecutor(args.jobs) as pool:  # each board is a process of its own
        work = functools.partial(one_table, each=args.each, show=args.show)
        results = zip(profiles, pool.map(work, profiles, seeds), strict=True)
        for done, (profile, (outcome, count)) in enumerate(results, 1):
            outcomes[Path(profile).stem][outcome] += 1
            broken += count
            if done % 25 == 0:
                print(f"{done} of {len(seeds)} tables", flush=True)
    for name, counts in outcomes.items():
        print(f"{name}: " + ", ".join(f"{count} {what}" for what, count in counts.most_common()))
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = time.process_time() + children.ru_utime + children.ru_stime
    print(f"broken off {broken} times; {seconds:.0f} s of CPU")
    return int(any(set(counts) - {PLAYS, REWIRE} for counts in outcomes.values()))


if __name__ == "__main__":
    sys.exit(main())
