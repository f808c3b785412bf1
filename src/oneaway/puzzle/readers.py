"""Puzzles with their answers, checked, from a file in any known layout."""

import datetime
from dataclasses import dataclass
from pathlib import Path

from oneaway.errors import InputError
from oneaway.files import read_text
from oneaway.puzzle.dates import parse_dates
from oneaway.puzzle.layouts import Draft, DraftGroup, read_drafts
from oneaway.puzzle.puzzle import COLOURS, Puzzle, TrueGroup

MAX_FILE_BYTES = 50_000_000


@dataclass(frozen=True)
class PuzzleSet:
    """The usable puzzles in file order, and a sentence on each one that was left out."""

    puzzles: list[Puzzle]
    problems: list[str]

    @property
    def skipped(self) -> int:
        return len(self.problems)


def _level(stated: object) -> float | str:
    try:
        return float(str(stated))
    except ValueError:
        return str(stated).casefold()


def _levels(groups: list[DraftGroup]) -> list[int | None]:
    """Levels count only where the groups have all four: as 0-3, as 1-4 or as colours."""
    stated = [_level(group.level) for group in groups]
    for names in ((0, 1, 2, 3), (1, 2, 3, 4), COLOURS):
        if set(stated) == set(names):
            return [names.index(level) for level in stated]
    return [None] * len(groups)


def _cards(group: DraftGroup) -> tuple[str, ...]:
    if not isinstance(group.cards, list) or not all(type(card) in (str, int) for card in group.cards):
        raise InputError("A group is not a list of cards.")
    return tuple(str(card).strip() for card in group.cards)


def _puzzle(draft: Draft, date: datetime.date | None) -> Puzzle:
    if draft.excluded:
        raise InputError("The file marks it as excluded.")
    true_groups = [
        TrueGroup(str(group.title or "").strip(), _cards(group), level)
        for group, level in zip(draft.groups, _levels(draft.groups), strict=True)
    ]
    return Puzzle(tuple(sorted(true_groups, key=lambda true_group: true_group.level or 0)), date)


def parse_puzzles(text: str, source: str = "the text") -> PuzzleSet:
    """Read any known layout. Broken, excluded and repeated puzzles are skipped; having none is an error."""
    try:
        drafts = read_drafts(text.removeprefix("\ufeff"))
    except InputError as error:
        raise InputError(f"Cannot read puzzles from {source}: {error}.") from None
    dates = parse_dates(draft.date for draft in drafts if draft.date)
    puzzles: dict[frozenset[str], Puzzle] = {}
    problems = []
    for number, draft in enumerate(drafts, 1):
        try:
            puzzle = _puzzle(draft, dates.get(draft.date))
            cards = frozenset().union(*(true_group.keys for true_group in puzzle.groups))
            if puzzles.setdefault(cards, puzzle) is not puzzle:
                raise InputError("It has the same cards as an earlier one.")
        except (InputError, UnicodeError) as error:  # JSON can spell half a character
            problems.append(f"Puzzle {dates.get(draft.date, number)}: {error}")
    if not puzzles:
        raise InputError(f"There is no usable puzzle in {source}. {problems[0] if problems else ''}".strip())
    return PuzzleSet(list(puzzles.values()), problems)


def read_puzzles(path: str | Path) -> PuzzleSet:
    """`parse_puzzles` on a file."""
    return parse_puzzles(read_text(Path(path), MAX_FILE_BYTES), str(path))
