"""The download of the MicroPython image, against a server of our own."""

import functools
import hashlib
import http.server
import threading

import pytest

from mcuchess.board import download
from mcuchess.problems import Problem
from tools.pico import image, parts

CONTENT = b"UF2\n" * 1000
SHA256 = hashlib.sha256(CONTENT).hexdigest()


@pytest.fixture
def site(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    (tmp_path / "good.uf2").write_bytes(CONTENT)
    (tmp_path / "cut.uf2").write_bytes(CONTENT[:-1])
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_it_is_downloaded_once_and_again_if_the_cache_is_damaged(site, tmp_path, monkeypatch):
    monkeypatch.delenv("PICO_UF2", raising=False)
    monkeypatch.setattr(parts, "HOME", tmp_path / "cache")
    monkeypatch.setattr(image, "URL", f"{site}/good.uf2")
    monkeypatch.setattr(image, "SHA256", SHA256)
    cached = parts.micropython_image()
    assert cached.is_relative_to(tmp_path) and cached.read_bytes() == CONTENT
    cached.write_bytes(b"damaged")
    assert parts.micropython_image().read_bytes() == CONTENT
    (tmp_path / "good.uf2").unlink()
    assert parts.micropython_image() == cached


@pytest.mark.parametrize(("name", "reason"), [("cut.uf2", "SHA-256"), ("gone.uf2", "404")])
def test_a_bad_download_is_refused_and_not_kept(site, tmp_path, name, reason):
    with pytest.raises(Problem, match=reason):
        download.fetch(f"{site}/{name}", SHA256, tmp_path / "cache" / "image.uf2")
    assert not (tmp_path / "cache").exists()


def test_a_given_image_is_used_as_it_is(tmp_path, monkeypatch):
    monkeypatch.setenv("PICO_UF2", str(tmp_path / "mine.uf2"))
    with pytest.raises(Problem, match="no MicroPython image"):
        parts.micropython_image()
    (tmp_path / "mine.uf2").write_bytes(b"any")
    assert parts.micropython_image() == tmp_path / "mine.uf2"
