"""`mcuchess train connect4`."""

import argparse
from dataclasses import asdict

from mcuchess.training import layers, options, recipes
from mcuchess.training.connect4.recipe import Recipe


def add_parser(trainers: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    parser = trainers.add_parser("connect4", help="a deep Q-network that learns by self-play")
    options.add_run_options(parser, "connect4")
    recipes.add_flags(parser, Recipe)
    parser.set_defaults(train=_train)


def _train(arguments: argparse.Namespace) -> None:
    from mcuchess.training.connect4 import dqn, lookahead
    from mcuchess.training.run import Run

    recipe = recipes.build(Recipe, arguments)
    layers.check_sizes("connect4", [lookahead.INPUTS, *recipe.layers, lookahead.OUTPUTS])
    fixed = asdict(recipe)
    for name in ("steps", "goal_random", "goal_two_ply"):  # a finished run may be taken further
        del fixed[name]
    dqn.train(recipe, Run(arguments, fixed))
