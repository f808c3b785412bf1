"""Plumbing for every part: digests, reading text, JSON and tables, and writing outputs safely.

Only the standard library is imported, because the game also runs in a browser.
"""

import csv
import hashlib
import io
import json
import os
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

from oneaway.errors import InputError, UnavailableError

SEPARATORS = "\t;,|"
MOST_TEXT_BYTES = 50_000_000
_SAMPLE_ROWS = 60
_SAMPLE_CHARACTERS = 1_000_000
_SEPARATOR_HINT = re.compile(r"\Asep=(.)[^\S\r\n]*[\r\n]+")  # Excel's first line
_BLANKS = re.compile(r"[ \t\r\n]*")
_TOO_DEEP = "it is nested too deeply"


def digest(content: object, length: int = 64) -> str:
    """The first `length` hex digits of the SHA-256 of anything that JSON can hold. Key order is ignored."""
    return digest_bytes([json.dumps(content, sort_keys=True).encode()], length)


def digest_bytes(parts: Iterable[bytes], length: int = 64) -> str:
    """The first `length` hex digits of the SHA-256 of the parts, joined."""
    state = hashlib.sha256()
    for part in parts:
        state.update(part)
    return state.hexdigest()[:length]


def read_text(path: Path, most_bytes: int = MOST_TEXT_BYTES) -> str:
    """A user's UTF-8 file, or an `InputError` whose sentence names the file and the cause."""
    try:
        with path.open("rb") as file:
            _check_size(os.fstat(file.fileno()).st_size, path, most_bytes)
            return decode_text(file.read(most_bytes + 1), path, most_bytes)  # a pipe states no size
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


def _check_size(size: int, name: object, most_bytes: int) -> None:
    if size > most_bytes:
        raise InputError(f"{name} is larger than the limit of {most_bytes // 10**6:,} MB.")


def decode_text(content: bytes, name: object, most_bytes: int = MOST_TEXT_BYTES) -> str:
    """The same for bytes from elsewhere, such as standard input."""
    _check_size(len(content), name, most_bytes)
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{name} is not UTF-8 text; save it as UTF-8 (in Excel, CSV UTF-8).") from None


# The parsers below see only text, so their errors are clauses: f"Cannot read {path}: {error}."


def json_values(text: str, parse_float: Callable[[str], Any] = float) -> list[Any]:
    """Every value in the text: one for a JSON document, one a line for JSON lines."""
    decoder, values, end = json.JSONDecoder(parse_float=parse_float), [], 0
    try:
        while (blanks := _BLANKS.match(text, end)) and blanks.end() < len(text):
            value, end = decoder.raw_decode(text, blanks.end())
            values.append(value)
    except json.JSONDecodeError as error:
        raise InputError(f"it is not valid JSON (line {error.lineno}, column {error.colno})") from None
    except RecursionError:
        raise InputError(_TOO_DEEP) from None
    except ValueError:
        raise InputError("it holds a number with too many digits") from None
    return values


def parse_json(text: str) -> Any:
    """The one value of a JSON document."""
    values = json_values(text)
    if len(values) != 1:
        raise InputError("it holds several JSON values, not one" if values else "it is empty")
    return values[0]


def parse_toml(text: str) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(text)
    except RecursionError:
        raise InputError(_TOO_DEEP) from None
    except ValueError as error:
        raise InputError(f"it is not valid TOML ({error})") from None


def find_separator(text: str, separators: Iterable[str] = SEPARATORS) -> str | None:
    """The separator that cuts the most rows into one number of cells; None if none cuts any row.

    Ties go to the one listed first. Titles and notes around the table do no harm.
    """
    if hint := _SEPARATOR_HINT.match(text):
        return hint[1]
    sample = text[:_SAMPLE_CHARACTERS]
    fits = {separator: _fit(sample, separator) for separator in separators}
    best = max(fits, key=fits.__getitem__)
    return best if fits[best] else None


