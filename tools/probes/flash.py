"""A flash chip in memory, under MicroPython's own littlefs as an RP2 board mounts it."""

import os

import vfs

BLOCK = 4096
_MOUNT = "/flash"
_mounted = False


class Flash:
    def __init__(self, blocks: int, taken: int) -> None:
        """Formatted and mounted, with `taken` blocks used up by littlefs and by one large file."""
        self.data = bytearray(BLOCK * blocks)
        self.erases = [0] * blocks
        self.log: list[tuple[int, bytes]] = []  # each change, as its address and bytes
        vfs.VfsLfs2.mkfs(self, progsize=256)  # type: ignore[arg-type]
        self.mount()
        with open("firmware", "wb") as file:
            file.write(bytes((self.free() - blocks + taken) * (BLOCK - 8)))  # less their links
        self.erases, self.log = [0] * blocks, []

    def mount(self) -> None:
        """Also after a power cut."""
        global _mounted
        os.chdir("/")
        if _mounted:
            vfs.umount(_MOUNT)
        _mounted = True
        vfs.mount(vfs.VfsLfs2(self, progsize=256), _MOUNT)  # type: ignore[abstract, arg-type]
        os.chdir(_MOUNT)

    def free(self) -> int:
        return int(os.statvfs(_MOUNT)[3])

    def fill_up(self) -> None:
        """With files, to the last block."""
        try:
            for number in range(len(self.erases)):
                with open(f"photo{number}", "wb") as file:
                    file.write(bytes(BLOCK))
        except OSError:
            return

    def readblocks(self, block: int, buffer: bytearray, offset: int) -> None:
        start = block * BLOCK + offset
        buffer[:] = self.data[start : start + len(buffer)]

    def writeblocks(self, block: int, buffer: bytearray, offset: int) -> None:
        start = block * BLOCK + offset
        self.data[start : start + len(buffer)] = buffer
        self.log.append((start, bytes(buffer)))

    def ioctl(self, operation: int, block: int) -> int:
        if operation == 6:
            self.erases[block] += 1
            self.writeblocks(block, bytearray(b"\xff" * BLOCK), 0)
        return {4: len(self.erases), 5: BLOCK}.get(operation, 0)
