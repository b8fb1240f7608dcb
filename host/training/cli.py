"""The `train` and `network` commands. PyTorch is imported only once a trainer starts."""

import argparse
import sys
from types import ModuleType

from . import TrainingError

TRAINERS: tuple[ModuleType, ...] = ()
TRAINING_PACKAGES = {"matplotlib", "numpy", "torch", "tqdm"}


def add_commands(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    train = commands.add_parser("train", help="train a network (needs the `train` extra)")
    train.set_defaults(run=_train)
    trainers = train.add_subparsers(required=True, metavar="WHAT")
    for trainer in TRAINERS:
        trainer.add_parser(trainers)


def _train(arguments: argparse.Namespace) -> int:
    try:
        arguments.train(arguments)
    except ModuleNotFoundError as error:
        if error.name not in TRAINING_PACKAGES:
            raise
        print(f"mcuchess: {error.name} is missing: install mcuchess[train]", file=sys.stderr)
        return 1
    except (TrainingError, OSError) as error:
        print(f"mcuchess: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("\nInterrupted. The same command with --resume continues.", file=sys.stderr)
        return 130
    return 0
