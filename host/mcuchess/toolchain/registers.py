"""Gives a kernel's variables their places in the plain build.

Viper keeps a function's first two locals in registers and the rest on the stack. Variables that
are never needed at the same time can share a place, and the busiest choose first.
"""

import ast
from collections import defaultdict
from dataclasses import dataclass, field

from mcuchess.toolchain.flatten import Block
from mcuchess.toolchain.inline import Once
from mcuchess.toolchain.kernels import POINTERS, Kernel

_REGISTERS = 2
_TURNS = 4.0  # a guess at how often a loop runs
_TAKEN = 0.6  # and a branch

Names = frozenset[str]


def places(kernel: Kernel) -> dict[str, int]:
    """The number of the local for each variable. Parameter n arrives in local n."""
    survey = _Survey()
    survey.live(kernel.body, frozenset(), frozenset(), frozenset())
    survey.weigh(kernel.body, 1.0)
    parameters = list(kernel.parameters)
    for parameter in parameters:
        survey.clash(parameter, frozenset(parameters))
        survey.weights[parameter] += 0

    chosen: dict[str, int] = {}
    for variable in sorted(survey.weights, key=survey.weights.__getitem__, reverse=True):
        taken = {chosen[other] for other in survey.clashes[variable] if other in chosen}
        # On the stack one place is as good as another, so a parameter's is left to it.
        taken |= {at for at in range(_REGISTERS, len(parameters)) if parameters[at] != variable}
        if variable in parameters:  # it may not overwrite another that has yet to move
            taken |= set(range(len(parameters))) - {parameters.index(variable)}
        chosen[variable] = min(set(range(len(taken) + 1)) - taken)
        if variable in parameters and chosen[variable] >= _REGISTERS:
            own = parameters.index(variable)
            chosen[variable] = chosen[variable] if own in taken else own
    return chosen


def _read(node: ast.AST) -> list[str]:
    names = [part.id for part in ast.walk(node) if isinstance(part, ast.Name)]
    return [one for one in names if one not in (*POINTERS, "range") and "." not in one]


@dataclass
class _Survey:
    weights: dict[str, float] = field(default_factory=lambda: defaultdict(float))
    clashes: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))

    def clash(self, variable: str, others: Names) -> None:
        for other in others - {variable}:
            self.clashes[variable].add(other)
            self.clashes[other].add(variable)

    def live(self, block: Block, after: Names, broken: Names, continued: Names) -> Names:
        """The variables that are needed before the block, given those needed at its exits."""
        for node in reversed(block):
            match node:
                case ast.Assign([ast.Name(variable)], value):
                    self.clash(variable, after)
                    after = (after - {variable}).union(_read(value))
                case ast.If(test, body, orelse):
                    ways = [self.live(way, after, broken, continued) for way in (body, orelse)]
                    after = ways[0].union(ways[1], _read(test))
                case ast.While() | ast.For():
                    after = self._loop(
                        node, after, self.live(node.orelse, after, broken, continued)
                    )
                case ast.Break():
                    after = broken
                case ast.Continue():
                    after = continued
                case ast.Return():
                    after = frozenset(_read(node))
                case _:
                    after = after.union(_read(node))
        return after

    def _loop(self, loop: ast.While | ast.For, broken: Names, ended: Names) -> Names:
        head: Names = frozenset()
        while True:
            needed = self.live(loop.body, head, broken, head)
            if isinstance(loop, ast.For):
                counter = _read(loop.target)[0]
                self.clash(counter, needed)
                needed = needed - {counter} | ended
            elif not isinstance(loop.test, ast.Constant) or not loop.test.value:
                needed = needed.union(ended, _read(loop.test))
            if needed <= head:
                return head.union(_read(loop.iter)) if isinstance(loop, ast.For) else head
            head |= needed

    def weigh(self, block: Block, often: float) -> None:
        for node in block:
            turns = often * (_TURNS if isinstance(node, ast.While | ast.For) else _TAKEN)
            if isinstance(node, Once):
                turns = often
            match node:
                case ast.If(test):
                    self._count(test, often)
                case ast.While(test):
                    self._count(test, turns)
                case ast.For(counter, limits):
                    self._count(counter, turns)
                    self._count(limits, often)
                case _:
                    self._count(node, often)
                    continue
            self.weigh(node.body, turns)
            self.weigh(node.orelse, often * _TAKEN)

    def _count(self, node: ast.AST, often: float) -> None:
        for variable in _read(node):
            self.weights[variable] += often
