"""The canonical table, which every reader fills and every analysis starts from."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from oneaway.stats.data import Floats, Ints
from oneaway.stats.errors import listing


class Omitted(NamedTuple):
    """Something in the input that the result does not use."""

    noun: str  # such as column or model; or, with no name, the whole description
    name: str | None = None
    why: str = ""

    def __str__(self) -> str:
        return describe([self])


def describe(omitted: Iterable[Omitted], most: int = 6) -> str:
    """`columns 'a' and 'b'; model 'c' (no scores)`."""
    alike: dict[tuple[str, str], list[str]] = {}
    for noun, name, why in dict.fromkeys(omitted):
        alike.setdefault((noun, why), []).extend([] if name is None else [repr(name)])
    return "; ".join(
        f"{noun}{'s' * (len(names) > 1 and bool(noun))} {listing(names, most)}".strip()
        + f" ({why})" * bool(why)
        for (noun, why), names in alike.items()
    )


@dataclass
class Table:
    """A row for each score.

    `rows` always has `model`, `metric`, `score` and `lower` (is lower better?). Where the input tells, also:

    - `task`, `item` (different in each task), `run` (a trained copy), `fold`, `cluster` and `by`;
    - `spread`, `kind` (se, sd, ci95 or "" if unsaid) and `n`, for a score that is itself a mean;
    - `weight`, for a metric that is a ratio of two sums.

    Rows that agree in every label are repeated samples, and get averaged.
    """

    rows: pd.DataFrame
    labels: pd.DataFrame  # the same rows' labels under the input's own headings, which options refer to
    roles: dict[str, str]  # of those headings
    origin: str  # where the models and scores were found
    called: dict[str, str] = field(default_factory=dict)  # the input's word for an item, run or fold
    left_out: list[Omitted] = field(default_factory=list)
    spread_columns: list[str] = field(default_factory=list)  # left out too, unless the scores are summaries
    notes: list[str] = field(default_factory=list)
    settings: list[tuple[str, str, str, str]] = field(default_factory=list)  # model, setting, task, value
    groups: set[str] = field(default_factory=set)  # tasks that only sum up other tasks
    links: dict[str, Callable[[Floats], Floats]] = field(default_factory=dict)  # from a ratio to its metric
    bounds: tuple[float, float] | None = None  # of the metric, where its definition fixes them
    folds: int = 0  # in one round of cross-validation
    declared: bool = False  # by a harness, so nothing has to be worked out

    def keep(self, wanted: Any) -> Self:
        """The rows where `wanted` is true. The lists of what was left out stay shared."""
        wanted = np.asarray(wanted, dtype=bool)
        return self if wanted.all() else replace(self, rows=self.rows[wanted], labels=self.labels[wanted])

    def with_role(self, *roles: str) -> list[str]:
        return [name for role in roles for name, own in self.roles.items() if own == role]

    def names(self, column: str) -> list[str]:
        """The values in use of a column of `rows`, in the input's order."""
        return in_use(self.rows[column]) if column in self.rows else []


def codes_of(column: pd.Series) -> Ints:
    """Whole numbers that are equal where the labels are; -1 for none."""
    is_labels = isinstance(column.dtype, pd.CategoricalDtype)
    return np.asarray(column.cat.codes if is_labels else column, dtype=np.intp)


def in_use(column: pd.Series) -> list[str]:
    counts = np.bincount(codes_of(column) + 1, minlength=len(column.cat.categories) + 1)
    return list(column.cat.categories[counts[1:] > 0])


def _joined(columns: Iterable[pd.Series | Ints]) -> Ints:
    """Whole numbers that are equal where all the labels are, and stay small enough to count."""
    joined, size = None, 1
    for column in columns:
        part = (codes_of(column) if isinstance(column, pd.Series) else column) + 1
        width = int(part.max(initial=0)) + 1
        joined, size = part if joined is None else joined * width + part, size * width
        if size > 4 * len(joined):
            joined, uniques = pd.factorize(joined, sort=True)
            size = len(uniques)
    return np.zeros(1, np.intp) if joined is None else joined


def combine(columns: Iterable[pd.Series | Ints]) -> Ints:
    """One code, from 0 up without gaps, for each combination of labels that occurs."""
    joined = _joined(columns)
    codes: Ints = (np.cumsum(np.bincount(joined) > 0) - 1)[joined]
    return codes


def distinct(columns: Iterable[pd.Series | Ints]) -> int:
    return int(np.count_nonzero(np.bincount(_joined(columns))))


def in_order(values: Any) -> pd.Categorical:
    """Labels whose categories keep the order in which they first come."""
    codes, names = pd.factorize(pd.Series(values, dtype=object))
    return pd.Categorical.from_codes(codes, pd.Index(names, dtype=object))
