"""A run store, loaded as one row of scores per run and one column per puzzle."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from oneaway.errors import InputError
from oneaway.lab import published
from oneaway.lab.cells import Run
from oneaway.lab.keys import content_key, renumbering
from oneaway.lab.metrics import Calibration, calibration, in_metric_order
from oneaway.lab.names import name_contains, name_runs
from oneaway.lab.store import Store
from oneaway.lab.trial import PuzzleResult, statements
from oneaway.puzzle.puzzle import COLOURS, Puzzle, cards_digest
from oneaway.search.groups import Floats

TRAINED_MARK = "†"
# Beyond this many results, themes would make the page too heavy.
MAX_THEMED_RESULTS = 20_000

Value = TypeVar("Value")

_CREDIT = np.full(256, np.nan)
_CREDIT[list(b"01?")] = 0, 1, 0.5


@dataclass(frozen=True)
class Share:
    """How many of `n` groups of one kind were found."""

    mean: float
    n: int


@dataclass(frozen=True)
class Gap:
    """Puzzles that a run was meant to have and lacks."""

    name: str
    missing: int
    done: int
    reason: str

    @property
    def mark(self) -> str:
        return f"unfinished: {self.done:,} of {self.done + self.missing:,}"


@dataclass(frozen=True, eq=False)
class Entry:
    """A run's results. Those on puzzles that it was trained on form a second entry, marked `trained`."""

    name: str
    run: Run
    trained: bool
    gap: Gap | None
    scores: dict[str, Floats]  # by metric: a value for each of the study's puzzles, or NaN
    by_colour: dict[str, Share]
    by_knowledge: dict[str, Share]
    calibration: Calibration | None
    # For each of the study's puzzles: "grouping|percentages|themes", or "" where there is no prediction.
    predictions: list[str]

    def has(self, metric: str) -> NDArray[np.bool_]:
        return ~np.isnan(self.scores.get(metric, np.full(len(self.predictions), np.nan)))

    @property
    def share_done(self) -> float:
        return self.gap.done / (self.gap.done + self.gap.missing) if self.gap else 1

    @property
    def marked_name(self) -> str:
        return f"{self.name} ({self.gap.mark})" if self.gap else self.name

    def typical_seconds(self, puzzles: NDArray[np.bool_]) -> float | None:
        """The median, which a slow first puzzle does not move."""
        timed = self.has("seconds") & puzzles
        return float(np.median(self.scores["seconds"][timed])) if timed.any() else None


@dataclass(frozen=True)
class StoreScores:
    ids: list[str]
    puzzles: list[Puzzle]
    entries: list[Entry]
    gaps: list[Gap]
    code_versions: list[str]
    notes: list[str]

    @property
    def run_count(self) -> int:
        return len({entry.run.key for entry in self.entries})

    @property
    def puzzle_count(self) -> int:
        return int(np.any([entry.has("groups") for entry in self.entries], axis=0).sum())

    @cached_property
    def metrics(self) -> list[str]:
        return in_metric_order(name for entry in self.entries for name in entry.scores)


class _Columns:
    """The study's puzzles. One can be stored in several versions, as when two files spell it differently."""

    def __init__(self, store: Store, runs: list[Run]) -> None:
        versions = store.puzzles()
        id_of = {key: puzzle.digest for key, puzzle in versions.items()}
        # The version to show is the one that says most.
        ranked = sorted(versions, key=lambda k: (bool(versions[k].date), versions[k].groups[0].level == 0))
        shown = {id_of[key]: versions[key] for key in ranked}
        self.ids = sorted(shown, key=lambda id: (str(shown[id].date or "undated"), id))
        self.puzzles = [shown[id] for id in self.ids]
        column_of = {id: column for column, id in enumerate(self.ids)}
        self.of_key = {key: column_of[id] for key, id in id_of.items()}

        known = store.knowledge_types()
        self.colours, self.knowledge, self.renumbering = {}, {}, {}
        for key, puzzle in versions.items():
            self.colours[key] = ["" if c.level is None else COLOURS[c.level] for c in puzzle.groups]
            self.knowledge[key] = [known.get(cards_digest(c.cards), "") for c in puzzle.groups]
            if puzzle is not shown[id_of[key]]:
                self.renumbering[key] = renumbering(puzzle, shown[id_of[key]])

        scored = {key for run in runs if run.published for key in store.done(run.key)}
        self.published = {column for key, column in self.of_key.items() if key in scored}

    def known(self, by_key: dict[str, Value]) -> dict[str, Value]:
        """Without any puzzle that was removed from the store as damaged."""
        return {key: value for key, value in by_key.items() if key in self.of_key}

    def is_dated(self, column: int) -> bool:
        return bool(self.puzzles[column].date) or column in self.published

    def trained_on(self, run: Run, column: int) -> bool:
        return run.has_seen(self.puzzles[column], published.PERIOD if column in self.published else None)


