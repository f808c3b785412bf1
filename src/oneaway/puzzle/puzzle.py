"""A board together with its answer."""

import datetime
import random
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from oneaway.errors import InputError
from oneaway.files import digest
from oneaway.puzzle.board import GROUP_SIZE, Board, Cards, card_key, printable
from oneaway.puzzle.clues import Reply

COLOURS = ("yellow", "green", "blue", "purple")


def _bare(card: str) -> str:
    key = card_key(card)
    if key.isalnum():
        return key
    return "".join(letter for letter in key if unicodedata.category(letter)[0] not in "PZ") or key


def cards_digest(cards: Iterable[str]) -> str:
    """Names a set of cards. Sources disagree on RACE CAR and RACECAR, so spaces and marks do not count."""
    # The letter keeps spreadsheets from reading it as a number.
    return "p" + digest(sorted(map(_bare, cards)), 12)


@dataclass(frozen=True)
class TrueGroup:
    """One group of the answer. `level` indexes `COLOURS`, and is None where the source has none."""

    title: str
    cards: Cards
    level: int | None = None

    @property
    def keys(self) -> frozenset[str]:
        return frozenset(map(card_key, self.cards))


@dataclass(frozen=True)
class Puzzle:
    groups: tuple[TrueGroup, ...]
    date: datetime.date | None = None

    def __post_init__(self) -> None:
        rule = "A puzzle has four groups of four cards"
        if len(self.groups) != len(COLOURS):
            raise InputError(f"{rule}, but this one has {len(self.groups)} groups.")
        for number, true_group in enumerate(self.groups, 1):
            if len(true_group.cards) != GROUP_SIZE:
                name = printable(true_group.title)[:60] or f"group {number}"
                raise InputError(f"{rule}, but {name} has {len(true_group.cards)}.")
        self.board()  # refuses empty and repeated cards

    @property
    def digest(self) -> str:
        """The same for this puzzle from any source."""
        return cards_digest(card for true_group in self.groups for card in true_group.cards)

    def board(self, seed: int = 0) -> Board:
        """The cards, shuffled from sorted order so that the answer's order cannot show through."""
        cards = list(Board(card for true_group in self.groups for card in true_group.cards).sorted().cards)
        random.Random(f"{seed} {' '.join(map(card_key, cards))}").shuffle(cards)
        return Board(cards)

    def reply(self, guess: Iterable[str]) -> Reply:
        """What the game says to a guess."""
        keys = set(map(card_key, guess))
        return Reply.for_overlap(max(len(keys & true_group.keys) for true_group in self.groups))

    def group_of(self, card: str) -> TrueGroup:
        return next(true_group for true_group in self.groups if card_key(card) in true_group.keys)
