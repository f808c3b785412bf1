"""What is particular to the static site. test_page.py plays it."""

import io
import json
import shutil
import tarfile
from contextlib import suppress

import numpy as np
import pytest
from playwright.sync_api import expect

import oneaway
from oneaway.errors import UnavailableError
from oneaway.files import digest_bytes
from oneaway.lexicon.store import SHIPPED, Lexicon
from oneaway.puzzle.readers import read_puzzles
from oneaway.puzzle.samples import sample_puzzles
from oneaway.web import site as builder
from oneaway.web.chunked_lexicon import ChunkedLexicon, split_lexicon
from oneaway.web.runtimes import NpmPackage, Wheel
from oneaway.web.worker_files import MissingFilesError

SOLVE = """async (boards) => {
  const { view } = await import(document.querySelector("script").src.replace("page.js", "backend.js"));
  return Promise.all(boards.map((cards) => view("solve", { cards })));
}"""
CACHED = "async () => (await (await caches.open((await caches.keys())[0])).keys()).map(({ url }) => url)"


def test_a_chunked_lexicon_asks_for_only_the_rows_that_are_read(tmp_path):
    whole, chunks = split_lexicon(SHIPPED)
    for name, content in whole.items():
        (tmp_path / name).write_bytes(content)
    lexicon = ChunkedLexicon(tmp_path)
    entries = np.array([0, 1, len(lexicon.keys) - 1])
    with pytest.raises(MissingFilesError) as missing:
        lexicon.vectors(entries)
    assert len(missing.value.args) == 2
    for name in missing.value.args:
        lexicon.receive(name, chunks[name])
    assert np.array_equal(lexicon.vectors(entries), Lexicon().vectors(entries))
    for name in ("tags", "tag_starts", "relations", "keys"):
        assert np.array_equal(lexicon.array(name), Lexicon().array(name))


def test_without_npm_or_pip_a_registry_is_read_directly_and_checked(tmp_path, file_server, monkeypatch):
    with tarfile.open(fileobj=(content := io.BytesIO()), mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo("package/empty.js"))
    digest = digest_bytes([content.getvalue()])
    (tmp_path / "thing" / "-").mkdir(parents=True)
    (tmp_path / "thing" / "-" / "thing-1.0.tgz").write_bytes(content.getvalue())
    (tmp_path / "thing" / "index.html").write_text(f'<a href="-/thing-1.0.tgz#sha256={digest}">')
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr("oneaway.web.runtimes.find_spec", lambda name: None)
    with file_server(tmp_path) as registry:
        for name in ("npm_config_registry", "NPM_CONFIG_REGISTRY", "PIP_INDEX_URL"):
            monkeypatch.setenv(name, registry)
        with pytest.raises(UnavailableError, match="a different file"):
            NpmPackage("thing", "1.0", "0" * 64).files()
        assert NpmPackage("thing", "1.0", digest).files() == {"empty.js": b""}
        monkeypatch.setenv("ONEAWAY_CACHE", str(tmp_path / "another cache"))
        assert Wheel("thing", "1.0", digest).archive() == content.getvalue()
    assert Wheel("thing", "1.0", digest).archive() == content.getvalue()


def test_another_site_is_not_overwritten(cli, tmp_path):
    (tmp_path / "index.html").write_text("mine")
    assert (cli("site", tmp_path).code, (tmp_path / "index.html").read_text()) == (2, "mine")


@pytest.mark.slow
def test_the_site_can_be_installed_and_carries_its_licences(site):
    manifest = next(site.rglob("manifest.json"))
    described = json.loads(manifest.read_text())
    assert (manifest.parent / described["start_url"]).resolve() == site.resolve()
    assert all((manifest.parent / icon["src"]).is_file() for icon in described["icons"])
    licences = next(site.rglob("licences-*")).read_text(encoding="utf-8")
    assert all(name in licences for name in ("Mozilla Public", "NumPy Developers", "Apache", "WordNet"))


@pytest.mark.slow
def test_it_solves_as_python_does_and_updates_cleanly(
    site, new_profile, file_server, runtime_cache, tmp_path, monkeypatch, request
):
    hosted = shutil.copytree(site, tmp_path / "hosted")
    puzzles = sample_puzzles()[:5]
    with suppress(pytest.skip.Exception):
        puzzles += read_puzzles(request.getfixturevalue("shared_data") / "puzzles/spring-2026.json").puzzles[
            ::4
        ]
    boards = [puzzle.board().cards for puzzle in puzzles]
    with new_profile() as context:
        page = context.new_page()
        with file_server(hosted) as url:
            page.goto(url)
            for cards, solution in zip(boards, page.evaluate(SOLVE, boards), strict=True):
                native = sorted(group.words for group in oneaway.solve(cards).groups)
                assert sorted(group["words"] for group in solution["groups"]) == native
            expect(page.locator("#offline")).to_contain_text("works offline")
            old = page.evaluate("document.querySelector('script').src")

            static = shutil.copytree(builder.STATIC, tmp_path / "static")
            home = static / "index.html"
            home.write_bytes(home.read_bytes().replace(b"Stuck on", b"Version two of"))
            monkeypatch.setattr(builder, "STATIC", static)
            monkeypatch.setenv("ONEAWAY_CACHE", str(runtime_cache))
            builder.write_site(hosted)
            assert len(list(hosted.rglob("page.js"))) == 1
            page.evaluate("""async () => {
              const changed = new Promise((go) => (navigator.serviceWorker.oncontrollerchange = go));
              await (await navigator.serviceWorker.ready).update();
              await changed;
            }""")
        page.reload()
        expect(page.locator(".lead")).to_contain_text("Version two")
        page.get_by_role("button", name="Try an example").click()
        expect(page.locator("#outlook")).to_be_visible()
        for _ in range(100):
            if old not in page.evaluate(CACHED):
                return
            page.wait_for_timeout(200)
        pytest.fail("the old version's files were kept")
