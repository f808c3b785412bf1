"""A bare table as the canonical one: a row for each score, labelled by its row and by its heading."""

import re

import numpy as np
import pandas as pd

from oneaway.stats.errors import StatsError, listing, option
from oneaway.stats.inputs import headings
from oneaway.stats.inputs.cells import check_spelling, half_widths, read_figures, stacked
from oneaway.stats.inputs.columns import KEYS, Columns, Spread
from oneaway.stats.inputs.directions import directions
from oneaway.stats.inputs.headings import is_cost, is_metric, role_of_values, share_named
from oneaway.stats.inputs.options import Options, find_names, matching, metric_error
from oneaway.stats.inputs.orientation import check_not_predictions, model_columns, odd_column
from oneaway.stats.inputs.sheets import Sheet
from oneaway.stats.table import Omitted, Table, codes_of, distinct, in_order

Axes = dict[str, list[str]]  # for each role that the headings play, each score column's label
_UNNAMED = ("value", "score", "mean", "result", "avg", "average")


def lay_out(sheet: Sheet, options: Options) -> Table:
    columns = Columns(sheet, options)
    if not (scores := columns.with_role("score")):
        check_not_predictions(columns, scores)
    models = model_columns(sheet, columns)
    scores, axes = _read_down(columns, models) if models else _read_across(columns)
    check_not_predictions(columns, scores)
    if "metric" not in axes and (odd := odd_column(columns, scores, are_models=not models)):
        keep = option("where", f"task={','.join(scores)}") if models else option("models", ",".join(scores))
        raise StatsError(
            f"The numbers in column {odd!r} are unlike the others; add {option('ignore', odd)} if they are"
            f" not scores, or else {keep}."
        )

    spreads = [columns.spreads.get(name) or Spread() for name in scores]
    roles = {
        name: role
        for name, role in columns.roles.items()
        if name not in scores and role not in ("spread", "count")
    }
    for name, role in roles.items():
        is_corner = (
            not models
            and name not in columns.numbers
            and role in ("model", "index")
            and not columns.with_role(*KEYS)
            and len(columns.values(name)) == len(sheet.cells)
        )
        roles[name] = (
            "model"
            if name in models
            else (
                "task"
                if is_corner
                else {"model": "", "score": "result" * (is_metric(name) or not models)}.get(role, role)
            )
        )
    each_row, each_column = (
        np.tile(np.arange(len(sheet.cells)), len(scores)),
        np.repeat(np.arange(len(scores)), len(sheet.cells)),
    )
    labels = pd.DataFrame(
        {name: columns.labels(name).array.take(each_row) for name in roles}, index=range(len(each_row))
    )
    for role, values in axes.items():
        name = "split" if role == "condition" else role
        name = f"{name} (heading)" if name in columns.roles else name
        labels[name], roles[name] = in_order(values).take(each_column), role
    if not models and "line" not in roles.values():
        labels["(row)"], roles["(row)"] = (
            pd.Categorical.from_codes(each_row, pd.RangeIndex(len(sheet.cells))),
            "row",
        )

    origin = sheet.origin or (
        f"named in column {listing(map(_shown, models))}" if models else "one in each column"
    )
    table = Table(
        _figures(sheet, scores, spreads, options), labels, roles, origin, left_out=list(sheet.left_out)
    )
    table.spread_columns = list(
        dict.fromkeys(name for own in spreads for name in (own.width, own.low, own.high, own.n) if name)
    )
    used = {*roles, *scores, *table.spread_columns}
    table.left_out += [Omitted("column", name) for name in columns.roles if name not in used]
    table.rows["model"] = _model_names(table)
    kinds = [
        name
        for name in table.with_role("metric")
        if share_named(labels[name].cat.categories, "benchmarks") < 0.5
    ]
    roles |= {name: "task" for name in table.with_role("metric") if name not in kinds}
    only = scores[0] if len(scores) == 1 and scores[0].lower() != "mean" else next(iter(options.metrics), "")
    table.rows["metric"] = labels[kinds[0]] if kinds else in_order([only]).take(np.zeros_like(each_row))
    around = [
        *sheet.caption.splitlines(),
        sheet.path.stem,
        *(name for name in roles if re.search("[↑↓]", name)),
    ]
    table.rows["lower"] = directions(table, scores, around, is_given=options.lower_is_better is not None)
    return table


