"""Names made from content, so that equal things match across files, runs and machines."""

from functools import cache
from importlib.metadata import version
from pathlib import Path

import oneaway
from oneaway.files import digest, digest_bytes
from oneaway.puzzle.puzzle import Puzzle, TrueGroup, cards_digest


def content_key(content: object) -> str:
    return digest(content, 20)


def answer_order(puzzle: Puzzle) -> list[str]:
    return [card for true_group in puzzle.groups for card in true_group.cards]


def renumbering(source: Puzzle, target: Puzzle) -> dict[int, int]:
    """A `str.translate` table from the card digits of one version of a puzzle to another's."""
    places = [sorted(range(16), key=lambda n: cards_digest([answer_order(p)[n]])) for p in (source, target)]
    return {ord(f"{old:x}"): ord(f"{new:x}") for old, new in zip(*places, strict=True)}


def canonical(puzzle: Puzzle) -> Puzzle:
    """The puzzle with its groups and cards in an order that does not depend on its file."""
    true_groups = [TrueGroup(c.title, tuple(sorted(c.cards)), c.level) for c in puzzle.groups]
    return Puzzle(tuple(sorted(true_groups, key=lambda c: (c.level or 0, c.cards))), puzzle.date)


def puzzle_key(puzzle: Puzzle) -> str:
    """Changes with anything in a canonical puzzle that can change a result: spelling, answer or levels."""
    return content_key([[true_group.cards, true_group.level] for true_group in puzzle.groups])


@cache
def code_version() -> str:
    """The release, and a digest of its source to tell edited copies apart."""
    source = (path.read_bytes() for path in sorted(Path(oneaway.__file__).parent.rglob("*.py")))
    return f"{version('oneaway')}+{digest_bytes(source, 8)}"
