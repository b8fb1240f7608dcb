"""Runs inside a runtime: imports one unit test module, then runs each test named on stdin."""

import os
import sys

import checks
from rig import standins
from rig.bus import bus
from rig.machine import Chip

standins.install()
module = __import__(sys.argv[1])
while request := sys.stdin.readline().rstrip("\n"):
    name, folder = request.split(" ", 1)
    os.chdir(folder)
    bus.unwire()
    Chip.revive()
    try:
        getattr(module, name)()
        verdict = "passed"
    except checks.Skipped as reason:
        verdict = "skipped %s" % reason
    except BaseException as error:
        sys.print_exception(error)
        verdict = "failed"
    print("\n@verdict", verdict)
    if sys.implementation.name == "cpython":
        sys.stdout.flush()
