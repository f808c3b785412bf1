"""The role of each column of a bare table, going by its heading, its cells and the options."""

import re
from functools import cache

import numpy as np
import pandas as pd

from oneaway.stats.data import Floats
from oneaway.stats.inputs import headings
from oneaway.stats.inputs.cells import TEXT, read_figures, stacked, to_labels
from oneaway.stats.inputs.headings import is_metric, words
from oneaway.stats.inputs.options import Names, Options, find_names
from oneaway.stats.inputs.sheets import Sheet
from oneaway.stats.inputs.spreads import find_spreads
from oneaway.stats.table import codes_of, distinct

KEYS = ("item", "sample", "task", "run", "repeat", "fold", "step", "line")  # roles that say what a row is
MANY_COLUMNS = 1_000  # more than this are items, and need no closer look
_COUNTING = ("item", "sample", "task", "run", "repeat", "fold", "count", "index")
_SAMPLED = 300
_QUANTILE = re.compile(r"(25|50|75)%|[pq](25|50|75|90|95|99)")


class Columns:
    """`roles` gives each heading a role of the vocabulary's, or score, spread, ignored or "" (unknown)."""

    def __init__(self, sheet: Sheet, options: Options) -> None:
        self.cells, self.options, self.labels = sheet.cells, options, cache(self._labels)
        self.numbers = self._numbers(self.cells.iloc[:: len(self.cells) // _SAMPLED | 1])
        unseen = [name for name, own in self.numbers.items() if not len(own)]
        if unseen and len(self.cells) > _SAMPLED:
            self.numbers = {name: own for name, own in self.numbers.items() if len(own)}
            self.numbers |= self._numbers(self.cells[unseen])
        self.roles = {name: self._role(name) for name in self.cells.columns}
        self._follow_options(sheet)
        self._find_scores_among_labels()
        self.spreads = find_spreads(self.roles, self.numbers, self.asked, self._seems_by_rows())
        self._find_labels_among_scores()

    def named(self, *wanted: Names) -> list[str]:
        """The headings among these options' values."""
        return [name for own in wanted for name in find_names(own, list(self.cells.columns), None)]

    def _follow_options(self, sheet: Sheet) -> None:
        """`asked` are the columns whose role an option fixes."""
        options = self.options
        self.models_asked = self.named(options.models) if len(self.named(options.models)) > 1 else []
        tasks = [own.values for own in options.where if own.column == "task" and not own.excludes]
        self.asked = {*self.models_asked, *self.named(options.metrics, *tasks)} & self.numbers.keys()
        self.roles |= dict.fromkeys(self.asked, "score") | sheet.roles
        groupings = [options.cluster or "", options.by or "", *(own.column for own in options.where)]
        for name in self.named(groupings, sheet.filtered):
            self.roles[name] = "" if self.roles[name] == "score" else self.roles[name]
        for role, wanted in (
            ("ignored", options.ignore),
            ("item", self.named(options.item)),
            ("run", [options.runs or ""]),
            ("truth", [options.label or ""]),
            ("model", options.model_column),
        ):
            names = find_names(wanted, list(self.roles), "column")
            self.roles |= dict.fromkeys(names, role)
            self.asked.update(names)

    def with_role(self, *roles: str) -> list[str]:
        return [name for role in roles for name, own in self.roles.items() if own == role]

    def _labels(self, name: str) -> pd.Series:
        """The text of a merged cell stands once, for the empty cells below it too."""
        labels = pd.Series(to_labels(self.cells[name], ids=self.roles[name] != "model"))
        given = codes_of(labels)[labels.notna()]
        is_merged = (
            self.roles[name] in ("model", "task")
            and len(given) <= len(labels) * 0.6
            and labels.notna().iloc[0]
        )
        return labels.ffill() if is_merged and np.diff(given).all() else labels

    def values(self, name: str) -> list[str]:
        return list(self.labels(name).cat.categories)

    def is_empty(self, name: str) -> bool:
        return not len(self.numbers.get(name, [0])) and bool(self.cells[name].isna().all())

    def is_whole(self, name: str) -> bool:
        return name in self.numbers and not (self.numbers[name] % 1).any()

    def typical(self, name: str) -> float:
        return float(np.median(np.abs(self.numbers[name]))) if len(self.numbers.get(name, ())) else np.nan

    def _numbers(self, cells: pd.DataFrame) -> dict[str, Floats]:
        """The columns that hold mostly numbers. A stray word is an error later, not a vanished model."""
        text = stacked([column for _, column in cells.items()])
        figures = read_figures(text)
        misspelt, has_models = np.zeros(len(text), bool), "model" in map(headings.role, self.cells.columns)
        if figures.is_text.any():
            pattern = r"\W*\d+\.\d+[^\w.-]" + r"|[\d.]+ ?[a-zA-Z×]{1,3}$" * (not has_models)  # or with a unit
            may_be_scores = [
                name != self.cells.columns[0] and not headings.role(name) for name in cells.columns
            ]
            misspelt = text.astype(TEXT).fillna("").str.match(pattern).to_numpy(bool) & np.repeat(
                may_be_scores, len(cells)
            )
        values, wordy = (
            own.reshape(cells.shape[::-1]) for own in (figures.values, figures.is_text & ~misspelt)
        )
        counts = wordy.sum(axis=1) <= 2 * (~np.isnan(values)).sum(axis=1)
        return {
            name: own[~np.isnan(own)]
            for name, own, fits in zip(cells.columns, values, counts, strict=True)
            if fits
        }

    def _role(self, name: str) -> str:
        role = headings.role(name)
        if name.endswith(":") and name == self.cells.columns[0] and role == "model":
            return "task"  # as in `Estimators:`, it says what the other headings are
        if name not in self.numbers:
            if role in ("", "index", "task", "condition", "fold"):
                by_values = headings.role_of_values(self.cells[name].dropna().astype(str).unique()[:_SAMPLED])
                role = by_values if by_values and (by_values, role) != ("metric", "task") else role
            return "" if role == "count" or name == "y" else role
        if _QUANTILE.fullmatch(name) and {"mean", "std"} <= set(self.cells.columns):  # pandas' describe()
            return "about"
        if role == "condition" and words(name)[0] == "split" and self.is_whole(name):
            return "fold"
        is_first = name == self.cells.columns[0] and role in ("item", "task", "index")
        cannot_be = role in (*_COUNTING, "metric") and not self.is_whole(name) and not is_first
        return "score" if not role or cannot_be or words(name) == ("reference",) else role

    def count(self, *names: str) -> int:
        """Of the combinations of these labels."""
        return distinct(map(self.labels, names))

    def _seems_by_rows(self) -> bool:
        keys = [*self.with_role(*KEYS), *(name for name in self.with_role("index") if name in self.numbers)]
        return bool(self.with_role("model")) or (
            len(self.numbers) < len(self.roles) and self.count(*keys) == 1
        )

    def _find_scores_among_labels(self) -> None:
        """In `item, baseline, dropout` the last column is a model, whatever its heading usually means."""
        scores, keys = self.with_role("score"), self.with_role(*KEYS)
        has_models = any(name not in self.numbers for name in self.with_role("model"))
        if (
            not scores
            or has_models
            or any(map(is_metric, scores))
            or (keys and self.count(*keys) < len(self.cells))
        ):
            return
        peers, needs_a_rival = np.concatenate([self.numbers[name] for name in scores]), len(scores) == 1
        for name in self.with_role("model", "condition", *["about", "truth"] * needs_a_rival):
            own = self.numbers.get(name, peers[:0])
            if name in self.asked or not len(own) or not len(peers):
                continue
            is_varied = 2 * len(set(own)) > len(set(self.numbers[scores[0]])) and self.is_whole(
                name
            ) == self.is_whole(scores[0])
            is_alike = keys and peers.min() - np.ptp(peers) <= np.median(own) <= peers.max() + np.ptp(peers)
            is_model = self.roles[name] == "model" or name.lower() == "y"
            if is_model or (is_varied and (is_alike or needs_a_rival) and self.roles[name] != "truth"):
                self.roles[name] = "score"

    def _find_labels_among_scores(self) -> None:
        scores = self.with_role("score")
        for name in scores if len(scores) < MANY_COLUMNS else ():
            is_doubtful = name not in self.asked and not is_metric(name) and len(self.numbers[name])
            if is_doubtful and len(self.with_role("score")) > 1 and self._is_label(name, scores):
                self.roles[name] = ""

    def _is_label(self, name: str, scores: list[str]) -> bool:
        """Whether numbers under an unknown heading were set or counted, and not measured."""
        models, keys, height = self.with_role("model"), self.with_role(*KEYS), len(self.cells)
        if re.fullmatch(r"(?i)true|false|yes|no|[✓✗✅❌]", str(self.cells[name].iloc[0])):
            return not all(map(self.is_whole, scores))
        if models:  # a setting, which every model has with the same values
            if (
                self.count(*models) == height
                or (len(scores) > 4 and not self.is_whole(name))
                or self.count(name) > height / 2
            ):
                return False
            return bool((pd.crosstab(self.labels(name), self.labels(models[0])).nunique(axis=1) == 1).all())
        if keys and height > self.count(*keys) == height / self.count(name):  # or every data set
            return len(scores) > 2 and self.count(*keys, name) == height
        return not self.with_role("truth") and self._counts_rows(name, scores)

    def _counts_rows(self, name: str, scores: list[str]) -> bool:
        """Whether it counts 0, 1, 2… evenly, or leads with distinct whole numbers far above the rest."""

        def could_count(own: str) -> bool:
            return self.is_whole(own) and self.numbers[own].max(initial=0) > 1

        if not could_count(name):
            return False
        values, times = np.unique(read_figures(self.cells[name]).values, return_counts=True)
        others = [self.numbers[own] for own in scores if own != name]
        leads = len(others) > 1 and name == next(own for own in self.roles if not headings.is_unnamed(own))
        if len(values) < 3 or np.ptp(times):
            return False
        if values[0] in (0, 1) and (np.diff(values) == 1).all():
            # Scores of 1, 2, 3… are still scores if they face one other such column, or one that counts too.
            sizes = [len(set(self.numbers[own])) for own in scores if own != name and could_count(own)]
            return not sizes or (leads and len(set(self.numbers[name])) not in sizes)
        return bool(
            leads and times[0] == 1 and values[-1] > 10 * np.abs(np.concatenate(others)).max(initial=0)
        )
