"""Solvers that judge pairs against those that write the answer, with the model, bits and shots equal."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import geometric_mean

import numpy as np

from oneaway import stats
from oneaway.lab.names import plain_name
from oneaway.lab.report.comparisons import compare_scores
from oneaway.lab.report.scores import Entry
from oneaway.search.groups import Floats

_MATCHED_ON = ("model", "bits", "shots", "base_url", "revision")


@dataclass(frozen=True)
class Match:
    """One setting's runs on each side, averaged over the `n` puzzles that both sides have."""

    model: str
    bits: int | None
    shots: int | None
    runs: tuple[int, int]
    n: int
    structured: float
    generative: float
    time_ratio: float | None  # structured ÷ generative


@dataclass(frozen=True)
class Contest:
    solver: str
    baseline: str
    matches: list[Match]
    gain: stats.Pair | None  # structured − generative
    time_ratio: float | None


def _mean(rows: Sequence[Floats]) -> Floats:
    """For each puzzle, over the rows that have it."""
    counts = (~np.isnan(rows)).sum(axis=0)
    means: Floats = np.nansum(rows, axis=0) / np.where(counts, counts, np.nan)
    return means


def _typical(values: Sequence[float | None]) -> float | None:
    known = [value for value in values if value]
    return geometric_mean(known) if known else None


def _contest(solver: str, baseline: str, by_method: dict[str, list[Entry]], metric: str) -> Contest | None:
    """Each run is averaged into its one setting, and the settings into one pair of scores per puzzle.

    So no run counts twice, however many it could be paired with, and no puzzle does either.
    """
    settings: dict[tuple[object, ...], dict[str, list[Entry]]] = {}
    for method in (solver, baseline):
        for entry in by_method[method]:
            setting = tuple(map(entry.run.settings.get, _MATCHED_ON))
            settings.setdefault(setting, {solver: [], baseline: []})[method].append(entry)

    matches, paired = [], []
    for sides in settings.values():
        if not all(sides.values()):
            continue
        scores = np.array([_mean([entry.scores[metric] for entry in side]) for side in sides.values()])
        shared = ~np.isnan(scores).any(axis=0)
        if shared.any():
            paired.append(np.where(shared, scores, np.nan))
            ours, theirs = (
                _typical([entry.typical_seconds(shared) for entry in side]) for side in sides.values()
            )
            stated = sides[solver][0].run.settings
            matches.append(
                Match(
                    plain_name(stated["model"]),
                    stated.get("bits"),
                    stated.get("shots"),
                    runs=(len(sides[solver]), len(sides[baseline])),
                    n=int(shared.sum()),
                    structured=float(scores[0, shared].mean()),
                    generative=float(scores[1, shared].mean()),
                    time_ratio=ours / theirs if ours and theirs else None,
                )
            )
    if not matches:
        return None
    tested = compare_scores(dict(zip((solver, baseline), _mean(paired), strict=True)), metric)
    matches.sort(key=lambda match: (match.model, match.bits or 0, match.shots or 0))
    gain = tested.pair(solver, baseline) if tested else None
    return Contest(solver, baseline, matches, gain, _typical([match.time_ratio for match in matches]))


def _method(entry: Entry) -> str:
    """Free and constrained writing are different methods, and are never averaged together."""
    settings = entry.run.settings
    decoding = settings.get("decoding", "free" if "invalid" in entry.scores else None)
    return plain_name(f"{settings['solver']} ({decoding})" if decoding else settings["solver"])


def contests(entries: Sequence[Entry], metric: str) -> list[Contest]:
    """One for each two methods that have runs to match. A method's kind shows in what it measures."""
    by_method: dict[str, list[Entry]] = {}
    for entry in entries:
        if "model" in entry.run.settings:
            by_method.setdefault(_method(entry), []).append(entry)
    judges, writers = (
        [m for m, runs in by_method.items() if measure in runs[0].scores]
        for measure in ("pair_auc", "invalid")
    )
    found = (
        _contest(judge, writer, by_method, metric)
        for judge in judges
        for writer in writers
        if judge != writer
    )
    return [contest for contest in found if contest]
