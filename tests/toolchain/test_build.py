import json
import os
from contextlib import nullcontext

import pytest

from mcuchess.sim.runtimes import ScriptFailed, run_script
from mcuchess.toolchain import account, build, bundle, mpyfile, sources
from tools.pico import filesystem

KERNEL = "import micropython\n@micropython.viper\ndef f(x: int) -> int:\n{}    return x\n"
KERNEL += "g = lambda: f(0)\n"
CREATE = "def create(app): pass\n"
WORDS = "words = '" + "long " * 14_500 + "'\n"
KEPT = "with Imports(keep=True):\n    import hand"


def kernel(statements):
    return KERNEL.format("    x = x * 3 + 1\n" * statements)


BULKY = kernel(1300).replace("x: int", "y").replace("-> int:", "-> int:\n    x = int(y)")


def module(folder, name):
    inside = bundle.unpack((folder / bundle.FILE).read_bytes())
    return inside[account.read(folder)[name].short_name]


def test_modules_are_bundled_and_the_rest_is_copied(make):
    files = {"main.py": "a = 1", "boot.py": "b = 1", "modes/main.py": "c = 1", "data/x.net": "net"}
    clutter = {"__pycache__/x.pyc": "", ".main.py.swp": "", "main.py~": ""}
    built = sources.contents(make(files | clutter))
    manifest = build.read_manifest(built.pop(build.MANIFEST))
    assert sorted(built) == ["boot.py", "bundle.mpy", "data/x.net", "firmware.bin", "main.py"]
    assert (len(bundle.unpack(built["firmware.bin"])), built["data/x.net"]) == (3, b"net")
    assert manifest == {name: build.digest(data) for name, data in built.items()}


def test_a_large_module_is_stored_deflated_and_still_runs(micropython, make):
    words = "the same few words, " * 200
    folder = make({"main.py": f"print(len({words!r}))"}, "pc", plain=True)
    assert run_script(folder / "main.py", runtime="micropython") == "4000\n"
    assert (folder / bundle.FILE).stat().st_size < 500 < len(module(folder, "main"))


def test_a_module_is_loaded_once_and_not_kept_if_it_fails(micropython, make):
    main = """
from tries import made
def attempt():
    try:
        from flaky import first, second
        print(first, second)
    except MemoryError:
        print("failed")
for _ in range(3):
    attempt()
print(len(made))
"""
    flaky = """
from tries import made
first = len(made)
made.append(0)
if not first:
    raise MemoryError
second = 7
"""
    folder = make({"main.py": main, "flaky.py": flaky, "tries.py": "made = []"}, "pc", plain=True)
    assert run_script(folder / "main.py", runtime="micropython") == "failed\n1 7\n1 7\n2\n"


def test_a_debug_build_keeps_files_names_and_lines(micropython, make, tmp_path):
    lower = "LIMIT = const(3)\n" + kernel(2) + "def check(distance):\n    assert distance < LIMIT\n"
    upper = "from room.lower import (\n    LIMIT,\n    check,\n    f,\n)\ncheck(f(LIMIT))\n"
    folder = make({"room/lower.py": lower, "upper.py": upper}, "pc", debug=True, plain=True)
    (tmp_path / "script.py").write_text("import upper")
    with pytest.raises(ScriptFailed, match=r'(?s)upper.py", line 6.*lower.py", line 10, in check'):
        run_script(tmp_path / "script.py", runtime="micropython", path=[folder])


@pytest.mark.parametrize(
    ("board", "number"),
    [("pico_w", 4), ("pico2_w", 7), ("esp32", 10), ("esp32s3", 10), ("esp32c3", 11)],
)
def test_each_board_gets_its_own_machine_code(make, board, number):
    header = module(make({"fast.py": kernel(1)}, board, plain=True), "fast")
    assert (header[1], header[2] & 3, header[2] >> 2) == (6, 3, number)


