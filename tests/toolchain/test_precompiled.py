"""The kept machine code is that of today's kernels, and a build never takes any other."""

import shutil

import pytest

from mcuchess.paths import FIRMWARE
from mcuchess.sim.runtimes import run_script
from mcuchess.toolchain import build, compilers, precompiled, sources, translate
from tools import kernels

STEP = '''
@micropython.viper
def step(cells: ptr8, by: int) -> int:
    """Moves on."""
    total = cells[0] + by * STRIDE
    return total
'''
SOURCE = {
    "limits.py": "STRIDE = const(3)\nUNUSED = const(1)\n",
    "walk.py": f"from limits import STRIDE\n{STEP}def go():\n    return step(b'a', 2)\n",
}


def digests(tmp_path, old="", new=""):
    for name, text in SOURCE.items():
        (tmp_path / name).write_text(text.replace(old, new))
    (source,) = precompiled.c_sources(tmp_path).values()
    return [compilers.recipe(source, one).digest for one in compilers.TARGETS]


@pytest.fixture(scope="module")
def wanted():
    return precompiled.wanted()


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A copy of the kept files, to damage."""
    monkeypatch.setattr(precompiled, "FOLDER", shutil.copytree(precompiled.FOLDER, tmp_path / "k"))
    return precompiled.FOLDER


@pytest.mark.parametrize(
    "architecture", sorted({*build.ARCHITECTURES.values(), *compilers.TARGETS})
)
def test_the_kept_code_is_not_stale(wanted, architecture):
    pieces = wanted[architecture]
    assert precompiled.is_fresh(architecture, pieces), "a kernel has changed: run `make kernels`"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Moves on.", "Goes\n    forward."),
        ("    return total", "    # A remark.\n\n    return total"),
        ("total", "amount"),
        ("step", "advance"),
        ("UNUSED = const(1)", "UNUSED = const(2)"),
        ("b'a', 2", "b'b', 5"),
        ("\n", "\r\n"),
    ],
)
def test_an_edit_that_leaves_the_machine_code_leaves_the_digest(tmp_path, old, new):
    assert any(old in text for text in SOURCE.values())
    assert digests(tmp_path) == digests(tmp_path, old, new)


@pytest.mark.parametrize(
    ("old", "new"), [("const(3)", "const(4)"), ("+ by", "- by"), ("ptr8", "ptr16")]
)
def test_any_other_changes_it(tmp_path, old, new):
    assert len({*digests(tmp_path), *digests(tmp_path, old, new)}) == 2 * len(compilers.TARGETS)


def test_the_digest_has_the_preludes_code_and_the_options_but_no_comment(tmp_path, monkeypatch):
    before, text = digests(tmp_path), translate._PRELUDE.read_text()
    monkeypatch.setattr(translate, "_PRELUDE", tmp_path / "prelude.h")
    translate._PRELUDE.write_text("/* A\n   remark. */\n\n" + text)
    assert digests(tmp_path) == before
    translate._PRELUDE.write_text(text.replace("bit = 1", "bit = 2"))
    assert not set(digests(tmp_path)) & set(before)
    translate._PRELUDE.write_text(text)
    monkeypatch.setattr(compilers, "_OPTIONS", "-O0")
    assert not set(digests(tmp_path)) & set(before)


@pytest.mark.slow
def test_an_esp32_gets_the_kept_code_with_no_compiler(tmp_path):
    files = sources.contents(build.build("esp32", tmp_path / "esp32", debug=True))
    for source in precompiled.c_sources().values():
        code = precompiled.machine_code(source, "xtensawin")
        assert any(code in data for data in files.values())


@pytest.mark.slow
def test_a_changed_kernel_is_refused_with_the_two_ways_on(tmp_path):
    source = shutil.copytree(FIRMWARE, tmp_path / "firmware")
    with (source / "search.py").open("a") as file:
        file.write(f"STRIDE = const(3)\n{STEP}def go():\n    return step(b'a', 2)\n")
    with pytest.raises(precompiled.StaleKernels, match=r"(?s)`make kernels`.*--plain"):
        build.build("pico", tmp_path / "pico", source, debug=True)
    assert not (tmp_path / "pico").exists()


@pytest.mark.compiler
def test_a_changed_kernel_is_compiled_where_there_is_a_compiler(micropython, make):
    folder = make(SOURCE | {"main.py": "import walk\nprint(walk.go())"}, "pc")
    assert run_script(folder / "main.py", runtime="micropython") == f"{ord('a') + 2 * 3}\n"


@pytest.mark.parametrize("text", ["", "<<<<<<< HEAD\n", "version = 2\n"])
def test_a_damaged_file_is_named(folder, text):
    (folder / "x64.toml").write_text(text)
    with pytest.raises(build.BuildError, match=r"x64\.toml cannot be read"):
        precompiled.read("x64")


def test_the_check_finds_a_stale_file_and_an_edited_one(folder, wanted):
    made, pieces = precompiled.read("x64"), wanted["x64"]
    assert kernels.fault("x64", pieces, made) == ""
    first, *others = made.pieces
    precompiled.write("x64", precompiled.Kept(made.compiler, made.pieces | {first: b"other"}))
    assert kernels.fault("x64", pieces, made) == "is not what its source compiles to"
    precompiled.write("x64", precompiled.Kept(made.compiler, dict.fromkeys(others, b"other")))
    assert kernels.fault("x64", pieces, made) == "is stale"


@pytest.mark.compiler
def test_xtensa_code_may_hold_no_table():
    source = 'int entry(int at) { return "an ESP32 cannot read these bytes"[at]; }'
    with pytest.raises(build.BuildError, match="discarded"):
        compilers.compile_afresh(source, "xtensawin")


def test_chess_fits_the_executable_ram_that_an_esp32_cannot_use_as_heap(wanted):
    """Stock MicroPython leaves a block of 13,312 bytes. More would cost `corexy` its network."""
    digest = compilers.recipe(wanted["xtensawin"]["chess0x88_code"], "xtensawin").digest
    assert 10_000 < len(precompiled.read("xtensawin").pieces[digest]) <= 13_312
