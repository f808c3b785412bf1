"""A bare table: cells under one row of headings, found among titles, notes and empty rows."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from oneaway.stats.errors import StatsError
from oneaway.stats.inputs.cells import TEXT, label, read_figures, stacked
from oneaway.stats.inputs.headings import is_metric, is_summary, role
from oneaway.stats.inputs.spreads import companion
from oneaway.stats.table import Omitted

MOST_COLUMNS = 15_000
MOST_CELLS = 50_000_000
_HEAD_ROWS = 60


class NoTableError(StatsError):
    """The file is sound but holds no results. In a folder, it is passed over."""


@dataclass
class Sheet:
    cells: pd.DataFrame
    path: Path = Path()
    caption: str = ""  # the text above and below
    left_out: list[Omitted] = field(default_factory=list)
    roles: dict[str, str] = field(default_factory=dict)  # where the format fixes them
    filtered: list[str] = field(default_factory=list)  # the columns that `where` has gone by
    origin: str = ""  # where the models come from, if not from the cells
    decimal_hint: str | None = None
    has_columns: bool = False  # a DataFrame or the like, whose columns are what is compared


def check_shape(height: int, width: int) -> None:
    if width > MOST_COLUMNS:
        raise StatsError(f"The table has {width:,} columns, over the limit of {MOST_COLUMNS:,}.")
    if height * width > 2 * MOST_CELLS:
        raise StatsError(f"The table has {height * width:,} cells, over the limit of {2 * MOST_CELLS:,}.")


def from_rows(rows: list[list[str]], caption: str = "") -> Sheet:
    check_shape(len(rows), width := max(map(len, rows), default=0))
    return from_grid(pd.DataFrame([row + [""] * (width - len(row)) for row in rows], dtype=TEXT), caption)


def from_grid(grid: pd.DataFrame, caption: str = "") -> Sheet:
    height, width = grid.shape
    cells = (
        stacked([column for _, column in grid.items()]).str.strip()
        if grid.size
        else pd.Series([], dtype=TEXT)
    )
    filled = (cells != "").to_numpy(bool).reshape(width, height)
    if not filled.any():
        raise NoTableError("it is empty")

    def row(number: int) -> list[str]:
        return [label(cell) for cell in cells.iloc[number::height].tolist()]

    def numbers_in(number: int) -> int:
        return int((~np.isnan(read_figures(cells.iloc[number::height]).values)).sum())

    counts, used = filled.sum(axis=0), np.flatnonzero(filled.any(axis=0))
    top = _header_row(filled[:, used[:_HEAD_ROWS]], lambda place: numbers_in(used[place]))
    above, headings, rows = [row(number) for number in used[:top]], row(used[top]), used[top + 1 :]
    if (
        len(rows) > 1
        and _continues(headings, row(rows[0]))
        and not numbers_in(rows[0])
        and numbers_in(rows[-1] if counts[rows[1]] < 2 else rows[1])
    ):
        headings, rows = _joined(headings, row(rows[0])), rows[1:]
    elif (
        above
        and sum(map(bool, above[-1])) > 1
        and (_repeated(headings) or any(re.search("[↑↓]", own) or is_metric(own) for own in above[-1][1:]))
    ):
        headings = _joined(above.pop(), headings)
    elif above and sum(map(bool, above[-1])) > 1:  # a heading that spans both rows stands in the upper one
        headings = [
            own or over * bool(filled[place, rows].any())
            for place, (own, over) in enumerate(zip(headings, above[-1], strict=True))
        ]
    if len(rows) > 1 and counts[rows[0]] < counts[rows[1:]].min():
        names = row(rows[0])[: counts[rows[0]]]  # pandas puts the index's names on a row below the header
        if all(role(name) in ("model", "task", "item", "run", "fold") for name in names):
            headings, rows = names + headings[len(names) :], rows[1:]
    if (
        len(headings) == 2
        and not re.fullmatch(r"-?\d*\.\d+", headings[0])
        and re.fullmatch(r"-?[\d.]+(e-\d+)?", headings[1])
    ):
        headings, rows = ["id", "score"], used[top:]  # ids and scores, with no header
    _check_header(headings)

    # A word alone on its row is a note or a section's title, and so is a number under no heading.
    first_filled = filled[:, rows].argmax(axis=0)
    leading = cells.iloc[first_filled * height + rows]
    is_note = (counts[rows] == 1) & (counts.max() > 1)
    is_note[is_note] = read_figures(leading[is_note]).is_text | (
        np.array(headings)[first_filled[is_note]] == ""
    )
    is_header = rows != used[top]
    for place in np.flatnonzero(filled[:, used[top]])[[0, -1]]:
        is_header &= (cells.iloc[place * height + rows] == cells.iloc[place * height + used[top]]).to_numpy(
            bool
        )
    notes, body = [label(note) for note in leading[is_note]], ~(is_note | is_header)
    if not body.any():
        raise NoTableError("it has no rows under its header")

    cells = cells.mask(cells == "")
    kept = [place for place in range(width) if headings[place] or filled[place, rows[body]].any()]
    in_body, size = cells.array[np.add.outer(np.multiply(kept, height), rows[body]).ravel()], int(body.sum())
    table = pd.DataFrame(
        {place: in_body[at * size : (at + 1) * size] for at, place in enumerate(kept)}, copy=False
    )
    if not headings[kept[-1]] and not np.isnan(read_figures(table[kept[-1]]).values).all():
        raise StatsError("a row has more cells than the header; quote decimal commas, and head every column")
    titles = [" ".join(filter(None, own)) for own in above]
    sheet = _headed(table, [headings[place] for place in kept])
    sections = np.cumsum(~body)[body]
    if sections[0] != sections[-1] and "section" not in sheet.cells:  # it may be all that tells rows apart
        names = np.array([" ".join(titles[-1:]) or "first", *notes], dtype=object)[np.cumsum(is_note)[body]]
        sheet.cells["section"], sheet.roles["section"] = names if notes else sections + 1, "section"
    sheet.caption = "\n".join([caption, *titles, *notes])
    sheet.left_out = [Omitted("row", note[:40], "no scores") for note in notes]
    return sheet


def _header_row(filled: np.ndarray, numbers_in: Callable[[int], int]) -> int:
    """The first row about as full as the fullest. `filled` is columns × rows."""
    counts, used = filled.sum(axis=0), np.flatnonzero(filled[:, filled.sum(axis=0) > 1].any(axis=1))
    if not len(used):
        return 0
    fullest, reaches_the_end = counts.max(), filled[used[-1]]
    unheaded = ~filled[used[0]] & reaches_the_end  # over a saved index
    enough = min(fullest, max(2, fullest - 1 if fullest < 6 else fullest * 0.7))
    top = int(((counts >= enough) | (unheaded & (counts == fullest - 1))).argmax())
    wider = top + int(reaches_the_end[top:].argmax())  # below a line such as "Date, 3 May"
    if (
        wider > top
        and not numbers_in(wider)
        and counts[wider] >= counts[top]
        and filled[used[0], wider] >= filled[used[0], top]
    ):
        return wider
    return top


def _repeated(headings: list[str]) -> list[str]:
    return [heading for heading, times in Counter(headings).items() if heading and times > 1]


def _continues(upper: list[str], lower: list[str]) -> bool:
    """Whether a row of words is the lower half of the header."""
    is_gaps = not read_figures(pd.Series(lower[1:])).is_text.any()
    return (
        lower != upper
        and not is_gaps
        and bool(_repeated(upper) or _repeated(lower) or "" in upper[1:] or not lower[0])
    )


def _joined(upper: list[str], lower: list[str]) -> list[str]:
    """A heading over several columns belongs to each."""
    spanning, headings = "", []
    for over, under in zip(upper, lower, strict=True):
        spanning = over or spanning
        alone = not under or over == under or role(under) in ("model", "task", "item")
        headings.append(under or over if alone else f"{spanning} {under}".strip())
    return headings


def _check_header(headings: list[str]) -> None:
    """Models may be named by numbers (learning rates, say), but only beside a recognised id column."""
    named = [heading for heading in headings if heading]
    figures = [heading for heading in named if re.fullmatch(r"[-+]?[\d.,]+%?", heading)]
    fractions = len(figures) >= len(named) / 2 and not all(map(str.isdigit, figures))
    if (len(figures) == len(named) or fractions) and headings[0] and not any(map(role, named)):
        raise StatsError("its first row holds numbers; add a header row that names the columns")


def from_frame(frame: pd.DataFrame) -> Sheet:
    """A caller's DataFrame. An index that holds names or ids becomes the first column."""
    check_shape(*frame.shape)
    if any(frame.index.names) or not is_numeric_dtype(frame.index.dtype):
        copied = [name for name in frame.index.names if name is not None and name in frame.columns]
        if len(copied) < frame.index.nlevels:
            index = frame.index.to_frame(index=False).drop(columns=copied)
            index.columns = pd.Index([name if isinstance(name, str) else "" for name in index.columns])
            frame = pd.concat([index, frame.reset_index(drop=True)], axis=1)
    headings = [label(" ".join(map(str, own)) if isinstance(own, tuple) else own) for own in frame.columns]
    sheet = _headed(frame.dropna(how="all"), headings)
    sheet.has_columns = True
    return sheet


def _headed(table: pd.DataFrame, headings: list[str]) -> Sheet:
    if headings and headings[0].endswith(":") and role(headings[0]) == "fold":  # `folds:,0,1,2`
        headings = ["dataset", *(f"fold {number}" for number in headings[1:])]
    repeated = set(_repeated(headings))
    for place, heading in enumerate(headings):
        if place and heading in repeated and (companion(heading) or is_summary(heading)):  # A, std, B, std
            headings[place] = f"{headings[place - 1]} {heading}"
        headings[place] = headings[place] or f"Unnamed: {place}.0"
    if clashes := _repeated(headings):
        raise StatsError(f"Two columns are called {clashes[0]!r}; give each its own name.")
    if table.empty:
        raise NoTableError("The table has no rows.")
    return Sheet(table.set_axis(headings, axis=1).reset_index(drop=True))
