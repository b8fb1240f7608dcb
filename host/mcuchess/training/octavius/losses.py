"""What training asks of the output nodes.

`nodes` has a row for each position, with the move played first and other moves after it.
"""

import torch
from torch import Tensor

from mcuchess.training.octavius.conditions import Bounds
from mcuchess.training.octavius.model import THRESHOLD
from mcuchess.training.octavius.recipe import Recipe

# For each output mode: its share of the loss, and the log-odds that its whole range stands for.
MODE_LOSSES = {"raw": (1.0, 48), "threshold": (0.15, 24), "highest": (0.15, 24)}
TARGET_SHARE = 0.5
TEST_SHARE = 20
SALIENCE_SHARE = 10
SALIENCE_STEP = 0.1  # of the way to one node fully on and the others off
SUM_MARGIN, NODE_MARGIN = 0.25, 0.05  # how far inside a test a position is aimed
LEAD_MARGIN, LEAD_SHARE = 0.5, 0.02  # of the highest node over its rivals, before squashing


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
        readings = _if_highest(nodes, recipe.invert_first_node)
        smooth = (torch.softmax(nodes * 60, -1) * readings).sum(-1)
    else:
        smooth = nodes.sum(-1)
    return smooth * (MODE_LOSSES[mode][1] / recipe.outputs)


def _if_highest(nodes: Tensor, invert_first: bool) -> Tensor:
    """The score that each node would give, were it the highest."""
    readings = torch.arange(nodes.shape[-1]) + nodes
    return torch.cat([1 - nodes[..., :1], readings[..., 1:]], -1) if invert_first else readings


def _test_loss(nodes: Tensor, test: Bounds, recipe: Recipe) -> Tensor:
    """Positions that pass with a margin are left alone. Others are drawn to nodes that would."""
    if recipe.test_output == "highest":
        return _highest_loss(nodes, test, recipe.invert_first_node)
    now, (low, high) = nodes.detach(), test
    if recipe.test_output == "threshold":
        place = now.argsort(-1, descending=True).argsort(-1)
        aim = torch.where(place < low, now.clamp(min=THRESHOLD + NODE_MARGIN), now)
        aim = torch.where(place >= high, now.clamp(max=THRESHOLD - NODE_MARGIN), aim)
    else:
        margin, sums = min(SUM_MARGIN, (high - low) / 2), now.sum(-1, keepdim=True)
        aim = now + (sums.clamp(low + margin, high - margin) - sums) / recipe.outputs
    return (nodes - aim).square().mean()


def _highest_loss(nodes: Tensor, test: Bounds, invert_first: bool) -> Tensor:
    """One node must have a value that passes, and lead all those that would fail."""
    indices = torch.arange(nodes.shape[-1])
    least, most = ((bound - indices).clamp(0, 1) for bound in test)
    if invert_first:
        least[0], most[0] = 1 - most[0], 1 - least[0]
    readings = _if_highest(nodes.detach(), invert_first)
    passing = (readings >= test[0]) & (readings <= test[1])
    # The highest of those that pass; failing that, of those that could.
    merit = nodes.detach() + passing + (most > least)
    leader = merit.argmax(-1, keepdim=True)
    value, margin = nodes.gather(-1, leader), ((most - least) / 2).clamp(max=NODE_MARGIN)
    aim = value.detach().clamp((least + margin)[leader], (most - margin)[leader])
    # The lead is taken before the squashing, whose flat ends would leave no gradient.
    sums = (2 * nodes - 1) / (1 - (2 * nodes - 1).abs())
    rivals = ~passing & (indices != leader)
    behind = (sums - sums.gather(-1, leader) + LEAD_MARGIN).relu() * rivals
    return (value - aim).square().mean() + LEAD_SHARE * behind.sum(-1).mean()


def _salience_loss(nodes: Tensor, times: int) -> Tensor:
    alone = torch.nn.functional.one_hot(nodes.argmax(-1), nodes.shape[-1]).float()
    aim = nodes.detach().lerp(alone, 1 - (1 - SALIENCE_STEP) ** times)
    return (nodes - aim).square().mean()
