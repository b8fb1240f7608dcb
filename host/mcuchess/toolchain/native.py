"""Replaces the kernels of the source by those of the plain build, or of the compiled one.

All the other code stays as it is, and on its old lines.
"""

import ast
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from mcuchess.toolchain import inline, kernels, sources, translate, viper
from mcuchess.toolchain.kernels import Kernel
from mcuchess.toolchain.sources import Module, Modules

RUNNER = "run_kernel"
_PLACEHOLDER = f"import micropython\n@micropython.viper\ndef {RUNNER}():\n    pass\n"


@dataclass
class Program:
    modules: Modules
    c_sources: dict[str, str]  # by the module whose one viper function is to hold their code


def plain(modules: Modules) -> Program:
    found, entries, changes = _prepare(modules)
    tails: dict[str, str] = defaultdict(str)
    for kernel in inline.inline(entries, found).values():
        for called in dict.fromkeys(kernels.calls(kernel.body)):
            home, _, function = called.rpartition(".")
            alias = viper.function_name(called)
            if home != kernel.module:
                tails[kernel.module] += f"from {home} import {function} as {alias}\n"
        tails[kernel.module] += viper.write(kernel)
    edited = {name: module.edited(changes[name], tails[name]) for name, module in modules.items()}
    return Program(edited, {})


def compiled(modules: Modules) -> Program:
    """Kernels that share code become one piece of it, which a module of its own holds."""
    found, entries, changes = _prepare(modules)
    tails: dict[str, str] = defaultdict(str)
    program = Program({}, {})
    for group in _groups(entries, found):
        # The others get the code from the one that they all import, which thus keeps it loaded.
        homes = {found[name].module for name in kernels.reachable(group, found)}
        first = min(sorted(homes), key=lambda home: _imports_any(modules[home], homes, modules))
        holder = f"{first}_code"
        program.modules[holder] = Module(holder.replace(".", "/") + ".py", _PLACEHOLDER)
        program.c_sources[holder] = translate.translate(group, found)
        for home in dict.fromkeys([first, *(found[name].module for name in group)]):
            tails[home] += f"from {holder if home == first else first} import {RUNNER}\n"
        for number, name in enumerate(group):
            kernel = found[name]
            passed = ", ".join([str(number), *kernel.parameters])
            head = f"def {kernel.source.name}({', '.join(kernel.parameters)})"
            changes[kernel.module][kernel.source] = f"{head}: return {RUNNER}({passed})"
    for name, module in modules.items():
        program.modules[name] = module.edited(changes[name], tails[name])
    return program


def _imports_any(module: Module, homes: set[str], modules: Modules) -> bool:
    return any(home in homes for home, _ in sources.bindings(module, modules).values())


def _prepare(
    modules: Modules,
) -> tuple[dict[str, Kernel], list[str], dict[str, dict[ast.stmt, str]]]:
    """The kernels, those that need machine code, and the edits that take the source's away."""
    found = kernels.read(modules)
    used = kernels.entries(modules, found)
    changes: dict[str, dict[ast.stmt, str]] = defaultdict(dict)
    entries = []
    for name, kernel in found.items():
        changes[kernel.module][kernel.source] = ""
        if name in used and (formula := _as_bytecode(kernel)):
            changes[kernel.module][kernel.source] = formula
        elif name in used:
            entries.append(name)
    for name, module in modules.items():
        for node in module.tree.body:
            if isinstance(node, ast.ImportFrom):
                homes = {one: ".".join(sources.origin(node, one, modules)) for one in node.names}
                kept = [one for one, home in homes.items() if home in used or home not in found]
                if kept != node.names:
                    changes[name][node] = sources.import_line(node, kept)
            elif any(f"{name}.{one}" in entries for one in _used_at_once(node)):
                raise module.refuse(node, "a kernel cannot be used while its module loads")
    return found, entries, changes


def _used_at_once(node: ast.AST) -> Iterator[str]:
    """Names outside functions. The built kernels stand at a module's end, too late for these."""
    if isinstance(node, ast.Name):
        yield node.id
    elif not isinstance(node, ast.FunctionDef | ast.Lambda):
        for child in ast.iter_child_nodes(node):
            yield from _used_at_once(child)


def _as_bytecode(kernel: Kernel) -> str:
    """Bit fields of small integers need no machine code, which would be five times the size."""
    allowed = (ast.Return, ast.BinOp, ast.Name, ast.Constant, ast.Load, ast.Sub, ast.LShift)
    parts = (*allowed, ast.RShift, ast.BitAnd, ast.BitOr)
    if set(kernel.parameters.values()) != {"int"} or len(kernel.body) != 1:
        return ""
    if not all(isinstance(node, parts) for node in kernels.walk(kernel.body)):
        return ""
    return (
        f"def {kernel.source.name}({', '.join(kernel.parameters)}): {ast.unparse(kernel.body[0])}"
    )


def _groups(entries: list[str], found: dict[str, Kernel]) -> list[list[str]]:
    """The entries, in groups that have no module in common."""
    groups: list[tuple[set[str], list[str]]] = []
    for entry in entries:
        homes, members = {found[name].module for name in kernels.reachable([entry], found)}, [entry]
        for other in [group for group in groups if group[0] & homes]:
            groups.remove(other)
            homes, members = homes | other[0], other[1] + members
        groups.append((homes, members))
    return [members for _, members in groups]
