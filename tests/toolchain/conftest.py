import pytest

from mcuchess.toolchain import build, compilers


@pytest.fixture(autouse=True)
def compilers_only_where_marked(request, monkeypatch):
    """So that a test which needs one cannot pass unmarked on a computer that has it."""
    if not request.node.get_closest_marker("compiler"):
        monkeypatch.setattr(compilers, "installed", lambda architecture: "")


@pytest.fixture
def make(tmp_path):
    """Adds files to a source tree, and builds it."""

    def make(files, board="pico", **options):
        for name, text in files.items():
            (make.source / name).parent.mkdir(parents=True, exist_ok=True)
            (make.source / name).write_text(text)
        return build.build(board, tmp_path / board, make.source, **options)

    make.source = tmp_path / "source"
    return make
