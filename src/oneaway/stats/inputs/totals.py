"""Rows and columns of a bare table that only sum up the others: Average, Wins, Δ and the like."""

import re
import warnings

import numpy as np
import pandas as pd

from oneaway.stats.data import Floats
from oneaway.stats.errors import StatsError, listing
from oneaway.stats.inputs.headings import is_metric, is_summary, role, summaries_among
from oneaway.stats.table import Omitted, Table, codes_of, combine, in_use

# Unlike the vocabulary's words for columns, these are never the name of a data set.
_DESCRIPTION = re.compile(
    r"(?i)\b(param(eter)?s|[gt]?flops|bits|latency|throughput|(model )?size \(|(time|memory|cost) \()"
)


def without_totals(table: Table, models_are_given: bool) -> Table:
    """An item is a total if its name says so, or its numbers do. A model is only if both do."""
    for name in table.with_role("task", "item", "fold", "run", "repeat", "step", "index", ""):
        values = in_use(table.labels[name])
        named = (
            [*summaries_among(values), *(own for own in values if len(own) < 40 and _DESCRIPTION.search(own))]
            if not "".join(values).isdigit()
            else []
        )
        # A total has a row of its own, unlike a level called `all` or `max` in a column about the items.
        if named and (table.roles[name] or len(values) == len(table.rows) / len(table.names("model"))):
            if len(set(named)) == len(values) > 1 and table.roles[name] == "task":
                raise StatsError(
                    f"{listing(named, 4)} are statistics, not items; give a row for each model, with columns"
                    " such as mean, sd and n."
                )
            table = _without(table, table.labels[name], named * (len(set(named)) < len(values)))
        if table.roles[name] == "task":
            if "unreadable" in table.rows:  # a row such as `Architecture, dense, sparse`
                words_only = table.rows["score"].isna().groupby(table.labels[name], observed=True).all()
                wordy = set(table.labels[name][table.rows["unreadable"].notna()]) & set(
                    words_only[words_only].index
                )
                table = _without(table, table.labels[name], sorted(wordy) * (not words_only.all()))
            table = _without_unnamed_mean(table, table.labels[name])
    if models_are_given:
        return table
    table = _without_grand_total(table)
    return table if "spread" in table.rows else _without_derived_models(table)


def _without_grand_total(table: Table) -> Table:
    """One row that sums or averages all the others. Mean and Median are as often baselines."""
    for name in table.names("model"):
        if (
            is_summary(name, "centres", strictly=True)
            and (own := (table.rows["model"] == name).to_numpy()).sum() == 1
        ):
            scores = table.rows["score"].to_numpy()
            may_be_model = len(scores) == len(table.names("model")) and name.lower() in (
                "mean",
                "median",
                "max",
                "min",
                "best",
                "oracle",
            )
            if len(scores) > 2 and not may_be_model and _is_centre(scores[:, None], int(own.argmax())):
                table.left_out.append(Omitted("", name, "not a model"))
                table = table.keep(~own)
    return table


def _without_derived_models(table: Table) -> Table:
    for name in table.names("model"):
        if not (is_summary(name) or role(name) in ("count", "about") or _DESCRIPTION.search(name)):
            continue
        scores, place = _by_label(table, table.rows["model"]), table.names("model").index(name)
        has_scores = np.isfinite(scores).sum(axis=1) > 0
        is_mean = is_summary(name, "centres") and not is_summary(name, "derived")
        looks_derived = _is_centre if is_mean else _is_off_scale
        if (
            has_scores[place]
            and has_scores.sum() > 2
            and looks_derived(scores[has_scores], int(has_scores[:place].sum()))
        ):
            table.left_out.append(Omitted("", name, "not a model"))
            table = table.keep(table.rows["model"] != name)
    return table


def _without(table: Table, labels: pd.Series, totals: list[str]) -> Table:
    table.left_out += [Omitted("", value, "not among the items") for value in totals]
    return table.keep(~labels.isin(totals)) if totals else table


def _without_unnamed_mean(table: Table, labels: pd.Series) -> Table:
    """A first or last task that is the mean of the rest, under a name such as GLUE, or under none."""
    if 0 < labels.isna().sum() <= len(table.names("model")):
        labels = labels.cat.add_categories([""]).fillna("")
    if not 4 < len(values := in_use(labels)) < 1000 or table.with_role("item"):
        return table
    scores, places = (
        _by_label(table, labels),
        [0, -1, *(at for at, value in enumerate(values) if is_metric(value))],
    )
    return _without(
        table,
        labels,
        [values[at] for at in places if _is_centre(scores, at, beyond_chance=bool(values[at]))][:1],
    )


def _by_label(table: Table, labels: pd.Series) -> Floats:
    """A row of scores for each of the labels in use."""
    is_model = labels.name == "model"
    keys = (
        table.with_role("task", "item", "fold", "run", "row")
        if is_model
        else table.with_role("fold", "run", "metric")
    )
    places = combine(
        [
            labels.isna().to_numpy().astype(np.intp),
            *(table.labels[name] for name in keys),
            *[table.rows["model"]] * (not is_model),
        ]
    )
    scores = np.full((len(labels.cat.categories) + 1, places.max() + 1), np.nan)
    scores[codes_of(labels), places] = table.rows["score"]
    return scores[:-1][labels.cat.categories.isin(in_use(labels))]


def _is_centre(scores: Floats, place: int, beyond_chance: bool = False) -> bool:
    own, others = scores[place], np.delete(scores, place, axis=0)
    own, others = own[~np.isnan(own)], others[:, ~np.isnan(own)]
    rounding = next(
        (10.0**-digits for digits in range(7) if np.allclose(own, own.round(digits), rtol=0, atol=1e-9)), 1e-6
    )
    rounding = min(rounding * 1.001, np.abs(own).max(initial=0) / 50)
    with warnings.catch_warnings(action="ignore"):  # of items that no other model has
        if beyond_chance:
            return len(own) > 1 and bool(
                (np.nanstd(others, axis=0) > 20 * rounding).all()
                and np.allclose(own, np.nanmean(others, axis=0), rtol=0, atol=rounding)
                and not np.allclose(own, np.nanmedian(others, axis=0))
            )
        return any(
            np.allclose(own, centre(others, axis=0), rtol=0, atol=rounding)
            for centre in (np.nanmean, np.nanmedian, np.nansum, np.nanmax, np.nanmin)
        )


def _is_off_scale(scores: Floats, place: int) -> bool:
    """Whether a column called Delta or SD is a difference or a spread, and not a model of that name."""
    own, others = scores[place], np.delete(scores, place, axis=0)
    with warnings.catch_warnings(action="ignore"):
        size, sizes = np.nanmean(np.abs(own)), np.nanmean(np.abs(others), axis=1)
        changes_sign = np.nanmin(own) < 0 <= np.nanmin(others)
    return bool(changes_sign or not sizes.max() / 3 <= size <= sizes.max() * 3)
