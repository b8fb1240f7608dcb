"""Both builds of a kernel do what its viper does, or the build refuses it."""

import os
import re
import struct

import pytest

from mcuchess.sim.runtimes import run_script
from mcuchess.toolchain import compilers, kernels, native, translate
from mcuchess.toolchain.sources import BuildError, Module
from mcuchess.toolchain.webassembly import Kernels
from tests.toolchain import random_kernels
from tests.toolchain.chips import CHIPS, Chip

SEEDS = range(int(os.environ.get("KERNEL_SEEDS", 1)))
CASES = [(0, 0), (1, -1), (-1999, 7), (2000, 1234), (13, -640)]
CALLER = """
from subject import {entries}
for kernel in ({entries},):
    for a, b in {cases}:
        memory = bytearray(range(5, 229, 7))
        print(kernel(memory, a, b), bytes(memory).hex())
"""


def answers(folder, tmp_path, module="caller"):
    (tmp_path / "script.py").write_text(f"import {module}")
    return run_script(tmp_path / "script.py", runtime="micropython", path=[folder]).splitlines()


@pytest.fixture(params=SEEDS)
def subject(request, micropython, make, tmp_path):
    source, entries = random_kernels.module(request.param, 12)
    caller = CALLER.format(entries=", ".join(entries), cases=CASES)
    make.source.mkdir()
    (make.source / "subject.py").write_text(source)
    (make.source / "caller.py").write_text(caller)
    expected = answers(make.source, tmp_path)
    assert len(set(expected)) > len(expected) // 2
    return source, entries, expected


def test_the_plain_build_has_no_constant_index_that_the_xtensa_gets_wrong():
    source = "@micropython.viper\ndef far(a: ptr16, b: ptr32):\n    b[256] = a[1536] + a[255]\n"
    source += "def user(a, b):\n    far(a, b)\n"
    text = native.plain({"far": Module("far.py", source)}).modules["far"].text
    assert sorted(re.findall(r"\[(\d+)\]", text)) == ["0", "0", "255"]
    assert "+ 3072" in text and "+ 1024" in text


def test_the_plain_build_of_random_kernels(subject, make, tmp_path):
    assert answers(make({}, "pc", debug=True, plain=True), tmp_path) == subject[2]


@pytest.mark.compiler
def test_the_compiled_build_of_random_kernels(subject, make, tmp_path):
    assert answers(make({}, "pc", debug=True), tmp_path) == subject[2]


def chip_for(architecture, source, entries):
    found = kernels.read({"m": Module("m.py", source)})
    c_source = translate.translate([f"m.{name}" for name in entries], found)
    code = compilers.machine_code(c_source, architecture)
    return Kernels(code) if architecture == "wasm32" else Chip(architecture, code)


@pytest.mark.compiler
@pytest.mark.parametrize("architecture", [*CHIPS, "wasm32"])
def test_random_kernels_on_each_chip(subject, architecture):
    source, entries, expected = subject
    chip, said = chip_for(architecture, source, entries), []
    for number in range(len(entries)):
        for a, b in CASES:
            memory = bytearray(range(5, 229, 7))
            said.append(f"{chip(number, memory, a, b)} {memory.hex()}")
    assert said == expected


EDGES = """
@micropython.viper
def edges(out: ptr32, a: int, b: int):
    out[0] = a // b
    out[1] = a % b
    out[2] = a * b
    out[3] = a << b
    out[4] = a >> b
"""


@pytest.mark.compiler
@pytest.mark.parametrize("architecture", [*CHIPS, "wasm32"])
def test_words_wrap_divide_and_shift_as_each_chip_does(architecture):
    chip, out = chip_for(architecture, EDGES, ["edges"]), bytearray(20)
    for a in (7, -7, 0, 2**31 - 1, -(2**31)):
        for b in (2, -2, 31, 32, 33, 257, 2**31 - 1, -(2**31)):
            count = b & 255 if architecture.startswith("arm") else b & 31  # by each one's manual
            exact = a // b, a % b, a * b, a << count, a >> count
            assert chip(0, out, a, b) is None
            assert struct.unpack("<5I", out) == tuple(n & 0xFFFFFFFF for n in exact), (a, b)


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("x = x / 2", "cannot have `x / 2`"),
        ("x = x and 3", "`x` is int, not bool"),
        ("x = not x", "cannot have `not x`"),
        ("x = x << 32", "shifts by 0 to 31"),
        ("x = x & 0x40000000", "cannot have `1073741824`"),
        ("x = uint(x)", "uint is not a kernel"),
        ("x = int(bool(x))", "cannot have `bool"),
        ("x = len(p)", "len is not a kernel"),
        ("x = table[0]", "cannot have `table`"),
        ("x = p", "x is int, not ptr8"),
        ("x = p + 1", "`p` is ptr8, not int"),
        ("x = stores(p)", "put int"),
        ("x = int(stores(x))", "`x` is int, not ptr8"),
        ("stores(p, x)", "takes 1 arguments"),
        ("p[int(stores(p))] += 1", "cannot be called to choose an item"),
        ("x, y = 1, 2", "cannot have"),
        ("for n in range(0, 9, x): pass", "step must be a constant"),
        ("assert x", "cannot have `assert x`"),
        ("return", "cannot have `return`"),
    ],
)
def test_what_is_not_understood_is_refused_by_file_and_line(line, why):
    source = "@micropython.viper\ndef stores(p: ptr8) -> int:\n    p[0] = 1\n    return 0\n"
    source += f"@micropython.viper\ndef f(p: ptr8, x: int) -> int:\n    {line}\n    return x\n"
    with pytest.raises(BuildError, match=r"room/m\.py line 7: ") as caught:
        kernels.read({"room.m": Module("room/m.py", source)})
    assert why in str(caught.value)


def test_recursion_is_refused():
    source = "@micropython.viper\ndef f(x: int) -> int:\n    return int(f(x))\n"
    with pytest.raises(BuildError, match="line 2: a kernel may not call itself"):
        kernels.read({"m": Module("m.py", source)})
