"""The results table: a comparison for each task, and one over them all in which each task counts equally."""

from dataclasses import replace

import numpy as np
import pandas as pd

from oneaway.stats.analysis import Tested, conclude, run_test, tested
from oneaway.stats.data import Floats, Plan, Scores
from oneaway.stats.design import Choices, Rows, Sample, ranks_within_items, sample_of
from oneaway.stats.errors import StatsError, counted, listing, option
from oneaway.stats.inference import pairs
from oneaway.stats.inference.estimates import Estimates, run_noise, run_noise_between
from oneaway.stats.inference.evidence import Evidence
from oneaway.stats.inference.improvement import improvement
from oneaway.stats.inputs.headings import is_unnamed
from oneaway.stats.results import TableFindings
from oneaway.stats.scales import possible_range, scales_differ
from oneaway.stats.significance import TESTS, Test
from oneaway.stats.table import Omitted, combine, distinct

MOST_TESTS = 500_000
THESE, LIKE_THESE = "these tasks", "tasks like these"


def compare_by(
    rows: Rows, choices: Choices, plan: Plan, test: Test | None, average: str | None
) -> TableFindings:
    column, labels = rows.table.called["by"], rows.names("by")
    column = "task" if is_unnamed(column) else column
    if len(labels) * len(plan.pairs()[0]) > MOST_TESTS:
        raise StatsError(
            f"The table would take more than {MOST_TESTS:,} tests; pick some models with {option('models')},"
            f" or a {option('baseline')}."
        )
    plan, order = replace(plan, tasks=len(labels) + 1), np.argsort(rows["by"], kind="stable")
    parts = np.split(order, np.flatnonzero(np.diff(rows["by"][order])) + 1)
    each: dict[str, Tested] = {}
    for label, part in zip(labels, parts, strict=True):
        sample = sample_of(rows.take(part), choices)
        if len(sample.names) < 2 or plan.baseline not in (None, *sample.names):
            rows.table.left_out.append(Omitted(column, label, "nothing to compare with"))
            continue
        bounds = (
            possible_range(rows["score"][part], sample.metric)
            if plan.bounds[1] > 100 and sample.design != "corpus" and rows.varies("metric")
            else plan.bounds
        )
        each[label] = run_test(
            sample,
            replace(plan, names=sample.names, lower_is_better=sample.lower_is_better, bounds=bounds),
            test,
        )
    if not each:
        raise StatsError(f"No {column} has scores for two models.")

    complete = {label: own for label, own in each.items() if own.sample.names == plan.names}
    if not complete:
        raise StatsError(f"No {column} has scores for every model; pick some with {option('models')}.")
    in_all = np.isin(rows["by"], rows.table.rows["by"].cat.categories.get_indexer(pd.Index(list(complete))))
    overall, claim, average = _overall(
        rows if in_all.all() else rows.take(in_all), list(complete.values()), choices, plan, average
    )
    *found, summary = conclude([*each.values(), overall])
    notes = list(dict.fromkeys(note for own in each.values() for note in own.sample.notes))
    if len(complete) < len(each):
        notes.append(
            f"The overall result leaves out {listing((label for label in each if label not in complete), 5)},"
            " which some model lacks."
        )
    rows.table.left_out += [own for part in each.values() for own in part.sample.left_out]
    hows = {own.sample.how for own in each.values()}
    units = sum(own.items or 0 for own in found)
    how = (
        hows.pop()
        if len(hows) == 1
        else f"{counted(units, found[0].unit)} in all"
        if units
        else min(hows, key=len)
    )
    return TableFindings(
        dict(zip(each, found, strict=True)), summary, column, claim, average, tuple(notes), how, ()
    )


