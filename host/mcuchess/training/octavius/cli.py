"""`mcuchess train octavius`."""

import argparse
from dataclasses import asdict
from pathlib import Path

from mcuchess.formats import netfile
from mcuchess.problems import Problem
from mcuchess.training import options, recipes
from mcuchess.training.octavius import summary, training_set
from mcuchess.training.octavius.recipe import Recipe
from mcuchess.training.octavius.watcher import Watcher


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
    start = arguments.start_from and netfile.read(netfile.find(arguments.start_from), "octavius")
    recipe = recipes.build(
        Recipe, arguments, (summary.settings_of(start) if start else {}) | stored
    )
    if not files:
        raise Problem("no games given", "Name PGN files, or a training set with --set.")
    fixed = asdict(recipe) | {"games": [f"{f.name} ({f.stat().st_size} bytes)" for f in files]}
    del fixed["epochs"]  # a finished run may be taken further
    summary.sizes_for(recipe)

    from mcuchess.training.octavius import trainer
    from mcuchess.training.run import Run

    run = Run(arguments, fixed, asdict(Recipe()))
    training_set.write(run.folder / "training-set.toml", files, recipe)
    path = trainer.train(files, recipe, run, start, watcher)
    run.log("Done.", shown=False)
    return path


def _train(arguments: argparse.Namespace) -> None:
    path = train(arguments, Watcher())

    from mcuchess.training.octavius import plots
    from mcuchess.training.octavius.model import Model

    plots.draw(Model.read(path), path.parent)
    print(f"Done. Put the network on a board with: mcuchess network upload {path}")
