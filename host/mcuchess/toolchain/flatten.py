"""Lifts calls out of expressions, in Python's order of evaluation.

Afterwards a call is a statement, the value that a name is given, or the value returned. C does not
promise that order, and a call can be inlined only where statements may stand.
"""

import ast
import itertools

from mcuchess.toolchain.kernels import assign, call, callee, calls, hint_of, hinted, name, range_of

Block = list[ast.stmt]

_numbers = itertools.count()


def fresh(stem: str) -> str:
    """A name that no source can have."""
    return f"{stem}${next(_numbers)}"


def negated(condition: ast.expr) -> ast.expr:
    match condition:
        case ast.UnaryOp(ast.Not(), inner):
            return inner
    return ast.UnaryOp(ast.Not(), condition)


def flatten(block: Block) -> Block:
    out: Block = []
    for statement in block:
        _statement(statement, out)
    return out


def _statement(node: ast.stmt, out: Block) -> None:
    match node:
        case ast.Expr(value):
            out.append(ast.Expr(_outermost(value, out)))
        case ast.Return(ast.expr() as value):
            out.append(ast.Return(_outermost(value, out)))
        case ast.Assign([ast.Name() as target], value):
            out.append(assign(target, _outermost(value, out)))
        case ast.Assign([target], value):
            stored, item = _in_order([value, target], out)
            out.append(assign(item, stored))
        case ast.If(ast.BoolOp(ast.And(), [first, *rest]), body, []) if calls(rest):
            others = rest[0] if len(rest) == 1 else ast.BoolOp(ast.And(), rest)
            _statement(ast.If(first, [hinted(ast.If(others, body, []), hint_of(node))], []), out)
        case ast.If(test, body, orelse):
            branch = ast.If(_expression(test, out), flatten(body), flatten(orelse))
            out.append(hinted(branch, hint_of(node)))
        case ast.While(test, body) if calls([test]):
            leave = ast.If(negated(test), [ast.Break()], [])
            out.append(ast.While(ast.Constant(1), flatten([leave, *body]), []))
        case ast.While(test, body):
            out.append(ast.While(test, flatten(body), []))
        case ast.For(counter, _, body):
            limits = call("range", *_in_order(range_of(node), out))
            out.append(hinted(ast.For(counter, limits, flatten(body), [], lineno=0), hint_of(node)))
        case _:
            out.append(node)


def _outermost(node: ast.expr, out: Block) -> ast.expr:
    if isinstance(node, ast.Call) and callee(node):
        return call(callee(node), *_in_order(node.args, out))
    return _expression(node, out)


def _in_order(nodes: list[ast.expr], out: Block) -> list[ast.expr]:
    """What is read from memory before a later call is held, since the call may store there."""
    done = []
    for index, node in enumerate(nodes):
        value = _expression(node, out)
        if calls(nodes[index + 1 :]) and any(isinstance(n, ast.Subscript) for n in ast.walk(value)):
            held = fresh("held")
            out.append(assign(held, value))
            value = name(held)
        done.append(value)
    return done


def _expression(node: ast.expr, out: Block) -> ast.expr:
    if not calls([node]):
        return node
    result = fresh("result")
    match node:
        case ast.BinOp(left, operator, right):
            left, right = _in_order([left, right], out)
            return ast.BinOp(left, operator, right)
        case ast.Compare(left, operators, [right]):
            left, right = _in_order([left, right], out)
            return ast.Compare(left, operators, [right])
        case ast.UnaryOp(_, operand):
            return negated(_expression(operand, out))
        case ast.Subscript(ast.Call(ast.Name(width), [address]), index):
            address, index = _in_order([address, index], out)
            return ast.Subscript(call(width, address), index)
        case ast.BoolOp(operator, [first, *rest]) if not calls(rest):
            return ast.BoolOp(operator, [_expression(first, out), *rest])
        case ast.BoolOp(operator, operands):
            settled = ast.Constant(int(isinstance(operator, ast.Or)))
            going_on = ast.BoolOp(operator, operands[:-1]) if operands[2:] else operands[0]
            going_on = negated(going_on) if settled.value else going_on
            last = operands[-1]
            if isinstance(last, ast.BoolOp | ast.Compare | ast.UnaryOp):
                last = ast.IfExp(last, ast.Constant(1), ast.Constant(0))
            out.append(assign(result, settled))
            _statement(ast.If(going_on, [assign(result, last)], []), out)
        case ast.IfExp(test, body, orelse) if not calls([body, orelse]):
            return ast.IfExp(_expression(test, out), body, orelse)
        case ast.IfExp(test, body, orelse):
            _statement(ast.If(test, [assign(result, body)], [assign(result, orelse)]), out)
        case _:
            _statement(assign(result, node), out)
    return name(result)
