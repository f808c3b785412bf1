"""From the canonical table to arrays: which scores are independent, and so which design they have."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from scipy.special import stdtrit

from oneaway.stats.data import Floats, Ints, Scores, Summaries, rounded
from oneaway.stats.errors import StatsError, counted, option
from oneaway.stats.inference.corpus import Corpus, Counts
from oneaway.stats.inference.ranks import mid_ranks
from oneaway.stats.inference.subsets import order_by_content
from oneaway.stats.inputs.headings import is_unnamed
from oneaway.stats.scales import is_share
from oneaway.stats.table import Omitted, Table, codes_of, combine

MOST_SCORES = 50_000_000
SMALL_SAMPLE = 30  # a standard error from fewer scores is too uncertain for a z-test
_LABELS = ("model", "metric", "task", "item", "run", "fold", "cluster", "by")


@dataclass(frozen=True)
class Choices:
    """The options that bear on the design."""

    n: int | None = None
    spread: str | None = None
    unpaired: bool = False
    pairs_runs: bool = False  # a test was asked for that needs pairs
    scorer: Callable[["Rows", Ints], Corpus] | None = None  # for a metric of predictions


@dataclass
class Rows:
    """Some rows of the canonical table, as arrays: pandas would take longer than the tests do."""

    table: Table
    columns: dict[str, Any]
    labels: dict[str, Any]  # of the codes of the columns that have names

    @classmethod
    def of(cls, table: Table) -> Self:
        columns = {
            str(name): codes_of(own) if name in _LABELS else own.to_numpy()
            for name, own in table.rows.items()
        }
        columns |= {"score": rounded(table.rows["score"].to_numpy(), 13), "place": np.arange(len(table.rows))}
        named = (own for _, own in table.rows.items() if own.dtype == "category")
        return cls(table, columns, {str(own.name): own.cat.categories.to_numpy(object) for own in named})

    def take(self, rows: Any) -> Self:
        return replace(self, columns={name: own[rows] for name, own in self.columns.items()})

    def __getitem__(self, name: str) -> Any:
        return self.columns[name]

    def varies(self, name: str) -> bool:
        return name in self.columns and bool(len(self[name])) and bool((self[name] != self[name][0]).any())

    def names(self, column: str) -> list[str]:
        """The labels in use, in the input's order."""
        return list(self.labels[column][np.flatnonzero(np.bincount(self[column] + 1)[1:])])


@dataclass
class Sample:
    """The data for one comparison."""

    design: str
    data: Scores | Summaries | Corpus
    names: list[str]
    metric: str | None
    lower_is_better: bool
    unit: str
    how: str  # for `read_as`
    clusters: int | None = None
    places: Ints | None = None  # a row of the table for each item
    notes: list[str] = field(default_factory=list)
    left_out: list[Omitted] = field(default_factory=list)


