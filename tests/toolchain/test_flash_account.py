"""The account counts a file's blocks as littlefs does."""

import pytest

from mcuchess.toolchain import account
from tools.pico import filesystem


@pytest.mark.parametrize("size", [33, 128, 600, 4096, 4097, 8188, 8189, 32_724, 32_725, 250_000])
def test_a_file_takes_the_blocks_that_littlefs_gives_it(size):
    used = filesystem.used_bytes(filesystem.with_files(None, {"file": bytes(size)}))
    assert used == (2 + account.flash_blocks(size)) * 4096
