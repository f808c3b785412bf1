"""What the labels of a bare table mean: which identify an item, a run or a fold, and which get in the way."""

import re

import numpy as np
import pandas as pd

from oneaway.stats.errors import StatsError, listing, option
from oneaway.stats.inputs import headings
from oneaway.stats.inputs.cells import loosely, read_figures
from oneaway.stats.inputs.options import Options, find_names
from oneaway.stats.inputs.selection import find_label
from oneaway.stats.table import Table, codes_of, combine, distinct, in_use

_MANY = 10  # values, for a column of unknown meaning to pass for item ids


class _Labels:
    """The labels that vary; a constant one has no role."""

    def __init__(self, table: Table, options: Options) -> None:
        self.table, self.height = table, len(table.rows)
        self.by = [find_label(table, options.by)] if options.by else []
        self.sizes = {name: distinct([table.labels[name]]) for name in table.roles}
        self.models = len(table.names("model"))

    def of(self, *roles: str) -> list[str]:
        return [
            name
            for role in roles
            for name in sorted(self.table.with_role(role), key=headings.precedence)
            if self.sizes[name] > 1
        ]

    def count(self, *names: str) -> int:
        """Of the combinations of a model and these labels."""
        return distinct([self.table.rows["model"], *(self.table.labels[name] for name in (*self.by, *names))])

    def is_shared(self, name: str) -> bool:
        """Whether many of its values occur under two models."""
        return distinct([self.table.rows["model"], self.table.labels[name]]) >= 1.25 * self.sizes[name]

    def codes(self, names: list[str]) -> np.ndarray:
        """`Iris` and `iris` are one item, unless some model has both."""
        parts, models = [], self.table.rows["model"]
        for labels in (self.table.labels[name] for name in names):
            parts.append(codes_of(labels))
            if labels.name != "(row)" and not "".join(labels.cat.categories).isdigit():
                loose = pd.factorize(np.array([*map(loosely, labels.cat.categories), ""], object))[0]
                if loose.max() + 1 < len(loose) and distinct([models, loose[parts[-1]]]) == distinct(
                    [models, labels]
                ):
                    parts[-1] = loose[parts[-1]]
        return combine(parts)


def assign_roles(table: Table, options: Options) -> None:
    """Fill in `task`, `item`, `run` and `fold`, and refuse to average rows that something tells apart."""
    labels = _Labels(table, options)
    given = [find_label(table, name) for name in find_names(options.item, [*table.roles, "task"], "column")]
    tasks, runs, folds, repeats = (
        [name for name in labels.of(role) if name not in given] for role in ("task", "run", "fold", "repeat")
    )
    runs = [name for name in runs if not options.runs or name == find_label(table, options.runs)]
    items = given or _items(labels, tasks, [*runs, *folds, *repeats], options)
    samples = [name for name in labels.of("sample") if name not in items]
    if items:
        repeats += [name for name in labels.of("step") if name not in items and "epoch" in name.lower()]
        if folds and labels.count(*runs) == labels.height:  # a seed for each fold marks no trained copy
            repeats, runs = repeats + runs, []
        runs = (
            runs
            if labels.count(*tasks, *runs) < labels.count(*tasks, *items)
            or labels.count(*tasks, *items, *runs) > labels.count(*tasks, *items)
            else []
        )
        repeats, folds = repeats + folds, []
    elif folds:
        repeats, runs = repeats + runs, []
    else:
        runs, repeats = runs + repeats, []
    used = [*tasks, *items, *runs, *folds, *repeats, *samples]
    _check_apart(labels, used, [*tasks, *items])

    for name in (*items[:1], *(() if items else tasks[:1])):
        if table.labels[name].isna().any():
            raise StatsError(f"Column {name!r} is empty in a row that has a score; fill it in.")
    table.rows = table.rows.copy(deep=False)
    for role, names in {
        "task": tasks,
        "item": items and tasks + items,
        "run": runs,
        "fold": folds and folds + repeats,
    }.items():
        if names:
            table.rows[role], table.called[role] = (
                labels.codes(names),
                (items if role == "item" else names)[0],
            )
    if folds:
        table.folds = options.folds or _folds_in_a_round(table, in_use(table.labels[folds[0]]))
    table.roles |= dict.fromkeys([*used, *labels.by], "used")


