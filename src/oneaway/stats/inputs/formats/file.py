"""What a reader is given, and what the reader of a harness's log returns."""

import re
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from oneaway.files import json_values
from oneaway.stats.data import Floats
from oneaway.stats.errors import StatsError

MOST_BYTES = 2**30
Record = dict[str, Any]


@dataclass
class File:
    """Read and parsed once, however many readers look at it. `-` is standard input."""

    path: Path
    sheet: str | None = None  # of a workbook

    def __post_init__(self) -> None:
        self.suffix = self.path.suffix.lower()
        if str(self.path) != "-" and self.path.stat().st_size > MOST_BYTES:
            raise StatsError("it is over the limit of 1 GB; keep only the columns with ids and scores")

    @cached_property
    def text(self) -> str:
        return (sys.stdin.buffer.read() if str(self.path) == "-" else self.path.read_bytes()).decode(
            "utf-8-sig"
        )

    @cached_property
    def records(self) -> list[Any] | None:
        """The entries of a JSON list or of JSON lines, or the one document; None if it is not JSON."""
        if self.suffix not in (".json", ".jsonl", ".ndjson") and not re.match(
            r'\s*(\[\s*)?\{\s*"', self.text
        ):
            return None
        text = self.text
        try:
            values = json_values(text)
        except ValueError as error:
            raise StatsError(str(error)) from None
        return values[0] if len(values) == 1 and isinstance(values[0], list) else values

    @property
    def first(self) -> Record:
        return self.records[0] if self.records and isinstance(self.records[0], dict) else {}


@dataclass
class Log:
    """One file's scores, as records with the canonical table's columns and any further labels."""

    harness: str
    scores: list[Record]
    model: str | None
    path: Path = Path()
    started: str | None = None  # the same in all the files of one evaluation
    dataset: str | None = None  # where a log has one, and names it
    settings: dict[tuple[str, str], object] = field(default_factory=dict)  # by name and task
    groups: set[str] = field(default_factory=set)
    links: dict[str, Callable[[Floats], Floats]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
