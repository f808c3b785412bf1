"""A report as paragraphs and tables, written out as text, Markdown, LaTeX or HTML.

Every string in a document is plain text; each writer escapes it.
"""

import html
import math
import re
import textwrap
import unicodedata
from abc import ABC, abstractmethod
from dataclasses import dataclass

from rich.cells import cell_len

DASH = "–"
_TEXT_WIDTH = 100
_ROWS_ON_A_PAGE = 48


class Bold(str):
    """A cell to stress; plain text puts it between asterisks."""


@dataclass
class Table:
    caption: str
    headings: list[str]
    rows: list[list[str]]
    text_columns: tuple[str, ...] = ()  # set to the left, as the first column is
    has_total: bool = False  # in its last row

    def __post_init__(self) -> None:
        """Drop the columns that apply to no row."""
        used = [i for i in range(len(self.headings)) if any(row[i] != DASH for row in self.rows)]
        self.headings = [self.headings[i] for i in used]
        self.rows = [[row[i] for i in used] for row in self.rows]

    @property
    def to_left(self) -> list[bool]:
        return [not i or heading in self.text_columns for i, heading in enumerate(self.headings)]


Document = list[str | Table]


class Printable(ABC):
    """A result that can be shown. `full` lists every row, however many."""

    @abstractmethod
    def _document(self, full: bool) -> Document: ...

    def to_text(self, full: bool = False) -> str:
        blocks = self._document(full)
        return "\n\n".join(_wrapped(b) if isinstance(b, str) else _text_table(b) for b in blocks)

    def to_markdown(self, full: bool = False) -> str:
        blocks = self._document(full)
        return "\n\n".join(_markdown(b) if isinstance(b, str) else _markdown_table(b) for b in blocks)

    def to_latex(self, full: bool = False) -> str:
        """Paragraphs and `table` environments; they need the booktabs and graphicx packages."""
        blocks = self._document(full)
        return "\n\n".join(_latex(b) if isinstance(b, str) else _latex_table(b) for b in blocks)

    def _repr_html_(self) -> str:
        blocks = self._document(False)
        body = "".join(f"<p>{html.escape(b)}</p>" if isinstance(b, str) else _html_table(b) for b in blocks)
        return f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>'  # a $ in a name is no formula

    def __repr__(self) -> str:
        return self.to_text()


def decimals_for(step: float | None) -> int:
    """Enough decimals to show two digits of `step`, such as an interval's half-width."""
    return min(max(1 - math.floor(math.log10(step)), 0), 20) if step else 3


def number(value: float | None, decimals: int, sign: str = "") -> str:
    if value is None:
        return DASH
    return f"{value:{sign}.2e}" if decimals > 8 and value else f"{value:{sign}z.{min(decimals, 8)}f}"


def span(low: float | None, high: float | None, decimals: int) -> str:
    return DASH if low is None else f"{number(low, decimals)} to {number(high, decimals)}"


def p_text(p: float | None) -> str:
    if p is None:
        return DASH
    return "<1e-300" if p <= 1e-300 else f"{p:.3g}" if p >= 1e-4 else f"{p:.1e}".replace("e-0", "e-")


def p_clause(p: float | None) -> str:
    return f"p = {p_text(p)}".replace("= <", "< ")


def level(alpha: float) -> str:
    return f"{100 * (1 - alpha):g}%"


def _wrapped(paragraph: str) -> str:
    return textwrap.fill(paragraph, _TEXT_WIDTH, break_long_words=False, break_on_hyphens=False)


def _aligned(table: Table, rows: list[list[str]]) -> list[list[str]]:
    widths = [max(cell_len(row[i]) for row in rows) for i in range(len(table.headings))]

    def pad(cell: str, width: int, left: bool) -> str:
        spaces = " " * (width - cell_len(cell))
        return cell + spaces if left else spaces + cell

    return [list(map(pad, row, widths, table.to_left)) for row in rows]


def _text_table(table: Table) -> str:
    bold = {place for row in table.rows for place, cell in enumerate(row) if isinstance(cell, Bold)}
    marked = (
        [
            [
                f"*{cell}*" if isinstance(cell, Bold) else cell + " " * (place in bold)
                for place, cell in enumerate(row)
            ]
            for row in table.rows
        ]
        if bold
        else table.rows
    )
    header, *rows = _aligned(table, [table.headings, *marked])
    rule = ["─" * cell_len(heading) for heading in header]
    rows[-1:] = [rule, rows[-1]] if table.has_total else rows[-1:]
    return "\n".join([_wrapped(table.caption), *("  ".join(row).rstrip() for row in (header, rule, *rows))])


