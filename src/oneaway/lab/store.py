"""The run store: one SQLite file, in which every result is committed as it arrives."""

import json
import shutil
import sqlite3
import struct
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self, TypeVar

from oneaway.errors import InputError, UnavailableError
from oneaway.files import check_output
from oneaway.lab.cells import Run
from oneaway.lab.keys import puzzle_key
from oneaway.lab.store_rows import DAMAGE, parse_puzzle, parse_results, parse_run
from oneaway.lab.trial import PuzzleResult
from oneaway.puzzle.board import printable
from oneaway.puzzle.puzzle import Puzzle

APPLICATION_ID = int.from_bytes(b"1awy")

_SQLITE_MAGIC = b"SQLite format 3\0"
_WAIT_FOR_LOCK_SECONDS = 60
# A commit reaches the log at once. This often, the log is also flushed to disk and copied to the main file.
_CHECKPOINT_SECONDS = 2

_VERSION_1 = (
    """CREATE TABLE runs (
        key TEXT PRIMARY KEY, settings TEXT NOT NULL, options TEXT NOT NULL, model_facts TEXT NOT NULL,
        trained_from TEXT, trained_to TEXT)""",
    """CREATE TABLE puzzles (
        key TEXT PRIMARY KEY, id TEXT NOT NULL, date TEXT, answer TEXT NOT NULL)""",
    """CREATE TABLE results (
        run TEXT NOT NULL REFERENCES runs, puzzle TEXT NOT NULL REFERENCES puzzles,
        metrics TEXT NOT NULL, hits TEXT NOT NULL,
        grouping TEXT NOT NULL, probabilities TEXT NOT NULL, themes TEXT NOT NULL,
        seed INTEGER, code_version TEXT NOT NULL, created TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
        UNIQUE (run, puzzle))""",
    """CREATE TABLE missing (
        run TEXT NOT NULL REFERENCES runs, puzzle TEXT NOT NULL REFERENCES puzzles, reason TEXT,
        PRIMARY KEY (run, puzzle)) WITHOUT ROWID""",
    "CREATE TABLE knowledge_types (cards TEXT PRIMARY KEY, type TEXT NOT NULL) WITHOUT ROWID",
    f"PRAGMA application_id = {APPLICATION_ID}",
)
# Each takes a store to the next version, starting from an empty file.
_MIGRATIONS = (_VERSION_1, ("ALTER TABLE runs ADD COLUMN trained_on TEXT NOT NULL DEFAULT '[]'",))
FORMAT_VERSION = len(_MIGRATIONS)


Parsed = TypeVar("Parsed")


def _check_format(path: Path | None, application: int, version: int) -> None:
    if application != APPLICATION_ID:
        raise InputError(f"{path} is not a oneaway run store, so it was left as it is.")
    if version > FORMAT_VERSION:
        raise InputError(
            f"{path} has store format {version}, but this release reads up to {FORMAT_VERSION}; "
            "upgrade oneaway to open it."
        )


def _check_header(path: Path, read_only: bool) -> None:
    """Judge the file by its first bytes, because SQLite may write to a file that it merely opens."""
    try:
        with path.open("rb") as file:
            header = file.read(100)
    except FileNotFoundError:
        if read_only:
            raise InputError(f"There is no run store at {path}; `oneaway grid` makes one.") from None
        return
    except OSError as error:
        raise InputError(f"Cannot open {path}: {error.strerror}.") from None
    if header:
        is_sqlite = len(header) == 100 and header.startswith(_SQLITE_MAGIC)
        version, _, application = struct.unpack_from(">iii", header, 60) if is_sqlite else (0, 0, 0)
        _check_format(path, application, version)


def is_writable(path: Path) -> bool:
    try:
        check_output(path)
    except InputError:
        return False
    return True


def _copy(path: Path, folder: Path) -> Path:
    """The store and its log, if a killed run left one."""
    for ending in ("", "-wal"):
        if (part := Path(f"{path.resolve()}{ending}")).exists():
            shutil.copyfile(part, folder / f"copy{ending}")
    return folder / "copy"