def _shares(credit: Floats, kinds: list[list[str]]) -> dict[str, Share]:
    """Mean credit by kind. Both have a row per result and a column per group; the kind "" is unknown."""
    labels = np.array(kinds)
    found = {
        kind: credit[(labels == kind) & ~np.isnan(credit)] for kind in np.unique(labels).tolist() if kind
    }
    return {kind: Share(float(values.mean()), len(values)) for kind, values in found.items() if len(values)}


def _prediction(result: PuzzleResult, digits: dict[int, int] | None, themed: bool) -> str:
    grouping = result.grouping.translate(digits) if digits else result.grouping
    percentages = " ".join(["" if p is None else str(round(p * 100)) for p in result.probabilities])
    themes = "\n".join(" ".join((theme or "").split()) for theme in result.themes) if themed else ""
    return f"{grouping}|{percentages}|{themes}"


def _entry(
    name: str,
    run: Run,
    trained: bool,
    gap: Gap | None,
    results: dict[str, PuzzleResult],
    columns: _Columns,
    themed: bool,
) -> Entry:
    places = [columns.of_key[key] for key in results]
    scores = {}
    for metric in set().union(*(result.metrics for result in results.values())):
        scores[metric] = np.full(len(columns.ids), np.nan)
        scores[metric][places] = [result.metrics.get(metric, np.nan) for result in results.values()]
    hits = "".join(result.hits.ljust(4) for result in results.values()).encode()
    credit = _CREDIT[np.frombuffer(hits, np.uint8)].reshape(-1, 4)
    stated = [pair for r in results.values() for pair in statements(r.grouping, r.probabilities)]
    predictions = [""] * len(columns.ids)
    if not run.published:
        for place, (key, result) in zip(places, results.items(), strict=True):
            predictions[place] = _prediction(result, columns.renumbering.get(key), themed)
    return Entry(
        f"{name} {TRAINED_MARK}" if trained else name,
        run,
        trained,
        gap,
        scores,
        by_colour=_shares(credit, [columns.colours[key] for key in results]),
        by_knowledge=_shares(credit, [columns.knowledge[key] for key in results]),
        calibration=calibration([p for p, _ in stated], [right for _, right in stated]),
        predictions=predictions,
    )


def _gap(store: Store, name: str, run: Run, columns: _Columns, done: Collection[int]) -> Gap | None:
    """A result on any version of a puzzle counts."""
    missing = {columns.of_key[key]: reason for key, reason in columns.known(store.missing(run.key)).items()}
    reasons = [reason for column, reason in missing.items() if column not in done]
    usual = Counter(filter(None, reasons)).most_common(1)
    return Gap(name, len(reasons), len(done), usual[0][0] if usual else "Not run yet.") if reasons else None


def _current_runs(store: Store) -> list[Run]:
    """Leaves out a run with no results whose options have since made another, as once a model is found."""
    runs = store.runs()
    newest = {content_key(run.options): run for run in runs}
    return [run for run in runs if newest[content_key(run.options)] is run or store.done(run.key)]


def _named_runs(runs: list[Run], only: Sequence[str]) -> dict[str, Run]:
    named = dict(zip(name_runs(runs), runs, strict=True))
    for text in only:
        if not any(name_contains(name, text) for name in named):
            raise InputError(f"No run has {text} in its name.")
    return {n: run for n, run in named.items() if any(name_contains(n, t) for t in only or [""])}


def load_scores(store: Store, only: Sequence[str] = ()) -> StoreScores:
    """The runs whose names contain any of `only`, or all. They are read one at a time, to save memory."""
    with store.snapshot():
        runs = _current_runs(store)
        columns = _Columns(store, runs)
        themed = store.count() <= MAX_THEMED_RESULTS
        entries, gaps, versions, unchecked = [], [], set[str](), []
        for name, run in _named_runs(runs, only).items():
            stored = columns.known(store.results(run.key))
            # Of several versions of a puzzle, the newest result counts.
            newest = {columns.of_key[key]: key for key in stored}
            seen = {column for column in newest if columns.trained_on(run, column)}
            if gap := _gap(store, name, run, columns, newest.keys()):
                gaps.append(gap)
            for trained, part in ((False, newest.keys() - seen), (True, seen)):
                if results := {newest[column]: stored[newest[column]] for column in sorted(part)}:
                    entries.append(_entry(name, run, trained, gap, results, columns, themed))
            if run.training_period and not run.trained_on and not all(map(columns.is_dated, newest)):
                unchecked.append(name)
            if not run.published:
                versions.update(result.code_version for result in stored.values())
    if not entries:
        cause = f" {gaps[0].name}: {gaps[0].reason}" if gaps else ""
        raise InputError(f"{store.path} has no results yet.{cause}")
    notes = [
        f"{name} lists only the dates of its training puzzles, so undated puzzles count as unseen."
        for name in unchecked
    ]
    return StoreScores(columns.ids, columns.puzzles, entries, gaps, sorted(versions), notes)
