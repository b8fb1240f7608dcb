"""`mcuchess play` as a script: `python host/terminal.py --sim`."""

import sys

try:
    from mcuchess import cli
    from mcuchess.commands import play  # noqa: F401 - so that a missing library is named here
except ModuleNotFoundError as error:
    sys.exit(f"{error.name} is missing: run `make setup`, then use .venv/bin/python")

sys.exit(cli.main(["play", *sys.argv[1:]]))
