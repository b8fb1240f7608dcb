"""Inlines kernels for the plain build, where a call costs 500 cycles."""

import ast
import copy
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import TypeVar

from mcuchess.toolchain.flatten import Block, flatten, fresh, negated
from mcuchess.toolchain.kernels import (
    Kernel,
    assign,
    binary,
    callee,
    calls,
    name,
    reachable,
    unrolled_values,
    walk,
)

# A kernel is inlined unless its further copies would add more than this many operations.
_MOST_GROWTH = 120
_MOST_COPIES = 8  # of a loop's body: fewer than LLVM makes, since viper's code is far larger
_CHEAP = 2  # an expression of so many operations is worked out again rather than held
_SHORT_WAY = 4  # syntax nodes: a jump, or the return of a constant

_Node = TypeVar("_Node", bound=ast.AST)


class Once(ast.While):
    """A loop that runs once. Viper has no goto, but it can `break` out of this."""


def inline(entries: list[str], kernels: dict[str, Kernel]) -> dict[str, Kernel]:
    """The kernels that remain: the entries, and those too large to copy."""
    order = reachable(entries, kernels)
    uses = Counter([*entries, *calls(s for one in order for s in kernels[one].body)])
    formulas: dict[str, Kernel] = {}
    inlined: dict[str, Kernel] = {}
    done: dict[str, Kernel] = {}
    for one in order:
        body = _Simplifier({}, formulas).block(kernels[one].body)
        formula = size(body) < _MOST_GROWTH and _formula(body)
        if formula and size([formula]) * (uses[one] - 1) <= _MOST_GROWTH:
            formulas[one] = replace(kernels[one], body=[ast.Return(formula)])
        done[one] = replace(kernels[one], body=_thread(_expand(flatten(body), inlined)))
        if size(done[one].body) * (uses[one] - 1) <= _MOST_GROWTH or size(done[one].body) < 30:
            inlined[one] = done[one]
    return {one: done[one] for one in reachable(entries, done)}


def size(nodes: list[ast.stmt] | list[ast.expr]) -> int:
    operations = (ast.BinOp, ast.Compare, ast.Subscript, ast.Assign, ast.If, ast.IfExp, ast.While)
    return sum(isinstance(node, operations) for node in walk(nodes))


def assigned(block: Block) -> Counter[str]:
    targets = [node.targets[0] for node in walk(block) if isinstance(node, ast.Assign)]
    targets += [node.target for node in walk(block) if isinstance(node, ast.For)]
    return Counter(target.id for target in targets if isinstance(target, ast.Name))


def substitute(block: Block, values: Mapping[str, ast.expr]) -> Block:
    return _Simplifier(values, {}).block(block)


def _worth_repeating(value: ast.expr, variable: str, scope: ast.expr) -> bool:
    uses = sum(isinstance(node, ast.Name) and node.id == variable for node in ast.walk(scope))
    return not calls([value]) and (uses <= 1 or size([value]) * (uses - 1) <= _CHEAP)


def _formula(block: Block) -> ast.expr | None:
    """The one expression that a block comes to, if it stores nothing and calls nothing."""
    match block:
        case [ast.Return(ast.expr() as value), *_] if not calls([value]):
            return value
        case [ast.If(test, body, orelse), *rest] if not calls([test]):
            if (then := _formula(body)) and (otherwise := _formula(orelse + rest)):
                return ast.IfExp(test, then, otherwise)
        case [ast.Assign([ast.Name(variable)], value), *rest]:
            if (result := _formula(rest)) and _worth_repeating(value, variable, result):
                return _Simplifier({variable: value}, {}).value(result)
    return None


class _Simplifier(ast.NodeTransformer):
    """Copies code with values in place of names and formulas in place of calls, and tidies it."""

    def __init__(self, values: Mapping[str, ast.expr], formulas: dict[str, Kernel]) -> None:
        self._values, self._formulas = values, formulas

    def block(self, statements: Block) -> Block:
        holder = self.generic_visit(ast.Module([_copy(one) for one in statements], []))
        assert isinstance(holder, ast.Module)
        return holder.body

    def value(self, node: ast.expr) -> ast.expr:
        result: ast.expr = self.visit(_copy(node))
        return result

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return _copy(self._values.get(node.id, node))

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        return binary(self.visit(node.left), node.op, self.visit(node.right))

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        match self._formulas.get(callee(node)):
            case Kernel(parameters=parameters, body=[ast.Return(ast.expr() as formula)]):
                given = dict(zip(parameters, node.args, strict=True))
                if all(_worth_repeating(given[one], one, formula) for one in given):
                    return _Simplifier(given, {}).value(formula)
        return node

    def visit_For(self, node: ast.For) -> ast.AST | Block:
        self.generic_visit(node)
        if not (values := unrolled_values(node)) or len(values) > _MOST_COPIES:
            return node
        counter = ast.unparse(node.target)
        copies = [substitute(node.body, {counter: ast.Constant(value)})[0] for value in values]
        return [*copies, assign(counter, ast.Constant(values[-1]))]


def _copy(node: _Node) -> _Node:
    """Unlike `copy.deepcopy`, a part that stands twice becomes two."""
    new = copy.copy(node)
    for field, value in ast.iter_fields(node):
        if isinstance(value, ast.expr | ast.stmt):
            setattr(new, field, _copy(value))
        elif isinstance(value, list):
            setattr(new, field, [_copy(item) for item in value])
    return new


