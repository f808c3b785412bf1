"""The static site: the page, with Pyodide, the game's Python and the lexicon as plain files."""

import gzip
import io
import json
import os
import re
from html import escape
from pathlib import Path
from urllib.parse import urlsplit

import oneaway
from oneaway.errors import InputError, UnavailableError
from oneaway.files import digest_bytes, write_output
from oneaway.lexicon.store import SHIPPED
from oneaway.puzzle.archive import ARCHIVE_URL
from oneaway.solvers.learned.weights import shipped_weights
from oneaway.web import runtimes
from oneaway.web.browser import LEXICON_FOLDER
from oneaway.web.chunked_lexicon import split_lexicon
from oneaway.web.licences import licence_text
from oneaway.web.page import STATIC, content_policy, settings_module
from oneaway.web.worker_files import pack

Files = dict[str, bytes]

# Every file in here is named by its content. The folder is ours, so old versions' files are deleted from it.
ASSETS = "oneaway-files"
_HASH_LENGTH = 12
_SOURCE = Path(oneaway.__file__).parent
_SERVER_ONLY = ("docs.html", "docs.js")
_NOT_FOR_THE_GAME = ("cli", "lab", "lm", "stats")
# numpy loads fft, polynomial, random and testing only on first use, and the game uses none of them.
_NOT_FOR_RUNNING = re.compile(
    r"/(tests|f2py|include|_pyinstaller|fft|polynomial|random|testing)/|\.dist-info/|\.(pyi|pxd|a)$"
)


def write_site(folder: Path) -> int:
    """Write or update the site, and return its size in bytes. Other files in the folder are left alone."""
    if (folder / "index.html").exists() and not (folder / ASSETS).is_dir():
        raise InputError(f"{folder} already holds another site's index.html; choose a new folder.")
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file; choose a new folder.")
    files = site_files()
    try:
        # The home page and the service worker come last, so that a folder being served is never half new.
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            write_output(folder / name, content)
        for path in sorted((folder / ASSETS).rglob("*"), reverse=True):
            if path.is_dir() and not any(path.iterdir()):
                path.rmdir()
            elif path.is_file() and path.relative_to(folder).as_posix() not in files:
                path.unlink()
    except OSError as error:
        raise UnavailableError(f"Cannot write the site to {folder}: {error.strerror}.") from None
    return sum(map(len, files.values()))


def site_files() -> Files:
    files: Files = {}

    def add_folder(name: str, contents: Files) -> str:
        parts = (part for inner, content in sorted(contents.items()) for part in (inner.encode(), content))
        path = f"{ASSETS}/{name}-{digest_bytes(parts, _HASH_LENGTH)}"
        files.update({f"{path}/{inner}": content for inner, content in contents.items()})
        return path

    def add_file(name: str, content: bytes) -> str:
        stem, _, suffix = name.partition(".")
        path = f"{ASSETS}/{stem}-{digest_bytes([content], _HASH_LENGTH)}.{suffix}"
        files[path] = content
        return path

    pyodide, (lexicon, chunks) = runtimes.PYODIDE.files(), split_lexicon(SHIPPED)
    packs = {
        "python": {n: pyodide[n] for n in ("pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json")},
        "rules": _own_code() | _for_running(runtimes.DATEUTIL),
        "numpy": _for_running(runtimes.NUMPY),
        "lexicon": {f"{LEXICON_FOLDER}/{name}": content for name, content in lexicon.items()},
    }
    # Compressed here, as a plain host would not.
    packed = {name: gzip.compress(pack(contents), 6, mtime=0) for name, contents in packs.items()}
    # Not .mjs, which some hosts send with the wrong type.
    scripts = {f"{name}.js": pyodide[f"{name}.mjs"] for name in ("pyodide", "pyodide.asm")}
    archive = os.environ.get("ONEAWAY_ARCHIVE_URL", ARCHIVE_URL)
    site = {
        "packs": {n: {"path": add_file(f"{n}.bin", data), "size": len(data)} for n, data in packed.items()},
        "pyodide": add_folder("pyodide", scripts),
        "chunks": add_folder("chunks", chunks),
        "archive": archive,
        "licences": add_file("licences.txt", licence_text().encode("utf-8-sig")),
    }
    reader = {name: add_file(name, runtimes.reader_file(name)) for name in runtimes.READER_FILES}
    page = {file.name: file.read_bytes() for file in STATIC.iterdir() if file.name not in _SERVER_ONLY}
    page |= {"settings.js": settings_module("../../", reader, site).encode(), **_home_screen_files()}
    app = add_folder("page", page)
    del files[f"{app}/index.html"]
    worker = files.pop(f"{app}/service-worker.js").decode()
    listing = f"const VERSION = {json.dumps(app)};\nconst FILES = {json.dumps(list(files))};\n"
    files["index.html"] = _home_page(page["index.html"].decode(), app, archive).encode()
    files["service-worker.js"] = (listing + worker).encode()
    return files


def _own_code() -> Files:
    paths = [
        *_SOURCE.rglob("*.py"),
        *_SOURCE.glob("puzzle/*.json"),
        *_SOURCE.glob("play/*.txt"),
        shipped_weights("instant"),
    ]
    return {
        path.relative_to(_SOURCE.parent).as_posix(): path.read_bytes()
        for path in sorted(paths)
        if path.relative_to(_SOURCE).parts[0] not in _NOT_FOR_THE_GAME
    }


def _for_running(wheel: runtimes.Wheel) -> Files:
    return {name: content for name, content in wheel.files().items() if not _NOT_FOR_RUNNING.search(name)}


def _home_screen_files() -> Files:
    sizes = (180, 192, 512)
    manifest = {
        "name": "oneaway",
        "description": "Hints for Connections, without the answer.",
        "start_url": "../../",
        "scope": "../../",
        "display": "standalone",
        "background_color": "#ffffff",
        "icons": [
            {"src": f"icon-{size}.png", "sizes": f"{size}x{size}", "type": "image/png", "purpose": purpose}
            for size in sizes[1:]
            for purpose in ("any", "maskable")
        ],
    }
    return {"manifest.json": json.dumps(manifest).encode(), **{f"icon-{n}.png": _icon(n) for n in sizes}}


def _icon(size: int) -> bytes:
    """icon.svg's four shapes as a PNG, which home screens need, with room for a phone to round it off."""
    from PIL import Image, ImageDraw

    picture = Image.new("RGB", (1024, 1024), "white")
    colours = re.findall(r'fill="(#\w+)"', (STATIC / "icon.svg").read_text(encoding="utf-8"))
    for at, colour in enumerate(colours):
        x, y = 222 + 310 * (at % 2), 222 + 310 * (at // 2)
        radius = 135 if colour == colours[-1] else 58
        ImageDraw.Draw(picture).rounded_rectangle((x, y, x + 270, y + 270), radius, colour)
    picture.resize((size, size), Image.Resampling.LANCZOS).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def _home_page(html: str, app: str, archive: str) -> str:
    host = urlsplit(archive)
    policy = content_policy(f"{host.scheme}://{host.netloc}")
    head = (
        f'<meta http-equiv="Content-Security-Policy" content="{escape(policy)}">\n'
        f'  <link rel="manifest" href="{app}/manifest.json">\n'
        f'  <link rel="apple-touch-icon" href="{app}/icon-180.png">\n  <title>'
    )
    return html.replace('"static/', f'"{app}/').replace("<title>", head)
