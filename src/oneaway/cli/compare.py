"""`oneaway compare`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from oneaway import stats
from oneaway.cli.stats_output import (
    AlphaOption,
    Format,
    FormatOption,
    JsonOption,
    PlotOption,
    WhereOption,
    show,
)


def _reading(metavar: str, help_text: str) -> Any:
    return typer.Option(metavar=metavar, help=help_text, rich_help_panel="Reading a table")


def compare(
    files: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="FILE_OR_FOLDER...",
            help="A table (CSV, Excel, Parquet, JSON, Markdown, LaTeX; - is standard input), a file for each "
            "model, a folder, or logs of lm-eval, Inspect, AlpacaEval or trec_eval.",
        ),
    ] = None,
    summary: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME=MEAN±SE",
            help="In place of files, one for each model. With --n, NAME=82% works too.",
        ),
    ] = None,
    n: Annotated[int | None, typer.Option("--n", help="How many scores lie behind each summary.")] = None,
    spread: Annotated[str | None, typer.Option(metavar="se|sd|ci95", help="What a ± is.")] = None,
    metric: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help=(
                "Which one, if there are several. For predictions: accuracy, f1, macro-f1, mcc, auc, rmse,"
                " mae, bleu or chrf."
            ),
        ),
    ] = None,
    models: Annotated[str | None, typer.Option(metavar="A,B,…", help="Compare only these.")] = None,
    baseline: Annotated[
        str | None, typer.Option(metavar="NAME", help="Test each model against this one, not every pair.")
    ] = None,
    where: WhereOption = None,
    by: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="Make a table of models by tasks, as in --by task.")
    ] = None,
    average: Annotated[
        str | None,
        typer.Option(
            metavar="mean|rank",
            help="How that table sums up its tasks; by default, by rank if their scales differ.",
        ),
    ] = None,
    label: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="The true values, if the table holds predictions.")
    ] = None,
    reference: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="The true values or translations, one a line.")
    ] = None,
    margin: Annotated[
        float | None, typer.Option(metavar="X", help="Also test whether the models are the same to within X.")
    ] = None,
    test: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="permutation, t, wilcoxon, mann-whitney, conover, nemenyi or z. The default suits the data.",
        ),
    ] = None,
    unpaired: Annotated[
        bool, typer.Option("--unpaired", help="The models were scored on different items.")
    ] = False,
    models_in: Annotated[str | None, _reading("rows|columns", "Which side the models are on.")] = None,
    model_column: Annotated[
        str | None, _reading("COLUMN", "Names the models, if its heading does not show it.")
    ] = None,
    item: Annotated[
        str | None, _reading("COLUMN", "Identifies the items, if its heading does not show it.")
    ] = None,
    ignore: Annotated[list[str] | None, _reading("COLUMN", "Leave this column out. Repeatable.")] = None,
    cluster: Annotated[
        str | None, _reading("COLUMN", "Groups related items, such as questions on one passage.")
    ] = None,
    runs: Annotated[
        str | None, _reading("COLUMN", "Marks separately trained copies; seed and run are found by name.")
    ] = None,
    folds: Annotated[
        int | None, _reading("K", "Folds in one round, if their numbers run on through the repeats.")
    ] = None,
    decimal: Annotated[
        str | None, _reading("point|comma", "The decimal mark, if the numbers do not show it.")
    ] = None,
    alpha: AlphaOption = 0.05,
    lower_is_better: Annotated[
        bool | None,
        typer.Option(
            "--lower-is-better/--higher-is-better",
            help="By default the metric's name decides.",
            show_default=False,
        ),
    ] = None,
    seed: Annotated[int, typer.Option(help="Of the resampling.")] = 0,
    all_pairs: Annotated[bool, typer.Option("--all-pairs", help="List every pair, however many.")] = False,
    plot: PlotOption = None,
    form: FormatOption = Format.TEXT,
    as_json: JsonOption = False,
) -> None:
    """Say whether the differences between models are real."""
    options = {
        name: value
        for name, value in locals().items()
        if name not in ("files", "all_pairs", "plot", "form", "as_json")
    }
    options |= {"summary": summary or (), "ignore": ignore and ",".join(ignore)}
    show(
        lambda: stats.compare(files or None, **options),
        [*(files or ()), *(reference or ())],
        plot,
        form,
        as_json,
        all_pairs,
    )