def _items(labels: _Labels, tasks: list[str], rest: list[str], options: Options) -> list[str]:
    """The columns that identify an item. A long table is never paired by order, nor by a saved index."""
    if labels.models == labels.height:
        return []
    ids, samples = labels.of("item", "line"), labels.of("sample")
    if (
        samples
        and not ids
        and not (
            tasks
            and (labels.sizes[tasks[0]] >= labels.sizes[samples[0]] or headings.words(tasks[0])[-1] == "id")
        )
    ):
        ids = samples  # but beside `task_id`, they number its samples
    if rest and labels.count(*tasks, *rest) == labels.height:  # then `id` only numbers the rows
        ids = [
            name
            for name in ids
            if headings.words(name) not in (("id",), ("uid",), ("uuid",))
            or labels.count(name) < labels.height
        ]
    if found := list(filter(labels.is_shared, ids)) or ids[: not (tasks or rest)]:
        cluster = [
            name
            for name in found[len(found) < 2 :]
            if options.cluster and name == find_label(labels.table, options.cluster)
        ]
        return [name for name in found if name not in cluster][:1] + cluster
    if (tasks or rest) and labels.count(*tasks, *rest, *samples) == labels.height:
        return []
    unknown = [
        name
        for name in labels.of("", "condition", "about", "index")
        if labels.is_shared(name) and name not in labels.by
    ]
    for name in sorted(unknown, key=lambda name: -labels.sizes[name]):
        role, is_only = labels.table.roles[name], not (tasks or rest or labels.of("step"))
        may_be_ids = (
            role == ""
            or name.lower() in ("prompt", "idx", "date", "category")
            or (role == "index" and not in_use(labels.table.labels[name])[0].isdigit())
        )
        rows_each = labels.height / labels.count(name, *tasks, *rest)
        if role == "" and _is_curve(labels, name, bool(rest)):
            labels.table.roles[name] = "step"
        elif (
            may_be_ids
            and not _is_split(labels, name)
            and (labels.sizes[name] >= _MANY or is_only)
            and rows_each <= (1 if labels.of("row") else 4)
        ):
            return [name]
    if labels.of("row") and not rest and not labels.of("step"):
        scores = labels.table.rows["score"]
        crossed = any(
            labels.count(*tasks, name) == labels.height and labels.sizes[name] < _MANY
            for name in labels.of("", "condition", "section", "about")
        )
        is_asked = options.cluster or options.by or options.unpaired
        if not tasks or not (
            crossed or (labels.sizes[tasks[0]] > 5 and not is_asked and not scores.isin((0, 1)).all())
        ):
            if tasks and not is_asked:
                labels.table.notes.append(
                    f"Rows with the same {tasks[0]} count as independent; if they are not, add"
                    f" {option('cluster', tasks[0])}."
                )
            return labels.of("row")
    return []


def _is_curve(labels: _Labels, name: str, has_runs: bool) -> bool:
    """Numbers under an unknown heading, which every run goes through or which the scores follow."""
    column = labels.table.labels[name]
    numbers = read_figures(pd.Series(column.cat.categories, dtype=object)).values
    if labels.sizes[name] < _MANY or np.isnan(numbers).any():
        return False
    if (np.diff(np.sort(numbers)) == 1).all() and labels.of("row"):  # row numbers, in a table sorted by score
        return False
    points = pd.DataFrame({"step": numbers[codes_of(column)], "score": labels.table.rows["score"].to_numpy()})
    trend = points.groupby("step", as_index=False).mean().corr("spearman").to_numpy()[0, 1]
    return bool(has_runs or abs(trend) > 0.85)


def _is_split(labels: _Labels, name: str) -> bool:
    return (
        labels.table.roles[name] != "ignored"
        and labels.sizes[name] < 5
        and any(own.lower().startswith("train") for own in in_use(labels.table.labels[name]))
        and headings.role_of_values(in_use(labels.table.labels[name])) == "condition"
    )


def _check_apart(labels: _Labels, used: list[str], items: list[str]) -> None:
    table, repeats = labels.table, "(row)" not in used and labels.count(*used) < labels.height
    for name in labels.of("step", "condition", "item", "run", "metric", "section", "", "about"):
        if name in (*used, *labels.by, table.called.get("cluster")) or (
            table.roles[name] == "metric" and name in table.with_role("metric")[:1]
        ):
            continue
        is_systematic = labels.sizes[name] <= labels.height / 2 or table.roles[name] == "step"
        apart = repeats and is_systematic and labels.count(*used, name) > labels.count(*used)
        if table.roles[name] == "condition":
            apart = apart or _is_split(labels, name) or labels.count(*items, name) > labels.count(*items)
            pairs = table.labels[name].groupby(table.rows["model"], observed=True).unique()
            table.settings += [
                (str(model), f"values of {name}", "", listing(sorted(map(str, own))))
                for model, own in pairs.items()
            ]
        if apart:
            raise _told_apart(labels, name, items)


def _told_apart(labels: _Labels, name: str, items: list[str]) -> StatsError:
    values, role = in_use(labels.table.labels[name]), labels.table.roles[name]
    if role == "step":
        return StatsError(
            f"Column {name!r} marks a learning curve, whose points cannot be averaged; add"
            f" {option('where', f'{name}=last')} for each run's last. If they are separate runs or items, add"
            f" {option('runs', name)} or {option('item', name)}."
        )
    items = [own for own in items if own != "(row)"]
    if role == "item":
        return StatsError(
            f"{items[-1]} repeats, with a different {name}; add {option('item', f'{items[-1]},{name}')} if"
            f" those rows are different items, or {option('ignore', name)} if they sample one item again."
        )
    example = next((value for value in values if value.lower().startswith("test")), values[0])
    return StatsError(
        f"Column {name!r} tells rows apart ({listing(values, 4)}), so they cannot be averaged; pick one with"
        f" {option('where', f'{name}={example}')}, compare within each with {option('by', name)}, or add"
        f" {option('ignore', name)} if it makes no difference."
    )


def _folds_in_a_round(table: Table, names: list[str]) -> int:
    """Fold numbers that run past 10 mostly count on through the repeats, unless named as in `Fold1.Rep2`."""
    numbered = len(names)
    within = {found[1] if (found := re.search(r"(?i)fold\D?(\d+)", name)) else name for name in names}
    if 1 < len(within) < numbered:
        return len(within)
    folds = next((usual for usual in (10, 5, 3) if numbered > 10 and not numbered % usual), numbered)
    if folds != numbered:
        table.notes.append(
            f"The {numbered} folds are taken for repeats of {folds}-fold cross-validation; if they are not,"
            f" give {option('folds')}."
        )
    return folds
