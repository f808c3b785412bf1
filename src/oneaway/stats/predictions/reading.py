"""Predictions and their true values, in a table or in files of lines, as the canonical table."""

import re
import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from oneaway.files import read_text
from oneaway.stats.data import Ints
from oneaway.stats.design import Rows
from oneaway.stats.errors import StatsError, listing, option
from oneaway.stats.inference.corpus import Calls, Corpus
from oneaway.stats.inputs import headings
from oneaway.stats.inputs.cells import label, loosely, read_figures, to_labels
from oneaway.stats.inputs.columns import Columns
from oneaway.stats.inputs.directions import lower_is_better
from oneaway.stats.inputs.formats.file import MOST_BYTES
from oneaway.stats.inputs.joining import join
from oneaway.stats.inputs.options import Options, find_name, find_names
from oneaway.stats.inputs.reading import from_sheet
from oneaway.stats.inputs.sheets import Sheet
from oneaway.stats.inputs.sources import FilePath, Source, open_all, paths_in
from oneaway.stats.predictions.metrics import METRICS, Metric, find_metric
from oneaway.stats.table import Omitted, Table, distinct, in_order

MOST_CLASSES = 2_000
_TRUTH = "(reference)"
_INPUTS = {"source", "src", "text", "input", "prompt", "question", "sentence", "context"}
Scorer = Callable[[Rows, Ints], Corpus]


def read_predictions(
    data: Source | None, reference: FilePath | Sequence[FilePath] | None, metric: Any, options: Options
) -> tuple[Table, Scorer | None]:
    """The table, and how to score it if the metric has no score for each item."""
    if data is None or bool(reference) == bool(options.label):
        raise StatsError(
            f"To score predictions, give their files and either {option('label')} or {option('reference')}."
        )
    if len(options.metrics) > 1:
        raise StatsError(f"Predictions are scored by one {option('metric')} at a time.")
    name, _, positive = next(iter(options.metrics), "").partition(":")
    if name and not find_metric(name):
        raise StatsError(
            f"Predictions cannot be scored by {name!r}; choose"
            f" {listing((own.name.lower() for own in METRICS.values()), last='or')} as the"
            f" {option('metric')}."
        )
    options = replace(options, metrics=())
    sheet, truth_column, references = (
        _of_lines(data, paths_in(reference), options)
        if reference
        else (_one_sheet(data, options), str(options.label), [])
    )
    table = _laid_out(
        sheet,
        find_name(truth_column, list(sheet.cells.columns), "column"),
        options,
        keeps_empty=bool(reference),
    )
    truth, predictions = table.rows.pop("truth"), table.rows.pop("prediction")

    chosen = (
        _of_function(metric) if callable(metric) else find_metric(name) or _usual_metric(truth, predictions)
    )
    if len(references) > 1 and chosen.takes != "sentences":
        raise StatsError(f"Only BLEU and chrF take more than one {option('reference')}.")
    truths, guesses = _prepared(truth, predictions, chosen, positive)
    if "item" in table.rows and distinct([table.rows["item"], pd.factorize(truths)[0]]) > distinct(
        [table.rows["item"]]
    ):
        raise StatsError(
            f"One item has different values of {truth_column!r}, so the models' items do not match."
        )
    table.rows["metric"], table.bounds = (
        in_order([chosen.name]).take(np.zeros(len(truths), int)),
        chosen.bounds,
    )
    table.rows["lower"] = (
        chosen.lower_is_better if options.lower_is_better is None else options.lower_is_better
    )
    table.origin += f", with predictions of {'the reference' if reference else repr(truth_column)}"
    if chosen.corpus is None:
        table.rows["score"] = np.asarray((chosen.each or max)(truths, guesses), float)
        return table, None
    if chosen.takes == "sentences":
        lines = table.labels["line"].astype(int) - 1 if references else None
        truths = truths[:, None] if lines is None else np.array(references, object).T[lines]
    table.rows["score"] = _fingerprints(truth) + 2 * _fingerprints(
        predictions
    )  # they only put the items in order

    def scorer(rows: Rows, places: Ints) -> Corpus:
        places = rows["place"][places]
        if chosen.takes == "scores" and len(set(truths[places[0]])) < 2:
            raise StatsError(f"{chosen.name} needs items of both classes.")
        return chosen.corpus(truths[places[0]], guesses[places])  # type: ignore[misc]

    return table, scorer


def _one_sheet(data: Source, options: Options) -> Sheet:
    logs, sheets, passed_over = open_all(data, sheet=options.sheet)
    if logs:
        raise StatsError(f"{logs[0].path} is a log that holds its own scores; leave out {option('label')}.")
    sheet = join(sheets, options)
    return replace(sheet, left_out=sheet.left_out + passed_over)


def _lines(path: Path) -> list[str]:
    try:
        return [line.rstrip() for line in read_text(path, MOST_BYTES).removesuffix("\n").split("\n")]
    except ValueError as error:
        raise StatsError(str(error)) from None