def test_a_rebuild_follows_the_source_even_back_in_time(make):
    folder = make({"same.txt": "", "edited.py": "a = 1", "old/gone.txt": ""})
    before, inode = module(folder, "edited"), (folder / "same.txt").stat().st_ino
    (make.source / "old/gone.txt").unlink()
    (make.source / "edited.py").write_text("a = 2")
    os.utime(make.source / "edited.py", (1e9, 1e9))
    make({})
    assert (folder / "same.txt").stat().st_ino == inode
    assert module(folder, "edited") != before
    assert not (folder / "old").exists()


def test_a_damaged_build_is_made_again(make):
    folder = make({"main.py": "a = 1"})
    whole = sources.contents(folder)
    (folder / bundle.FILE).write_bytes(b"")
    assert sources.contents(make({})) == whole


def test_a_name_stays_only_where_its_spelling_matters(make):
    def names_kept(files):
        mpy = module(make(files), "motor")
        return [name.encode() in mpy for name in ("distance", "travel", "freq")]

    motor = "def travel(distance): return distance\ndef freq(): pass"
    assert names_kept({"motor.py": motor}) == [False, False, True]
    assert names_kept({"user.py": "import motor\nmotor.travel(distance=1)"}) == [True, False, True]
    assert names_kept({"user.py": "import motor\ngetattr(motor, 'travel')"}) == [False, True, True]


def test_a_module_of_constants_takes_no_room(make):
    files = {"limits.py": "MOST = const(7)", "user.py": "from limits import MOST\nprint(MOST)"}
    assert list(account.read(make(files))) == ["user"]


def test_a_module_that_is_imported_only_to_be_loaded_still_is(make):
    files = {"user.py": "import limits, motor\nprint(1)", "limits.py": "", "motor.py": "a = 1"}
    assert account.read(make(files))["user"].needs == ["motor"]


def test_a_compile_error_names_file_and_line(make):
    with pytest.raises(build.BuildError, match=r"(?s)bad\.py does not compile.*line 2"):
        make({"bad.py": "a = 1\nb = = 2\n"})
    with pytest.raises(build.BuildError, match=r"(?s)bad\.py does not compile.*line 3"):
        make({"bad.py": "# A comment.\n\nbreak\n"})
    with pytest.raises(build.BuildError, match=r"bad\.py line 7"):
        make({"bad.py": "# A comment.\n\n\n" + KERNEL.format("    x = x / 2\n")})
    with pytest.raises(build.BuildError, match=r"bad\.py line 8: .* while its module loads"):
        make({"bad.py": kernel(2) + "f(1)\n"})
    with pytest.raises(build.BuildError, match=r"bad\.py line 2: the build renames"):
        make({"bad.py": "def f(word):\n    return globals()[word]\n"})
    with pytest.raises(build.BuildError, match="Choose from pico"):
        make({}, "uno")


def test_machine_code_is_found_among_constants_and_nested_functions(make):
    constants = "A = ('text', b'bytes', 1.5, 1 << 70, None, (True, ...))\n"
    nested = "class C:\n  @micropython.native\n  def g(self):\n    return 1\n"
    folder = make({"mixed.py": constants + kernel(50) + nested, "plain.py": constants}, plain=True)
    native, viper = mpyfile.native_functions(module(folder, "mixed"))
    assert len(viper) > 50 * 8 > len(native)
    assert account.native_bytes(folder) == {"mixed": len(viper) + len(native)}