def sample_of(rows: Rows, choices: Choices) -> Sample:
    names, metrics, table = rows.names("model"), rows.names("metric"), rows.table
    models = combine([rows["model"]])
    sample = Sample(
        "paired",
        Scores(rows["score"]),
        names,
        (metrics[0] or None) if len(metrics) == 1 else None,
        bool(rows["lower"].all()),
        "item",
        "",
    )
    key = next((name for name in ("item", "task", "fold", "run") if rows.varies(name)), None)
    is_summary = "item" not in rows.columns and (key is None or (key == "task" and table.declared))
    if is_summary and (key or len(models) == len(names)):
        return _summaries(rows, models, sample, choices)
    if choices.n is not None and key == "item":
        raise StatsError(f"{option('n')} is for means with errors, but these are per-item scores.")
    if key is None and "item" not in rows.columns and not choices.unpaired:
        if "spread" in rows.columns:
            raise StatsError(
                f"There are two summaries of {names[np.bincount(models).argmax()]!r}; give each its own name."
            )
        raise StatsError(
            "No column identifies the items, and rows are never paired by their order; name the column with"
            f" {option('item')}, or add {option('unpaired', True)} (and {option('test', 't')} if the rows are"
            " separate runs)."
        )

    key = key or ("item" if "item" in rows.columns else None)
    items = np.arange(len(models)) if key is None else combine([rows[key]])
    sample.unit, called = key or "item", table.called.get(key or "", "(row)")
    source = (
        ""
        if table.declared
        else {"(row)": ", one a row", "line": ", matched by line"}.get(
            called, f" ({called})" if called != key and not is_unnamed(called) else ""
        )
    )
    sample.how = f"{counted(int(items.max()) + 1, sample.unit)}{source}"
    sample.left_out += [Omitted("column", name) for name in table.spread_columns]
    if "spread" in rows.columns and key == "task":
        sample.notes.append(f"This test does not use each score's spread; {option('by', 'task')} does.")
    if choices.scorer or (
        sample.metric in table.links or ("weight" in rows.columns and not np.isnan(rows["weight"]).all())
    ):
        return _corpus(rows, models, items, sample, choices)
    scores = sample.data = _scores(rows, models, items, key, sample)
    if key == "run" and not (choices.pairs_runs and not choices.unpaired):
        sample.design, sample.how = "runs", f"separately trained runs{source}"
    elif key == "fold" and not choices.unpaired:
        sample.design, scores.folds = "folds", min(table.folds, scores.values.shape[1])
        sample.how += f" of {scores.folds}-fold cross-validation"
    elif choices.unpaired:
        sample.design, sample.how = "unpaired", "unpaired scores"
    if rows.varies("task") and key == "item" and items.max() > len(np.unique(rows["task"])):
        sample.how += (
            f" pooled from {counted(len(np.unique(rows['task'])), 'task')}, so that larger tasks count for"
            " more"
        )
    if scores.run_means:
        sample.how += f", with runs from {table.called['run']!r}"
    if rows.varies("lower"):
        _to_ranks(rows, scores, sample)
    return sample


def _scores(rows: Rows, models: Ints, items: Ints, key: str | None, sample: Sample) -> Scores:
    """Average an item's repeated samples within each run, and then the runs."""
    has_runs, width = key in ("item", "task") and rows.varies("run"), int(items.max()) + 1
    lines = combine([models, rows["run"]]) if has_runs else models
    if (size := (int(lines.max()) + 1) * width) > MOST_SCORES:
        raise StatsError(f"The table would hold {size:,} scores, over the limit of {MOST_SCORES:,}.")
    counts, sums = (
        np.bincount(lines * width + items, own, size).reshape(-1, width) for own in (None, rows["score"])
    )
    values = sums / counts
    if (repeats := int(counts.max())) > 1:
        values = rounded(values, 13)
        what = (
            "The folds of each task"
            if key == "task" and rows.varies("fold")
            else f"Repeated samples of each {sample.unit}"
        )
        sample.notes.append(f"{what} (up to {repeats}) were averaged first.")
    scores = Scores(values)
    if has_runs:
        owners = np.zeros(len(values), np.intp)
        owners[lines] = models
        by_model = [values[owners == model] for model in range(len(sample.names))]
        scores.values = rounded(
            np.array([np.nansum(own, axis=0) / (~np.isnan(own)).sum(axis=0) for own in by_model]), 13
        )
        scores.run_means = list(map(_run_means, by_model)) if len(values) > len(by_model) else None
    sample.places = np.zeros(width, np.intp)
    sample.places[items] = rows["place"]
    if "cluster" in rows.columns:
        clusters = _clusters(rows, items)
        order = np.argsort(clusters, kind="stable")
        scores.values, sample.places = scores.values[:, order], sample.places[order]
        scores.cluster_starts, sample.unit = np.unique(clusters[order], return_index=True)[1], "cluster"
        sample.clusters = len(scores.cluster_starts)
        sample.how += f" in {counted(sample.clusters, 'cluster')} ({rows.table.called['cluster']})"
    return scores


def _clusters(rows: Rows, items: Ints) -> Ints:
    clusters = np.zeros(items.max() + 1, dtype=np.intp)
    clusters[items] = rows["cluster"]
    if (clusters[items] != rows["cluster"]).any():
        raise StatsError(
            "One item lies in two clusters; if its id starts again in each, give both columns to"
            f" {option('item')}."
        )
    return clusters


def _run_means(by_run: Floats) -> Floats:
    """Each run's mean, on the items that all runs have if those are most, so that gaps add no variance."""
    present = ~np.isnan(by_run)
    common = present.all(axis=0)
    means: Floats = np.nanmean(
        by_run[:, common] if 2 * common.sum() >= present.any(axis=0).sum() else by_run, axis=1
    )
    return means


