"""What exists only for type checking may stand in annotations, and nowhere that runs."""

import pytest

from mcuchess.toolchain import build, sources, traps

HEAD = "TYPE_CHECKING = False\nif TYPE_CHECKING:\n    from kinds import Task, Shape\nimport kinds\n"
KINDS = """
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any
    Task = Any
    Either = int
else:
    Either = int
declared: int
assigned: int
counted: int
def count():
    global counted
    counted = 1
class Shape:
    corners: int
    if TYPE_CHECKING:
        def area(self): ...
        def outline(self): ...
class Square(Shape):
    def outline(self): return 4
"""


def check(line):
    files = {"kinds.py": KINDS.encode(), "user.py": (HEAD + line).encode()}
    traps.check(sources.modules_of(files), {})


@pytest.mark.parametrize(
    "line",
    [
        "made = Shape()",
        "def is_one(it): return isinstance(it, Shape)",
        "class Circle(Shape): pass",
        "def wait(kind=Task): pass",
        "Tasks = list[Task]",
        "kinds = [lambda: Task for _ in range(2)]",
        "from kinds import Task as Job",
        "def later(): from kinds import Any",
        "from kinds import declared",
        "from kinds import TYPE_CHECKING as flag",
        "kinds.Task",
        "kinds.declared + 1",
        "kinds.Square().area()",
        "kinds.Square().corners",
        "size: int; print(size)",
        "def grow(): size: int; return size",
        "from typing import cast",
        "import typing",
        "from collections.abc import Callable",
        "from collections import abc",
        "from __future__ import annotations",
        "if not TYPE_CHECKING: pass",
        "if TYPE_CHECKING or kinds: pass",
        "TYPE_CHECKING = True",
    ],
)
def test_it_is_refused_with_its_file_and_line(line):
    with pytest.raises(build.BuildError, match=r"^user\.py line 5: \S+ exists only for type check"):
        check(line)


def test_annotations_and_names_that_are_also_bound_pass():
    check(
        "def run(task: Task, *more: Shape) -> Task:\n"
        "    from kinds import Shape, Either, counted\n"
        "    shape: Task = Shape()\n"
        "    return [Task for Task in more], lambda: Shape, kinds.Square().outline()\n"
        "kinds.assigned = 2\n"
        "print(kinds.assigned)\n"
    )


def test_the_build_refuses_it(make):
    with pytest.raises(build.BuildError, match=r"^main\.py line 5: Shape exists only"):
        make({"boot.py": "", "kinds.py": KINDS, "main.py": HEAD + "Shape()\n"}, plain=True)
