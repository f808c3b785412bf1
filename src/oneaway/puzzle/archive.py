"""Real puzzles, downloaded into the user's cache."""

import datetime
import os
import sys
import time
from pathlib import Path

from oneaway.cache import cache_folder
from oneaway.errors import InputError, UnavailableError
from oneaway.files import write_output
from oneaway.puzzle.dates import parse_date
from oneaway.puzzle.puzzle import Puzzle
from oneaway.puzzle.readers import MAX_FILE_BYTES, PuzzleSet, parse_puzzles, read_puzzles

__all__ = ["download", "fetch_archive", "fetch_puzzle", "parse_date"]

# $ONEAWAY_NYT_URL and $ONEAWAY_ARCHIVE_URL replace these.
NYT_URL = "https://www.nytimes.com/svc/connections/v2"
ARCHIVE_URL = "https://raw.githubusercontent.com/Eyefyre/NYT-Connections-Answers/main/connections.json"

FIRST_PUZZLE = datetime.date(2023, 6, 12)
ARCHIVE_FRESH_SECONDS = 24 * 3600
TIMEOUT_SECONDS = 15


class NotFoundError(UnavailableError):
    """The server answered, and has no such file."""


def download(url: str, what: str) -> str:
    """The text at `url`. `what` names it in the error."""
    import httpx

    content = bytearray()
    try:
        with httpx.stream("GET", url, timeout=TIMEOUT_SECONDS, follow_redirects=True) as response:
            if not response.is_success:
                kind = NotFoundError if response.status_code == 404 else UnavailableError
                raise kind(f"Cannot download {what}: {url} answered with status {response.status_code}.")
            for chunk in response.iter_bytes():
                content += chunk
                if len(content) > MAX_FILE_BYTES:
                    raise UnavailableError(f"Cannot download {what}: {url} is far too large to be it.")
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise UnavailableError(f"Cannot download {what} from {url} ({error}); are you offline?") from None
    return content.decode("utf-8-sig", errors="replace")


def _cached(path: Path) -> PuzzleSet | None:
    try:
        return read_puzzles(path)
    except InputError:
        return None


def _refresh(path: Path, url: str, what: str) -> PuzzleSet:
    """Download and keep a file, but only once it has proved to hold puzzles."""
    text = download(url, what)
    try:
        found = parse_puzzles(text, url)
    except InputError as error:
        raise UnavailableError(str(error)) from None
    try:
        write_output(path, text)
    except (InputError, UnavailableError) as error:
        print(f"Could not cache {what}. {error}", file=sys.stderr)
    return found


def fetch_puzzle(date: datetime.date) -> Puzzle:
    """The NYT's puzzle of that day. It is downloaded once."""
    if date < FIRST_PUZZLE:
        raise InputError(f"There is no puzzle for {date}: the first was on {FIRST_PUZZLE}.")
    path = cache_folder("puzzles") / f"{date}.json"
    url = f"{os.environ.get('ONEAWAY_NYT_URL', NYT_URL).rstrip('/')}/{date}.json"
    try:
        return (_cached(path) or _refresh(path, url, f"the puzzle for {date}")).puzzles[0]
    except NotFoundError:
        raise InputError(f"The New York Times has no puzzle for {date}.") from None


def fetch_archive() -> PuzzleSet:
    """Eyefyre's archive of every puzzle so far: downloaded at most daily, and the old copy when offline."""
    path = cache_folder("puzzles") / "archive.json"
    cached = _cached(path)
    if cached and time.time() - path.stat().st_mtime < ARCHIVE_FRESH_SECONDS:
        return cached
    try:
        return _refresh(path, os.environ.get("ONEAWAY_ARCHIVE_URL", ARCHIVE_URL), "the puzzle archive")
    except UnavailableError as error:
        if not cached:
            raise
        print(f"{error} Using the copy downloaded earlier.", file=sys.stderr)
        return cached
