import socket
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest
from huggingface_hub import constants

from linecut.errors import ModelError
from linecut.models import download


@pytest.fixture
def hub_at(tmp_path, monkeypatch):
    """Points the hub's client, with an empty cache, at a port of this machine. Gives the waits between its retries."""

    def point(port):
        template = f"http://127.0.0.1:{port}/{{repo_id}}/resolve/{{revision}}/{{filename}}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "shared"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.delenv("LINECUT_MODELS", raising=False)
        waits = []
        monkeypatch.setattr(time, "sleep", waits.append)
        return waits

    return point


@pytest.fixture
def busy_hub(hub_at):
    refusals = [503, 503]

    class Hub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.send_response(refusals.pop() if refusals else 200)
            for header in (("X-Repo-Commit", "a" * 40), ("ETag", "b" * 40), ("Content-Length", "7")):
                self.send_header(*header)
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(b"weights")

    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        Thread(target=server.serve_forever, args=[0.01]).start()
        hub_at(server.server_port)
        yield
        server.shutdown()


def test_being_offline_is_said_without_retrying(hub_at):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        waits = hub_at(deaf.getsockname()[1])
        with pytest.raises(ModelError, match="connect to the internet"):
            download("maker/model", "file")
    assert not waits


def test_a_busy_hub_is_asked_again(busy_hub, tmp_path):
    path = download("maker/model", "file")
    assert (path.read_bytes(), path.is_relative_to(tmp_path / "shared")) == (b"weights", True)
    assert download("maker/model", "file", scratch=tmp_path / "scratch") == path


def test_a_file_needed_once_stays_out_of_the_shared_cache(busy_hub, tmp_path):
    assert download("maker/model", "file", scratch=tmp_path / "scratch").read_bytes() == b"weights"
    assert not (tmp_path / "shared").exists()
