"""What an Octavius file says of its network. Needs nothing of the `train` extra."""

from typing import Any

from mcuchess.formats.netfile import NetworkFile
from mcuchess.problems import Problem
from mcuchess.training import layers
from mcuchess.training.octavius.encoding import INPUTS, Encoding
from mcuchess.training.octavius.recipe import MAX_OUTPUTS, Recipe

# The settings that make a network what it is. The others are those of one training.
NETWORK_SETTINGS = ("layers", "outputs", *Encoding._fields)


def check(file: NetworkFile) -> tuple[list[int], Encoding]:
    """Its layer sizes and encoding, if the board could run it."""
    layers.split(file)
    sizes = layers.sizes_of(file)
    if sizes[0] != INPUTS or sizes[-1] > MAX_OUTPUTS or max(sizes[1:]) > layers.MAX_WIDTH:
        raise Problem("the network's inputs, layers or outputs are not those of Octavius")
    return sizes, Encoding.of_file(file)


def sizes_for(recipe: Recipe) -> list[int]:
    """The nodes in each layer, if the board has room for them."""
    sizes = [INPUTS, *recipe.layers, recipe.outputs]
    layers.check_sizes("octavius", sizes)
    return sizes


def settings_of(file: NetworkFile) -> dict[str, Any]:
    """The `NETWORK_SETTINGS` that it was made with."""
    sizes, encoding = check(file)
    return {"layers": sizes[1:-1], "outputs": sizes[-1], **encoding.settings()}