def ranks_within_items(values: Floats, lower: Any) -> Floats:
    """1 is best. An item that some model lacks has no ranks."""
    ranks = mid_ranks((values * np.where(lower, 1, -1)).T).T
    return ranks[:, ~np.isnan(values).any(axis=0)]


def _to_ranks(rows: Rows, scores: Scores, sample: Sample) -> None:
    """Scores that run in opposite directions have no meaningful mean."""
    lower = rows.table.rows["lower"].to_numpy()[sample.places]
    if (
        scores.run_means
        or scores.cluster_starts is not None
        or sample.unit != "task"
        or np.isnan(scores.values).any(axis=0).all()
    ):
        raise StatsError(
            "Lower is better for some of these scores and higher for others, so they cannot be pooled; add"
            f" {option('by', 'task')}."
        )
    gapped = int(np.isnan(scores.values).any(axis=0).sum())
    sample.left_out += [Omitted(f"{counted(gapped, 'task')} that some model lacks")] * bool(gapped)
    scores.values, sample.places, sample.metric, sample.lower_is_better = (
        ranks_within_items(scores.values, lower),
        None,
        "rank",
        True,
    )
    sample.how += f", compared by rank, as lower is better on {lower.sum()} of them"


def _corpus(rows: Rows, models: Ints, items: Ints, sample: Sample, choices: Choices) -> Sample:
    if choices.unpaired or rows.varies("run") or sample.unit != "item":
        raise StatsError(
            f"{sample.metric} is worked out from all the items together, so it needs the same items and one"
            " run for each model;"
            f" pick a run with {option('where')}."
        )
    places = np.full((len(sample.names), items.max() + 1), -1)
    places[models, items] = np.arange(len(items))
    if (places >= 0).sum() < len(items):
        raise StatsError(
            f"{sample.metric} needs one answer from each model to each item, but some items are repeated."
        )
    complete = (places >= 0).all(axis=0)
    if complete.sum() < 2:
        raise StatsError(f"{sample.metric} needs two or more items that every model has.")
    sample.left_out += [Omitted(f"{counted(int((~complete).sum()), 'item')} that some model lacks")] * (
        not complete.all()
    )
    places = places[:, complete]
    places = places[:, order_by_content(rows["score"][places])]
    clusters = np.arange(places.shape[1])
    if "cluster" in rows.columns:
        _clusters(rows, items)
        firsts, clusters = np.unique(rows["cluster"][places[0]], return_index=True, return_inverse=True)[1:]
        clusters, sample.unit = np.argsort(np.argsort(firsts))[clusters], "cluster"
        sample.clusters = len(firsts)
    if choices.scorer:
        sample.data = choices.scorer(rows, places)
    else:
        link = rows.table.links.get(sample.metric or "", lambda ratio: ratio)
        weights = np.nan_to_num(rows.columns.get("weight", np.ones(len(items))), nan=1)
        sample.data = Counts(
            [np.array([rows["score"][own], weights[own]]) for own in places],
            lambda sums: link(sums[0] / sums[1]),
            clusters,
        )
    sample.data.clusters, sample.design = clusters, "corpus"  # type: ignore[misc]
    return sample


