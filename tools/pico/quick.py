"""Runs a short set of the emulated Pico's tests if its image is here already, and else nothing."""

import shutil
import sys

import pytest

from tools.pico import parts

# One for each thing that only a board shows: 32-bit arithmetic, heap, stack, step timing, flash.
TESTS = [
    "tests/engine/test_play.py::test_the_pico_has_the_same_signature",
    "tests/assembly/test_assembly_pico.py::test_the_network_fits_beside_the_largest_machine",
    "tests/motion/test_motion_pico.py::test_halt_stops_everything",
    "tests/tools/test_pico_timing.py",
]


def main() -> int:
    if not (parts.has_image() and shutil.which("node")):
        print("The emulated Pico's tests are left out: they need Node.js and MicroPython's image.")
        return 0
    return pytest.main(["-m", "pico", *TESTS, *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
