"""What a solver returns."""

from dataclasses import asdict, dataclass, field
from enum import StrEnum
from typing import Any


class Link(StrEnum):
    """The kind of thing that joins a group."""

    MEANING = "meaning"  # synonyms
    CATEGORY = "category"  # members of a class, or things that share a property
    BLANK = "blank"  # each goes before or after one word
    WORDPLAY = "wordplay"  # spelling or sound


@dataclass(frozen=True)
class Theme:
    """A group's link in the game's wording, such as "kinds of tree". Any part may be unknown."""

    text: str | None = None
    link: Link | None = None
    reasons: tuple[str | None, ...] = (None,) * 4  # why each card fits, such as "PLUMB → plum"
    also_fit: tuple[str, ...] = ()  # the board's other cards that fit it
    nudge: str | None = None  # a sentence that points towards it without naming it


@dataclass(frozen=True)
class Group:
    words: list[str]
    probability: float | None  # None from a solver that states none
    theme: str | None
    colour: str | None = None  # the likeliest, where all 16 cards are known
    reasons: list[str | None] = field(default_factory=lambda: [None] * 4)  # one for each of `words`
    also_fit: list[str] = field(default_factory=list)  # other unsolved cards that fit the theme


@dataclass(frozen=True)
class Solution:
    """The unsolved groups, surest first, and the guess to make (empty when nothing is left)."""

    groups: list[Group]
    next_guess: list[str]
    alternatives: list["Alternative"] = field(default_factory=list)
    unknown: list[str] = field(default_factory=list)  # unsolved cards that the solver knows nothing about

    def as_json(self) -> dict[str, Any]:
        """What `solve --json` prints. `alternatives` is there only when they were asked for."""
        return {name: value for name, value in asdict(self).items() if value or name != "alternatives"}


@dataclass(frozen=True)
class Alternative:
    """One of the next-best partitions, and the probability that all of it is right."""

    groups: list[list[str]]
    probability: float | None
