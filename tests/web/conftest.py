import json
import os
import shutil
import threading
from contextlib import contextmanager
from functools import partial
from http.server import BaseHTTPRequestHandler, SimpleHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest

from oneaway.puzzle.samples import sample_puzzles
from oneaway.solvers.options import SolverOptions
from oneaway.solvers.registry import make_solver
from oneaway.web.server import Server
from oneaway.web.site import write_site

CHROMIUM_FLAGS = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
CHROMIUM_FLAGS += ["--disable-component-update", "--disable-sync"]


@contextmanager
def running(server, run, stop):
    thread = threading.Thread(target=run)
    thread.start()
    try:
        yield server
    finally:
        stop()
        thread.join()


@pytest.fixture(scope="session")
def url():
    """The real server with the default solver, on loopback."""
    server = Server(make_solver(SolverOptions()), "127.0.0.1", 0)
    with running(server, server.run, server.stop):
        yield server.url


@pytest.fixture(scope="session")
def client(url):
    with httpx.Client(base_url=url, trust_env=False, timeout=60) as client:
        yield client


@pytest.fixture(scope="session")
def puzzle():
    return sample_puzzles()[0]


@pytest.fixture(scope="session")
def newspaper():
    """A stand-in on loopback for the NYT and the public archive: two days' puzzles, and a fault on May 2."""
    days = dict(zip(("2024-05-01", "2024-05-04"), sample_puzzles(), strict=False))
    files, archive = {}, []
    for day, puzzle in days.items():
        groups = [{"title": g.title, "cards": [{"content": c} for c in g.cards]} for g in puzzle.groups]
        files[f"/{day}.json"] = {"print_date": day, "categories": groups}
        answers = [{"level": -1, "group": g.title, "members": g.cards} for g in puzzle.groups]
        archive.append({"date": day, "answers": answers})
    files["/archive.json"] = archive

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200 if self.path in files else 500 if "05-02" in self.path else 404)
            self.send_header("Access-Control-Allow-Origin", "*")
            self.end_headers()
            self.wfile.write(json.dumps(files.get(self.path)).encode())

        def log_message(self, *_):
            pass

    with (
        ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server,
        running(server, server.serve_forever, server.shutdown),
    ):
        yield f"http://127.0.0.1:{server.server_port}"


@pytest.fixture(autouse=True)
def local_downloads(newspaper, monkeypatch):
    monkeypatch.setenv("ONEAWAY_NYT_URL", newspaper)
    monkeypatch.setenv("ONEAWAY_ARCHIVE_URL", f"{newspaper}/archive.json")
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")


@pytest.fixture(scope="session")
def runtime_cache(tmp_path_factory):
    """One cache for the session, so that the runtimes are fetched once."""
    return tmp_path_factory.mktemp("runtimes")


@pytest.fixture(scope="session")
def site(tmp_path_factory, newspaper, runtime_cache):
    """The static site, two folders below its host's root."""
    folder = tmp_path_factory.mktemp("host") / "some" / "path"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ONEAWAY_CACHE", str(runtime_cache))
        patch.setenv("ONEAWAY_ARCHIVE_URL", f"{newspaper}/archive.json")
        write_site(folder)
    return folder


@pytest.fixture(scope="session")
def file_server():
    """Serves a folder with Python's plain file server, and gives its address."""

    class Quiet(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    @contextmanager
    def serving(folder):
        with (
            ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=folder)) as server,
            running(server, server.serve_forever, server.shutdown),
        ):
            yield f"http://127.0.0.1:{server.server_port}/"

    return serving


@pytest.fixture(scope="module")
def new_profile():
    """Makes a fresh profile in Chromium, from PATH or $CHROMIUM; or the Firefox that $FIREFOX names."""
    from playwright.sync_api import expect, sync_playwright

    firefox = os.environ.get("FIREFOX")
    names = [firefox] if firefox else [os.environ.get("CHROMIUM"), "chromium", "chromium-browser"]
    path = next(filter(None, map(shutil.which, filter(None, names))), None)
    if not path:
        pytest.skip("the browser is not installed")
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        if firefox:
            browser = playwright.firefox.launch(channel="moz-firefox", executable_path=path)
        else:
            browser = playwright.chromium.launch(executable_path=path, args=CHROMIUM_FLAGS)
        # An ordinary Firefox cannot emulate these.
        plain = dict.fromkeys(("color_scheme", "contrast", "forced_colors", "reduced_motion"), "null")
        yield partial(browser.new_context, **plain)
