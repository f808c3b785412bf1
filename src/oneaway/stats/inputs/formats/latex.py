"""A LaTeX `tabular`, with or without the document around it."""

import re

from oneaway.stats.errors import StatsError
from oneaway.stats.inputs.formats.file import File
from oneaway.stats.inputs.sheets import NoTableError, Sheet, from_rows

_GROUP = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
_TABLE = re.compile(
    rf"\\begin\{{(tabular[x*y]?|longtable|tblr)\}}(?:\s*\[\w\]|\s*{_GROUP}){{1,3}}(.*?)\\end\{{\1\}}",
    re.DOTALL,
)
_SYMBOLS = {
    "pm": "±",
    "uparrow": "↑",
    "downarrow": "↓",
    "Delta": "Δ",
    "times": "×",
    "textminus": "-",
    "textpm": "±",
}
_UNSEEN = r"cmidrule|cline|cite\w*|ref|label|footnote|tnote|textsuperscript|\w*color|[hv]space|[hv]?phantom"
_BOXES = "multirow|rotatebox|scalebox|raisebox|href"  # whose last argument is the text
_REWRITES = (
    (rf"\\(?:{_UNSEEN})\*?(?:\([a-z]*\)|\[[^\]]*\])*{_GROUP}", ""),
    (rf"\\(?:{_BOXES})(?:\[\w*(?:=\w)?\])?{_GROUP}(?:\*|\{{[*=]\}}|\{{[\d.]+[a-z]{{2}}\}})?", ""),
    (r"\\(?:\w+rule|hline|hdashline|addlinespace)(?:\[[^\]]*\])?", ""),
    (r"\\(?:bf|it|em|bfseries|scriptsize|tiny|small|footnotesize|d?dagger|d?dag)\b", ""),
    (r"\^(?=\{\s*\\pm)", ""),
    (r"\^(?:\{[^{}]*\}|\\?\w+|\*)?", ""),  # footnote marks
    (rf"\\({'|'.join(_SYMBOLS)})(?![a-zA-Z])", lambda found: _SYMBOLS[found[1]]),
    (r"\\(?!text|math|[qn])([a-zA-Z]+)\{\}", r"\1"),  # a name, such as \ours{}
    (r"(?<!\\)_(?=[{\\])|\}\{|(?<=\d)\{(?=[\\\d])|~|\\[;: ]|(?<=[\d}])\\[a-zA-Z]+(?=\{\d)", " "),
    (r"\\[a-zA-Z]++(?=[\s{}$]*[^\s{}$])|\\[,!()]|(?<!\\)[{}$]", ""),
    (r"\\(.)", r"\1"),  # escaped marks, and a macro that stands alone, such as \ours
    (r"^\s*(-?[\d.]+) +(\d*\.\d+)\s*$", r"\1 (\2)"),  # a subscript is a spread
)  # fmt: skip


def _plain(source: str) -> str:
    for pattern, replacement in _REWRITES:
        source = re.sub(pattern, replacement, source)
    return " ".join(source.split())


def handles(file: File) -> bool:
    return file.suffix == ".tex" or bool(re.search(r"\\begin\{tabular|&.*\\\\\s*\n.*&", file.text[:100_000]))


def read(file: File) -> Sheet:
    source = re.sub(r"(?<!\\)%.*", "", file.text)
    tables = [found[2] for found in _TABLE.finditer(source)] or [source] * ("&" in source)
    if not tables:
        raise NoTableError("it holds no table")
    if len(tables) > 1:
        raise StatsError(f"it holds {len(tables)} tables; save the one to use as its own file")
    body = re.sub(
        rf"\\(?:makecell|shortstack|thead)(?:\[\w+\])?({_GROUP})",
        lambda found: found[1].replace("\\\\", " "),
        tables[0],
    )
    rows = []
    for line in re.split(r"\\\\(?:\[[^\]]*\])?|\\tabularnewline", body):
        row: list[str] = []
        for cell in re.split(r"(?<!\\)&", line):
            span = re.search(rf"\\multicolumn\{{(\d{{1,3}})\}}{_GROUP}", cell)
            row += [_plain(cell.replace(span[0], "")), *[""] * (int(span[1]) - 1)] if span else [_plain(cell)]
        rows.append(row)
    caption = re.search(rf"\\caption\*?({_GROUP})", source)
    return from_rows(rows, _plain(caption[1]) if caption else "")
