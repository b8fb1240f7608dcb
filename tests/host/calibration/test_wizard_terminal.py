"""The wizard and the doctor as a person at a terminal meets them: prompts in, text out."""

import contextlib
import re

import pytest

from mcuchess import cli
from mcuchess.board.discovery import open_link
from mcuchess.commands.calibrate import STEPS, Wizard
from mcuchess.link import Refusal, fields
from mcuchess.problems import Problem
from mcuchess.sim.simulator import Simulator


@pytest.fixture
def connect():
    with contextlib.ExitStack() as stack:

        def start(profile, **options):
            simulator = stack.enter_context(Simulator(profile, fast=True, inline=False, **options))
            link = stack.enter_context(open_link(simulator.port, 300))
            link.simulated = True
            return link

        yield start


def report(link):
    return fields(link.command("sim report")[-1])


def power_cycle(link):
    for line in ("sim cut 0", "sim wait 1", "sim wait 0"):
        with contextlib.suppress(Refusal):
            link.command(line)


def typing(*answers):
    """Gives these in turn, raising any that is an exception."""
    waiting = list(answers)

    def read(prompt):
        answer = waiting.pop(0) if waiting else EOFError()
        if isinstance(answer, BaseException):
            raise answer
        return answer

    return read


class Reader:
    """Answers from the terminal's own account of the table, unless `answers` has the question."""

    def __init__(self, link, answers=()):
        self.link = link
        self.answers = dict(answers)
        self.told = ""

    def hear(self, text):
        self.told += text + "\n"

    def seen(self, pattern):
        return (re.findall(pattern, self.told) or [""])[-1]

    def answer(self, prompt):
        self.hear(prompt)
        assert self.told.count("\n") < 500, "the wizard goes round in circles"
        for words, answer in self.answers.items():
            if words in prompt:
                return answer(self) if callable(answer) else answer
        if switch := re.search(r"(Hold|sure that) the ([xy]) switch|Release it", prompt):
            held = switch[1] == "Hold"
            self.link.command(f"sim fault stuck {switch[2]} closed" if held else "sim fault clear")
        if "How far from" in prompt:
            return self.seen(r"has gone ([\d.]+) mm")
        if "How far short" in prompt:
            return self.seen(r"is (\S+) mm short")
        if "in mm?" in prompt:
            return self.seen(r"ruler shows (\S+) mm")
        return "25" if "duty" in prompt else "y" if "[y]" in prompt else ""

    def run(self, *steps):
        Wizard(self.link, self.answer, self.hear).run(steps)
        return self.told


@pytest.mark.parametrize(
    "ending", [("y", "", "n"), ("q",), (KeyboardInterrupt(),), ("y", "", "y", "", "", "q")]
)
def test_a_coil_test_that_does_not_pass_stores_nothing(connect, ending):
    link = connect("corexy")
    with pytest.raises((Problem, KeyboardInterrupt)):
        Wizard(link, typing("", "", "the opposite", *ending), print).run(["coils"])
    assert link.query("get magnet_pin") == "7"
    assert report(link)["coils"] == "off"
    power_cycle(link)
    assert link.query("get magnet_pin") == "7"
    assert report(link)["coils"] == "off"


def test_a_driver_of_the_other_polarity_is_off_once_the_wizard_has_begun(connect):
    link = connect("corexy", table={"sunk_pins": (7,)})
    assert report(link)["coils"] == "on"
    with pytest.raises(Problem, match="unfinished"):
        Wizard(link, typing("q"), print).run(["coils"])
    assert report(link)["coils"] == "off"
    power_cycle(link)
    assert report(link)["coils"] == "off"


def test_microstep_straps_that_are_left_off_are_found_by_a_short_move(connect):
    link = connect("corexy")
    for line in ("calibrate square d4", "set steps_per_mm_a 80", "set steps_per_mm_b 80"):
        link.command(line)
    told = Reader(link).run("motors")
    assert [float(link.query(f"get steps_per_mm_{motor}")) for motor in "ab"] == [10, 10]
    assert float(re.search(r"has gone ([\d.]+) mm", told)[1]) <= 10
    assert (report(link)["collisions"], report(link)["lost_steps"]) == ("0", "0")


