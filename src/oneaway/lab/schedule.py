"""The order of work: model by model, with cells that share judgements side by side."""

from collections import Counter, deque
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field

from oneaway.lab.cells import Cell, Failure, ModelKey
from oneaway.lab.keys import puzzle_key
from oneaway.lab.levels import add_levels_to_results
from oneaway.lab.store import Store
from oneaway.lab.trial import PuzzleResult
from oneaway.puzzle.puzzle import Puzzle

# A cell that fails on this many puzzles in a row is left until the next run.
FAILURES_IN_A_ROW = 3
# Stored before each attempt and replaced by its outcome, so it stays only if the process dies.
UNFINISHED = "Started but not finished: it is still running, or it was killed, perhaps for lack of memory."


@dataclass(frozen=True)
class Job:
    """One puzzle, for cells that share their judgements of it and so belong on one machine."""

    cells: tuple[Cell, ...]
    puzzle: Puzzle
    key: str


@dataclass
class Tally:
    """How far a schedule has come, in results (one cell on one puzzle)."""

    stored: int = 0  # found in the store at the start
    to_do: int = 0
    finished: int = 0
    failed: int = 0  # including those not tried because their cell was given up
    failures: dict[Cell, Failure] = field(default_factory=dict)


class Schedule:
    """Hands out the jobs that the store lacks, and commits each outcome. Workers never touch the store."""

    def __init__(
        self,
        store: Store,
        cells: Sequence[Cell],
        puzzles: Sequence[Puzzle],
        on_progress: Callable[[Tally, Cell], None] = lambda tally, cell: None,
    ) -> None:
        self.store, self.tally, self._on_progress = store, Tally(), on_progress
        self._keys = {cell: cell.run.key for cell in cells}
        self._streaks: Counter[Cell] = Counter()
        self._started: set[tuple[Cell, str]] = set()
        store.plan([cell.run for cell in cells], puzzles)
        add_levels_to_results(store, [cell.run for cell in cells], puzzles)
        self._queues = self._order(cells, {puzzle_key(puzzle): puzzle for puzzle in puzzles})

    def _order(self, cells: Sequence[Cell], puzzles: dict[str, Puzzle]) -> dict[ModelKey, deque[Job]]:
        missing = {cell: self.store.missing(self._keys[cell]) for cell in cells}
        families: dict[object, list[Cell]] = {}
        for cell in cells:
            families.setdefault(cell.judgements, []).append(cell)
        jobs: dict[ModelKey, list[Job]] = {}
        for family in families.values():
            for key, puzzle in puzzles.items():
                if lacking := tuple(cell for cell in family if key in missing[cell]):
                    jobs.setdefault(family[0].model, []).append(Job(lacking, puzzle, key))
                    self.tally.to_do += len(lacking)
        self.tally.stored = len(cells) * len(puzzles) - self.tally.to_do

        # What failed or died last time goes last, where it cannot hold up the rest.
        def went_wrong(job: Job) -> bool:
            return any(missing[cell][job.key] for cell in job.cells)

        models = sorted(jobs, key=lambda model: any(map(went_wrong, jobs[model])))
        return {model: deque(sorted(jobs[model], key=went_wrong)) for model in models}

    @property
    def waiting(self) -> list[Cell]:
        """A cell for each model that has work left."""
        return [queue[0].cells[0] for queue in self._queues.values() if queue]

    def take(self, loaded: ModelKey | None = None, elsewhere: Collection[ModelKey | None] = ()) -> Job | None:
        """The next job: for the model that is `loaded` if it has any, else for one not loaded `elsewhere`."""
        while models := [model for model, queue in self._queues.items() if queue]:
            model = min(models, key=lambda model: (model != loaded, model in elsewhere))
            job = self._queues[model].popleft()
            if cells := tuple(cell for cell in job.cells if self._start(cell, job.key)):
                return Job(cells, job.puzzle, job.key)
        return None

    def _start(self, cell: Cell, puzzle: str) -> bool:
        if self._streaks[cell] >= FAILURES_IN_A_ROW:
            self.tally.failed += 1
        elif cell.failure:
            self.record(cell, puzzle, cell.failure)
        elif self.store.has(self._keys[cell], puzzle):  # another process has done it meanwhile
            self.tally.finished += 1
        else:
            self._started.add((cell, puzzle))
            self.store.explain_missing(self._keys[cell], puzzle, UNFINISHED)
            return True
        return False

    def put_back(self, job: Job) -> None:
        """Hand the job out again, as when its worker has died."""
        self._queues[job.cells[0].model].appendleft(job)

    def record(self, cell: Cell, puzzle: str, outcome: PuzzleResult | Failure) -> None:
        if isinstance(outcome, Failure):
            self.store.explain_missing(self._keys[cell], puzzle, outcome.reason)
            self.tally.failures.setdefault(cell, outcome)
            self.tally.failed += 1
            self._streaks[cell] += 1
        else:
            self.store.add(self._keys[cell], {puzzle: outcome})
            self.tally.finished += 1
            self._streaks[cell] = 0
        self._started.discard((cell, puzzle))
        self._on_progress(self.tally, cell)

    def withdraw(self) -> None:
        """After Ctrl-C, unmark the attempts that were under way: nothing went wrong with them."""
        for cell, puzzle in self._started:
            self.store.explain_missing(self._keys[cell], puzzle, None)
