"""Power a new machine up one part at a time, then calibrate it.

This is the terminal's face of the wizard; its steps are in calibration/.
"""

import argparse
import contextlib
from collections.abc import Callable, Iterable

from mcuchess.calibration.dialogue import Aborted, Question
from mcuchess.calibration.sim_operator import SimOperator
from mcuchess.calibration.steps import STEPS, calibrate, untried
from mcuchess.commands.connect import add_link_arguments, add_miswire_argument, connect
from mcuchess.link import Link, LinkLost, Refusal
from mcuchess.problems import Problem


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "steps", nargs="*", metavar="STEP", help=f"do only these of: {', '.join(STEPS)}"
    )
    add_miswire_argument(parser)
    add_link_arguments(parser)


def run(args: argparse.Namespace) -> int:
    for step in args.steps:
        if step not in STEPS:
            raise Problem(f"there is no step {step!r}", f"The steps are: {', '.join(STEPS)}.")
    with connect(args) as link:
        Wizard(link, input, print).run(args.steps or STEPS)
    return 0


class Wizard:
    """`read(prompt)` gives the builder's next line, and `say` shows one."""

    def __init__(self, link: Link, read: Callable[[str], str], say: Callable[[str], None]) -> None:
        self._link = link
        self._read = read
        self._show = say
        self._operator = SimOperator(link) if link.simulated else None

    def run(self, steps: Iterable[str]) -> None:
        self.say("Answer q at any time to leave; Ctrl-C stops the machine at once.")
        self.say("A step stores what it has found only once it has passed.")
        if self._operator:
            self.say("A simulated hand does what is asked, and tells in brackets what it sees.")
        try:
            calibrate(self._link, self, steps)
        except (Problem, KeyboardInterrupt):
            with contextlib.suppress(LinkLost, Refusal):
                self._end(finished=False)
            raise
        self._end(finished=True)

    def _end(self, finished: bool) -> None:
        if self._operator:
            self._operator.tidy()
        if self._link.query("get profile") == "none":
            self.say("\nNo step has passed, so the board has no profile yet and drives no pin.")
        elif left := untried(self._link):
            self.say(f"\nNot tried yet: {', '.join(left)}.")
            self.say(f"Before you play, run `mcuchess calibrate {' '.join(left)}`.")
        elif finished:
            self.say("\nDone: every step has passed. Put the pieces back and run `mcuchess play`.")
        else:
            self.say("\nThe board keeps what it had before this step.")

    def say(self, text: str) -> None:
        self._show(text)

    def ask(self, question: Question) -> str:
        if self._operator and (observed := self._operator.act(question)):
            self.say(f"({observed.text})")
        listed = ", ".join(f"[{letter}] {meaning}" for letter, meaning in question.choices.items())
        while True:
            try:
                answer = self._read(question.text + (f"\n  {listed}: " if listed else " ")).strip()
            except EOFError:
                raise Aborted from None
            if answer.lower() == "q":
                raise Aborted
            if not (self._operator and answer.startswith("sim ")):
                return answer
            self._pass_on(answer)

    def _pass_on(self, line: str) -> None:
        try:
            for told in self._link.command(line):
                if told.startswith("sim "):
                    self.say(told)
        except Refusal as refusal:
            self.say(f"Refused: {refusal.text}")
