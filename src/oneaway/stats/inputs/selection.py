"""Narrow the canonical table to the rows, metric and models asked for, naming all that goes."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from oneaway.stats.data import Mask
from oneaway.stats.errors import StatsError, counted, listing, option
from oneaway.stats.inputs.options import Condition, Options, find_name, find_names, matching, metric_error
from oneaway.stats.table import Omitted, Table, combine, distinct, in_use

MOST_MODELS = 500
_IDENTITIES = ("model", "metric", "task", "run", "repeat", "fold")


def find_label(table: Table, wanted: str) -> str:
    """A label by its heading, or else by its role: `task` finds `dataset`."""
    names = [name for name in table.roles if table.roles[name] != "row"]
    return [*find_names([wanted], names, None), *table.with_role(wanted.lower()), None][0] or find_name(
        wanted, names, "column"
    )


def meeting(condition: Condition, labels: pd.Series, left_out: list[Omitted]) -> Mask:
    wanted = find_names(condition.values, in_use(labels), condition.column)
    kept: Mask = labels.isin(wanted).to_numpy() != condition.excludes
    if not kept.any():
        raise StatsError(f"{option('where')} leaves no rows.")
    if not kept.all():
        left_out.append(
            Omitted(
                f"rows where {condition.column} is {listing(in_use(labels[~kept]) or ['empty'], 3, 'or')}"
            )
        )
    return kept


def asks_for_last(condition: Condition) -> bool:
    return "".join(condition.values).lower() == "last" and not condition.excludes


def select(table: Table, options: Options) -> Table:
    for condition in options.where:
        name = find_label(table, condition.column)
        if not asks_for_last(condition) or "last" in table.labels[name].cat.categories:
            table = table.keep(meeting(condition, table.labels[name], table.left_out))
            table.groups = table.groups if name != "task" or condition.excludes else set()
    if options.models:
        chosen = find_names(options.models, table.names("model"), "model")
        table.left_out += [
            Omitted("model", name, "not asked for") for name in table.names("model") if name not in chosen
        ]
        table = table.keep(table.rows["model"].isin(chosen))
        table.rows = table.rows.assign(model=table.rows["model"].cat.set_categories(chosen))
    if len(models := table.rows["model"].cat.categories) < 2:
        raise StatsError(
            "A comparison needs two models with scores, but found"
            f" {f'only {models[0]}' if len(models) else 'none'}."
        )
    if len(models) > MOST_MODELS:
        raise StatsError(
            f"{len(models):,} models are over the limit of {MOST_MODELS}; pick some with {option('models')}."
        )
    return _one_metric(table, options)


def _one_metric(table: Table, options: Options) -> Table:
    """One metric; or one for each task, where the table has only one or a table of tasks is wanted."""
    metrics, tasks = table.names("metric"), table.with_role("task")
    if options.by == "metric" or (len(metrics) < 2 and not table.declared):
        return _without_groups(table)
    task = table.labels[tasks[0]] if tasks else table.rows["metric"].cat.set_categories([])
    codes = combine([task, table.rows["metric"]])
    firsts = np.unique(codes, return_index=True)[1]
    held = [
        (task.iloc[at] if tasks else "", table.rows["metric"].iloc[at], codes[at]) for at in sorted(firsts)
    ]
    chosen: dict[str, int] = {}
    for wanted in options.metrics:
        by_name = matching(wanted, metrics) if wanted not in in_use(task) else []
        in_full = matching(wanted, [f"{own}/{metric}" for own, metric, _ in held])
        fitting = [one for one in held if (one[1] in by_name if by_name else f"{one[0]}/{one[1]}" in in_full)]
        names = list(dict.fromkeys(metric for _, metric, _ in fitting))
        if len(names) != 1:
            raise metric_error(None if names else wanted, names or metrics)
        chosen = {own: code for own, _, code in fitting} | chosen
    if not options.metrics:
        one_each = not table.declared and len(held) == len(in_use(task))
        if len(metrics) > 1 and not (one_each or (table.declared and options.by)):
            also = (
                f" {option('by', 'task')} takes each task's first."
                if table.declared and len(in_use(task)) > 1
                else ""
            )
            raise metric_error(None, metrics, also)
        chosen = {own: code for own, _, code in held[::-1]}
    kept = table.keep(np.isin(codes, list(chosen.values())))
    kept.left_out += [
        Omitted("task", own, f"no {listing(options.metrics, last='or')}")
        for own in in_use(task)
        if own not in {*chosen, *table.groups} and options.metrics
    ]
    kept.left_out += [Omitted("metric", name) for name in metrics if name not in kept.names("metric")]
    return _without_groups(kept)


def _without_groups(table: Table) -> Table:
    """A group of tasks would count its parts twice."""
    groups = [task for task in table.names("task") if task in table.groups]
    if not groups or len(groups) == len(table.names("task")):
        return table
    table.left_out += [Omitted("group", name, "the tasks within are used") for name in groups]
    return table.keep(~table.rows["task"].isin(groups))


def at_last_step(table: Table, options: Options) -> Table:
    """`epoch=last` keeps the last epoch of each run, however long it ran."""
    for name in (find_label(table, own.column) for own in options.where if asks_for_last(own)):
        steps = table.labels[name]
        if "last" in steps.cat.categories:
            continue
        runs = [
            table.rows["model"],
            *(table.labels[own] for own in table.with_role(*_IDENTITIES) if own != name),
        ]
        within = [steps, *(table.labels[own] for own in table.with_role("item", "sample") if own != name)]
        for other in (
            table.labels[own] for own in table.with_role("condition", "section", "") if own != name
        ):
            if (
                distinct([*runs, *within, other]) > distinct([*runs, *within])
                and distinct([*runs, other]) <= len(steps) / 2
            ):
                runs.append(other)
        kept = last_steps(steps, runs)
        ends = sorted(in_use(steps[kept]), key=_as_step)
        table.left_out.append(
            Omitted(f"{counted(int((~kept).sum()), 'score')} before each run's last {name}")
        )
        if len(ends) > 1:
            table.notes.append(f"The runs do not all end at the same {name}: from {ends[0]} to {ends[-1]}.")
        table = replace(table.keep(kept), roles=table.roles | {name: "used"})
    return table


def last_steps(steps: pd.Series, runs: list[pd.Series]) -> Mask:
    places = pd.Series(
        steps.cat.reorder_categories(sorted(steps.cat.categories, key=_as_step)).cat.codes.to_numpy()
    )
    return (
        places == places.groupby(combine(runs) if runs else np.zeros(len(steps))).transform("max")
    ).to_numpy()


def _as_step(step: str) -> list[float]:
    """So that ckpt-900 comes before ckpt-1000, and 900k before 1M."""
    figures = re.findall(r"(\d+(?:\.\d+)?(?:e\+?\d+)?)([kmb]\b)?", step.lower().replace(",", ""))
    return [float(figure) * 1000 ** " kmb".index(unit or " ") for figure, unit in figures] or [np.inf]
