"""Cells as numbers or as labels."""

import re
import unicodedata
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api.types import is_numeric_dtype

from oneaway.stats.data import Floats, Mask
from oneaway.stats.errors import StatsError, option

TEXT = pd.StringDtype("pyarrow")
_GAPS = re.compile(r"|n/?a|n\.a\.|#n/a|<na>|nan|null|none|missing|n/?r|oom|tbd|[-–—]+|[?./]")
_TRUTHS = dict.fromkeys(
    ("true", "yes", "pass", "passed", "correct", "success", "✓", "✅"), "1"
) | dict.fromkeys(("false", "no", "fail", "failed", "incorrect", "wrong", "failure", "✗", "❌"), "0")
_PLAIN = r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_EITHER = r"[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}"  # a decimal, or thousands
_DIGITS = r"\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d{1,3}(?:\.\d{3})+(?:,\d+)?|\d*[.,]\d+|\d+\.?"
_FIGURE = rf"([-+]?(?:{_DIGITS})(?:e[-+]?\d+)?) ?%?"
_RANGE = rf"[(\[]?(?:95 ?% ci:? ?)?{_FIGURE} ?(?:[,;/–~-]|to) ?{_FIGURE}[)\]]?"
_CELL = re.compile(
    rf"{_FIGURE}(?: ?(?:[(\[]? ?± ?{_FIGURE}[)\]]?|[(\[]? ?(?:[↑↓] ?[-+]?|\([-+])[\d.,]+%?[)\]]?"
    rf"|(?=[(\[]){_RANGE}|\( ?{_FIGURE} ?\)))?(?: ?\([\d.]+\)| [-+=↑↓])?",
    re.ASCII,
)
_DECORATION = re.compile(
    r"</?[a-z]+>|\[\d+\]|\^\w|\\(?=%)|[*_$€£`†‡§¶★⋆∗•◦°~≈¹²³⁰-⁹ᵃ-ᶻ]|(?<=\d)['’ ](?=\d{3}\b)"
)
_PRINTED = re.compile(r"^(?:tensor|array|np\.float\d\d)\(([^,()]+)(?:, ?[a-z_]+=[^()]*)?\)$")
_BREAKDOWN = re.compile(r"(?<=[\d%]) ?\([\d.,]+ ?/ ?[\d.,]+\)")  # right/all or precision/recall: no interval
_MARKUP = re.compile(r"\[[\d;]+m|</?[a-z]>|&nbsp;|^\*\*|(?<=\w)\*\*$")
_BLANKS = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")


class Figures(NamedTuple):
    values: Floats  # NaN for a gap or a word
    spreads: Floats  # what follows ± or stands in brackets, or half of an interval
    is_interval: Mask
    is_percent: Mask
    ends_in_percent: Mask  # so a spread, if there is one, has the sign
    is_text: Mask


def _pieces(cell: str) -> tuple[str | None, ...] | None:
    """The figure, its spread and its bounds, as text; None for a word."""
    text = re.sub(r"\+/?-|\\pm", "±", _BLANKS.sub(" ", cell).lower().replace("−", "-"))
    text = _DECORATION.sub("", _PRINTED.sub(r"\1", text))
    text = _BREAKDOWN.sub("", unicodedata.normalize("NFKC", text)).strip()
    if _GAPS.fullmatch(text.partition("±")[0].strip()):
        return None, None, None, None
    text = re.sub(r" ?± ?(nan|n/a)$", "", re.sub(r"^–(?=\d)", "-", _TRUTHS.get(text, text)))
    if not (found := _CELL.fullmatch(text)):
        return None
    value, spread, low, high, bracketed = found.groups()
    if low and "," in value and f"({low},{high})" in text:  # 68,4(7,1)
        return value, f"{low},{high}", None, None
    return value, spread or bracketed, low, high


def _decimal_mark(figures: set[str], plain: "pd.Series[str]", hint: str | None) -> str:
    """The marks that are decimal in figures such as 1,300, going by the habit of all the others."""
    unclear = sorted(figure for figure in figures if re.fullmatch(_EITHER, figure))
    if not unclear:
        return ".,"
    habits = {"."} if plain.str.contains(".", regex=False).any() else set()
    for marks in (re.sub(r"[^.,]", "", figure) for figure in figures.difference(unclear)):
        habits |= {"."} if marks[-2:] == ",," else {","} if marks[-2:] == ".." else set(marks[-1:])
    if habits:
        return "".join(habits)
    marks = "".join({figure[-4] for figure in unclear})
    beside_hundreds = plain.str.fullmatch(r"-?[1-9][0-9]{2}").any() or any(
        len(own) == 3 and own.isdigit() for own in figures
    )
    if marks == "," and beside_hundreds != (hint == ","):
        return hint or "."
    if marks == "." and not beside_hundreds:
        return "."
    raise StatsError(
        f"{unclear[0]!r} could be a decimal or thousands; say which mark is the decimal one, with "
        f"{option('decimal', 'point')} or {option('decimal', 'comma')}."
    )


def _number(figure: str | None, decimal: str) -> float:
    if figure is None:
        return np.nan
    marks = re.sub(r"[^.,]", "", figure)
    grouped = marks[-2:] in (",,", "..") or (re.fullmatch(_EITHER, figure) and marks not in decimal)
    return float(re.sub(r"[.,]" if grouped else r"[.,](?=.*[.,])", "", figure).replace(",", "."))


