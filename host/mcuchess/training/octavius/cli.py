"""`mcuchess train octavius`."""

import argparse
from dataclasses import asdict
from pathlib import Path
from typing import Any

from mcuchess.formats import netfile
from mcuchess.formats.netfile import NetworkFile
from mcuchess.problems import Problem
from mcuchess.training import options, recipes
from mcuchess.training.octavius import summary, training_set
from mcuchess.training.octavius.encoding import Encoding
from mcuchess.training.octavius.recipe import Recipe
from mcuchess.training.octavius.watcher import Watcher

SET_FILE, CHECKPOINT = "training-set.toml", "checkpoint.pt"


def add_parser(trainers: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    parser = trainers.add_parser("octavius", help="a player that learns from PGN games")
    parser.add_argument("games", nargs="*", type=Path, metavar="GAMES.pgn", help="gzipped or not")
    parser.add_argument(
        "--set", type=Path, metavar="FILE", help="a TOML training set; flags override it"
    )
    parser.add_argument(
        "--start-from",
        metavar="NETWORK",
        help="go on teaching this network file, or `octavius` for the shipped one",
    )
    options.add_run_options(parser, "octavius")
    recipes.add_flags(parser, Recipe)
    parser.set_defaults(train=_train)


def train(arguments: argparse.Namespace, watcher: Watcher) -> Path:
    """Gives the network's file."""
    files, stored = training_set.read(arguments.set) if arguments.set else ([], {})
    files = arguments.games or files
    start, inherited = _origin(arguments)
    recipe = recipes.build(Recipe, arguments, inherited | stored)
    if not files:
        raise Problem("no games given", "Name PGN files, or a training set with --set.")
    fixed = asdict(recipe) | {"games": [f"{f.name} ({f.stat().st_size} bytes)" for f in files]}
    del fixed["epochs"]  # a finished run may be taken further
    design = summary.sizes_for(recipe), Encoding.of(recipe)
    if start and summary.check(start) != design:
        raise Problem(
            "the network to start from has other layers, outputs, activations or switches",
            "Leave those out, and it keeps its own; `mcuchess network show` lists them.",
        )

    from mcuchess.training.octavius import trainer
    from mcuchess.training.run import Run

    run = Run(arguments, fixed, asdict(Recipe()))
    training_set.write(run.folder / SET_FILE, files, recipe)
    path = trainer.train(files, recipe, run, start, watcher)
    run.log("Done.", shown=False)
    return path


def _origin(arguments: argparse.Namespace) -> tuple[NetworkFile | None, dict[str, Any]]:
    """The weights to start from, if any, and the network's settings where no others are given.

    A run that has a checkpoint keeps its own, whatever has become of the file that it began with.
    """
    folder: Path = arguments.folder
    if arguments.resume and (folder / CHECKPOINT).exists() and (folder / SET_FILE).exists():
        _, own = training_set.read_names(folder / SET_FILE)
        return None, {name: own[name] for name in summary.NETWORK_SETTINGS if name in own}
    if not arguments.start_from:
        return None, {}
    start = netfile.read(netfile.find(arguments.start_from), "octavius")
    return start, summary.settings_of(start)


def _train(arguments: argparse.Namespace) -> None:
    path = train(arguments, Watcher())

    from mcuchess.training.octavius import plots
    from mcuchess.training.octavius.model import Model

    plots.draw(Model.read(path), path.parent)
    print(f"Done. Put the network on a board with: mcuchess network upload {path}")
