"""Backs a board's own files up on the PC: those in the firmware's way, or all before an upgrade.

Replacing MicroPython may wipe the flash. That backup lies under the board's id until it has been
restored, so a later flash can finish what one began.
"""

import tempfile
import time
from collections.abc import Mapping
from pathlib import Path

from mcuchess import paths
from mcuchess.board.remote import FOLDER, SCRATCH, FileInfo, Remote, folders_of
from mcuchess.progress import progress, track
from mcuchess.toolchain import build

_UNFINISHED = "unfinished"


def new_folder() -> Path:
    backups = paths.data_dir() / "backups"
    backups.mkdir(parents=True, exist_ok=True)
    return Path(tempfile.mkdtemp(prefix=time.strftime("%Y-%m-%d-%H%M-"), dir=backups))


def copy_to_pc(
    board: Remote, names: list[str], present: Mapping[str, FileInfo], folder: Path
) -> None:
    for name in track(names, "Saving", len(names), "files"):
        data = board.read(name)
        if build.digest(data) != present[name].digest:
            raise OSError(f"the backup of {name} arrived damaged")
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def save(board: Remote) -> Path | None:
    """Copy all but the firmware's own files; gives their folder, if there are any."""
    installed = build.read_manifest(board.read(build.MANIFEST))
    present = board.scan(set(board.listing()) - {build.MANIFEST, SCRATCH})
    names = [name for name in present if present[name].digest not in (FOLDER, installed.get(name))]
    if not names:
        return None
    folder = paths.data_dir() / _UNFINISHED / board.unique_id()
    copy_to_pc(board, names, present, folder)
    return folder


def restore(board: Remote) -> None:
    """Put back what the board has lost. The folder then becomes an ordinary backup."""
    folder = paths.data_dir() / _UNFINISHED / board.unique_id()
    if not folder.is_dir():
        return
    present = board.scan(board.listing())
    kept = {
        path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.is_file()
    }
    lost = {name: kept[name].read_bytes() for name in sorted(kept) if name not in present}
    folders = {one for name in lost for one in folders_of(name)}
    for name in sorted(folders - set(present)):
        board.make_folder(name)
    with progress("Restoring", sum(map(len, lost.values())), "bytes") as advance:
        for name, data in lost.items():
            board.write(name, data, advance)
    backup = new_folder()
    backup.rmdir()
    folder.rename(backup)
    print(f"Put back the {len(lost)} files that were lost; all {len(kept)} are in {backup}")
