"""Standard output and error, made safe for every command."""

import codecs
import io
import os
import re
import sys
import unicodedata
from contextlib import suppress

_FALLBACK = "oneaway.nearest"
_NEAREST = {"−": "-", "–": "-", "≥": ">=", "≤": "<=", "≈": "~", "→": "->", "↓": "v", "↑": "^", "±": "+/-"}
_NEAREST |= {"’": "'", "×": "x", "·": "-", "🟨": "Y", "🟩": "G", "🟦": "B", "🟪": "P"}
_CONTROL_CODES = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def _nearest(character: str) -> str:
    name = unicodedata.name(character, "")
    if name.startswith("GREEK SMALL LETTER"):
        return name.split()[-1].lower()
    plain = unicodedata.normalize("NFKD", character).encode("ascii", "ignore")
    return _NEAREST.get(character) or (plain or character.encode("ascii", "backslashreplace")).decode()


def _replace(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return "".join(map(_nearest, error.object[error.start : error.end])), error.end


def tolerate_any_encoding() -> None:
    """A character that the output's encoding lacks, as under a Windows code page, is spelt in ASCII."""
    codecs.register_error(_FALLBACK, _replace)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=_FALLBACK)


def flush_output() -> None:
    """Raises if standard output is full or closed. What is left is dropped, or Python would fail at exit."""
    try:
        if sys.stdout:
            sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise


def print_error(message: str) -> None:
    """A message may quote a file or a server, whose control codes could drive the terminal."""
    with suppress(OSError):
        print(f"oneaway: {_CONTROL_CODES.sub(' ', message)}", file=sys.stderr)