def _of_lines(data: Source, references: list[Path], options: Options) -> tuple[Sheet, str, list[list[str]]]:
    """Line 1 of each file goes with line 1 of the reference, and so on."""
    truths = list(map(_lines, references))
    if isinstance(data, pd.DataFrame | Mapping) or (
        len(paths_in(data)) == 1
        and paths_in(data)[0].suffix.lower() in (".csv", ".tsv", ".xlsx", ".parquet", ".jsonl")
    ):
        sheet = _one_sheet(data, options)
        lengths = {"the table": len(sheet.cells)}
    else:
        paths = [
            own
            for path in paths_in(data)
            for own in (sorted(path.glob("[!.]*")) if path.is_dir() else [path])
            if not own.is_dir()
        ]
        paths = [path for path in paths if path.resolve() not in map(Path.resolve, references)]
        ways = (
            [path.stem for path in paths],
            [path.name for path in paths],
            [path.absolute().parent.name for path in paths],
            list(map(str, paths)),
        )
        outputs = dict(
            zip(
                map(label, next(way for way in ways if len(set(way)) == len(way))),
                map(_lines, paths),
                strict=True,
            )
        )
        lengths = {path.name: len(own) for path, own in zip(paths, outputs.values(), strict=True)}
        sheet = Sheet(
            pd.DataFrame({name: pd.Series(own, dtype=object) for name, own in outputs.items()}),
            roles=dict.fromkeys(outputs, "prediction"),
            origin="one in each file",
        )
    for name, length in (
        lengths | {path.name: len(own) for path, own in zip(references, truths, strict=True)}
    ).items():
        if length != len(truths[0]):
            raise StatsError(
                f"{name} has {length:,} lines but {references[0].name} has {len(truths[0]):,}, so they cannot"
                " be matched."
            )
    sheet.cells, sheet.roles["line"] = (
        sheet.cells.assign(**{_TRUTH: truths[0]}, line=np.arange(len(truths[0])) + 1),
        "line",
    )
    return sheet, _TRUTH, truths


def _laid_out(sheet: Sheet, truth: str, options: Options, keeps_empty: bool) -> Table:
    """Each prediction's place stands in for a score, so that the usual layout applies."""
    cells, columns = sheet.cells, Columns(sheet, replace(options, label=truth, models=()))
    is_long = any(
        len(columns.values(name)) > 1 for name in columns.with_role("model") if name not in columns.numbers
    )
    named = [
        name
        for name in columns.with_role("prediction", "score", "")
        if headings.role(name) == "prediction"
        or sheet.roles.get(name) == "prediction"
        or re.search(r"(?i)pred|hyp|translation", name)
    ]
    alike = [
        name
        for name in columns.with_role(
            "prediction", "score", "", "truth", "condition", *["model"] * (not is_long)
        )
        if name != truth
        and name not in (options.by, options.cluster, *(own.column for own in options.where))
        and _may_predict(name, truth, columns)
    ]
    guesses = (
        (named or alike)
        if is_long
        else find_names(options.models, list(cells.columns), "model")
        or [name for name in cells if name in (*named, *alike)]
    )
    if not guesses or (is_long and len(guesses) > 1):
        raise StatsError(
            f"{listing(guesses)} could each hold the predictions; leave the others out with"
            f" {option('ignore')}."
            if guesses
            else f"No column holds predictions like the values of {truth!r}."
        )
    is_given = (cells[guesses].notna() | keeps_empty).to_numpy() & cells[[truth]].notna().to_numpy()
    places = np.where(is_given, np.arange(is_given.size).reshape(is_given.shape) + 0.5, np.nan)
    stand_in = cells.drop(columns=truth).assign(**dict(zip(guesses, places.T, strict=True)))
    roles = (
        {name: "result" for name in columns.with_role("score", "prediction", "truth") if name != truth}
        | sheet.roles
        | dict.fromkeys(guesses, "score")
    )
    if not is_long and not columns.with_role("item", "run", "repeat", "step", "line"):
        stand_in["row"], roles["row"] = np.arange(len(cells)), "item"
    asked = (
        replace(options, label=None, lower_is_better=False)
        if is_long
        else replace(options, label=None, models=guesses, models_in="columns", lower_is_better=False)
    )
    table = from_sheet(replace(sheet, cells=stand_in, roles=roles), asked)
    row, column = np.divmod(table.rows["score"].to_numpy().astype(int), len(guesses))
    table.rows = table.rows.assign(
        truth=cells[truth].to_numpy(object)[row], prediction=cells[guesses].to_numpy(object)[row, column]
    )
    table.left_out += [Omitted(f"rows with no {truth}")] * bool(cells[truth].isna().any())
    return table


