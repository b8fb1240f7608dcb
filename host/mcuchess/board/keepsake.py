"""Holds a board's own files on the PC while its MicroPython is replaced, which may wipe them.

They lie under the board's id until they are back, so a later flash can finish what one began.
"""

from pathlib import Path

from mcuchess import paths
from mcuchess.board import install
from mcuchess.board.remote import FOLDER, SCRATCH, Remote
from mcuchess.progress import progress
from mcuchess.toolchain import build

_WAITING = "unfinished"


def take(board: Remote) -> Path | None:
    """Copy all but the firmware's own files; gives their folder, if there are any."""
    ours = build.read_manifest(board.read(build.MANIFEST))
    present = board.survey(set(board.listing()) - {build.MANIFEST, SCRATCH})
    names = [name for name in present if present[name].digest not in (FOLDER, ours.get(name))]
    if not names:
        return None
    folder = paths.data_dir() / _WAITING / board.unique_id()
    install.copy_to_pc(board, names, present, folder)
    return folder


def give_back(board: Remote) -> None:
    """Put back what the board has lost. The folder then becomes an ordinary backup."""
    folder = paths.data_dir() / _WAITING / board.unique_id()
    if not folder.is_dir():
        return
    present = board.survey(board.listing())
    kept = {
        path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.is_file()
    }
    lost = {name: kept[name].read_bytes() for name in sorted(kept) if name not in present}
    folders = {one for name in lost for one in install.folders_of(name)}
    for name in sorted(folders - set(present)):
        board.make_folder(name)
    with progress("Restoring", sum(map(len, lost.values())), "bytes") as bar:
        for name, data in lost.items():
            board.write(name, data, bar.update)
    backup = install.new_backup_folder()
    backup.rmdir()
    folder.rename(backup)
    print(f"Put back the {len(lost)} files that were lost; all {len(kept)} are in {backup}")
