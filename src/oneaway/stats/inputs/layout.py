"""A bare table as the canonical one: a row for each score, labelled by its row and by its heading."""

import re

import numpy as np
import pandas as pd

from oneaway.stats.errors import StatsError, listing, option
from oneaway.stats.inputs import headings
from oneaway.stats.inputs.axes import Axes, with_models_across, with_models_down
from oneaway.stats.inputs.cells import Figures, check_spelling, half_widths, read_figures, stacked
from oneaway.stats.inputs.columns import KEYS, Columns
from oneaway.stats.inputs.directions import directions
from oneaway.stats.inputs.options import Options
from oneaway.stats.inputs.orientation import check_not_predictions, model_columns, odd_column
from oneaway.stats.inputs.sheets import Sheet
from oneaway.stats.inputs.spreads import Spread, spread_kind
from oneaway.stats.table import Omitted, Table, codes_of, in_order

_RUN_IN_NAME = re.compile(r"(?i)(.+?)[_. /-]*(?<![a-z])(seed|run|fold)[_= -]?(\d+)")
_RUNS_IN_CAPTION = re.compile(r"\b([2-9]|\d\d) (?:\w+ )?(?:seeds|runs|trials)\b")


def lay_out(sheet: Sheet, options: Options) -> Table:
    columns = Columns(sheet, options)
    if not columns.with_role("score"):
        check_not_predictions(columns, [])
    models = model_columns(sheet, columns)
    scores, axes = with_models_down(columns, models) if models else with_models_across(columns)
    check_not_predictions(columns, scores)
    if "metric" not in axes and (odd := odd_column(columns, scores, are_models=not models)):
        keep = option("where", f"task={','.join(scores)}") if models else option("models", ",".join(scores))
        raise StatsError(
            f"The numbers in column {odd!r} are unlike the others; add {option('ignore', odd)} if they are"
            f" not scores, or else {keep}."
        )

    spreads = [columns.spreads[name] for name in scores]
    shown = listing("1" if headings.is_unnamed(name) else repr(name) for name in models)
    origin = sheet.origin or (f"named in column {shown}" if models else "one in each column")
    table = Table(_figures(sheet, scores, spreads, options), *_labels(columns, models, scores, axes), origin)
    table.spread_columns = list(dict.fromkeys(name for own in spreads for name in own.columns))
    used = {*table.roles, *scores, *table.spread_columns}
    table.left_out = [
        *sheet.left_out,
        *(Omitted("column", name) for name in columns.roles if name not in used),
    ]
    table.rows["model"], table.rows["metric"] = _model_names(table), _metric_names(table, scores, options)
    around = [*sheet.caption.splitlines(), sheet.path.stem, *filter(re.compile("[↑↓]").search, table.roles)]
    table.rows["lower"] = directions(table, scores, around, is_given=options.lower_is_better is not None)
    return table


def _labels(
    columns: Columns, models: list[str], scores: list[str], axes: Axes
) -> tuple[pd.DataFrame, dict[str, str]]:
    """Each score's labels, and their roles."""
    height, taken = len(columns.cells), {*scores, *columns.with_role("spread", "count")}
    each_row, each_column = np.tile(np.arange(height), len(scores)), np.arange(len(scores)).repeat(height)
    roles = {name: _role_as_label(columns, name, models) for name in columns.roles if name not in taken}
    labels = {name: columns.labels(name).array.take(each_row) for name in roles}
    for role, values in axes.items():
        name = "split" if role == "condition" else role
        name = f"{name} (heading)" if name in columns.roles else name
        labels[name], roles[name] = in_order(values).take(each_column), role
    if not models and "line" not in roles.values():
        labels["(row)"], roles["(row)"] = pd.Categorical.from_codes(each_row, pd.RangeIndex(height)), "row"
    return pd.DataFrame(labels), roles


def _role_as_label(columns: Columns, name: str, models: list[str]) -> str:
    role = columns.roles[name]
    if name in models:
        return "model"
    if role == "score":  # not chosen; under an unknown heading it may be a setting
        return "result" if headings.is_metric(name) or not models else ""
    is_corner = role in ("model", "index") and not (
        models or columns.with_role(*KEYS) or name in columns.numbers
    )
    if is_corner and len(columns.values(name)) == len(columns.cells):
        return "task"
    return "" if role == "model" else role


