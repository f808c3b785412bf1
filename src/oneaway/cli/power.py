"""`oneaway power`."""

from pathlib import Path
from typing import Annotated

import typer

from oneaway import stats
from oneaway.cli.stats_output import AlphaOption, JsonOption, WhereOption, show


def power(
    files: Annotated[
        list[Path] | None, typer.Argument(metavar="FILE...", help="A pilot's scores, as compare reads them.")
    ] = None,
    difference: Annotated[float | None, typer.Option(metavar="D", help="The difference to be found.")] = None,
    n: Annotated[int | None, typer.Option("--n", help="The items or seeds that you have.")] = None,
    sd: Annotated[
        float | None,
        typer.Option(
            metavar="S", help="Of the per-item differences; with --unpaired, of each model's scores."
        ),
    ] = None,
    accuracy: Annotated[
        float | None,
        typer.Option(metavar="A", help="The weaker model's, as 0.8 or 80; D is in the same unit."),
    ] = None,
    disagreement: Annotated[
        float | None, typer.Option(metavar="SHARE", help="Of the items, that only one of the two gets right.")
    ] = None,
    unpaired: Annotated[
        bool, typer.Option("--unpaired", help="For seeds, or models scored on different items.")
    ] = False,
    power: Annotated[float, typer.Option(help="The wanted chance of finding the difference.")] = 0.8,
    alpha: AlphaOption = 0.05,
    metric: Annotated[str | None, typer.Option(metavar="NAME", help="Which of the pilot's metrics.")] = None,
    models: Annotated[str | None, typer.Option(metavar="A,B,…", help="Which of the pilot's models.")] = None,
    where: WhereOption = None,
    cluster: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="Groups the pilot's related items; n then counts those groups."),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Say how many items or seeds a difference needs."""
    options = {name: value for name, value in locals().items() if name not in ("files", "as_json")}
    show(lambda: stats.power(files or None, **options), as_json=as_json)