def _summaries(rows: Rows, models: Ints, sample: Sample, choices: Choices) -> Sample:
    """One mean for each model; of a harness's several tasks, their mean, with each counting equally."""
    if "cluster" in rows.columns:
        raise StatsError(f"{option('cluster')} needs per-item scores, but these are means.")
    means, blank = rows["score"], np.full(len(models), np.nan)
    n = rows.columns.get("n", blank) if choices.n is None else np.full(len(models), float(choices.n))
    if (n < 2).any() or (n % 1 > 0).any():
        raise StatsError("n must be a whole number, 2 or more: a standard error needs two scores.")
    spreads, whole = rows.columns.get("spread", blank), None
    sample.design, sample.unit = "summaries", "item"
    if np.isnan(spreads).all() and not np.isnan(n).all() and not rows.table.declared:
        if (
            re.search(r"(?i)(correct|right|solved|passed)$", sample.metric or "")
            and not (means % 1).any()
            and (means <= n).all()
        ):
            means = rows.columns["score"] = 100 * means / n  # counts of right answers
            rows.columns["percent"] = True
        whole = _whole_of_shares(rows, n, sample)
        errors, sample.design, sample.how = (
            np.sqrt(means * (whole - means) / n),
            "shares",
            "one share of n right or wrong answers each",
        )
    else:
        errors = _standard_errors(rows, spreads, n, sample, choices)
    order = np.argsort(models)
    sample.data = Summaries(means[order], errors[order], n[order], whole)
    if rows.varies("task"):
        tasks = combine([rows["task"]])
        grid = np.full((3, len(sample.names), tasks.max() + 1), np.nan)
        grid[:, models, tasks] = means, errors, n
        complete = ~np.isnan(grid[0] + grid[1]).any(axis=0)
        if not complete.any() or rows.varies("lower"):
            raise StatsError(
                f"No task has a mean and a standard error for every model; pick some with {option('models')},"
                f" or add {option('by', 'task')}."
            )
        sample.left_out += [
            Omitted("task", name, "not every model has a mean and its error")
            for name, kept in zip(rows.names("task"), complete, strict=True)
            if not kept
        ]
        means, errors, n = grid[:, :, complete]
        sample.data = Summaries(
            means.mean(axis=1), np.linalg.norm(errors, axis=1) / complete.sum(), n.sum(axis=1)
        )
        sample.how = (
            f"the mean of {counted(int(complete.sum()), 'task')}, each counting equally, with their standard"
            " errors"
        )
    return sample


def _whole_of_shares(rows: Rows, n: Floats, sample: Sample) -> float:
    means = rows["score"]
    whole = 100 if means.max() > 1 or np.any(rows.columns.get("percent", False)) else 1
    rounding = next(
        (10.0**-digits for digits in range(6) if np.allclose(means, means.round(digits), rtol=0, atol=1e-9)),
        1e-6,
    )
    counts = means / whole * n
    if (
        not is_share(sample.metric)
        or means.min() < 0
        or means.max() > 100
        or (np.abs(counts - counts.round()) > n * rounding / whole + 1e-6).any()
    ):
        raise StatsError(
            f"{sample.metric or 'A mean'} with only n can be tested if it is a share of n right or wrong"
            " answers, which these are not; add each one's standard error or deviation."
        )
    return whole


def _standard_errors(rows: Rows, spreads: Floats, n: Floats, sample: Sample, choices: Choices) -> Floats:
    given, names = ~np.isnan(spreads), rows.labels["model"][rows["model"]]
    if not given.any():
        sample.how = "one score each"
        return spreads
    kinds = set(rows["kind"][given])
    if (spreads < 0).any():
        raise StatsError(f"The error of {names[(spreads < 0).argmax()]} is negative.")
    if "mixed" in kinds:
        raise StatsError(
            "Only some means and errors have a % sign, so their units are unclear; mark all or none."
        )
    if not choices.spread and (
        "range" in kinds or (kinds == {""} and (spreads > np.abs(rows["score"]))[given].all())
    ):
        raise StatsError(
            "The figures beside the scores look like ranges or other scores, which do not say how sure a mean"
            f" is; give standard errors or deviations, or if these are, say which with {option('spread')}."
        )
    if not choices.spread and (len(kinds) > 1 or (kinds == {""} and (n < SMALL_SAMPLE).any())):
        raise StatsError(
            "The table does not say what its ± is, and with so few scores that decides the result; add"
            f" {option('spread', 'sd')}, {option('spread', 'se')} or {option('spread', 'ci95')}."
        )
    kind = choices.spread or kinds.pop()
    spreads, kind = (np.sqrt(spreads), "sd") if kind == "var" else (spreads, kind)
    if kind == "sd" and np.isnan(n[given]).any():
        raise StatsError(
            f"A standard deviation needs the number of scores behind it; give it with {option('n')}."
        )
    if kind.startswith("ci"):
        sample.how = f"one mean each, with its {kind[2:]}% interval"
        errors: Floats = spreads / stdtrit(np.where(np.isnan(n), np.inf, n - 1), 0.5 + int(kind[2:]) / 200)
        return errors
    sample.how = f"one mean each, with its standard {'deviation' if kind == 'sd' else 'error'}"
    sample.notes += [
        f"± is read as a standard error; if it is not, add {option('spread', 'sd')} or"
        f" {option('spread', 'ci95')}."
    ] * (not kind)
    return spreads / np.sqrt(n) if kind == "sd" else spreads