def _fit(sample: str, separator: str) -> float:
    widths = []
    try:
        for row in islice(filter(None, _rows(sample, separator)), _SAMPLE_ROWS):
            line = separator.join(row)
            # In `A;0,5;0,6` the commas are decimal marks.
            decimals = separator == "," and re.search("[;\t]", line) and not re.search(r"\D,|,\D", line)
            widths.append(1 if decimals else len(row))
    except csv.Error:  # a cell of over 128 kB: the wrong separator, or an open quote
        pass
    usual = Counter(width for width in widths if width > 1).most_common(1)
    return usual[0][1] / len(widths) if usual else 0


def _rows(text: str, separator: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)


def without_separator_hint(text: str) -> str:
    return _SEPARATOR_HINT.sub("", text)


def delimited_rows(text: str, separator: str | None = None) -> list[list[str]]:
    """The rows of CSV, TSV or the like, with cells stripped and empty rows dropped."""
    separator = separator or find_separator(text) or ","
    try:
        rows = ([cell.strip() for cell in row] for row in _rows(without_separator_hint(text), separator))
        return [row for row in rows if any(row)]
    except csv.Error:
        raise InputError("a cell is too long, or a quote is left open") from None


def check_output(
    path: Path | None, suffixes: Collection[str] = (), inputs: Iterable[Path | None] = ()
) -> None:
    """Refuse a path that `output_file` would refuse. Call it before long work; None passes.

    `suffixes` are the endings allowed (any, if empty), and `inputs` the files that must not be lost.
    """
    if path is None:
        return
    try:
        reason = _objection(path, suffixes, [other for other in inputs if other])
    except (OSError, RuntimeError) as error:  # a name that is too long, or a loop of links
        reason = getattr(error, "strerror", None) or str(error)
    if reason:
        raise InputError(f"Cannot write {path}: {reason}.")


def _objection(path: Path, suffixes: Collection[str], inputs: list[Path]) -> str | None:
    target = path.resolve()
    exists = path.exists()
    if any(
        other.resolve() == target or (exists and other.exists() and other.samefile(path)) for other in inputs
    ):
        return "that would overwrite a file that this command uses"
    if path.is_dir():
        return "it is a folder"
    if suffixes and path.suffix.lower() not in suffixes:
        *others, last = suffixes
        return f"give a file name that ends in {', '.join(others)}{' or ' * bool(others)}{last}"
    if not target.parent.is_dir() and not exists:
        return "its folder does not exist"
    if exists and _is_read_only(path):
        return "it is read-only"
    if not _is_stream(path) and _is_read_only(target.parent):
        return "its folder is read-only"
    return None


def _is_read_only(path: Path) -> bool:
    # The mode counts too, as `access` lets root write anywhere.
    return not (os.access(path, os.W_OK) and path.stat().st_mode & 0o222)


def _is_stream(path: Path) -> bool:
    """A pipe or a device, such as /dev/stdout, which must be written to and not replaced."""
    return path.exists() and not path.is_file()


@contextmanager
def output_file(path: Path, inputs: Iterable[Path | None] = ()) -> Iterator[BinaryIO]:
    """The way that every output is written: whole or not at all, and never over an input or a read-only file.

    If the block fails or is interrupted, the old file stays. Write outputs before printing, so that a
    closed pipe cannot lose them.
    """
    check_output(path, inputs=inputs)
    target = path.resolve()
    partial = target.with_name(f".oneaway-{os.urandom(6).hex()}.partial")
    try:
        if _is_stream(path):
            with path.open("wb") as file:
                yield file
            return
        try:
            with partial.open("xb") as file:
                if target.exists():
                    partial.chmod(target.stat().st_mode)
                yield file
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise UnavailableError(f"Cannot write {path}: {error.strerror or error}.") from None


def write_output(path: Path, content: str | bytes, inputs: Iterable[Path | None] = ()) -> None:
    """`output_file` for content that is ready. Text is written as UTF-8."""
    with output_file(path, inputs) as file:
        file.write(content.encode() if isinstance(content, str) else content)
