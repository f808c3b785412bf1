"""Which puzzles a run is scored on."""

import datetime
from dataclasses import dataclass
from pathlib import Path

from oneaway.errors import InputError
from oneaway.lab.keys import canonical, content_key
from oneaway.puzzle.archive import fetch_archive
from oneaway.puzzle.puzzle import Puzzle
from oneaway.puzzle.readers import PuzzleSet, read_puzzles
from oneaway.puzzle.samples import SAMPLES_FILE

DEFAULT_SEED = 42
ARCHIVE, SAMPLES = "archive", "samples"


def load_puzzles(source: str, folder: Path = Path()) -> PuzzleSet:
    """A puzzle file in `folder`, or, where no file has that name, the `archive` or the `samples`."""
    path = folder / Path(source).expanduser()
    if source.lower() in (ARCHIVE, SAMPLES) and not path.is_file():
        return fetch_archive() if source.lower() == ARCHIVE else read_puzzles(SAMPLES_FILE)
    return read_puzzles(path)


@dataclass(frozen=True)
class Selection:
    """A span of dates, with both ends included, and a seeded sample of the puzzles in it."""

    first: datetime.date | None = None
    last: datetime.date | None = None
    sample: int | None = None
    seed: int = DEFAULT_SEED

    def __post_init__(self) -> None:
        if self.first and self.last and self.first > self.last:
            raise InputError(f"The dates are backwards: {self.first} is after {self.last}.")
        if self.sample is not None and self.sample < 1:
            raise InputError(f"A sample needs at least one puzzle, not {self.sample}.")
        if not 0 <= self.seed < 2**63:
            raise InputError(f"The seed must be from 0 to 2**63 - 1, not {self.seed}.")

    def pick(self, puzzles: list[Puzzle]) -> list[Puzzle]:
        """The chosen puzzles, canonical and by date. With one seed, a larger sample holds a smaller one."""
        puzzles = self.within_dates(puzzles)
        if self.sample is not None and self.sample < len(puzzles):
            drawn = sorted(range(len(puzzles)), key=lambda n: content_key([self.seed, puzzles[n].digest]))
            puzzles = [puzzles[n] for n in sorted(drawn[: self.sample])]
        return sorted(map(canonical, puzzles), key=lambda puzzle: puzzle.date or datetime.date.max)

    def within_dates(self, puzzles: list[Puzzle]) -> list[Puzzle]:
        if not (self.first or self.last):
            return puzzles
        dates = [puzzle.date for puzzle in puzzles if puzzle.date]
        if not dates:
            raise InputError("These puzzles have no dates, so they cannot be chosen by date.")
        first, last = self.first or datetime.date.min, self.last or datetime.date.max
        chosen = [puzzle for puzzle in puzzles if puzzle.date and first <= puzzle.date <= last]
        if not chosen:
            span = f"from {self.first or 'the start'} to {self.last or 'the end'}"
            raise InputError(f"No puzzle is dated {span}: they run from {min(dates)} to {max(dates)}.")
        return chosen

    def notes(self, found: PuzzleSet, chosen: int) -> list[str]:
        """What the user should know about puzzles that they might have expected."""
        notes = []
        if found.skipped:
            listed = " ".join(found.problems[:3]) + (" …" if found.skipped > 3 else "")
            notes.append(f"Skipped {found.skipped} of {found.skipped + len(found.puzzles)} puzzles. {listed}")
        if (self.first or self.last) and (undated := sum(not puzzle.date for puzzle in found.puzzles)):
            notes.append(f"Left out {undated} puzzles that have no date.")
        if self.sample and self.sample > chosen:
            notes.append(f"You asked for a sample of {self.sample}, but there are only {chosen} puzzles.")
        return notes