def _overall(
    rows: Rows, tasks: list[Tested], choices: Choices, plan: Plan, average: str | None
) -> tuple[Tested, str, str]:
    means = np.array([own.evidence.means.means for own in tasks]).T
    lower, metrics = (
        np.array([own.sample.lower_is_better for own in tasks]),
        {own.sample.metric for own in tasks},
    )
    designs, metric = {own.sample.design for own in tasks}, metrics.pop() if len(metrics) == 1 else None
    if lower.any() != lower.all() and average == "mean":
        raise StatsError("Lower is better on some tasks and higher on others, so they have no mean.")
    by_rank = average == "rank" or (
        average is None and len(tasks) > 1 and (lower.any() != lower.all() or scales_differ(means, metric))
    )
    sample = Sample("paired", Scores(means), plan.names, metric, bool(lower.all()), "task", "")
    plan = replace(plan, lower_is_better=sample.lower_is_better)

    if by_rank and designs == {"runs"}:
        values = [own.evidence.scores.values * (-1 if own.sample.lower_is_better else 1) for own in tasks]
        evidence = improvement(values, replace(plan, lower_is_better=False, bounds=(0, 2), margin=None))
        return (
            tested(replace(sample, metric="probability of improvement"), evidence, TESTS["van-elteren"]),
            THESE,
            "improvement",
        )
    if by_rank:
        sample = replace(sample, data=Scores(ranks_within_items(means, lower)), metric="rank")
        return (
            run_test(sample, replace(plan, lower_is_better=True, bounds=(1, len(means)), margin=None), None),
            LIKE_THESE,
            "rank",
        )
    if len(tasks) == 1:
        return replace(tasks[0]), THESE, "mean"
    if "folds" in designs or any(np.isnan(own.evidence.differences.variances).any() for own in tasks):
        return run_test(sample, plan, None), LIKE_THESE, "mean"
    for shared in ("cluster", "item", "task"):  # then the parts are not independent
        if rows.varies(shared) and distinct([rows[shared]]) < distinct([rows[shared], rows["by"]]):
            return run_test(sample_of(rows, choices), plan, None), THESE, "mean"
    return tested(sample, _mean_over_tasks(rows, tasks, plan), TESTS["t"]), THESE, "mean"


def _mean_of(parts: list[Estimates]) -> Estimates:
    """Of independent estimates, with Satterthwaite's degrees of freedom."""
    means, variances, df = (
        np.array([getattr(part, name) for part in parts]) for name in ("means", "variances", "df")
    )
    total = variances.sum(axis=0)
    return Estimates(
        means.mean(axis=0),
        total / len(parts) ** 2,
        np.where(total > 0, total**2 / (variances**2 / df).sum(axis=0), df.sum(axis=0)),
    )


def _mean_over_tasks(rows: Rows, tasks: list[Tested], plan: Plan) -> Evidence:
    each, run_means = [own.evidence for own in tasks], _run_means(rows, len(tasks))
    first, second = plan.pairs()
    if run_means and all(own.design == "runs" for own in each):
        values = np.array(
            [
                np.pad(own, (0, max(map(len, run_means)) - len(own)), constant_values=np.nan)
                for own in run_means
            ]
        )
        return replace(pairs.runs(Scores(values), plan), design="tasks", data=None)
    parts = [(own.within_runs if run_means else None) or (own.means, own.differences) for own in each]
    means, differences = (_mean_of([part[side] for part in parts]) for side in (0, 1))
    if run_means:
        means, differences = (
            means.plus(run_noise(run_means)),
            differences.plus(run_noise_between(run_means, first, second)),
        )
    return Evidence(
        plan, "tasks", None, first, second, means, differences, np.sum([own.counts for own in each], axis=0)
    )


def _run_means(rows: Rows, tasks: int) -> list[Floats] | None:
    """Each run's mean over the tasks, if it has them all: one trained model's luck may touch every task."""
    if not rows.varies("run"):
        return None
    lines, columns = combine([rows["model"], rows["run"]]), combine([rows["by"]])
    counts, sums = (
        np.bincount(lines * tasks + columns, own, (lines.max() + 1) * tasks).reshape(-1, tasks)
        for own in (None, rows["score"])
    )
    owners = np.zeros(len(counts), np.intp)
    owners[lines] = combine([rows["model"]])
    return (
        [(sums / counts).mean(axis=1)[owners == model] for model in range(owners.max() + 1)]
        if counts.all()
        else None
    )
