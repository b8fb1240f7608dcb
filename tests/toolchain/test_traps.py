"""Legal Python does in a build what it does as source, or the build refuses it by file and line."""

import pytest

from mcuchess.sim.runtimes import run_script
from mcuchess.toolchain import account, build, residents, sources

# boot.py and main.py need both modules of `base`, so the build joins those.
JOINED = {
    "boot.py": "from base import storage\n",
    "main.py": "from base import heap\nimport user\n",
    "base/heap.py": "from base import storage\ndef used(): return storage.count\n",
    "base/storage.py": "count = 0\n",
    "limits.py": "MOST = const(7)\ndef travel(distance): return distance\n",
    "user.py": "",
}

REFUSED = [
    *(f"{name}(limits, 'tra' + 'vel', 0)" for name in ("getattr", "setattr")),
    *(f"{name}(limits, word)" for name in ("hasattr", "delattr")),
    "getattr(limits, f'{word}_')",
    "getattr(*pair)",
    "find = getattr",
    *(f"{name}()['travel']" for name in ("globals", "locals")),
    *(f"{name}(limits)" for name in ("vars", "dir")),
    *(f"{name}('limits.travel(1)')" for name in ("eval", "exec")),
    "import builtins",
    "limits.__dict__['travel']",
    "limits.travel.__globals__",
    "type(limits).__name__",
    "main = __name__ == '__main__'",
    "limits.travel.__doc__",
    "checking = __debug__",
    "def __getattr__(name): return name",
    "__all__ = ['travel']",
    "limits.travel(**{'distance': 1})",
    "limits.travel(**dict(pairs))",
    "def f(**more): more['distance'] = 1; limits.travel(**more)",
    "'{0.travel}'.format(limits)",
    "'{distance}'.format(**values)",
    "type('Kind', (), {'tra' + 'vel': 1})",
    "namedtuple('Kind', fields)",
    "from collections import namedtuple as record",
    "__import__('limits')",
    "sys.modules['limits']",
    "from sys import modules",
    "from limits import *",
    "from . import limits",
    "import base.heap",
    "FIRST, SECOND = const(1), const(2)",
    "sizes = [const(1)]",
    "async def travel(): pass",
    "class Both(First, Second): pass",
    "assert queue.pop()",
    "assert (found := 1)",
    "same = limits; same.MOST",
    "getattr(limits, 'MOST')",
    "heap.module('limits').MOST",
    "from limits import MOST; f = lambda MOST: MOST",
    "heap.module('base.storage')",
    "heap.module('base.' + word)",
    "from base import storage; same = storage",
    "from base import storage; getattr(storage, 'count')",
]


@pytest.mark.parametrize("line", REFUSED)
def test_a_trap_is_refused_with_its_file_and_line(make, line):
    with pytest.raises(build.BuildError, match=r"^user\.py line 4: "):
        make(JOINED | {"user.py": f'"""Stripped."""\n\nimport limits\n{line}\n'}, plain=True)


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("\nstorage.count = 1", r"joined with base\.storage"),
        ("\ndef open(): pass", "hide the built-in open"),
        ("try: pass\nexcept AssertionError: pass", "nothing to catch"),
    ],
)
def test_a_trap_in_a_joined_module_is_refused(make, text, why):
    with pytest.raises(build.BuildError, match=rf"^base/heap\.py line 3: .*{why}"):
        make(JOINED | {"base/heap.py": f"from base import storage\n{text}\n"}, plain=True)


STORAGE = """
count = 3
try:
    import struct as packing
except ImportError as missing:
    packing = missing
if count:
    def twice(amount): return 2 * amount
    class Shelf:
        def __init__(self): self._load = 4
        def weight(self): return self._load
def remember(amount):
    global last
    last = amount
def scaled(*, count=count): return twice(count), packing.calcsize("H"), last, Shelf().weight()
"""
HEAP = """
from base import storage
def remember(amount):
    global last
    last = amount
    storage.remember(amount + 1)
    return last
"""
PARTS = """
class Base:
    def __init__(self, amount, extra):
        self._hidden, self._inherited = amount, extra
    def _hook(self): return 0
    def total(self): return self._hidden + self._hook()
class Lone:
    def __init__(self): self._first, self._second = 1, 2
    def travel(self, distance=0): return distance
"""
VISITOR = "def second_of(self): return self._second\n"
MAIN = """
from collections import namedtuple
from base import heap, storage
from parts import Base, Lone
from visitor import second_of
class Child(Base):
    def _hook(self): return self._inherited
def forward(**options): return Child(1, **options)
def shadows(dir, heap): return dir + heap
Point = namedtuple("Point", "total elsewhere")
lone = Lone()
setattr(lone, "_first", 5)
print(heap.remember(1), storage.scaled(), forward(extra=2).total(), second_of(lone))
print(getattr(lone, "travel")(6), hasattr(lone, "_first"), lone._first, Point(7, 8).total)
print("{amount} {0}".format(1, amount=2), "%(weight)d" % {"weight": 3}, shadows(4, 5))
"""


def test_what_is_not_refused_works(micropython, make):
    files = {"base/storage.py": STORAGE, "base/heap.py": HEAP, "parts.py": PARTS, "main.py": MAIN}
    folder = make(JOINED | files | {"visitor.py": VISITOR}, "pc", plain=True)
    assert "base.storage" not in account.read(folder)
    said = run_script(folder / "main.py", runtime="micropython")
    assert said == "1 (6, 2, 2, 4) 3 2\n6 True 5 7\n2 1 3 9\n"


def test_what_stays_loaded_is_read_from_the_imports():
    parts = (
        "def build():\n"
        "    with Imports(keep=True):\n"
        "        import robot\n"
        "        with Imports():\n"
        "            import schema\n"
        "        grip()\n"
        "def grip():\n"
        "    import servo  # unbudgeted\n"
        "def later():\n"
        "    import notes\n"
    )
    files = dict.fromkeys(("schema", "servo", "notes", "motors", "lamp"), "a = 1")
    files |= {"parts": parts, "robot": "import motors"}
    files["panel/parts"] = "with Imports(keep=True):\n    import lamp, robot"
    modules = sources.modules_of({f"{name}.py": text.encode() for name, text in files.items()})
    kept, graph = residents.kept_imports(modules), residents.needs(modules)
    assert kept == {"robot": "machine", "servo": "unbudgeted", "lamp": "panel"}
    assert residents.during("modes.chess", graph, kept) == {"robot", "motors"}
    assert residents.during("modes.chess", graph, kept, panel=True) == {"robot", "motors", "lamp"}
    assert residents.groups(modules, kept, ()) == {"robot": {"robot", "motors"}}
