"""The kernels' bodies in C. The builds' node counts hold them to the viper's results."""

from pathlib import Path

from mcuchess import paths, toolchain


def test_every_body_belongs_to_a_kernel():
    """After a kernel is renamed, its body would be left out without a word."""
    bodies = list(Path(toolchain.__file__).parent.glob("*/*.c"))
    assert bodies
    for body in bodies:
        *module, kernel = body.stem.split(".")
        assert f"\ndef {kernel}(" in paths.FIRMWARE.joinpath(*module).with_suffix(".py").read_text()