def _expand(block: Block, inlined: dict[str, Kernel]) -> Block:
    out: Block = []
    for node in block:
        made = getattr(node, "value", None)
        if isinstance(made, ast.Call) and callee(made) in inlined:
            body = _bind(inlined[callee(made)], made.args)
            if isinstance(node, ast.Return):
                out += body
            else:
                out += _returning(body, node.targets[0] if isinstance(node, ast.Assign) else None)
            continue
        if isinstance(node, ast.If | ast.While | ast.For):
            node.body, node.orelse = _expand(node.body, inlined), _expand(node.orelse, inlined)
        out.append(node)
    return out


def _thread(block: Block) -> Block:
    """Where a call's result is only tested, and little hangs on it, go there without holding it."""
    out: Block = []
    for node in block:
        if isinstance(node, ast.If | ast.While | ast.For):
            node.body, node.orelse = _thread(node.body), _thread(node.orelse)
        match node:
            case ast.If(ast.Name(result) | ast.UnaryOp(_, ast.Name(result)), body, []) if (
                result.startswith("result$") and len(list(walk(body))) <= _SHORT_WAY
            ):
                if (threaded := _decide(out, result, node)) is not None:
                    out = threaded
                    continue
        out.append(node)
    return out


def _decide(block: Block, result: str, choice: ast.If) -> Block | None:
    """The block with the choice made wherever it ends by setting `result`, if it always does."""
    match block:
        case [*before, ast.Assign([ast.Name(variable)], value)] if variable == result:
            if isinstance(value, ast.Constant):
                taken = bool(value.value) == isinstance(choice.test, ast.Name)
                return before + (substitute(choice.body, {}) if taken else [])
            return before + substitute([choice], {result: value})
        case [*before, ast.If(test, body, orelse)]:
            then, otherwise = _decide(body, result, choice), _decide(orelse, result, choice)
            if then is not None and otherwise is not None:
                return [*before, _choice(test, then, otherwise)]
    return None


def _choice(test: ast.expr, body: Block, orelse: Block) -> ast.If:
    return ast.If(test, body, orelse) if body else ast.If(negated(test), orelse, [])


def _bind(kernel: Kernel, arguments: list[ast.expr]) -> Block:
    """The kernel's body with variables of its own, and its parameters given."""
    values: dict[str, ast.expr] = {one: name(fresh(one)) for one in assigned(kernel.body)}
    setting: Block = []
    for parameter, argument in zip(kernel.parameters, arguments, strict=True):
        if parameter not in values and isinstance(argument, ast.Name | ast.Constant):
            values[parameter] = argument
        else:
            setting.append(assign(values.setdefault(parameter, name(fresh(parameter))), argument))
    return setting + substitute(kernel.body, values)


def _returns(block: Block) -> bool:
    return any(isinstance(node, ast.Return) for node in walk(block))


def _always_returns(block: Block) -> bool:
    match block:
        case [*_, ast.Return()]:
            return True
        case [*_, ast.If(_, body, orelse)]:
            return _always_returns(body) and _always_returns(orelse)
    return False


def _give(node: ast.Return, target: ast.expr | None) -> Block:
    if target and node.value:
        return [assign(_copy(target), node.value)]
    return [ast.Expr(node.value)] if node.value and callee(node.value) else []


def _returning(block: Block, target: ast.expr | None) -> Block:
    """The block with each `return` made an assignment, and a way to the block's end."""
    for index, node in enumerate(block):
        before, rest = block[:index], block[index + 1 :]
        if isinstance(node, ast.Return):
            return before + _give(node, target)
        if not _returns([node]):
            continue
        if isinstance(node, ast.If):
            body, orelse = node.body, node.orelse
            if _always_returns(body) or _always_returns(orelse) or not rest:
                body, orelse = _returning(body + rest, target), _returning(orelse + rest, target)
                return [*before, _choice(node.test, body, orelse)]
        once = _breaking([node, *rest], target, None)
        return [*before, Once(ast.Constant(1), [*once, ast.Break()], [])]
    return block


def _breaking(block: Block, target: ast.expr | None, flag: str | None) -> Block:
    """`flag` is set by a return inside one of the kernel's own loops, to leave that too."""
    out: Block = []
    for node in block:
        if isinstance(node, ast.Return):
            raised = [assign(flag, ast.Constant(1))] if flag else []
            return [*out, *_give(node, target), *raised, ast.Break()]
        if isinstance(node, ast.If):
            body, orelse = (_breaking(part, target, flag) for part in (node.body, node.orelse))
            out.append(ast.If(node.test, body, orelse))
        elif isinstance(node, ast.While | ast.For) and _returns([node]):
            loop = copy.copy(node)
            if not _breaks(node.body):
                # Only a return breaks out of it, so what follows can be the loop's `else`.
                rest = block[block.index(node) + 1 :]
                if not flag and _always_returns(rest):
                    loop.body = _breaking(node.body, target, None)
                    loop.orelse = _returning(node.orelse + rest, target)
                    return [*out, loop, ast.Break()]
            left = flag or fresh("left")
            loop.body = _breaking(node.body, target, left)
            loop.orelse = _breaking(node.orelse, target, flag)
            out += [] if flag else [assign(left, ast.Constant(0))]
            out += [loop, ast.If(name(left), [ast.Break()], [])]
        else:
            out.append(node)
    return out


def _breaks(block: Block) -> bool:
    """Whether the loop with this body has a `break`."""
    return any(
        isinstance(node, ast.Break)
        or _breaks(getattr(node, "body", []) if isinstance(node, ast.If) else [])
        or _breaks(getattr(node, "orelse", []))
        for node in block
    )
