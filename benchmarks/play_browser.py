"""What the page's benchmarks share: Chromium, and the static site behind a plain file server."""

import shutil
import tempfile
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from playwright.sync_api import sync_playwright

from oneaway.web.site import write_site

FLAGS = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
FLAGS += ["--disable-component-update", "--disable-sync"]


@contextmanager
def chromium():
    """A profile on disk, as a private window would keep the site's files in memory."""
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as profile:
        path = shutil.which("chromium")
        with playwright.chromium.launch_persistent_context(
            profile, executable_path=path, args=FLAGS
        ) as context:
            context.set_default_timeout(120_000)
            yield context


@contextmanager
def hosted_site():
    """The site's address, its folder, and a list of the sizes of the files sent so far."""
    sent = []

    class Counting(SimpleHTTPRequestHandler):
        def send_header(self, name, value):
            if name == "Content-Length":
                sent.append(int(value))
            super().send_header(name, value)

        def log_message(self, *_):
            pass

    with tempfile.TemporaryDirectory() as folder:
        write_site(Path(folder) / "site")
        with ThreadingHTTPServer(("127.0.0.1", 0), partial(Counting, directory=folder)) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            yield f"http://127.0.0.1:{server.server_port}/site/", Path(folder) / "site", sent
            server.shutdown()