def test_distances_in_the_wrong_unit_do_not_drive_into_the_frame(connect):
    def gone(reader):
        return float(reader.seen(r"has gone ([\d.]+) mm"))

    def inches(reader):
        return "q" if "Then give" in reader.told else f"{gone(reader) / 25.4:.2f}"

    link = connect("corexy")
    answers = {"How far from": inches, "finger": lambda reader: "yn"[gone(reader) > 17]}
    with pytest.raises(Problem, match="unfinished"):
        Reader(link, answers).run("motors")
    assert report(link)["collisions"] == "0"
    assert link.query("get steps_per_mm_a") == "10"


@pytest.mark.slow
def test_sizes_rating_queens_and_lag_are_settled_and_a_piece_is_moved(connect):
    table = {"square_mm": 44, "piece_mm": 21, "lag_mm": 4, "spare_queens": False, "sensors": "none"}
    link = connect("corexy", table=table, settings={"sensors": "none"})
    answers = {
        "emergency stop wired": "n",
        "eight squares": "35,2 cm",
        "without touching": "n",
        "duty": "10 %",
        "faster": "n",
        "queen": "n",
    }
    told = Reader(link, answers).run(*STEPS)
    keys = "square_mm piece_mm lag_mm magnet_rating coil_seconds"
    found = [float(link.query(f"get {key}")) for key in keys.split()]
    assert found == pytest.approx([44, 21, 4, 10, 8], abs=0.2)
    assert link.query("get spare_queens") == "off"
    assert abs(float(re.findall(r"is (\S+) mm short", told)[-1])) <= 0.3
    assert told.endswith("run `mcuchess play`.\n")
    assert link.command("sim board")[-1].endswith("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR")


@pytest.mark.slow
def test_the_speeds_are_raised_until_homing_finds_lost_steps(connect):
    link = connect("corexy", table={"max_speed": 350})
    Reader(link).run("speeds")
    assert 150 * 2**0.5 < float(link.query("get travel_speed")) <= 0.75 * 350
    assert report(link)["collisions"] == "0"


def test_the_ending_and_the_doctor_say_what_has_not_been_tried(tmp_path, capsys, monkeypatch):
    board = ["--sim", "--fast", "--state", str(tmp_path / "board")]
    cli.main(["doctor", *board])
    assert "never been calibrated; not tried yet: safety, coils" in capsys.readouterr().out
    monkeypatch.setattr("builtins.input", typing("n"))
    assert cli.main(["calibrate", "safety", *board]) == 0
    ending = capsys.readouterr().out
    assert "Not tried yet: coils, motors, sizes, squares, speeds, queens, piece." in ending
    assert "Done" not in ending
    cli.main(["doctor", *board])
    assert "partly calibrated; not tried yet: coils, motors" in capsys.readouterr().out


def test_one_step_does_not_end_with_done(connect):
    told = Reader(connect("cornell"), {"emergency stop wired": "n"}).run("safety")
    assert "mcuchess play" not in told and "Not tried yet: coils" in told


def test_nothing_homes_before_the_steps_that_make_it_safe(connect):
    reader = Reader(connect("corexy"), {"Take every piece": "q"})
    with pytest.raises(Problem, match="unfinished"):
        reader.run("squares")
    assert re.findall("== (.*) ==", reader.told) == ["Coils", "Motors"]


def test_the_command_names_bad_arguments_and_leaves_at_the_end_of_input(capsys, monkeypatch):
    monkeypatch.setattr("builtins.input", typing())
    assert cli.main(["calibrate", "belts", "--sim"]) == 1
    assert "The steps are: safety, coils" in capsys.readouterr().err
    assert cli.main(["calibrate", "--miswire", "0"]) == 1
    assert "--miswire is for the simulator" in capsys.readouterr().err
    assert cli.main(["calibrate", "--sim", "--fast", "--miswire", "0"]) == 1
    assert "left unfinished" in capsys.readouterr().err
