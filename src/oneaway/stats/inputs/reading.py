"""The steps from the user's data to the canonical table."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from oneaway.stats.errors import StatsError, counted, option
from oneaway.stats.inputs.cells import in_one_unit, to_labels
from oneaway.stats.inputs.formats import scikit_learn
from oneaway.stats.inputs.headings import is_unnamed
from oneaway.stats.inputs.joining import join
from oneaway.stats.inputs.layout import lay_out
from oneaway.stats.inputs.logs import from_logs, samples_or_means
from oneaway.stats.inputs.options import Options, find_names
from oneaway.stats.inputs.roles import assign_roles
from oneaway.stats.inputs.selection import asks_for_last, at_last_step, find_label, meeting, select
from oneaway.stats.inputs.sheets import Sheet
from oneaway.stats.inputs.sources import Source, open_all, typed_summaries
from oneaway.stats.inputs.totals import without_totals
from oneaway.stats.table import Omitted, Table


def read(data: Source | None, summary: Sequence[str], options: Options) -> Table:
    if (data is None) == (not summary):
        raise StatsError(
            f"Give either files of scores, or a {option('summary')} for each of two or more models."
        )
    if data is None:
        return from_sheet(typed_summaries([summary] if isinstance(summary, str) else summary), options)
    logs, sheets, passed_over = open_all(data, options.unpaired, options.sheet)
    if logs:
        table = samples_or_means(_scored(select(from_logs(logs), options)), options)
        _add_groupings(table, options)
    else:
        sheets = [scikit_learn.read(sheet) if scikit_learn.handles(sheet) else sheet for sheet in sheets]
        table = from_sheet(join(sheets, options), options)
    table.left_out += passed_over
    return table


def where_asked(sheet: Sheet, options: Options) -> tuple[Sheet, Options]:
    """The rows that meet the conditions on the sheet's own columns, and the options that remain."""
    remaining, left_out = [], list(sheet.left_out)
    for condition in options.where:
        if (named := find_names([condition.column], list(sheet.cells.columns), None)) and not asks_for_last(
            condition
        ):
            kept = meeting(condition, pd.Series(to_labels(sheet.cells[named[0]])), left_out)
            sheet = replace(
                sheet, cells=sheet.cells[kept].reset_index(drop=True), filtered=[*sheet.filtered, named[0]]
            )
        elif condition.column != "sheet":
            remaining.append(condition)
    is_path = options.model_column in ("file", "folder") and options.model_column not in sheet.cells
    return replace(sheet, left_out=left_out), replace(
        options, where=remaining, model_column=() if is_path else options.model_column
    )


def from_sheet(sheet: Sheet, options: Options) -> Table:
    sheet, options = where_asked(sheet, options)
    table = without_totals(select(lay_out(sheet, options), options), bool(options.models))
    if "unreadable" in table.rows and len(unreadable := table.rows["unreadable"].dropna()):
        raise StatsError(
            f"{unreadable.iloc[0]}, which is not a usable number; write it plainly, leave it empty if the"
            f" score is missing, or leave the column out with {option('ignore')}."
        )
    table = at_last_step(_scored(table), options)
    if "percent" in table.rows:
        unit = in_one_unit(table.rows["score"].to_numpy(), table.rows["percent"].to_numpy())
        table.rows = table.rows.assign(
            percent=table.rows["percent"] & (unit == 1),
            **table.rows.filter(["score", "spread"]).div(unit, axis=0),
        )
    _add_groupings(table, options)
    assign_roles(table, options)
    used = {*sheet.filtered, *table.with_role("used", "model", "metric", "row")}
    for name in (name for name in table.roles if name not in used and name != table.called.get("cluster")):
        table.left_out.append(
            Omitted("a column with no heading") if is_unnamed(name) else Omitted("column", name)
        )
    return table


def _scored(table: Table) -> Table:
    """Without the empty cells, naming the models that have nothing else."""
    scored = table.keep(table.rows["score"].notna())
    if scored.rows.empty:
        raise StatsError("There are no scores in the rows and columns chosen.")
    if len(infinite := scored.rows["model"][np.isinf(scored.rows["score"])]):
        raise StatsError(
            f"{infinite.iloc[0]} has an infinite score; leave that model or task out with"
            f" {option('models')} or {option('where')}."
        )
    if scored.rows["model"].isna().any():
        raise StatsError(
            f"Column {table.with_role('model')[0]!r} is empty in a row that has a score; fill it in."
        )
    known = {*scored.names("model"), *(own.name for own in table.left_out)}
    scored.left_out += [
        Omitted("model", name, "no scores")
        for name in table.rows["model"].cat.categories
        if name not in known
    ]
    for name in table.with_role("task", "item", "row")[:1] if scored is not table else ():
        if lost := table.labels[name].nunique() - scored.labels[name].nunique():
            scored.left_out.append(Omitted(f"{counted(lost, table.roles[name])} with no scores"))
    return scored


def _add_groupings(table: Table, options: Options) -> None:
    for role, wanted in {"cluster": options.cluster, "by": options.by}.items():
        if wanted:
            unnamed = [
                name for name in table.with_role("") if wanted == "task" and not table.with_role("task")
            ]
            name = table.called[role] = unnamed[0] if unnamed else find_label(table, wanted)
            table.roles[name] = "task" if unnamed else table.roles[name]
            if table.labels[name].isna().any():
                raise StatsError(f"Column {name!r} is empty in a row that has a score; fill it in.")
            table.rows = table.rows.assign(**{role: table.labels[name]})
    if options.lower_is_better is not None:
        table.rows = table.rows.assign(lower=np.full(len(table.rows), options.lower_is_better))
