"""`oneaway factors`."""

from pathlib import Path
from typing import Annotated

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


def factors(
    file: Annotated[
        Path, typer.Argument(help="A table with a row for each run and a column for each setting.")
    ],
    target: Annotated[str, typer.Option(metavar="COLUMN", help="The result to explain.")],
    columns: Annotated[
        str | None,
        typer.Option(metavar="A,B,…", help="The settings; by default all but ids and other results."),
    ] = None,
    ignore: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN", help="Not a setting. Repeatable.")
    ] = None,
    where: WhereOption = None,
    lower_is_better: Annotated[
        bool | None,
        typer.Option(
            "--lower-is-better/--higher-is-better",
            help="By default the target's name decides.",
            show_default=False,
        ),
    ] = None,
    alpha: AlphaOption = 0.05,
    plot: PlotOption = None,
    form: FormatOption = Format.TEXT,
    as_json: JsonOption = False,
) -> None:
    """Say which settings drive a result."""
    show(
        lambda: stats.factors(
            file,
            target,
            columns=columns,
            ignore=",".join(ignore or ()),
            where=where,
            lower_is_better=lower_is_better,
            alpha=alpha,
        ),
        [file],
        plot,
        form,
        as_json,
    )
