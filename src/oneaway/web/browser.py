"""What python-worker.js calls, inside Pyodide. Until `start_solver`, there is no numpy."""

import datetime
import importlib
import json
from typing import TYPE_CHECKING, Any

from oneaway.errors import InputError, UnavailableError
from oneaway.play.views import VIEWS
from oneaway.play.views.messages import from_json, to_json
from oneaway.puzzle.board import printable
from oneaway.puzzle.puzzle import Puzzle
from oneaway.puzzle.readers import parse_puzzles
from oneaway.web.worker_files import CODE, MissingFilesError

if TYPE_CHECKING:
    from oneaway.play.adviser import Adviser
    from oneaway.web.chunked_lexicon import ChunkedLexicon

LEXICON_FOLDER = "oneaway/web/lexicon"  # beside this file, once the worker has unpacked it


class _BrowserContext:
    def __init__(self) -> None:
        self.solver: tuple[Adviser, ChunkedLexicon] | None = None
        self.archive: dict[str, Any] | None = None  # each day's record, as yet unread
        self.archive_is_fresh = False

    def _solver(self) -> "tuple[Adviser, ChunkedLexicon]":
        if not self.solver:
            raise MissingFilesError("solver")
        return self.solver

    @property
    def adviser(self) -> "Adviser":
        return self._solver()[0]

    @property
    def lexicon(self) -> "ChunkedLexicon":
        return self._solver()[1]

    def puzzle_of(self, date: datetime.date) -> Puzzle:
        if self.archive is None:
            raise MissingFilesError("archive")
        if record := self.archive.get(date.isoformat()):
            return parse_puzzles(json.dumps(record), "the archive").puzzles[0]
        if not self.archive_is_fresh:
            raise MissingFilesError("fresh archive")
        if not self.archive:
            raise UnavailableError("The archive of puzzles cannot be read just now. Use a screenshot.")
        raise InputError(
            f"The public archive has no puzzle for {date}; it runs from {min(self.archive)} to "
            f"{max(self.archive)}. A web page cannot fetch one from the NYT, so use a screenshot."
        )


_context = _BrowserContext()


def call(name: str, request: str, again: bool) -> str:
    """JSON with the view's `result`, an `error`, or what it `needs` before it is called `again`."""
    _context.archive_is_fresh &= again
    outcome: dict[str, Any]
    try:
        view = VIEWS[name]
        outcome = {"result": view.function(_context, from_json(view.request_type, json.loads(request)))}
    except (InputError, UnavailableError) as error:
        outcome = {"error": printable(str(error))}
    except MissingFilesError as missing:
        outcome = {"needs": missing.args}
    except ModuleNotFoundError as error:
        if error.name != "numpy" or _context.solver:
            raise
        outcome = {"needs": ["solver"]}
    return json.dumps(outcome, default=to_json)


def start_solver() -> None:
    importlib.invalidate_caches()
    from oneaway.play.adviser import Adviser
    from oneaway.solvers.instant import InstantSolver
    from oneaway.web.chunked_lexicon import ChunkedLexicon

    lexicon = ChunkedLexicon(folder := CODE / LEXICON_FOLDER)
    for path in folder.iterdir():
        path.unlink()  # files live in memory too
    _context.solver = Adviser(InstantSolver(lexicon_object=lexicon)), lexicon


def receive_chunk(name: str, content: Any) -> None:
    """`content` is a JavaScript byte array."""
    _context.lexicon.receive(name, content.to_bytes())


def receive_archive(text: str, fresh: bool) -> None:
    """Only the day that is asked for is read in full, as reading every puzzle takes seconds."""
    try:
        _context.archive = {str(record["date"]): record for record in json.loads(text)}
    except (KeyError, TypeError, ValueError):
        _context.archive = {}
    _context.archive_is_fresh = fresh
