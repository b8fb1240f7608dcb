"""List the board's settings, save them to a TOML file, or load them from one.

Loading is all or nothing: the board checks every value, alone and together, before any counts.
"""

import argparse
from pathlib import Path

from mcuchess.board.staging import store
from mcuchess.commands.connect import add_link_arguments, connect
from mcuchess.formats.output import add_force_argument, check_output
from mcuchess.formats.settings import (
    Setting,
    SettingValue,
    is_saved_settings,
    matches,
    parse_listing,
    read_file,
    to_toml,
)
from mcuchess.formats.textfile import printable, write_text
from mcuchess.link import Link
from mcuchess.problems import Problem


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("action", nargs="?", choices=("list", "save", "load"), default="list")
    parser.add_argument("file", metavar="FILE", nargs="?", type=Path, help="a TOML file")
    add_force_argument(parser)
    add_link_arguments(parser)


def run(args: argparse.Namespace) -> int:
    if (args.action == "list") != (args.file is None):
        raise Problem("give `settings`, `settings save FILE` or `settings load FILE`")
    if args.action == "save":
        check_output(args.file, "a file of settings", is_saved_settings, args.force)
    values = read_file(args.file) if args.action == "load" else {}
    with connect(args) as link:
        if args.action == "load":
            changed = load(link, values, args.file)
            print(f"Changed: {', '.join(changed)}" if changed else "The board has these already.")
        elif args.action == "save":
            write_text(args.file, to_toml(stored_settings(link)))
            print(f"Saved in {args.file}")
        else:
            for setting in stored_settings(link).values():
                mark = "*" if setting.origin == "user" else " "
                print(f"{mark} {setting.key:20} {setting.text:12} {setting.help} ({setting.form})")
    return 0


def stored_settings(link: Link) -> dict[str, Setting]:
    """The stored settings; those that last only until the next boot are dropped first."""
    link.command("use")
    listed = parse_listing(link.command("settings"))
    return {key: setting for key, setting in listed.items() if setting.origin != "temporary"}


def load(link: Link, values: dict[str, SettingValue], path: Path) -> list[str]:
    """Put the file's values into effect, and return the keys that changed."""
    before = stored_settings(link)
    # Each profile has its own machine settings, so under another one nothing is known to match.
    same_profile = "profile" not in values or values["profile"].text == before["profile"].text
    matching = {k for k in values if k in before and matches(before[k], values[k])}
    if {"speed", "acceleration"} & (values.keys() - matching):  # which ends the profile's travel
        matching -= {"travel_speed", "travel_acceleration"}
    due = {
        key: value.text for key, value in values.items() if not (same_profile and key in matching)
    }
    if faults := store(link, due, before, matching):
        places = (f", line {values[key].line}: {printable(key)}" if key else "" for key in faults)
        listed = (
            f"{path}{place}: {fault}" for place, fault in zip(places, faults.values(), strict=True)
        )
        raise Problem("\n".join(listed), "Nothing was changed.")
    return [key for key in values if key not in matching]