def _markdown(text: str) -> str:
    escaped = re.sub(r"[\\`*_\[\]|~$&<>]|^[#+-](?!\d)", r"\\\g<0>", text)
    return f"**{escaped}**" if isinstance(text, Bold) else re.sub(r"^(\d+)([.)] )", r"\1\\\2", escaped)


def _markdown_table(table: Table) -> str:
    header, *rows = _aligned(table, [list(map(_markdown, row)) for row in (table.headings, *table.rows)])
    dashes = ["-" * max(cell_len(heading) - 1, 1) for heading in header]
    rule = [f":{line}" if left else f"{line}:" for line, left in zip(dashes, table.to_left, strict=True)]
    return "\n".join(
        [_markdown(table.caption), "", *(f"| {' | '.join(row)} |" for row in (header, rule, *rows))]
    )


_GREEK = {
    letter: unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")
    for letter in "αβγδεζηθικλμνξπρστυφχψω"
}
_LATEX = {
    **{mark: f"\\{mark}" for mark in "&%$#_{}"},
    **{mark: f"${mark}$" for mark in "<>|"},
    **{mark: f"{{{mark}}}" for mark in "[]*"},  # after \\ these would be read as its options
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"},
    **{"±": r"$\pm$", "−": "$-$", "²": "$^2$", "×": r"$\times$", "≤": r"$\le$", "≥": r"$\ge$"},
    **{"↑": r"$\uparrow$", "↓": r"$\downarrow$", "…": r"\dots{}", "†": r"\dag{}", '"': "''"},
    **{letter: f"$\\{name}$" for letter, name in _GREEK.items()},  # pdfLaTeX has no Greek in text
    **{letter.upper(): f"$\\{_GREEK[letter].title()}$" for letter in "γδθλξπσφψω"},
}


def _latex(text: str) -> str:
    with_minus_signs = re.sub(r"(?<![^\s(])-(?=\d)", "−", text)
    escaped = (_LATEX.get(mark, mark) for mark in with_minus_signs)
    source = re.sub("-(?=-)", "-{}", "".join(escaped)).replace(DASH, "--")  # --n is no dash
    return (
        rf"\textbf{{\boldmath {source}}}"
        if isinstance(text, Bold) and "$" in source
        else rf"\textbf{{{source}}}"
        if isinstance(text, Bold)
        else source
    )


def _latex_table(table: Table) -> str:
    """A long table continues in further ones, as a float cannot break across pages."""
    header, *rows = (" & ".join(map(_latex, row)) + r" \\" for row in (table.headings, *table.rows))
    rows[-1] = "\\midrule\n" * table.has_total + rows[-1]
    layout = "".join("l" if left else "r" for left in table.to_left)
    shrink_to_fit = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"
    size, lines = math.ceil(len(rows) / math.ceil(len(rows) / _ROWS_ON_A_PAGE)), []
    for start in range(0, len(rows), size):
        caption = "Continued." if start else _latex(table.caption)
        lines += [
            r"\begin{table}[htp]",
            r"\centering\footnotesize",
            rf"\caption{{{caption}}}",
            r"\smallskip",
            shrink_to_fit,
        ]
        lines += [
            rf"\begin{{tabular}}{{{layout}}}",
            r"\toprule",
            header,
            r"\midrule",
            *rows[start : start + size],
        ]
        lines += [r"\bottomrule", r"\end{tabular}}", r"\end{table}"]
    return "\n".join(lines)


def _html(text: str) -> str:
    return f"<b>{html.escape(text)}</b>" if isinstance(text, Bold) else html.escape(text)


def _html_table(table: Table) -> str:
    def line(row: list[str], tag: str) -> str:
        cells = (
            f'<{tag} style="text-align:{"left" if left else "right"}">{_html(cell)}</{tag}>'
            for cell, left in zip(row, table.to_left, strict=True)
        )
        return f"<tr>{''.join(cells)}</tr>"

    body = "".join(line(row, "td") for row in table.rows)
    caption = f"<caption>{html.escape(table.caption)}</caption>"
    return f"<table>{caption}<thead>{line(table.headings, 'th')}</thead><tbody>{body}</tbody></table>"