def _shown(heading: str) -> str:
    return "1" if headings.is_unnamed(heading) else repr(heading)


def _read_across(columns: Columns) -> tuple[list[str], Axes]:
    """The headings name the models."""
    scores = columns.models_asked or columns.with_role("score")
    if wordy := [name for name in scores if name not in columns.numbers]:
        raise StatsError(f"Column {wordy[0]!r} holds words, not scores.")
    if not columns.models_asked and sum(not is_cost(name) for name in scores) > 1:
        scores = [name for name in scores if not is_cost(name)]
    return scores, (not columns.models_asked and _two_axes(scores, "model")) or {"model": scores}


def _read_down(columns: Columns, models: list[str]) -> tuple[list[str], Axes]:
    """A column names the models, so the headings name metrics, tasks, folds or the like."""
    options, scores = columns.options, columns.with_role("score")
    scores = [
        name
        for name in scores
        if len(columns.numbers.get(name, [0])) or name in columns.asked or columns.cells[name].notna().any()
    ] or scores
    if (asked := find_names(options.metrics, scores, None)) and not (
        columns.with_role("metric") and asked[0].lower() in _UNNAMED
    ):
        columns.roles |= dict.fromkeys(columns.with_role("metric"), "ignored")
        return asked[:1], {}
    if columns.with_role("metric") and (values := [name for name in scores if name.lower() in _UNNAMED]):
        return values[:1], {}
    tasks = [name for name in scores if name in columns.asked or not is_cost(name)]
    totals = set(headings.summaries_among(tasks))
    parts = [name for name in tasks if name not in totals]
    if len(parts) > 1:
        if (role := role_of_values(parts)) not in ("", "metric", "model"):
            return parts, {role: parts}
        if (
            len(numbered := [name for name in parts if role_of_values([name]) in ("fold", "run", "repeat")])
            > 1
        ):
            return numbered, {role_of_values(numbered[:1]): numbered}
        if axes := _two_axes(parts, "task"):
            return parts, axes
        one_row_each = not any(
            distinct(map(columns.labels, [*models, name])) > distinct(map(columns.labels, models))
            for name in columns.with_role(*KEYS)
        )
        say_metric = [bool(headings.METRIC_WORDS & set(headings.words(name))) for name in parts]
        are_metrics = 4 * sum(map(is_metric, parts)) > len(parts) or (
            all(say_metric) and any(own.width for own in columns.spreads.values())
        )
        if (
            not options.metrics
            or columns.with_role("metric")
            or not any(matching(own, scores) for own in options.metrics)
        ):
            is_asked = (
                "task" in (options.by, options.item, *(own.column for own in options.where))
                and "task" not in columns.roles
            )
            if is_asked or share_named(parts, "benchmarks") >= 0.4 or (one_row_each and not are_metrics):
                return tasks, {"task": tasks}
    if options.by == "metric":
        return scores, {"metric": scores}
    scores = [
        name for name in scores if is_metric(name) or name not in totals or name.lower() in _UNNAMED
    ] or scores
    sure = [
        name
        for name in scores
        if columns.spreads[name].width
        or columns.spreads[name].low
        or columns.cells[name].head(20).astype(str).str.contains("±").any()
    ]
    if distinct(map(columns.labels, models)) == len(columns.cells):
        scores = sure or scores
    wanted = next(iter(options.metrics), None)
    fitting = (
        scores
        if wanted is None or (len(scores) == 1 and scores[0].lower() in _UNNAMED)
        else matching(wanted, scores)
    )
    if len(fitting) != 1:
        raise metric_error(
            None if fitting else wanted,
            fitting or scores,
            f" If they are tasks, add {option('by', 'task')}."
            * (len(parts) > 1 and not any(map(is_metric, parts))),
        )
    return fitting, {}


