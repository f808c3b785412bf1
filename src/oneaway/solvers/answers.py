"""Reads the groups out of what a model wrote. The format may be loose, but no group is ever repaired."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from oneaway.lm.base import after_thought
from oneaway.lm.model import require_extra
from oneaway.puzzle.board import GROUP_SIZE, Board, card_key

_WORD_KEYS = ("words", "cards", "members", "items")
_THEME_KEYS = ("theme", "category", "title", "name", "connection", "group")
_MAX_ANSWER_LENGTH = 20_000
_MAX_THEME_LENGTH = 100

_Listed = tuple[object, list[object]]  # a theme and its words


@dataclass(frozen=True)
class WrittenGroup:
    positions: tuple[int, ...]  # of the different cards that it names
    theme: str | None
    valid: bool  # it names four different cards, and nothing else


def read_answer(text: str, board: Board) -> list[WrittenGroup]:
    """The groups of the last JSON answer or, failing that, of lines such as "Theme: a, b, c, d"."""
    text = after_thought(text)[-_MAX_ANSWER_LENGTH:]
    # Tried only when the card is not found as written.
    spaceless = {card_key(card).replace(" ", ""): position for position, card in enumerate(board.cards)}

    def find(word: object) -> int | None:
        position = board.position(str(word))
        return spaceless.get(card_key(str(word)).replace(" ", "")) if position is None else position

    for listing in (_from_json(text), _from_lines(text)):
        groups = []
        for theme, words in listing:
            positions = tuple(sorted({p for p in map(find, words) if p is not None}))
            if positions:
                groups.append(
                    WrittenGroup(positions, _theme(theme), len(words) == len(positions) == GROUP_SIZE)
                )
        if groups:
            return groups
    return []


def _theme(theme: object) -> str | None:
    if not isinstance(theme, str):
        return None
    return " ".join("".join(c if c.isprintable() else " " for c in theme).split())[:_MAX_THEME_LENGTH] or None


def _from_json(text: str) -> list[_Listed]:
    require_extra("json_repair")
    import json_repair

    try:
        value = json_repair.loads(text)
        # A model that corrects itself writes a second answer.
        answers = (
            [v for v in value if isinstance(v, dict) and "groups" in v] if isinstance(value, list) else []
        )
        return list(_walk(answers[-1] if answers else value))
    except (ValueError, RecursionError):
        return []


def _walk(value: object, theme: object = None) -> Iterator[_Listed]:
    if isinstance(value, dict):
        fields = {str(key).strip().lower(): item for key, item in value.items()}
        if words := next((fields[key] for key in _WORD_KEYS if key in fields), None):
            named = next((fields[key] for key in _THEME_KEYS if key in fields), theme)
            yield from _walk(words, named)
            yield from _walk(fields.get("groups"))
        else:
            for key, item in value.items():
                yield from _walk(item, key)
    elif isinstance(value, list):
        if any(isinstance(item, dict | list) for item in value):
            for item in value:
                yield from _walk(item)
        else:
            yield theme, value
    elif isinstance(value, str) and value.count(",") >= GROUP_SIZE - 1:
        yield theme, _split(value)


def _from_lines(text: str) -> Iterator[_Listed]:
    for line in text.splitlines():
        theme, _, words = re.sub(r"^\W*(\d+[.)] )?", "", line).rpartition(":")
        if words.count(",") >= GROUP_SIZE - 1:
            yield theme.strip("*_ "), _split(words.rstrip(". "))


def _split(words: str) -> list[object]:
    return [word.strip(' *`"[]') for word in re.split(r",(?!\d{3}\b)", words)]
