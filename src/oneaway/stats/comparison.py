"""`compare`: read the data, choose the design and the test, and return a result that can show itself."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, Literal, overload

import numpy as np

from oneaway.stats.analysis import Tested, conclude, run_test
from oneaway.stats.by_task import compare_by
from oneaway.stats.caveats import notes_on, pooling_caveats, unlike_settings
from oneaway.stats.data import Plan, Summaries
from oneaway.stats.design import Choices, Rows, Sample, sample_of
from oneaway.stats.display.shown import Comparison, ResultsTable
from oneaway.stats.errors import StatsError, check_alpha, counted, listing, option
from oneaway.stats.inputs.options import Names, Options, Where, conditions, find_name
from oneaway.stats.inputs.reading import read
from oneaway.stats.inputs.sources import FilePath, Source
from oneaway.stats.scales import in_other_units, missing_mark, possible_range
from oneaway.stats.significance import Test, find_test
from oneaway.stats.table import Omitted, Table, describe

Metric = Names | Callable[[Any, Any], float]


@overload
def compare(data: Source | None = None, *, by: None = None, **options: Any) -> Comparison: ...
@overload
def compare(data: Source | None = None, *, by: str, **options: Any) -> ResultsTable: ...
def compare(  # type: ignore[misc]
    data: Source | None = None,
    *,
    summary: Sequence[str] = (),
    n: int | None = None,
    spread: Literal["se", "sd", "ci95"] | None = None,
    metric: Metric | None = None,
    models: Names | None = None,
    baseline: str | None = None,
    where: Where | None = None,
    by: str | None = None,
    average: Literal["mean", "rank"] | None = None,
    label: str | None = None,
    reference: FilePath | Sequence[FilePath] | None = None,
    margin: float | None = None,
    test: str | None = None,
    unpaired: bool = False,
    models_in: Literal["rows", "columns"] | None = None,
    item: Names | None = None,
    model_column: Names | None = None,
    ignore: Names | None = None,
    cluster: str | None = None,
    runs: str | None = None,
    folds: int | None = None,
    decimal: Literal["point", "comma"] | None = None,
    alpha: float = 0.05,
    lower_is_better: bool | None = None,
    seed: int = 0,
) -> Comparison | ResultsTable:
    """Say which differences between models are real.

    Args:
        data: a DataFrame, a mapping of columns, or paths of files or folders.
        summary: in place of `data`, strings such as "DPO=78.72±1.26", or "A=82%" with `n`.
        n: how many scores lie behind each summary.
        spread: what a ± is, where no heading says.
        metric: which one, where the data holds several. With `label` or `reference`, how to score the
            predictions: a name such as "f1", or a function of the true values and the predictions.
        models: compare only these.
        baseline: test each model against this one, not every pair.
        where: keep only some rows: "split=test", "task!=Pong", "epoch=last", a list of such, or a dict.
        by: make a results table, with a comparison for each value of this column, usually "task".
        average: how that table sums up its tasks; by default by rank only where their scales differ.
        label, reference: the column, or the file of lines, that holds the true values.
        margin: also test whether the models are the same to within this much.
        test: permutation, t, wilcoxon, mann-whitney, conover, nemenyi or z; by default it suits the data.
        unpaired: the models were scored on different items.
        models_in: which way round the table is, where it does not show.
        item, model_column: the columns that name items and models, where their headings do not show it.
        ignore: columns to leave out.
        cluster: a column that groups related items.
        runs: a column that marks separately trained copies; `seed` and `run` are found by name.
        folds: the k of k-fold cross-validation, where the fold numbers run on through the repeats.
        decimal: the decimal mark, where the numbers do not show it.
        alpha: the accepted chance of any false difference among all the tests.
        lower_is_better: by default the metric's name or its log decides, and otherwise higher is better.
        seed: of the resampling.

    Raises:
        StatsError: the data or an option is wrong or ambiguous; the message says what resolves it.
    """
    check_alpha(alpha)
    _check_choices(
        spread=(spread, "se sd ci95"),
        average=(average, "mean rank"),
        models_in=(models_in, "rows columns"),
        decimal=(decimal, "point comma"),
    )
    for name, value, least in (("seed", seed, 0), ("folds", folds, 2), ("n", n, 2)):
        if value is not None and not least <= value < 2**63:
            raise StatsError(f"{option(name)} must be {least} or more, not {value}.")
    if margin is not None and not 0 < margin < np.inf:
        raise StatsError(f"{option('margin')} must be more than 0, not {margin:g}.")
    if average and not by:
        raise StatsError(f"{option('average')} is for a results table; add {option('by', 'task')}.")
    chosen = None if test is None else find_test(test)
    options = Options(
        metrics=[metric] if isinstance(metric, str) else () if callable(metric) else metric or (),
        models=models if isinstance(models, str) else tuple(map(str, () if models is None else models)),
        baseline=None if baseline is None else str(baseline),
        item=item or (),
        model_column=model_column or (),
        ignore=ignore or (),
        cluster=cluster,
        runs=runs,
        by=by,
        label=label,
        where=conditions(where),
        models_in=models_in,
        decimal=decimal,
        folds=folds,
        unpaired=unpaired,
        lower_is_better=lower_is_better,
    )
    choices = Choices(n, spread, unpaired, pairs_runs=chosen is not None and "runs" not in chosen.titles)
    if label or reference or callable(metric):
        from oneaway.stats.predictions.reading import read_predictions

        table, scorer = read_predictions(data, reference, metric, options)
        choices = replace(choices, scorer=scorer)
    else:
        table = read(data, summary, options)
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):  # NaN stands for "does not apply"
        rows = Rows.of(table)
        if not (options.models or table.declared):
            _check_units(rows)
        plan = Plan(rows.names("model"), options.baseline, alpha, False, seed, margin, _score_range(rows))
        if by:
            return _results_table(rows, choices, _checked(plan, table), chosen, average)
        return _single(rows, _usable(sample_of(rows, choices), options), plan, chosen)


def _check_choices(**given: tuple[str | None, str]) -> None:
    for name, (value, allowed) in given.items():
        if value not in (None, *allowed.split()):
            raise StatsError(f"{option(name)} must be {listing(allowed.split(), last='or')}, not {value!r}.")


def _check_units(rows: Rows) -> None:
    names, metric = rows.names("model"), next(iter(rows.names("metric")), None)
    confirm = f"or if they are right, confirm that with {option('models', ','.join(names))}."
    if (mark := missing_mark(rows["score"], metric)) is not None:
        raise StatsError(
            f"Some scores are {mark:g}, which often stands for a missing one; leave those cells empty,"
            f" {confirm}"
        )
    if rows["score"].max() > 1 and rows["score"].min() >= 0:
        scores = rows.table.rows.groupby("model", observed=True)["score"]
        if len(odd := in_other_units(scores.mean().to_numpy(), scores.max().to_numpy(), metric)):
            raise StatsError(
                f"The scores of {listing((names[at] for at in odd), 3)} look like fractions, but the others'"
                f" like percentages; put them in one unit, {confirm}"
            )


def _score_range(rows: Rows) -> tuple[float, float]:
    metrics = rows.names("metric")
    if rows.table.bounds or rows.table.links.keys() & metrics:
        return rows.table.bounds or (0, np.inf)
    least, most = possible_range(
        rows["score"] / np.nan_to_num(rows.columns.get("weight", 1), nan=1), " ".join(metrics)
    )
    return least, 100 if most == 1 and np.any(rows.columns.get("percent", False)) else most


def _checked(plan: Plan, table: Table) -> Plan:
    if len(plan.names) < 2:
        lacking = describe(own for own in table.left_out if own.why == "no scores")
        raise StatsError(
            "A comparison needs two models with scores, but found"
            f" {listing(plan.names) or 'none'}{f'; left out: {lacking}' * bool(lacking)}."
        )
    return replace(plan, baseline=plan.baseline and find_name(plan.baseline, plan.names, "model"))


def _results_table(
    rows: Rows, choices: Choices, plan: Plan, test: Test | None, average: str | None
) -> ResultsTable:
    found = compare_by(rows, choices, plan, test, average)
    overall = replace(found.overall, caveats=(*found.overall.caveats, *unlike_settings(rows.table)))
    tasks = counted(len(found.by), "task") + f" ({found.column})" * (found.column != "task")
    reading = _reading(rows.table, len(plan.names), f"{tasks}: {found.read_as}")
    return ResultsTable.of(
        replace(found, overall=overall, notes=(*rows.table.notes, *found.notes), **reading)
    )


def _usable(sample: Sample, options: Options) -> Sample:
    """Without the summaries that have no error."""
    if (
        not isinstance(data := sample.data, Summaries)
        or len(sample.names) < 2
        or (known := ~np.isnan(data.errors)).all()
    ):
        return sample
    lacking = [name for name, has in zip(sample.names, known, strict=True) if not has]
    if not known.any():
        raise StatsError(
            f"There is only one score{f' of {sample.metric}' * bool(sample.metric)} for each model, which is"
            " too few to test; give per-item scores, several runs, standard errors, or for accuracies the"
            f" number of items ({option('n')})."
        )
    if known.sum() < 2 or options.models:
        raise StatsError(f"There is no mean with a standard error for {listing(lacking, 5)}.")
    sample.left_out += [Omitted("model", name, "no error is given") for name in lacking]
    kept = Summaries(data.means[known], data.errors[known], data.counts[known], data.whole)
    return replace(sample, data=kept, names=[name for name in sample.names if name not in lacking])


def _single(rows: Rows, sample: Sample, plan: Plan, test: Test | None) -> Comparison:
    bounds = (1, np.inf) if sample.metric == "rank" else plan.bounds
    plan = replace(plan, names=sample.names, lower_is_better=sample.lower_is_better, bounds=bounds)
    found = run_test(sample, _checked(plan, rows.table), test)
    if np.isnan(found.outcome.p_values).all():
        raise StatsError(_why_untestable(found))
    found.caveats += [*unlike_settings(rows.table), *pooling_caveats(rows, found)]
    (result,) = conclude([found])
    notes = (*notes_on(result), *result.notes, *rows.table.notes)
    rows.table.left_out += sample.left_out
    reading = _reading(rows.table, len(plan.names), sample.how)
    return Comparison.of(replace(result, notes=notes, **reading))


def _why_untestable(found: Tested) -> str:
    if not np.isnan(found.evidence.differences.variances).all():
        return "Every standard error is 0, so there is nothing to test the differences against."
    if found.sample.design in ("unpaired", "runs"):
        return f"One {found.sample.unit} for a model is too few to test."
    return (
        f"No two models share more than one {found.sample.unit}, which is too few to test; if they were"
        f" scored on different items, add {option('unpaired', True)}."
    )


def _reading(table: Table, models: int, how: str) -> dict[str, Any]:
    left_out = tuple(map(str, dict.fromkeys(table.left_out)))
    metrics, directions = [name for name in table.names("metric") if name], set(table.rows["lower"].unique())
    scored = f" Scores: {listing(metrics, 5)}" if metrics else ""
    direction = (
        "each task has its own direction"
        if len(directions) > 1
        else f"{'lower' if True in directions else 'higher'} is better"
    )
    better = f"{scored}; {direction}." if scored else f" {direction.capitalize()}."
    leaving = f" Left out: {describe(table.left_out)}." * bool(left_out)
    return {
        "read_as": f"{counted(models, 'model')}, {table.origin}; {how}.{better}{leaving}",
        "left_out": left_out,
    }