def _connect(path: Path | None) -> "closing[sqlite3.Connection]":
    name = path.absolute() if path else ":memory:"
    return closing(sqlite3.connect(name, timeout=_WAIT_FOR_LOCK_SECONDS, isolation_level=None))


class Store:
    """Safe to use from several processes at once. With no path it lives in memory.

    With `read_only`, the file keeps its format version, and may be one that cannot be written.
    """

    def __init__(self, path: Path | None = None, *, read_only: bool = False) -> None:
        self.path = path
        if path:
            _check_header(path, read_only)
        if not read_only:
            check_output(path)
        with self._explained(), ExitStack() as opened:
            if path and read_only and not is_writable(path):
                # SQLite writes beside a file even to read its log.
                path = _copy(path, Path(opened.enter_context(TemporaryDirectory())))
            self._db = opened.enter_context(_connect(path))
            if version := self._pragma("user_version"):
                _check_format(self.path, self._pragma("application_id"), version)
            if version < FORMAT_VERSION:
                if read_only:
                    original, self._db = self._db, opened.enter_context(_connect(None))
                    original.backup(self._db)
                self._migrate()
            if not read_only:
                self._use_log()
            self._opened = opened.pop_all()
        self._last_checkpoint = time.monotonic()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._opened.close()

    def _pragma(self, name: str) -> Any:
        return self._db.execute(f"PRAGMA {name}").fetchone()[0]

    def _migrate(self) -> None:
        with self._transaction():
            # Read again inside the lock, as another process may have been quicker.
            for version in range(self._pragma("user_version"), FORMAT_VERSION):
                for statement in (*_MIGRATIONS[version], f"PRAGMA user_version = {version + 1}"):
                    self._db.execute(statement)

    def _use_log(self) -> None:
        # SQLite does not wait for its lock here, as it does everywhere else.
        deadline = time.monotonic() + _WAIT_FOR_LOCK_SECONDS
        while True:
            try:
                self._db.execute("PRAGMA journal_mode = WAL")
                break
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
                time.sleep(0.05)
        self._db.execute("PRAGMA synchronous = NORMAL")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.OperationalError as error:
            raise UnavailableError(
                f"Cannot use the run store {self.path} ({error}); every result saved so far is kept."
            ) from None
        except sqlite3.DatabaseError as error:
            raise InputError(f"The run store {self.path} is damaged ({error}).") from None

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        with self._explained(), self._db:
            self._db.execute("BEGIN IMMEDIATE")
            yield

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Reads inside this see the store as it was at the first of them, whatever others write."""
        with self._explained(), self._db:
            self._db.execute("BEGIN")
            yield

    def _rows(self, query: str, *values: object) -> list[Any]:
        with self._explained():
            return self._db.execute(query, values).fetchall()

    def plan(self, runs: Iterable[Run], puzzles: Iterable[Puzzle]) -> None:
        """Note that each run is wanted on each canonical puzzle, so that a report can list the gaps."""
        by_key = {puzzle_key(puzzle): puzzle for puzzle in puzzles}
        with self._transaction():
            for key, puzzle in by_key.items():
                answer = json.dumps([[c.title, c.cards, c.level] for c in puzzle.groups])
                self._db.execute(
                    "INSERT INTO puzzles VALUES (?, ?, ?, ?)"
                    " ON CONFLICT (key) DO UPDATE SET date = coalesce(excluded.date, date)",
                    (key, puzzle.digest, puzzle.date and str(puzzle.date), answer),
                )
            for run in runs:
                run_key, period = run.key, run.training_period
                dates = map(str, period) if period else (None, None)
                self._db.execute(
                    "INSERT INTO runs VALUES (?, ?, ?, ?, ?, ?, ?)"
                    " ON CONFLICT (key) DO UPDATE SET trained_on = excluded.trained_on",
                    (
                        run_key,
                        *map(json.dumps, (run.settings, run.options, run.model_facts)),
                        *dates,
                        json.dumps(sorted(run.trained_on)),
                    ),
                )
                self._db.executemany(
                    "INSERT OR IGNORE INTO missing VALUES (?, ?, NULL)",
                    [(run_key, key) for key in by_key.keys() - self.done(run_key)],
                )

    def add(self, run: str, results: Mapping[str, PuzzleResult]) -> None:
        """Commit results by puzzle key. Where a run has a puzzle's result already, the first one stays."""
        with self._transaction():
            for puzzle, r in results.items():
                prediction = (r.grouping, json.dumps(r.probabilities), json.dumps(r.themes))
                self._db.execute(
                    "INSERT OR IGNORE INTO results VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, CURRENT_TIMESTAMP)",
                    (run, puzzle, json.dumps(r.metrics), r.hits, *prediction, r.seed, r.code_version),
                )
                self._db.execute("DELETE FROM missing WHERE run = ? AND puzzle = ?", (run, puzzle))
        if time.monotonic() - self._last_checkpoint > _CHECKPOINT_SECONDS:
            self._rows("PRAGMA wal_checkpoint(PASSIVE)")
            self._last_checkpoint = time.monotonic()

    def explain_missing(self, run: str, puzzle: str, reason: str | None) -> None:
        with self._transaction():
            self._db.execute(
                "UPDATE missing SET reason = ? WHERE run = ? AND puzzle = ?", (reason, run, puzzle)
            )

    def add_knowledge_types(self, types: Mapping[str, str]) -> None:
        """The knowledge type of groups, by the `cards_digest` of their four cards."""
        with self._transaction():
            self._db.executemany("INSERT OR REPLACE INTO knowledge_types VALUES (?, ?)", types.items())

    def done(self, run: str) -> set[str]:
        return {key for (key,) in self._rows("SELECT puzzle FROM results WHERE run = ?", run)}

    def count(self) -> int:
        return int(self._rows("SELECT count(*) FROM results")[0][0])

    def has(self, run: str, puzzle: str) -> bool:
        return bool(self._rows("SELECT 1 FROM results WHERE run = ? AND puzzle = ?", run, puzzle))

    def missing(self, run: str) -> dict[str, str | None]:
        """The puzzles that the run lacks, each with the reason if it was tried."""
        rows = self._rows("SELECT puzzle, reason FROM missing WHERE run = ?", run)
        return {puzzle: reason and printable(str(reason)) for puzzle, reason in rows}

    def puzzle_keys(self) -> set[str]:
        return {key for (key,) in self._rows("SELECT key FROM puzzles")}

    def runs(self) -> list[Run]:
        return self._parsed("runs", "*", lambda rows: [parse_run(*row) for row in rows])

    def puzzles(self) -> dict[str, Puzzle]:
        """Every puzzle by its key."""
        return self._parsed(
            "puzzles", "key, date, answer", lambda rows: {r[0]: parse_puzzle(*r[1:]) for r in rows}
        )

    def results(self, run: str) -> dict[str, PuzzleResult]:
        """A run's results by puzzle key, oldest first."""
        columns = "puzzle, metrics, hits, grouping, probabilities, themes, seed, code_version"
        return self._parsed("results", columns, parse_results, run)

    def knowledge_types(self) -> dict[str, str]:
        return {cards: str(kind) for cards, kind in self._rows("SELECT cards, type FROM knowledge_types")}

    def _parsed(self, table: str, columns: str, parse: Callable[[list[Any]], Parsed], *run: str) -> Parsed:
        """`parse` of a table's rows, or of one run's. If it fails, the error names the damaged row."""
        where = "WHERE run = ?" * len(run)
        rows = self._rows(f"SELECT rowid, {columns} FROM {table} {where} ORDER BY rowid", *run)
        try:
            return parse([row[1:] for row in rows])
        except DAMAGE:
            for number, *row in rows:
                try:
                    parse([row])
                except DAMAGE:
                    raise InputError(
                        f"The run store {self.path} is damaged at row {number} of its {table}. Remove that "
                        f'with the SQL "DELETE FROM {table} WHERE rowid = {number}", and run the study again.'
                    ) from None
            raise
