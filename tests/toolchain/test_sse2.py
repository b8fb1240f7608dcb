"""The kernels' bodies for a PC. The `pc` build's node counts hold them to the viper's results."""

from mcuchess import paths
from mcuchess.toolchain import translate


def test_every_body_belongs_to_a_kernel():
    """After a kernel is renamed, its body would be left out without a word."""
    bodies = list(translate.SSE2.iterdir())
    assert bodies
    for body in bodies:
        *module, kernel = body.stem.split(".")
        assert f"\ndef {kernel}(" in paths.FIRMWARE.joinpath(*module).with_suffix(".py").read_text()
