"""Groups as people type them, one a line: `Fish: bass, pike, sole, carp`."""

import csv
import re
from typing import NamedTuple

from oneaway.puzzle.board import GROUP_SIZE
from oneaway.puzzle.puzzle import COLOURS

_SQUARES = "🟨🟩🟦🟪"
_BULLET = re.compile(r"\s*(?:[-*•]|\d[.)])\s+")
_COLOUR = re.compile(
    rf"(?P<square>[{_SQUARES}])+\s*|(?P<name>{'|'.join(COLOURS)})(?: group| category)?\s*(?::|\s[-–—])\s*",
    re.IGNORECASE,
)
# In order of preference, so that "10:30" and "20,000" can be cards.
_TITLE_ENDS = (r":\s", ":", "\t", r"\s[-–—=]\s")
_SEPARATORS = (r",\s", ";", "\t", r"\|", r"\s/\s", ",")


class TypedGroup(NamedTuple):
    title: str
    cards: list[str]
    level: int | None  # where the line starts with a colour


def _cards(text: str) -> list[str]:
    """The split that gives four cards or, failing that, the most."""
    splits = [re.split(separator, text) for separator in _SEPARATORS]
    if '"' in text:
        splits.insert(0, next(csv.reader([text], skipinitialspace=True)))
    found = [[card for part in split if (card := part.strip().rstrip(",").strip())] for split in splits]
    return max(found, key=lambda cards: (len(cards) == GROUP_SIZE, len(cards)))


def typed_group(line: str) -> TypedGroup | None:
    """The group on a line that has a title and a list of three cards or more."""
    if len(line) > 1000:
        return None
    line = line[bullet.end() :] if (bullet := _BULLET.match(line)) else line
    line, level = line.strip(), None
    readings = [line]
    while colour := _COLOUR.match(readings[0]):
        level = COLOURS.index(colour["name"].lower()) if colour["name"] else _SQUARES.index(colour["square"])
        readings.insert(0, readings[0][colour.end() :])
    for text in readings:
        for end in _TITLE_ENDS:
            title, *rest = re.split(end, text, maxsplit=1)
            # A colon after the list has begun belongs to a card, as in "Jaws, Alien: Romulus, Up, Big".
            if rest and title.strip() and len(cards := _cards(rest[0].strip())) >= GROUP_SIZE - 1:
                if len(cards) < GROUP_SIZE == len(_cards(text)):
                    continue
                return TypedGroup(title.strip().strip("*").strip(), cards, level)
    return None
