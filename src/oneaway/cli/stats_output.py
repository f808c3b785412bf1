"""What `compare`, `factors` and `power` share: their output options, and how a result is shown."""

import gc
import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from oneaway.errors import InputError
from oneaway.files import check_output
from oneaway.stats.errors import StatsError, as_flags

_MOST_INDENTED = 2_000_000  # characters; indenting is several times slower


class Format(StrEnum):
    TEXT = "text"
    MARKDOWN = "markdown"
    LATEX = "latex"


AlphaOption = Annotated[float, typer.Option(help="The accepted chance of any false finding.")]
PlotOption = Annotated[Path | None, typer.Option(metavar="FILE", help="Draw the result as PNG, SVG or PDF.")]
FormatOption = Annotated[
    Format, typer.Option("--format", case_sensitive=False, help="How to write the report.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print everything as JSON.")]
WhereOption = Annotated[
    list[str] | None,
    typer.Option(
        metavar="COLUMN=VALUE",
        help="Keep only these rows; != drops them, and epoch=last takes each run's last. Repeatable.",
    ),
]


def show(
    analyse: Callable[[], Any],
    inputs: Sequence[Path] = (),
    plot: Path | None = None,
    form: Format = Format.TEXT,
    as_json: bool = False,
    full: bool = False,
) -> None:
    """Check the output options, run the analysis, write the plot, and print the result."""
    check_output(plot, (".png", ".svg", ".pdf"), inputs)
    if as_json and form != Format.TEXT:
        raise InputError(f"Choose either --json or --format {form}.")
    gc.disable()  # importing pandas makes many objects and no garbage; scanning them takes a sixth of the run
    try:
        result = analyse()
        result = replace(result, notes=tuple(map(as_flags, result.notes)))
        report = _json(result.to_dict()) if as_json else getattr(result, f"to_{form}")(full)
    except StatsError as error:
        raise InputError(as_flags(str(error))) from None
    finally:
        gc.freeze()
        gc.enable()
    if plot:
        from oneaway.stats.display.plots import save

        save(result.plot(), plot, inputs)
    print(report)


def _json(content: dict[str, Any]) -> str:
    compact = json.dumps(content, allow_nan=False)
    return compact if len(compact) > _MOST_INDENTED else json.dumps(content, indent=2)
