"""Flashing a board that has release 0.1.0 (a207a1f) leaves none of it, and all of the user's.

The release's files are stand-ins, under the names in its installed.json for `pico`.
"""

import json
import shutil

import pytest

from mcuchess.board import install
from mcuchess.board.remote import FOLDER, FileInfo
from mcuchess.toolchain import build, sources
from tests.release import transcript
from tests.release.transcript import STORED

pytestmark = pytest.mark.slow

MANIFEST = (STORED / "installed.json").read_bytes()
RELEASE = {name: b"stale " + name.encode() for name in json.loads(MANIFEST)["files"]}

# Where the release has a module this has a folder, and the other way round.
REARRANGED = ["main.py", "boot.py", "engine/__init__.mpy", "engine/book.mpy", "console/help.txt"]
REARRANGED += ["commands.mpy", "modes.mpy", "schema.mpy", "profiles/cornell.conf", "data/book.bin"]


def files_in(folder):
    found = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in found}


def copy_onto(folder, files):
    """As mip does: it writes, and never deletes."""
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def with_manifest(files):
    digests = {name: build.digest(data) for name, data in files.items()}
    return files | {"installed.json": json.dumps({"version": 1, "files": digests}).encode()}


USERS = files_in(STORED / "corexy/flash") | {
    "profiles/mine.conf": (STORED / "mine.conf").read_bytes()
}


class FolderBoard:
    """Stands in for `Remote`, with a folder as its flash."""

    def __init__(self, root):
        self.root = root

    def scan(self, names):
        tops, found = set(names), {}
        for path in self.root.rglob("*"):
            name = path.relative_to(self.root).as_posix()
            if name.split("/")[0] in tops:
                data = self.read(name)
                found[name] = FileInfo(FOLDER if path.is_dir() else build.digest(data), len(data))
        return found

    def free_space(self):
        return 4096, 352

    def read(self, path):
        return (self.root / path).read_bytes() if (self.root / path).is_file() else b""

    def write(self, path, data, advance):
        (self.root / path).write_bytes(data)

    def make_folder(self, path):
        (self.root / path).mkdir()

    def remove(self, path, folder):
        (self.root / path).rmdir() if folder else (self.root / path).unlink()

    def restart(self):
        return ["ready mcuchess"]


@pytest.fixture(scope="module")
def present():
    return sources.contents(build.build("pico"))


@pytest.fixture(params=["present", "rearranged"])
def new(request):
    if request.param == "present":
        return request.getfixturevalue("present")
    return with_manifest(dict.fromkeys(REARRANGED, b"new"))


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.setenv("MCUCHESS_DATA", str(tmp_path / "data"))
    copy_onto(tmp_path / "board", USERS | with_manifest(RELEASE))
    return tmp_path / "board"


@pytest.mark.parametrize("edited", [False, True], ids=["as-installed", "edited"])
def test_only_the_new_files_and_the_users_remain(root, new, edited):
    """`flash` and mip leave the same files, installed.json among them."""
    if edited:  # no stand-in has the digest that the release's own list gives
        copy_onto(root, {"installed.json": MANIFEST})
    install.install(FolderBoard(root), new)
    assert files_in(root) == new | USERS
    assert [path for path in root.rglob("*") if path.is_dir() and not any(path.iterdir())] == []


def test_flashing_mends_an_upgrade_by_mip(root, new):
    """mip has replaced the release's list of its files, and left the files."""
    copy_onto(root, new)
    install.install(FolderBoard(root), new)
    assert files_in(root).items() >= (new | USERS).items()
    modules = [name.removesuffix(".mpy") for name in new if name.endswith(".mpy")]
    imported_first = [name + suffix for name in modules for suffix in ("", ".py")]
    assert [name for name in imported_first if (root / name).exists()] == []


def test_the_saved_game_goes_on(root, present, tmp_path):
    install.install(FolderBoard(root), present)
    state = tmp_path / "state"
    kept = {name: data for name, data in files_in(root).items() if name not in present}
    copy_onto(state / "flash", kept)  # the simulator cannot run a Pico's code, and brings its own
    shutil.copy(STORED / "corexy/table.json", state)
    path = transcript.HERE / "transcripts/stored-corexy.txt"
    with transcript.start_board(state=state) as board:
        transcript.check(board, transcript.read(path), path.name)