def read_figures(cells: pd.Series, decimal: str | None = ".", hint: str | None = None) -> Figures:
    """With no `decimal` mark it is worked out, helped by the `hint` that a file's separator gives."""
    size = len(cells)
    found = Figures(np.full(size, np.nan), np.full(size, np.nan), *np.zeros((4, size), bool))
    if is_numeric_dtype(cells.dtype):
        found.values[:] = cells.to_numpy(float, na_value=np.nan)
    else:
        text = cells.astype(TEXT).fillna("")
        plain = text.str.fullmatch(_PLAIN).to_numpy(bool) & ~text.str.fullmatch(_EITHER).to_numpy(bool)
        found.values[plain] = text[plain].astype("float64[pyarrow]").to_numpy(float)
        codes, rest = pd.factorize(text[~plain])
        pieces = [_pieces(cell) for cell in rest.tolist()]
        figures = {figure for own in pieces for figure in own or () if figure}
        mark = decimal or _decimal_mark(figures, text[plain], hint)
        numbers = [[_number(figure, mark) for figure in own or [None] * 4] for own in pieces]
        values, spreads, lows, highs = np.reshape(numbers, (-1, 4))[codes].T
        found.values[~plain], found.spreads[~plain] = values, np.fmax(spreads, np.abs(highs - lows) / 2)
        found.is_interval[~plain] = ~np.isnan(lows)
        found.is_percent[~plain] = np.asarray(rest.str.match(r"[^±(\[]*?[^±(\[+-][\s\\]*%"), bool)[codes]
        found.ends_in_percent[~plain] = np.asarray(rest.str.contains(r"%\W*$"), bool)[codes]
        found.is_text[~plain] = np.array([own is None for own in pieces], bool)[codes]
    found.is_text[np.abs(found.values) > 1e100] = True
    found.values[found.is_text] = np.nan
    return found


def half_widths(cells: pd.Series, decimal: str | None) -> Figures:
    """Cells that hold only a spread: `1.2`, `± 1.2`, `[80, 84]` or `+1.9/-2.1`."""
    if is_numeric_dtype(cells.dtype):
        return read_figures(cells)
    text = cells.astype(TEXT).str.replace(r"^\s*(±|\+/?-)|[()\[\]]", "", regex=True).str.strip()
    return read_figures(text.where(~read_figures(text).is_text, "0 [" + text + "]"), decimal)


def in_one_unit(values: Floats, is_percent: Mask) -> Floats:
    """What to divide each score by: `79.3%` is 79.3, as printed, but beside plain fractions it is 0.793."""
    marked, plain = (np.abs(values[(np.abs(values) > 0) & (is_percent == own)]) for own in (True, False))
    if not len(marked) or not len(plain) or plain.min() > 1:
        return np.ones(len(values))
    as_printed, as_fractions = (
        marked.min() / 4 <= np.median(plain) * times <= marked.max() * 4 for times in (1, 100)
    )
    if as_printed == (as_fractions and plain.max() <= 1) or (
        as_printed and plain.min() * 4 < marked.min() <= plain.min() * 400
    ):
        raise StatsError("Only some scores have a % sign, so their units are unclear; mark all or none.")
    return np.where(is_percent & (not as_printed), 100.0, 1.0)


def stacked(columns: list[pd.Series]) -> pd.Series:
    """Column after column: one call on them all is far quicker than one on each."""
    if all(is_numeric_dtype(column.dtype) for column in columns):
        return pd.Series(np.concatenate([column.to_numpy(float, na_value=np.nan) for column in columns]))
    texts = (pa.array((own if own.dtype == TEXT else own.astype(TEXT)).array) for own in columns)
    chunks = [chunk for own in texts for chunk in getattr(own, "chunks", [own])]
    return pd.Series(
        pd.arrays.ArrowStringArray(pa.concat_arrays(chunks) if chunks else pa.array([], "string"))
    )


def label(cell: object) -> str:
    """A name or id as one line of text, the same whether a file stored 7, 7.0 or "7"."""
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    text = str(cell).encode(errors="replace").decode()  # JSON can spell half a character
    return _BLANKS.sub(" ", unicodedata.normalize("NFC", text)).strip()


def loosely(text: str) -> str:
    """Without letter case, a full stop, or leftover markup and colour codes."""
    return unicodedata.normalize("NFKC", _MARKUP.sub("", text)).casefold().rstrip(".").strip()


def to_labels(cells: pd.Series, ids: bool = True) -> pd.Categorical:
    """The cells as labels, in the order in which they first come. As an id, "7.0" is "7"."""
    try:
        codes, uniques = pd.factorize(cells)
    except TypeError:  # lists or dictionaries, from JSON
        codes, uniques = pd.factorize(cells.map(str))
    if uniques.dtype.kind == "i":  # nothing to tidy
        return pd.Categorical.from_codes(codes, pd.Index(list(map(str, uniques.tolist())), dtype=object))
    names = [label(unique) for unique in uniques.tolist()]
    if ids:
        names = [text[:-2] if text.endswith(".0") and text[:-2].isdigit() else text for text in names]
    merged, kept = pd.factorize(np.array([text or None for text in names], dtype=object))
    return pd.Categorical.from_codes(np.append(merged, -1)[codes], pd.Index(kept, dtype=object))


def check_spelling(names: list[str], column: str) -> None:
    """`Instant` among many `instant` may be a slip or a second name; only the user knows."""
    seen: dict[str, str] = {}
    for name in names:
        if seen.setdefault(loosely(name), name) != name:
            raise StatsError(
                f"Column {column!r} holds both {seen[loosely(name)]!r} and {name!r}; spell them alike, or "
                "name them clearly apart."
            )