def _model_names(table: Table) -> pd.Series:
    first, *others = table.with_role("model")
    names = table.labels[first]
    for more in (table.labels[name].astype(object) for name in others):
        names = pd.Series(
            in_order(names.astype(object).where(more.isna(), names.astype(object) + " / " + more))
        )
    if "(row)" not in table.labels:
        check_spelling(list(names.cat.categories), first)
    parts = [found.groups() for found in map(_RUN_IN_NAME.fullmatch, names.cat.categories) if found]
    if len(parts) < len(names.cat.categories) or not 1 < len({own[0] for own in parts}) < len(parts):
        return names
    stems, kinds, numbers = zip(*parts, strict=True)  # bert_seed1, bert_seed2, gpt_seed1
    table.labels[kinds[0].lower()] = in_order(numbers).take(codes_of(names), allow_fill=True)
    table.roles[kinds[0].lower()] = headings.role(kinds[0])
    return pd.Series(in_order(stems).take(codes_of(names), allow_fill=True))


def _metric_names(table: Table, scores: list[str], options: Options) -> pd.Series:
    for name in table.with_role("metric"):
        if headings.share_named(table.labels[name].cat.categories, "benchmarks") < 0.5:
            return table.labels[name]
        table.roles[name] = "task"
    only = scores[0] if len(scores) == 1 and scores[0].lower() != "mean" else next(iter(options.metrics), "")
    return pd.Series(in_order([only]).take(np.zeros(len(table.rows), int)))


def _figures(sheet: Sheet, scores: list[str], spreads: list[Spread], options: Options) -> pd.DataFrame:
    """Cells that cannot be read are only marked, as their rows may yet be left out."""
    height, decimal = len(sheet.cells), {"point": ".", "comma": ",", None: None}[options.decimal]
    cells = stacked([sheet.cells[name] for name in scores])
    found = read_figures(cells, decimal, sheet.decimal_hint)
    rows = pd.DataFrame({"score": found.values})
    if len(places := np.flatnonzero(found.is_text)):
        texts = zip(places // height, cells.iloc[places].tolist(), strict=True)
        rows["unreadable"] = pd.Series(
            [f"Column {scores[at]!r} holds {str(text)[:40]!r}" for at, text in texts], places
        )
    if found.is_percent.any():
        rows["percent"] = found.is_percent | found.ends_in_percent
    _add_spreads(rows, found, sheet, spreads, decimal or sheet.decimal_hint)
    if (
        "spread" in rows
        and "n" not in rows
        and (stated := _RUNS_IN_CAPTION.search(f"{sheet.caption} {scores[0]}"))
    ):
        rows["n"] = float(stated[1])
    return rows


def _add_spreads(
    rows: pd.DataFrame, found: Figures, sheet: Sheet, spreads: list[Spread], decimal: str | None
) -> None:
    """From the scores' own cells, or from the columns beside them."""
    height, widths, in_percent = len(sheet.cells), found.spreads, found.ends_in_percent

    def beside(part: str) -> pd.Series:
        blank = pd.Series(np.full(height, np.nan))
        return stacked([sheet.cells[name] if (name := getattr(own, part)) else blank for own in spreads])

    if any(own.low and own.high for own in spreads):
        low, high = (read_figures(beside(part), decimal or ".").values for part in ("low", "high"))
        widths = np.where(np.isnan(low + high), widths, (high - low) / 2)
    if any(own.width for own in spreads):
        given = half_widths(beside("width"), decimal)
        widths = np.where(
            np.isnan(given.values), widths, np.where(given.is_interval, given.spreads, given.values)
        )
        in_percent = np.where(np.isnan(given.values), in_percent, given.is_percent)
    if not np.isnan(widths).all():
        in_caption = spread_kind(sheet.caption)
        kinds = np.repeat([own.kind or in_caption for own in spreads], height)
        kinds = np.where(
            found.is_interval & ~np.char.startswith(kinds, "ci") & (kinds != "range"), "ci95", kinds
        )
        # `79.3% ± 1.2` and `79.3 ± 1.2%` are in per cent throughout; `79.3% ± 0.012` may not be.
        is_fraction = np.where(in_percent, np.abs(found.values) <= 1, np.nanmax(widths) < 0.1)
        rows["spread"], rows["kind"] = (
            widths,
            np.where(is_fraction & (in_percent != found.is_percent), "mixed", kinds),
        )
    if any(own.n for own in spreads):
        rows["n"] = read_figures(
            beside("n").astype(str).str.replace(r"[.,](\d{3})\b", r"\1", regex=True)
        ).values
