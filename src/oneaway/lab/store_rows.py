"""The run store's rows as objects. Anything that the store would not have written raises one of `DAMAGE`."""

import datetime
import json
import math
import re
from collections.abc import Sequence
from itertools import chain
from typing import Any

from oneaway.lab.cells import Run
from oneaway.lab.trial import PuzzleResult
from oneaway.puzzle.puzzle import COLOURS, Puzzle, TrueGroup

DAMAGE = (ValueError, TypeError, LookupError, AttributeError, RecursionError, OverflowError)

_PREDICTION = re.compile(r"([01?]{4})?/([0-9a-f]{4}( |$))*")


def _expect(condition: object) -> None:
    if not condition:
        raise ValueError


def _date(text: str | None) -> datetime.date | None:
    return datetime.date.fromisoformat(text) if text else None


def parse_run(
    key: str, settings: str, options: str, facts: str, start: str, end: str, trained_on: str
) -> Run:
    first, last = _date(start), _date(end)
    stated, given, known = (json.loads(text) | {} for text in (settings, options, facts))
    run = Run(
        stated, given, (first, last) if first and last else None, known, frozenset(json.loads(trained_on))
    )
    _expect(run.key == key)
    return run


def parse_puzzle(date: str | None, answer: str) -> Puzzle:
    groups = tuple(TrueGroup(title, tuple(cards), level) for title, cards, level in json.loads(answer))
    _expect(all(group.level in (None, *range(len(COLOURS))) for group in groups))
    return Puzzle(groups, _date(date))


def parse_results(rows: list[Any]) -> dict[str, PuzzleResult]:
    if not rows:
        return {}
    keys, metrics, hits, groupings, probabilities, themes, *rest = zip(*rows, strict=True)
    metrics, probabilities, themes = (_decoded(column) for column in (metrics, probabilities, themes))
    _expect(all(0 <= each["groups"] <= 1 for each in metrics))
    _expect(math.isfinite(sum(chain.from_iterable(map(dict.values, metrics)))))
    _expect(all(map(_PREDICTION.fullmatch, map("/".join, zip(hits, groupings, strict=True)))))
    _expect(list(map(len, probabilities)) == [(len(grouping) + 1) // 5 for grouping in groupings])
    _expect(all(p is None or 0 <= p <= 1 for p in chain.from_iterable(probabilities)))
    _expect(set(map(type, chain.from_iterable(themes))) <= {str, type(None)})
    _expect(set(map(type, rest[1])) == {str})
    return dict(
        zip(keys, map(PuzzleResult, metrics, hits, groupings, probabilities, themes, *rest), strict=True)
    )


def _decoded(column: Sequence[str]) -> Any:
    """A column of JSON values, parsed in one call."""
    values = json.loads(f"[{','.join(column)}]")
    _expect(len(values) == len(column))
    return values