@pytest.mark.slow
def test_the_native_budget_is_kept_mode_by_mode(make):
    files = {
        "steppers.py": kernel(1),
        "search.py": BULKY,
        "solver.py": BULKY,
        "modes/chess.py": "import search\nsearch.f\n" + CREATE,
        "modes/four.py": "if TYPE_CHECKING:\n  import search\nimport solver\nsolver\n" + CREATE,
    }
    folder = make(files, "esp32", plain=True)
    sizes, by_mode = account.native_bytes(folder), account.native_bytes_by_mode(folder)
    assert sum(sizes.values()) > account.NATIVE_BUDGET
    assert by_mode == dict.fromkeys(("chess", "four"), sizes["steppers"] + sizes["solver"])
    account.check_native_budget(by_mode)

    with pytest.raises(build.BuildError, match="no mode"):
        account.check_native_budget({})
    make({"solver.py": "def later():\n  import search\n" + BULKY}, "esp32", plain=True)
    with pytest.raises(build.BuildError, match="mode four"):
        account.check_native_budget(account.native_bytes_by_mode(folder))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("files", "complaint"),
    [
        ({}, None),
        ({"hand.py": WORDS, "parts.py": KEPT}, "mode chess takes .* of heap"),
        ({"hand.py": WORDS, "panel/parts.py": KEPT}, None),
        ({"hand.py": WORDS + WORDS.upper(), "panel/parts.py": KEPT}, "of heap with a panel"),
        ({"hand.py": WORDS, "parts.py": KEPT + "  # unbudgeted"}, None),
        ({"hand.py": WORDS, "parts.py": KEPT.replace("keep=True", "")}, None),
        ({"data/book.bin": "x" * 660_000}, "bytes of flash"),
        ({"a.py": BULKY, "b.py": BULKY, "c.py": BULKY}, "mode chess takes .* of machine code"),
    ],
)
def test_a_build_over_any_budget_is_refused(make, files, complaint):
    folder = make({"main.py": "a = 1", "modes/chess.py": CREATE} | files, "esp32c3", plain=True)
    with pytest.raises(build.BuildError, match=complaint) if complaint else nullcontext():
        account.check(folder, "rv32imc")


@pytest.mark.parametrize(
    ("figure", "most"),
    [
        ("native_bytes_by_mode", 32 * 1024 * 9 // 10),
        ("heap_by_mode", (108 - 4) * 1024),
        ("flash_bytes", (748 - 8 * 4) * 1024),
    ],
)
def test_each_budget_keeps_its_margin_in_hand(make, monkeypatch, figure, most):
    def check(size):
        answer = size if figure == "flash_bytes" else {"chess": size}
        monkeypatch.setattr(account, figure, lambda *_: answer)
        account.check(folder, "armv6m")

    folder = make({"modes/chess.py": CREATE})
    check(most)
    with pytest.raises(build.BuildError, match="must stay in hand"):
        check(most + 1)


def test_a_pico_w_has_100_kb_to_spare_with_both_networks_and_the_longest_game():
    folder = build.build("pico")
    files = sources.contents(folder)
    files |= {"user-octavius.net": bytes(49_192), "user-connect4.net": bytes(32_808)}
    files |= {f"saved/{name}": bytes(4_500) for name in ("game.a", "game.b", "new")}
    used = filesystem.used_bytes(filesystem.with_files(None, files))
    assert used <= account.flash_bytes(folder) <= (848 - 100) * 1024


def test_joined_modules_do_what_they_did_apart(micropython, make, tmp_path):
    files = {
        "base/storage.py": "count = 0\ndef save(name):\n    global count\n    count += name\n",
        "base/heap.py": (
            "from base import storage\ncount = 100\n"
            "def save(storage=5):\n    return [count + storage for count in (1, count)]\n"
            "class Room:\n    count = 7\n    size = count\n"
            "    def save(self):\n        storage.save(count)\n        storage.save(1)\n"
        ),
        "boot.py": "from base import storage\n",
        "late.py": "from base.heap import count as first\nfrom base.storage import count\n",
        "main.py": (
            "from base import heap, storage\n"
            "def later():\n    import late\n    return late.first, late.count\n"
            "heap.Room().save()\nprint(storage.count, heap.save(), heap.Room.size, later())\n"
        ),
    }
    folder = make(files, "pc", plain=True)
    assert sorted(account.read(folder)) == ["base.heap", "boot", "late", "main"]
    assert run_script(folder / "main.py", runtime="micropython") == "101 [6, 105] 7 (100, 101)\n"
    with pytest.raises(build.BuildError, match=r"joined with base\.storage"):
        make({"base/heap.py": "from base import storage\nstorage.count = 1"}, "pc", plain=True)


def test_the_mip_package_holds_every_file(make, tmp_path):
    folder = make({"main.py": "", "modes/chess.py": ""})
    package = build.write_mip_package(folder, tmp_path / "mip")
    urls = json.loads(package.read_text())["urls"]
    assert {name: (package.parent / url).read_bytes() for name, url in urls} == sources.contents(
        folder
    )
