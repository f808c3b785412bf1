"""Formats that hold only a table: delimited text, Markdown, Excel, Parquet, JSON and one score a line."""

import io
import re
import warnings
from typing import Any

import pandas as pd
from pandas.api.types import is_scalar

from oneaway.files import find_separator, without_separator_hint
from oneaway.stats.errors import StatsError, listing, option
from oneaway.stats.inputs.cells import TEXT, read_figures
from oneaway.stats.inputs.formats.file import File
from oneaway.stats.inputs.headings import which_side
from oneaway.stats.inputs.options import find_name
from oneaway.stats.inputs.sheets import NoTableError, Sheet, check_shape, from_frame, from_grid, from_rows

_RULE = re.compile(r"(?m)^(?=.*\|)(?=.*--)[ \t|:+=-]+\r?$")


def read_delimited(file: File) -> Sheet:
    separator, text = find_separator(file.text), without_separator_hint(file.text)
    if separator is None:  # columns lined up with spaces
        rows = [
            re.split(r" {2,}" if "  " in text.strip() else " ", line.rstrip()) for line in text.splitlines()
        ]
        return from_rows(rows)
    head = text[:2_000_000].splitlines()[:200]
    width = 1 + max(re.sub(r'"[^"]*"', "", line).count(separator) for line in head)
    check_shape(len(head), width)
    try:
        with warnings.catch_warnings(action="error", category=pd.errors.ParserWarning):
            grid = pd.read_csv(
                io.BytesIO(text.encode()), sep=separator, names=range(width), index_col=False, dtype=TEXT,
                na_filter=False, skipinitialspace=True,
            )  # fmt: skip
    except (pd.errors.ParserError, pd.errors.ParserWarning) as error:
        place = re.search(r"(line|row) \d+", str(error))
        raise StatsError(
            f"the rows are uneven, or a quote is left open{f' ({place[0]})' if place else ''}"
        ) from None
    sheet = from_grid(grid)
    sheet.decimal_hint = "," if separator == ";" else None
    return sheet