def _two_axes(scores: list[str], main: str) -> Axes:
    """Headings such as `A_train, A_test, B_train, B_test`, or `A acc, A loss, B acc, B loss`."""
    found = []
    for name in scores[:1000]:
        cuts = list(re.finditer(r"[ _/.:~(-]+", name))
        ways = [(name[: cut.start()], name[cut.end() :].rstrip(")")) for cut in cuts] + [
            (name[cut.end() :].rstrip(")"), name[: cut.start()]) for cut in cuts[::-1]
        ]
        fitting = [
            (rest, part, role_of_values([part])) for rest, part in ways if rest and "shot" not in part.lower()
        ]
        found.append(
            next(
                (way for way in fitting if way[2] in ("metric", "run", "fold", "repeat", "condition")),
                (name, "score", "metric"),
            )
        )
    rests, parts, roles = map(list, zip(*found, strict=True))
    is_crossed = (
        all(
            rests.count(rest) > 1
            for rest, part in zip(rests, parts, strict=True)
            if part == "score" and rest in scores
        )
        or main == "model"
    )
    if (
        is_crossed
        and not any(map(is_metric, scores))
        and len(set(roles)) == 1
        and len(set(parts)) > 1
        and 1 < len(set(rests)) < len(rests) == len(scores)
    ):
        return {main: rests, roles[0]: parts}
    return {}


def _figures(sheet: Sheet, scores: list[str], spreads: list[Spread], options: Options) -> pd.DataFrame:
    height, decimal = len(sheet.cells), {"point": ".", "comma": ",", None: None}[options.decimal]
    cells = stacked([sheet.cells[name] for name in scores])
    found = read_figures(cells, decimal, sheet.decimal_hint)
    rows = pd.DataFrame({"score": found.values})
    if found.is_text.any():
        places = np.flatnonzero(found.is_text)
        rows["unreadable"] = pd.Series(
            [f"Column {scores[at // height]!r} holds {str(cells.iloc[at])[:40]!r}" for at in places[:10_000]],
            places[:10_000],
        )
    if found.is_percent.any():
        rows["percent"] = found.is_percent | found.ends_in_percent

    def beside(part: str) -> pd.Series:
        return stacked(
            [
                sheet.cells[name] if (name := getattr(own, part)) else pd.Series(np.full(height, np.nan))
                for own in spreads
            ]
        )

    widths, marked = found.spreads, found.ends_in_percent
    if any(own.low and own.high for own in spreads):
        low, high = (
            read_figures(beside(part), decimal or sheet.decimal_hint or ".").values
            for part in ("low", "high")
        )
        widths = np.where(np.isnan(low + high), widths, (high - low) / 2)
    if any(own.width for own in spreads):
        given = half_widths(beside("width"), decimal or sheet.decimal_hint, None)
        is_given = ~np.isnan(given.values)
        widths, marked = (
            np.where(is_given, np.where(given.is_interval, given.spreads, given.values), widths),
            np.where(is_given, given.is_percent, marked),
        )
    if not np.isnan(widths).all():
        kinds = np.repeat([own.kind or headings.spread_kind(sheet.caption) for own in spreads], height)
        kinds = np.where(found.is_interval & ~np.char.startswith(kinds, "ci"), "ci95", kinds)
        unclear = np.where(
            marked,
            ~found.is_percent & (np.abs(found.values) <= 1),
            found.is_percent & (np.nanmax(widths) < 0.1),
        )
        rows["spread"], rows["kind"] = widths, np.where(unclear, "mixed", kinds)
    if stated := re.search(
        r"\b([2-9]|\d\d) (?:\w+ )?(?:seeds|runs|trials)\b", " ".join([sheet.caption, *scores[:1]])
    ):
        rows["n"] = float(stated[1]) if "spread" in rows else np.nan
    if any(own.n for own in spreads):
        rows["n"] = read_figures(
            beside("n").astype(str).str.replace(r"[.,](\d{3})\b", r"\1", regex=True)
        ).values
    return rows


def _model_names(table: Table) -> pd.Series:
    first, *others = table.with_role("model")
    names = table.labels[first]
    for other in others:
        more = table.labels[other].astype(object)
        names = pd.Series(
            in_order(names.astype(object).where(more.isna(), names.astype(object) + " / " + more))
        )
    if "(row)" not in table.labels:
        check_spelling(list(names.cat.categories), first)
    parts = [
        re.fullmatch(r"(?i)(.+?)[_. /-]*(?<![a-z])(seed|run|fold)[_= -]?(\d+)", name)
        for name in names.cat.categories
    ]
    if all(parts) and 1 < len({own[1] for own in parts if own}) < len(
        parts
    ):  # bert_seed1, bert_seed2, gpt_seed1
        stems, kinds, numbers = (
            in_order([own[at] for own in parts if own]).take(codes_of(names), allow_fill=True)
            for at in (1, 2, 3)
        )
        kind = str(kinds[0]).lower()
        table.labels[kind], table.roles[kind] = numbers, headings.role(kind)
        return pd.Series(stems)
    return names
