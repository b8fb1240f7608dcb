"""Names share an alias only where no namespace has both."""

import sys
from textwrap import dedent
from types import ModuleType

import pytest

from mcuchess.toolchain.rename import rename
from mcuchess.toolchain.sources import Module

BASE = """
class Base:
    def __init__(self): self.inherited, self._hidden = 1, 2
    def secret(self): return self._hidden
    def later(self):
        def inner(): self.nested = 3
        inner()
"""
CHILD = "class Child({}):\n    def fill(self): self.added, self._own = 4, 5\n"
USE = "it = Child(); it.fill(); it.later()\nsaid = it.inherited, it.secret(), it.nested, it.added"
CASES = {
    "base imported under another name": "from base import Base as Root\n" + CHILD.format("Root"),
    "base in a module": "import base\n" + CHILD.format("base.Base"),
    "base in a variable": "import base\nRoot = base.Base\n" + CHILD.format("Root"),
    "grandchild": "from base import Base\nclass Middle(Base): pass\n" + CHILD.format("Middle"),
    "stored from outside": """
        from base import Base
        def fill(self): self.added = 4
        class Child(Base):
            def fill(self): fill(self)
        """,
    "a global read in a class": """
        import base
        from base import Base
        class Child(Base):
            def fill(self): pass
            added = Base().inherited + 3
        """,
}


def run(texts, monkeypatch):
    """The renamed modules' namespaces, once CPython has run them."""
    modules = rename({name: Module(name + ".py", dedent(text)) for name, text in texts.items()})
    loaded = {}
    for name, module in modules.items():
        loaded[name] = ModuleType(name)
        monkeypatch.setitem(sys.modules, name, loaded[name])
        exec(module.text, vars(loaded[name]))
    return loaded


@pytest.mark.parametrize("case", CASES)
def test_the_attributes_of_one_object_stay_apart(case, monkeypatch):
    main = run({"base": BASE, "main": dedent(CASES[case]) + "\n" + USE}, monkeypatch)["main"]
    assert (1, 2, 3, 4) in vars(main).values()


def test_unrelated_classes_share_their_aliases(monkeypatch):
    text = "".join(f"class C{n}:\n    def method{n}(self): pass\n" for n in range(20))
    classes = [
        one for one in vars(run({"main": text}, monkeypatch)["main"]).values() if type(one) is type
    ]
    methods = {name for one in classes for name in vars(one) if not name.startswith("__")}
    assert (len(classes), len(methods)) == (20, 1)
