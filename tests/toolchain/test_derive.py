"""The command table, the help and the settings are derived, and texts are kept in flash."""

import re

import pytest

from mcuchess.paths import FIRMWARE
from mcuchess.sim.runtimes import run_script
from mcuchess.toolchain import account, bundle, derive, sources
from mcuchess.toolchain.sources import BuildError

GREETING = """
from base.errors import Refused
from console.commands import command

SETTINGS = (("greeting", "hello", "hello|ahoy", "how `greet` begins"),)


@command("greet NAME", "say hello")
def greet(links: Links, settings: Settings, args: str) -> None:
    if not args:
        raise Refused("argument", "use: greet NAME")
    links.reply("%s %s" % (settings["greeting"], args))
"""
STORAGE = "def asset(path):\n    return __file__[: __file__.rfind('base')] + path\n"
SPEAKER = """
KEPT = "note this one is needed at once"
class Refused(Exception): pass
class Locked(Refused): pass
def speak(count):
    print(Locked("limit", "a game holds %d plies, ½ of them yours" % count).args[1])
    print("note the motors are released", KEPT, "a reply that programs wait for", sep="|")
speak(3)
"""


def test_one_new_file_adds_a_command_with_its_refusal_help_and_setting(use_firmware_copy, simulate):
    (use_firmware_copy() / "console/commands/greeting.py").write_text(GREETING)
    board = simulate("none")
    assert board.send("greet") == ["error argument use: greet NAME"]
    assert board.ok("greet Ada") == ["hello Ada"]
    board.ok("set greeting ahoy")
    assert board.ok("greet Ada") == ["ahoy Ada"]
    assert board.ok("help")[-1] == "  greet NAME                  say hello"


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("def greet", "def undo", "line 9: console/commands/game.py has the command undo too"),
        ("args: str", "words: str", "line 9: a command can ask for"),
        ("links: Links", "links: Link", "line 9: write `links: Links`"),
        ('"greet NAME", "say hello"', "", "line 9: no line of help has greet"),
        ('"say hello"', "HELLO", "line 8: a command takes only"),
        ('("greeting",', '("level",', "line 5: config/schema/play.py has the setting level too"),
        ('"hello", "hello|', '1, "hello|', "line 5: a row is"),
        ('"hello|ahoy"', "WORDS", "line 5: the build reads SETTINGS, so it takes only literals"),
    ],
)
def test_a_wrong_declaration_is_refused_with_its_line(old, new, complaint):
    files = sources.contents(FIRMWARE)
    files = {name: files[name] for name in files if name.startswith(("console/", "config/schema"))}
    files["console/commands/greeting.py"] = GREETING.replace(old, new).encode()
    with pytest.raises(BuildError, match=re.escape("greeting.py " + complaint)):
        derive.derived(files)


def test_refusals_and_notes_are_read_from_flash_and_the_rest_stays(micropython, make):
    folder = make({"base/storage.py": STORAGE, "main.py": SPEAKER}, "pc", plain=True)
    assert run_script(folder / "main.py", runtime="micropython").splitlines() == [
        "a game holds 3 plies, ½ of them yours",
        "note the motors are released|note this one is needed at once|"
        "a reply that programs wait for",
    ]
    inside = bundle.unpack((folder / bundle.FILE).read_bytes())
    code = inside[account.read(folder)["main"].short_name]
    held = [text in code for text in (b"game holds", b"are released", b"at once", b"wait for")]
    assert held == [False, False, True, True]
