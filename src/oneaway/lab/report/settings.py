"""Which of a solver's settings go with its score."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from oneaway import stats
from oneaway.lab.names import UNSTATED, option_names, shown_value, varies
from oneaway.lab.report.comparisons import Cohort, cohorts
from oneaway.lab.report.scores import Entry

LEAST_RUNS = 4
_ALWAYS = ("bits", "prompt", "shots")


@dataclass(frozen=True)
class SettingEffects:
    solver: str
    runs: int
    puzzles: int
    factors: stats.Factors


def _table(cohort: Cohort, metric: str) -> pd.DataFrame:
    """A row per run: its settings, and its mean on the puzzles that all the runs have."""
    runs = [entry.run for entry in cohort.entries]
    # One figure per model, which is counted from its weights or, before their download, read from its name.
    facts = {run.settings["model"]: run.model_facts for run in runs}
    table = pd.DataFrame(
        {
            "size (B)": [
                round((facts[run.settings["model"]].get("parameters") or np.nan) / 1e9, 3) for run in runs
            ],
            "family": [facts[run.settings["model"]].get("family") for run in runs],
            metric: [entry.scores[metric][cohort.shared].mean() for entry in cohort.entries],
        }
    )
    for name in option_names(runs):
        if name in _ALWAYS or (
            varies(name, runs) and all(name in run.settings or name in UNSTATED for run in runs)
        ):
            values = [run.settings.get(name) for run in runs]
            numeric = any(type(value) in (int, float) for value in values)
            table[name] = (
                values if numeric else [shown_value(run, name) or UNSTATED.get(name) for run in runs]
            )
    return table.dropna(axis="columns", how="all")


def setting_effects(entries: Sequence[Entry], metric: str) -> list[SettingEffects]:
    """For each language-model solver that has enough runs on common puzzles."""
    by_solver: dict[str, list[Entry]] = {}
    for entry in entries:
        if "model" in entry.run.settings:
            by_solver.setdefault(entry.run.settings["solver"], []).append(entry)
    found = []
    for solver, alike in sorted(by_solver.items(), key=lambda item: -len(item[1])):
        for cohort in cohorts(alike, metric, LEAST_RUNS)[:1]:
            table = _table(cohort, metric)
            try:
                factors = stats.factors(table, metric, columns=list(table.columns.drop(metric)))
            except stats.StatsError:  # every run scored the same, or no setting varies
                continue
            found.append(SettingEffects(solver, len(table), cohort.size, factors))
    return found
