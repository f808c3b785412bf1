"""The role of each column of a bare table, going by its heading, its cells and the options."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from oneaway.stats.data import Floats
from oneaway.stats.inputs import headings
from oneaway.stats.inputs.cells import TEXT, read_figures, stacked, to_labels
from oneaway.stats.inputs.headings import is_metric, words
from oneaway.stats.inputs.options import Options, find_names
from oneaway.stats.inputs.sheets import Sheet
from oneaway.stats.table import codes_of, distinct

KEYS = ("item", "sample", "task", "run", "repeat", "fold", "step", "line")  # roles that say what a row is
_SAMPLED = 300


@dataclass
class Spread:
    """The columns that say how sure one column of scores is."""

    kind: str = ""
    width: str | None = None
    low: str | None = None
    high: str | None = None
    n: str | None = None


class Columns:
    """`roles` gives each heading a role of the vocabulary's, or score, spread, ignored or "" (unknown)."""

    def __init__(self, sheet: Sheet, options: Options) -> None:
        self.cells, self.options = sheet.cells, options
        self.labels = cache(self._labels)
        names = list(self.cells.columns)
        self.numbers = self._numbers(self.cells.iloc[:: max(len(self.cells) // _SAMPLED, 1)])
        if unseen := [name for name, own in self.numbers.items() if not len(own)]:
            self.numbers = {name: own for name, own in self.numbers.items() if len(own)} | self._numbers(
                self.cells[unseen]
            )

        self.models_asked = find_names(options.models, names, None)
        self.models_asked *= len(self.models_asked) > 1
        tasks_asked = [own.values for own in options.where if own.column == "task" and not own.excludes]
        self.asked = {
            *self.models_asked,
            *(name for own in (options.metrics, *tasks_asked) for name in find_names(own, names, None)),
        }
        self.asked &= self.numbers.keys()
        self.roles = {
            name: "score" if name in self.asked else self._role(name) for name in names
        } | sheet.roles
        for name in find_names(
            [
                options.cluster or "",
                options.by or "",
                *sheet.filtered,
                *(own.column for own in options.where),
            ],
            names,
            None,
        ):
            self.roles[name] = "" if self.roles[name] == "score" else self.roles[name]
        given = {
            "ignored": options.ignore,
            "item": options.item,
            "run": [options.runs or ""],
            "truth": [options.label or ""],
        }
        for role, wanted in (given | {"model": options.model_column}).items():
            self.roles |= dict.fromkeys(find_names(wanted, names, None if role == "item" else "column"), role)
            self.asked |= set(find_names(wanted, names, None))
        self._find_scores_among_labels()
        self.spreads = self._find_spreads()
        self._find_labels_among_scores()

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
        if role == "condition" and words(name)[0] == "split" and self.is_whole(name):
            return "fold"
        counts = role in ("item", "sample", "task", "run", "repeat", "fold", "count", "index", "metric")
        is_first = name == self.cells.columns[0] and role in ("item", "task", "index")
        return (
            "score"
            if not role
            or words(name) == ("reference",)
            or (counts and not self.is_whole(name) and not is_first)
            else role
        )

    def _find_scores_among_labels(self) -> None:
        """In `item, baseline, dropout` the last column is a model, whatever its heading usually means."""
        scores, keys = self.with_role("score"), self.with_role(*KEYS)
        if (
            any(map(is_metric, scores))
            or not scores
            or any(name not in self.numbers for name in self.with_role("model"))
        ):
            return
        if keys and distinct(map(self.labels, keys)) < len(self.cells):
            return
        if len(scores) == 1 and not self.options.label:
            self.roles |= {
                name: "score"
                for name in self.with_role("truth")
                if name in ("y", "Y") and name in self.numbers
            }
        peers = np.concatenate([self.numbers[name] for name in scores])
        for name in self.with_role("model", "condition", *["about"] * (len(scores) == 1)):
            if (
                name in self.numbers
                and name not in self.asked
                and len(own := self.numbers[name])
                and len(peers)
            ):
                alike = peers.min() - np.ptp(peers) <= np.median(own) <= peers.max() + np.ptp(peers)
                varied = 2 * len(set(own)) > len(set(self.numbers[scores[0]])) and self.is_whole(
                    name
                ) == self.is_whole(scores[0])
                if self.roles[name] == "model" or (
                    varied and (alike or len(scores) == 1) and (keys or len(scores) == 1)
                ):
                    self.roles[name] = "score"

    def _find_spreads(self) -> dict[str, Spread]:
        """Match `acc_stderr` to the score whose heading is most like it, or else to the one before it."""
        order = {name: place for place, name in enumerate(self.roles)}
        found = {
            name: own
            for name in self.with_role("score", "", "about")
            if name not in self.asked and (own := headings.companion(name))
        }
        has_keys = any(
            len(self.values(name)) > 1
            for name in self.with_role(*KEYS, "index")
            if name in self.numbers or self.roles[name] != "index"
        )
        by_rows = bool(self.with_role("model")) or (not has_keys and len(self.numbers) < len(order))
        counts = [
            name
            for name in self.with_role("score")
            if self.is_whole(name) and words(name)[-1:] in (("n",), ("count",)) and name not in self.asked
        ]
        spreads = {
            name: Spread(headings.spread_kind(name))
            for name in self.with_role("score")
            if name not in counts and (name not in found or found[name][1])
        }
        spelt = {
            name: set(words(name.lower().replace("length_controlled", "lc"))) | set(words(name))
            for name in spreads
        }  # AlpacaEval uses both
        for name, (kind, stem, stem_first) in found.items():
            is_bound, vague = (
                kind in ("low", "high"),
                not re.search(r"(?i)std|ci|bound|dev|error|±|.lower|.upper", name),
            )
            owners = [
                own
                for own in spreads
                if own != name and own not in found and (stem <= spelt[own] or (is_bound and by_rows))
            ]
            if (
                not owners
                or (not by_rows and vague and is_bound)
                or (not by_rows and not stem and len(spreads) > 1 and not is_bound)
            ):
                continue
            extra = {
                own: len(spelt[own] - stem - {"mean", "avg"}) if stem else not spelt[own] <= {"mean", "avg"}
                for own in owners
            }
            owner = min(
                owners,
                key=lambda own: (
                    not stem <= spelt[own],
                    headings.is_cost(own) and not stem,
                    extra[own],
                    order[own] > order[name],
                    abs(order[own] - order[name]),
                ),
            )
            if is_bound:
                fits = (self.typical(name) - self.typical(owner)) * (1 if kind == "high" else -1) * np.sign(
                    np.median(self.numbers[owner]) if len(self.numbers[owner]) else 1
                ) >= 0
            else:  # SE-ResNet beside ResNet is a model
                fits = (
                    not vague
                    or (by_rows and stem_first)
                    or "mean" in spelt[owner]
                    or self.typical(name) < self.typical(owner) / 2
                )
            if fits and (name in self.numbers or kind == "ci"):
                self.roles[name], spread = "spread", spreads[owner]
                if is_bound:
                    setattr(spread, kind, name)
                    spread.kind = spread.kind if spread.width else headings.interval_kind(name)
                elif not spread.width or kind == "se" or spread.kind == "var":
                    spread.width, spread.kind = (
                        name,
                        headings.interval_kind(name) if kind == "ci" else kind or spread.kind,
                    )
        for name in (*self.with_role("count"), *counts):
            stem = set(words(name)[:-1]) if name in counts else set()
            for owner in (
                own
                for own in spreads
                if stem <= spelt[own] and (stem or not spreads[own].n or name.lower() == "n")
            ):
                self.roles[name], spreads[owner].n = "count", name
        return defaultdict(Spread, spreads)

    def _find_labels_among_scores(self) -> None:
        """Numbers under an unknown heading that count rows, or that are set alike for every model."""
        scores, models, keys = self.with_role("score"), self.with_role("model"), self.with_role(*KEYS)
        doubtful = [
            name
            for name in scores
            if name not in self.asked and not is_metric(name) and len(self.numbers[name])
        ]
        repeating = models and distinct(map(self.labels, models)) < len(self.cells)
        whole = {name for name in scores if self.is_whole(name) and self.numbers[name].max(initial=0) > 1}
        for name in doubtful if 1 < len(scores) < 1000 else ():
            if re.fullmatch(r"(?i)true|false|yes|no|[✓✗✅❌]", str(self.cells[name].iloc[0])):
                is_label = any(not self.is_whole(own) for own in scores)
            elif repeating and (len(scores) < 5 or self.is_whole(name)):
                table = (
                    pd.crosstab(self.labels(name), self.labels(models[0]))
                    if len(self.values(name)) <= len(self.cells) / 2
                    else None
                )
                is_label = table is not None and bool((table.nunique(axis=1) == 1).all())
            elif (
                not models
                and keys
                and len(self.cells)
                == (each := distinct(map(self.labels, keys))) * len(self.values(name))
                > each
            ):
                is_label = distinct(map(self.labels, [*keys, name])) == len(self.cells) and len(scores) > 2
            else:
                is_label = (
                    name in whole
                    and not (models or self.with_role("truth"))
                    and self._counts_rows(name, scores, whole)
                )
            if is_label and len(self.with_role("score")) > 1:
                self.roles[name] = ""

    def _counts_rows(self, name: str, scores: list[str], whole: set[str]) -> bool:
        values, times = np.unique(read_figures(self.cells[name]).values, return_counts=True)
        others = [own for own in scores if own != name]
        leads = name == next(own for own in self.roles if not headings.is_unnamed(own))
        if len(values) < 3 or np.ptp(times):
            return False
        if values[0] in (0, 1) and (np.diff(values) == 1).all():
            # Scores of 1, 2, 3… are still scores if they face one other such column, or one that counts too.
            alike = whole.intersection(others)
            return not alike or (
                leads
                and len(others) > 1
                and all(len(set(self.numbers[own])) != len(set(self.numbers[name])) for own in alike)
            )
        return (
            leads
            and len(others) > 1
            and times[0] == 1
            and values[-1] > 10 * max(np.abs(self.numbers[own]).max(initial=0) for own in others)
        )
