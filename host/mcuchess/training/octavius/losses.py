"""What training asks of the output nodes.

`nodes` has a row for each position, with the move played first and other moves after it.
"""

import numpy as np
import torch
from torch import Tensor

from mcuchess.training.octavius.conditions import Bounds
from mcuchess.training.octavius.model import THRESHOLD, score
from mcuchess.training.octavius.recipe import Recipe

# For each output mode: its share of the loss, and the log-odds that its whole range stands for.
MODE_LOSSES = {"raw": (1.0, 48), "threshold": (0.15, 24), "highest": (0.15, 24)}
TARGET_SHARE = 0.5
TEST_SHARE = 20
SALIENCE_SHARE = 10
SALIENCE_STEP = 0.1  # of the way to one node fully on and the others off
SUM_MARGIN, THRESHOLD_MARGIN = 0.25, 0.05  # how far inside a test a position is aimed


def total(nodes: Tensor, stands_for: Tensor, recipe: Recipe) -> tuple[Tensor, float]:
    """The loss to descend, and the part of it that ranks by the raw sum.

    `stands_for` is the number of legal moves that each move represents, or 0 for padding. It makes
    a softmax over a sample an estimate of the full one.
    """
    ranking = {
        mode: -(_log_odds(nodes, mode, recipe) + stands_for.log()).log_softmax(1)[:, 0].mean()
        for mode in MODE_LOSSES
    }
    loss = recipe.ranking * sum(share * ranking[mode] for mode, (share, _) in MODE_LOSSES.items())
    played, others = nodes[:, 0], nodes[:, 1:][stands_for[:, 1:] > 0]
    played_test, other_test = recipe.tests()
    for group, test, miss in (
        (played, played_test, recipe.played_target - played.mean(-1)),
        (others, other_test, others.mean(-1) - recipe.other_target),
    ):
        if test:
            loss = loss + TEST_SHARE * _test_loss(group, test, recipe)
        else:
            loss = loss + TARGET_SHARE * miss.relu().square().mean()
        if recipe.salience:
            loss = loss + SALIENCE_SHARE * _salience_loss(group, recipe.salience)
    return loss, float(ranking["raw"].item())


def _log_odds(nodes: Tensor, mode: str, recipe: Recipe) -> Tensor:
    """From the mode's score with its steps rounded off, so that it has a gradient."""
    if mode == "threshold":
        smooth = torch.sigmoid((nodes - THRESHOLD) * 60).sum(-1)
    elif mode == "highest":
        readings = torch.arange(recipe.outputs) + nodes
        if recipe.invert_first_node:
            readings = torch.cat([1 - nodes[..., :1], readings[..., 1:]], -1)
        smooth = (torch.softmax(nodes * 60, -1) * readings).sum(-1)
    else:
        smooth = nodes.sum(-1)
    return smooth * (MODE_LOSSES[mode][1] / recipe.outputs)


def _test_loss(nodes: Tensor, test: Bounds, recipe: Recipe) -> Tensor:
    """Positions that pass with a margin are left alone. Others are drawn to nodes that would."""
    now, (low, high) = nodes.detach(), test
    if recipe.test_output == "threshold":
        place = now.argsort(-1, descending=True).argsort(-1)
        aim = torch.where(place < low, now.clamp(min=THRESHOLD + THRESHOLD_MARGIN), now)
        aim = torch.where(place >= high, now.clamp(max=THRESHOLD - THRESHOLD_MARGIN), aim)
    elif recipe.test_output == "highest":
        aim = _highest_aim(now, test, recipe.invert_first_node)
    else:
        margin, sums = min(SUM_MARGIN, (high - low) / 2), now.sum(-1, keepdim=True)
        aim = now + (sums.clamp(low + margin, high - margin) - sums) / recipe.outputs
    return (nodes - aim).square().mean()


def _highest_aim(nodes: Tensor, test: Bounds, invert_first: bool) -> Tensor:
    """For a failure, the nearest of the nodes that can pass at the greatest value stands out."""
    indices = np.arange(nodes.shape[-1])
    least, most = ((bound - indices).clip(0, 1) for bound in test)
    if invert_first:
        least[0], most[0] = 1 - most[0], 1 - least[0]
    levels = np.where(most > least, (least + 3 * most) / 4, 0)
    level, able = float(levels.max()), torch.from_numpy(indices[levels == levels.max()])
    nearest = able[(able - nodes.argmax(-1, keepdim=True)).abs().argmin(-1, keepdim=True)]
    scores = score(nodes.double().numpy(), "highest", invert_first)[:, None]
    failed = torch.from_numpy((scores < test[0]) | (scores > test[1]))
    return torch.where(failed, nodes.clamp(max=level * 3 / 4).scatter(-1, nearest, level), nodes)


def _salience_loss(nodes: Tensor, times: int) -> Tensor:
    alone = torch.nn.functional.one_hot(nodes.argmax(-1), nodes.shape[-1]).float()
    aim = nodes.detach().lerp(alone, 1 - (1 - SALIENCE_STEP) ** times)
    return (nodes - aim).square().mean()