def markdown_rows(text: str) -> list[list[str]]:
    """The rows of every table, with each cell's indentation."""
    lines = [line.strip() for line in _RULE.sub("", text).splitlines() if "|" in line]
    return [
        [cell.replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", line.removeprefix("|"))]
        for line in lines
    ]


def is_markdown(file: File) -> bool:
    return bool(_RULE.search(file.text[:100_000])) or file.suffix == ".md"


def read_markdown(file: File) -> Sheet:
    tables = [block for block in re.findall(r"(?m)(?:^.*\|.*\n?)+", file.text) if _RULE.search(block)]
    if not tables:
        raise NoTableError("it holds no table")
    if len(tables) > 1:
        raise StatsError(f"it holds {len(tables)} tables; save the one to use as its own file")
    before, _, after = file.text.partition(tables[0])
    plain = re.sub(r"\*\*|__(?=\W)|(?<=\W)__|`|</?[a-z]+ ?/?>|\[([^\]]*)\]\([^)]*\)", r"\1", tables[0])
    return from_rows(
        markdown_rows(plain), " ".join(before.strip().splitlines()[-1:] + after.strip().splitlines()[:1])
    )


def is_score_list(file: File) -> bool:
    lines = [line.strip() for line in file.text[:2000].strip().splitlines()[:50]]
    one_column = not re.search(r"[;\t|]|[^\d],|,[^\d]", "".join(lines[:1])) and "." not in "".join(
        line for line in lines if "," in line
    )
    return (
        one_column
        and len(lines) > 1
        and read_figures(pd.Series(lines[1:-1] or lines[1:])).is_text.mean() < 0.2
    )


def read_score_list(file: File) -> Sheet:
    lines = [line.strip().strip('"') for line in file.text.strip().splitlines()]
    return (
        _score_list(lines[1:], lines[0])
        if read_figures(pd.Series(lines[:1])).is_text[0]
        else _score_list(lines)
    )


def _score_list(scores: list[Any], heading: str = "score") -> Sheet:
    sheet = from_frame(pd.DataFrame({"line": range(1, len(scores) + 1), heading: scores}))
    sheet.roles["line"] = "line"
    return sheet


def is_prose(file: File) -> bool:
    lines = file.text[:20_000].splitlines()[:50]
    is_table = len({line.count(find_separator(file.text) or " ") for line in lines[:-1]}) < 3
    return (
        file.suffix not in (".csv", ".tsv")
        and not is_table
        and 2 * sum(bool(re.search(r"([^\W\d]+ ){3}", line)) for line in lines) > len(lines)
    )


def refuse_prose(file: File) -> Sheet:
    raise NoTableError(
        f"it holds sentences, not scores; to score translations, add {option('reference')} and"
        f" {option('metric', 'bleu')}"
    )


def read_workbook(file: File) -> Sheet:
    """Only filled cells are kept, so a stray one in a far corner costs nothing."""
    from openpyxl import load_workbook

    if not file.suffix.startswith(".xls") or file.suffix == ".xls":
        raise StatsError("save it as .xlsx or CSV")
    tables = {}
    with warnings.catch_warnings(action="ignore"), file.path.open("rb") as opened:  # of styles and the like
        for sheet in load_workbook(opened, read_only=True, data_only=True).worksheets:
            sheet.reset_dimensions()
            rows = (
                {at: str(cell) for at, cell in enumerate(row) if cell is not None}
                for row in sheet.values
                if row
            )
            if sheet.sheet_state == "visible" or file.sheet:
                tables[sheet.title] = list(filter(None, rows))
    names = [name for name, rows in tables.items() if sum(len(row) > 1 for row in rows) > 1]  # not a cover
    if file.sheet:
        names = [find_name(file.sheet, list(tables), "sheet")]
    if len(names) > 1:
        raise StatsError(
            f"several sheets hold a table ({listing(names)}); pick one, as in"
            f" {option('where', f'sheet={names[0]}')}"
        )
    filled = tables[(names or list(tables))[0]]
    columns = sorted(set().union(*filled))
    check_shape(len(filled) * 10, len(columns))  # these cells are Python objects, ten times the usual size
    return from_rows([[row.get(column, "") for column in columns] for row in filled])


def read_parquet(file: File) -> Sheet:
    return from_frame(pd.read_parquet(file.path))


def _under_two_keys(frame: pd.DataFrame) -> list[dict[str, Any]]:
    """The records in {"bert": {"sst2": {"acc": 0.9}}}, which may also have the task outside."""
    side = which_side(list(frame.columns), list(map(str, frame.index)))
    keys = ("model", "task") if side > 0 else ("task", "model") if side else ("outer", "inner")
    cells: dict[Any, Any] = frame.unstack().dropna().to_dict()
    if not all(isinstance(own, dict) and all(map(is_scalar, own.values())) for own in cells.values()):
        return []
    return [dict(zip(keys, place, strict=True)) | own for place, own in cells.items()]


def read_json(file: File) -> Sheet:
    records = file.records or []
    if records and all(isinstance(record, int | float | None) for record in records):
        return _score_list(records)
    if len(records) == 1 and file.first:
        listed = [
            own for own in file.first.values() if isinstance(own, list) and own and isinstance(own[0], dict)
        ]
        shapes = {(type(own), len(own) if isinstance(own, list) else 0) for own in file.first.values()}
        if len(listed) == 1:  # {"model": "a", "results": [{...}, ...]}
            records = [
                {key: file.first[key] for key in ("model", "model_name") if key in file.first} | own
                for own in listed[0]
            ]
        elif len(shapes) == 1 and shapes.pop()[0] in (list, dict):
            frame = pd.DataFrame(file.first)
            if not frame.map(lambda cell: isinstance(cell, list | dict)).any(axis=None):
                return from_frame(frame)
            records = _under_two_keys(frame)
        elif any(isinstance(own, list | dict) for own in file.first.values()):
            records = []
    if not records or not all(isinstance(record, dict) for record in records):
        raise NoTableError(
            "it is neither a list of records nor a log of lm-eval, Inspect or AlpacaEval; export a CSV file"
            " with the columns model, item and score"
        )
    nested = any(isinstance(value, dict) for value in records[0].values())
    return from_frame(pd.json_normalize(records) if nested else pd.DataFrame(records))
