"""Finds which names may share an alias, by colouring the graph of those that meet in a namespace.

A namespace is a module's variables, or the attributes of a family of classes that inherit from
each other. What is stored on any object but `self` could land in any of them, so it shares with
nothing.
"""

import ast
import builtins
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from typing import TypeVar

Name = TypeVar("Name", bound=Hashable)


def families(trees: Mapping[str, ast.Module]) -> dict[ast.ClassDef, str | None]:
    """A label for each class that its relatives have too; None where they cannot be told."""
    nodes = {name: list(ast.walk(tree)) for name, tree in trees.items()}
    classes = [(name, n) for name in trees for n in nodes[name] if isinstance(n, ast.ClassDef)]
    known = {node.name for _, node in classes}
    labels: dict[str, str | None] = {name: name for name in known}
    for module, node in classes:
        imports = (one for one in nodes[module] if isinstance(one, ast.alias))
        aliases = [(one.asname, one.name) for one in imports] if node.bases else []
        for base in (ast.unparse(one).rpartition(".")[2] for one in node.bases):
            meant = ({base} | {name for other, name in aliases if other == base}) & known
            if meant or not hasattr(builtins, base):
                joined = {labels[name] for name in (node.name, *meant)}
                label = labels[node.name] if meant and None not in joined else None
                labels = {name: label if old in joined else old for name, old in labels.items()}
    return {node: labels[node.name] for _, node in classes}


def attributes(
    node: ast.AST, within: ast.ClassDef | None = None, owner: ast.ClassDef | None = None
) -> Iterator[tuple[ast.ClassDef | None, str]]:
    """Each attribute that is stored, after the class of its object if that is known."""
    match node:
        case ast.ClassDef():
            within, owner = node, None
        case ast.FunctionDef() | ast.Lambda():
            names = [one.arg for one in ast.walk(node.args) if isinstance(one, ast.arg)]
            if "self" in names:
                owner = within if names[0] == "self" else None
            within = None
        case ast.Attribute(value, name, ast.Store()):
            yield owner if ast.unparse(value) == "self" else None, name
    for child in ast.iter_child_nodes(node):
        yield from attributes(child, within, owner)


def colour(
    users: Mapping[Name, set[str]], namespaces: Iterable[Iterable[Name]], alone: set[Name]
) -> list[list[Name]]:
    """Groups of names that never meet, with those that the most modules use first.

    `users` gives the modules that use each name. A module lists an alias once, so a name joins
    the group that most of its modules have already.
    """
    places = defaultdict[Name, set[int]](set)
    for number, namespace in enumerate(namespaces):
        for name in namespace:
            places[name].add(number)
    groups: list[tuple[list[Name], set[int], set[str]]] = []
    for name in sorted(users, key=lambda name: -len(users[name])):
        open_ = (g for g in groups if g[0][0] not in alone and g[1].isdisjoint(places[name]))
        best = max(open_, key=lambda group: len(group[2] & users[name]), default=None)
        if best is None or name in alone:
            groups.append(best := ([], set(), set()))
        best[0].append(name)
        best[1].update(places[name])
        best[2].update(users[name])
    return [names for names, _, _ in sorted(groups, key=lambda group: -len(group[2]))]