def _may_predict(name: str, truth: str, columns: Columns) -> bool:
    if (
        set(headings.words(name)) & _INPUTS
        or headings.is_cost(name)
        or (headings.is_metric(name) and name.lower() != "score")
    ):
        return False
    true_values, values = (set(map(loosely, columns.values(own))) for own in (truth, name))
    if name in columns.numbers:
        is_share = bool(((columns.numbers[name] >= 0) & (columns.numbers[name] <= 1)).all())
        is_number = truth in columns.numbers and (
            not columns.is_whole(truth) or len(true_values) > 20 or not columns.is_whole(name)
        )
        return (
            (len(true_values) == 2 and is_share)
            or is_number
            or (truth in columns.numbers and len(values - true_values) <= len(true_values))
        )
    return truth not in columns.numbers and bool(values & true_values or _are_sentences(columns.cells[name]))


def _are_sentences(cells: pd.Series) -> bool:
    head = cells.dropna().head(200).astype(str)
    return bool(head.str.count(" ").median() >= 3 and head.nunique() > len(head) / 2)


def _usual_metric(truth: pd.Series, predictions: pd.Series) -> Metric:
    guessed = read_figures(predictions.infer_objects()).values
    if (guessed % 1 > 0).any() or (
        truth.nunique() > 20 and not np.isnan(guessed).any() and (truth == predictions).mean() < 0.1
    ):
        return METRICS["auc" if truth.nunique() == 2 else "rmse"]
    return METRICS["bleu" if _are_sentences(truth) else "accuracy"]


def _of_function(function: Callable[[Any, Any], float]) -> Metric:
    name = getattr(function, "__name__", "metric").strip("<>").replace("lambda", "metric")
    corpus = lambda truth, predictions: Calls(function, truth, predictions, np.zeros(0, np.intp))  # noqa: E731
    return Metric(
        name,
        "anything",
        (-np.inf, np.inf),
        corpus=corpus,
        lower_is_better=bool(lower_is_better(name)),
    )


def _prepared(truth: pd.Series, predictions: pd.Series, metric: Metric, positive: str) -> tuple[Any, ...]:
    """In the form that the metric takes."""
    if metric.takes == "sentences":
        return tuple(own.fillna("").astype(str).to_numpy(object) for own in (truth, predictions))
    true, guessed = (read_figures(own.infer_objects(), None) for own in (truth, predictions))
    if metric.takes == "anything":
        return tuple(
            (
                own.to_numpy()
                if np.isnan(found.values).any()
                else found.values.astype(int if not (found.values % 1).any() else float)
            )
            for own, found in ((truth, true), (predictions, guessed))
        )
    for own, found, needed in (
        (truth, true, metric.takes == "numbers"),
        (predictions, guessed, metric.takes in ("numbers", "scores")),
    ):
        if needed and np.isnan(found.values).any():
            raise StatsError(
                f"{metric.name} needs numbers, but found {str(own[np.isnan(found.values)].iloc[0])[:40]!r}."
            )
    if metric.takes == "numbers":
        return true.values, guessed.values

    # 1, 1.0 and True are one class, and so are Cat and cat.
    both = pd.concat([truth, predictions]) if metric.takes != "scores" else truth
    labels = to_labels(both)
    numbers = read_figures(pd.Series(labels.categories, dtype=object)).values
    codes, classes = pd.factorize(
        np.array(
            [
                loosely(text) if np.isnan(number) else label(float(number))
                for text, number in zip(labels.categories, numbers, strict=True)
            ]
            + [""],
            object,
        )[labels.codes],
        sort=True,
    )
    true_codes, guessed_codes = codes[: len(truth)], codes[len(truth) :]
    present = list(classes[np.unique(true_codes)])
    if metric.takes != "scores" and (
        (guessed.values % 1 > 0).any() > (true.values % 1 > 0).any()
        or not np.isin(guessed_codes, true_codes).any()
    ):
        raise StatsError(
            f"{metric.name} needs predicted classes such as {listing(present, 3, 'or')}; for probabilities,"
            f" use {option('metric', 'auc')}."
        )
    if metric.takes == "classes":
        if len(classes) > MOST_CLASSES and metric.corpus:
            raise StatsError(
                f"{len(classes):,} classes are over the limit of {MOST_CLASSES:,} for {metric.name}."
            )
        return true_codes, guessed_codes
    usual = [own for own in present if own in ("1", "positive", "pos")] if len(present) <= 2 else []
    if not (positive or usual):
        raise StatsError(
            f"{metric.name} needs to know the positive class among {listing(present, 5)}; name it, as in"
            f" {option('metric', f'{metric.name.lower()}:{present[-1]}')}, or use macro-f1 or mcc."
        )
    code = list(classes).index(find_name(positive or usual[0], present, "class"))
    return (true_codes == code) * 1.0, (
        guessed.values if metric.takes == "scores" else (guessed_codes == code) * 1.0
    )


def _fingerprints(cells: pd.Series) -> Any:
    labels = to_labels(cells)
    return np.array([zlib.crc32(own.encode()) / 2**32 for own in labels.categories] + [0])[labels.codes]
