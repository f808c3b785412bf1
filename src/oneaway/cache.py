"""Where downloads and a model's work are kept."""

import json
import logging
import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from platformdirs import user_cache_path

from oneaway.errors import UnavailableError

log = logging.getLogger(__name__)

Value = TypeVar("Value")


def _location(name: str) -> Path:
    return Path(os.environ.get("ONEAWAY_CACHE") or user_cache_path("oneaway")) / name


def cache_folder(name: str) -> Path:
    """A folder in the user's cache (or under `$ONEAWAY_CACHE`), made if it is missing."""
    folder = _location(name)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UnavailableError(
            f"Cannot make {folder} ({error.strerror}); set ONEAWAY_CACHE to another folder."
        ) from None
    return folder


class CacheTable:
    """Text or bytes by key, in an SQLite file of the cache that threads and processes can share.

    A cache never stops the work. If the file is damaged, read-only or full, there is one warning, and
    what cannot be saved is kept in memory.
    """

    def __init__(self, file: str, table: str, key_column: str = "key", value_column: str = "value") -> None:
        self.path = _location(file)
        self._table, self._key, self._value = table, key_column, value_column
        self._unsaved: dict[str, str | bytes] = {}

    def missing(self, keys: Iterable[str]) -> set[str]:
        wanted = set(keys) - self._unsaved.keys()
        return wanted - self._select(wanted, "NULL").keys()

    def get(self, keys: Iterable[str], decode: Callable[[Any], Value]) -> dict[str, Value]:
        """The values that are there. One that `decode` cannot read is damaged, and counts as missing."""
        wanted, decoded = set(keys), {}
        unsaved = {key: self._unsaved[key] for key in wanted if key in self._unsaved}
        for key, value in (self._select(wanted, self._value) | unsaved).items():
            with suppress(ValueError, TypeError):
                decoded[key] = decode(value)
        return decoded

    def put(self, values: Mapping[str, str | bytes]) -> None:
        try:
            with self._database() as database:
                database.executemany(f"INSERT OR REPLACE INTO {self._table} VALUES (?, ?)", values.items())
        except (OSError, sqlite3.Error) as error:
            self._warn(error)
            self._unsaved |= values

    def _select(self, keys: set[str], column: str) -> dict[str, Any]:
        wanted = "SELECT value FROM json_each(?)"
        query = f"SELECT {self._key}, {column} FROM {self._table} WHERE {self._key} IN ({wanted})"
        try:
            with self._database() as database:
                return dict(database.execute(query, [json.dumps(sorted(keys))]))
        except (OSError, sqlite3.Error) as error:
            self._warn(error)
            return {}

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self.path, timeout=60)) as database, database:
            columns = f"{self._key} TEXT PRIMARY KEY, {self._value} BLOB"
            database.execute(f"CREATE TABLE IF NOT EXISTS {self._table} ({columns})")
            yield database

    def _warn(self, error: Exception) -> None:
        if self.path not in _warned_about:
            _warned_about.add(self.path)
            log.warning(
                "Cannot use the cache %s (%s), so new work is not saved. Delete it, or set ONEAWAY_CACHE.",
                self.path,
                getattr(error, "strerror", None) or error,
            )


_warned_about: set[Path] = set()
