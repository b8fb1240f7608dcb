"""Check a profile's file as a board would: every fault by line and key, and its real speed.

No board is needed. The exit status is 1 if a board with that chip would refuse the profile.
"""

import argparse
from pathlib import Path

from mcuchess.sim import profile_check


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE.conf", type=Path, help="the profile")
    parser.add_argument(
        "--chip",
        default=profile_check.CHIPS[0],
        help=f"{', '.join(profile_check.CHIPS)}, or a board such as pico_w (default: %(default)s)",
    )


def run(args: argparse.Namespace) -> int:
    found = profile_check.check(args.file, args.chip)
    faults = found.faults + found.missing
    for fault in faults:
        print(fault.format(args.file))
    for note in found.notes:
        print(note.format(args.file, "note: "))
    if found.speed:
        print(found.speed)
    count = len(faults)
    print(f"{count or 'no'} fault{'s' * (count != 1)} on the {args.chip}")
    return int(count > 0)
