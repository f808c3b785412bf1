"""How files pass between Python and python-worker.js."""

import json
from collections.abc import Mapping
from pathlib import Path

CODE = Path(__file__).parents[2]  # where the worker unpacks everything


class MissingFilesError(Exception):
    """Python in a browser cannot wait for a download: it names what to fetch, and is called again."""


def pack(files: Mapping[str, bytes]) -> bytes:
    """A line of JSON that lists each file's path and size, and then the files."""
    listing = json.dumps([[name, len(content)] for name, content in files.items()])
    return b"".join([listing.encode(), b"\n", *files.values()])
