"""Open what the user gave: a DataFrame, files, folders or typed summaries."""

import re
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from oneaway.stats.errors import StatsError, option
from oneaway.stats.inputs.cells import label, read_figures
from oneaway.stats.inputs.formats import FORMATS
from oneaway.stats.inputs.formats.file import File, Log
from oneaway.stats.inputs.sheets import NoTableError, Sheet, from_frame
from oneaway.stats.table import Omitted

FilePath = str | PathLike[str]
Source = pd.DataFrame | Mapping[str, Any] | FilePath | Sequence[FilePath]
_SURE = (
    ".csv",
    ".tsv",
    ".xlsx",
    ".parquet",
    ".json",
    ".jsonl",
    ".eval",
)  # a fault in one is never passed over
_LIKELY = (".txt", ".md", ".tex", ".out", ".ndjson", ".pq", ".xlsm", "")


def paths_in(data: object) -> list[Path]:
    paths = [data] if isinstance(data, str | PathLike) else list(data) if isinstance(data, Sequence) else []
    if not paths or not all(isinstance(path, str | PathLike) for path in paths):
        raise StatsError("The data must be a DataFrame, a mapping of columns, a path or a list of paths.")
    if len({Path(path).resolve() for path in paths}) < len(paths):
        raise StatsError("The same file is given twice.")
    return list(map(Path, paths))


def open_all(
    data: Source, uneven: bool = False, sheet: str | None = None
) -> tuple[list[Log], list[Sheet], list[Omitted]]:
    """The logs or else the sheets, and the files of a folder that were passed over."""
    if isinstance(data, pd.DataFrame):
        return [], [from_frame(data)], []
    if isinstance(data, Mapping):
        series = {name: pd.Series(column) for name, column in data.items()}
        if (
            len({len(series[name]) for name in data if not isinstance(data[name], pd.Series | Mapping)}) > 1
            and not uneven
        ):
            raise StatsError(
                f"The lists differ in length, so they cannot be paired; add {option('unpaired', True)}."
            )
        return [], [from_frame(pd.DataFrame(series))], []
    opened, passed_over = list[Log | Sheet](), []
    for path in paths_in(data):
        if not path.is_dir():
            opened.append(read_file(path, sheet))
            continue
        inside = [
            own
            for own in sorted(path.rglob("*"))
            if own.is_file() and not any(part[0] in ".~" for part in own.relative_to(path).parts)
        ]
        found = [one for own in inside if (one := _read_if_results(own, sheet))]
        # Logs come first, then data files: a README's table is no result.
        found = (
            [one for one in found if isinstance(one, Log) and one.path.suffix in _SURE]
            or [one for one in found if one.path.suffix.lower() in _SURE]
            or found
        )
        if not found:
            raise StatsError(
                f"There is no table or log in the folder {path}; if it holds translations or other"
                f" predictions, add {option('reference')}."
            )
        opened += found
        passed_over += [
            Omitted("file", label(own.relative_to(path)))
            for own in sorted(set(inside) - {one.path for one in found})
        ]
    logs, sheets = (
        [one for one in opened if isinstance(one, Log)],
        [one for one in opened if isinstance(one, Sheet)],
    )
    if logs and sheets:
        raise StatsError(
            f"{logs[0].path} is a log of {logs[0].harness}, but {sheets[0].path} is not; give one kind."
        )
    return logs, sheets, passed_over


def _read_if_results(path: Path, sheet: str | None) -> Log | Sheet | None:
    if path.suffix.lower() not in _SURE + _LIKELY or re.match(
        r"(?i)readme|licen[cs]e|notes?\b|requirements|.*config|args\b", path.name
    ):
        return None
    try:
        return read_file(path, sheet)
    except StatsError as error:
        if path.suffix.lower() in _SURE and not (
            isinstance(error, NoTableError) and path.suffix in (".json", ".eval")
        ):
            raise
        return None


def read_file(path: Path, sheet: str | None = None) -> Log | Sheet:
    """Any failure becomes one sentence that names the file."""
    kind = StatsError
    try:
        file = File(path, sheet)
        found = next(form for form in FORMATS if form.handles(file)).read(file)
        found.path = path
        return found
    except UnicodeDecodeError:
        reason = "it is not UTF-8 text; save it as CSV UTF-8, .xlsx or Parquet"
    except StatsError as error:
        reason, kind = str(error), NoTableError if isinstance(error, NoTableError) else kind
    except Exception as error:  # the Excel, Parquet and zip readers raise many kinds, in their own words
        reason = getattr(error, "strerror", None) or "it is damaged, or not laid out as files of its kind are"
    reason = label(reason).rstrip(".")
    raise kind(f"Cannot read {label(path)}: {reason[:1].lower()}{reason[1:]}.")


def typed_summaries(summaries: Sequence[str]) -> Sheet:
    rows = []
    for position, summary in enumerate(summaries, 1):
        name, figure = re.fullmatch(r"(?s)(?:(.*)[=:])?(.*)", summary).groups()  # type: ignore[union-attr]
        count = re.fullmatch(r"\s*(\d+)\s*/\s*([1-9]\d*)\s*", figure)
        figure = f"{100 * int(count[1]) / int(count[2]):.12f}%" if count else figure
        if pd.isna(read_figures(pd.Series([figure])).values[0]):
            raise StatsError(
                f'Cannot read the summary {summary!r}: write it as in "DPO=78.72±1.26" or "A=82%".'
            )
        rows.append([label(name or "") or f"model {position}", figure, int(count[2]) if count else None])
    cells = pd.DataFrame(rows, columns=["model", "mean", "n"]).dropna(axis=1, how="all")
    return Sheet(cells, caption="standard error", roles={"model": "model"}, origin="from the summaries")
