"""The layouts that puzzle files come in, each reduced to unchecked drafts."""

import re
from dataclasses import dataclass, field
from typing import Any

from oneaway.errors import InputError
from oneaway.files import SEPARATORS, delimited_rows, json_values
from oneaway.puzzle.board import GROUP_SIZE, card_key
from oneaway.puzzle.puzzle import COLOURS
from oneaway.puzzle.typed_groups import typed_group

UNKNOWN_LAYOUT = (
    "it is not JSON with `answers`, `categories` or `groups`, a table with Word and Group Name columns, "
    "or lines such as `Fish: bass, pike, sole, carp`"
)
_GROUP_LISTS = ("answers", "categories", "groups")
_PUZZLE_LISTS = ("puzzles", "dataset")
_DAY, _MONTH = r"\d\d?(?:st|nd|rd|th)?", r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = re.compile(
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{2,4}"
    rf"|\b(?:{_DAY} {_MONTH}|{_MONTH} {_DAY}),? \d{{4}}",
    re.IGNORECASE,
)
_HEADER_WITHIN = 5000  # characters


@dataclass
class DraftGroup:
    title: Any
    cards: Any
    level: Any = None


@dataclass
class Draft:
    """What a file says about one puzzle."""

    date: str = ""
    groups: list[DraftGroup] = field(default_factory=list)
    excluded: bool = False


def _plain(name: str) -> str:
    """A key or column name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", name.casefold())


def _fields(record: Any) -> dict[str, Any]:
    return {_plain(name): value for name, value in record.items()} if isinstance(record, dict) else {}


def _first(fields: dict[str, Any], *names: str) -> Any:
    return next((fields[name] for name in names if fields.get(name) is not None), None)


def _json_group(entry: Any, title: str | None, level: int | None) -> DraftGroup:
    fields = _fields(entry)
    cards = entry if isinstance(entry, list) else _first(fields, "members", "words", "cards", "gtwords")
    if isinstance(cards, list):
        cards = [_first(_fields(c), "content", "imagealttext") if isinstance(c, dict) else c for c in cards]
    title = _first(fields, "group", "title", "answerdescription", "gtconnection") or title
    return DraftGroup(title, cards, fields.get("level", level))


def _json_draft(record: Any) -> Draft:
    fields = _fields(record)
    groups = _first(fields, *_GROUP_LISTS)
    entries = groups.items() if isinstance(groups, dict) else []
    if isinstance(groups, list):
        entries = [(None, entry) for entry in groups]
    # The NYT and Samadarshi et al. list `categories` from yellow to purple; `answers` promise no order.
    ordered, date = "categories" in fields, str(_first(fields, "date", "printdate") or "")
    drafts = [_json_group(entry, title, n if ordered else None) for n, (title, entry) in enumerate(entries)]
    # Eyefyre's archive writes -1 for recent puzzles' levels, but still lists them from yellow to purple.
    if date and all(str(group.level) == "-1" for group in drafts):
        drafts = [DraftGroup(group.title, group.cards, level) for level, group in enumerate(drafts)]
    return Draft(date, drafts, excluded=bool(fields.get("exclude")))


def _is_puzzle(record: Any) -> bool:
    return any(name in _fields(record) for name in _GROUP_LISTS)


def _records(value: Any) -> list[Any]:
    """The puzzles in one JSON value: itself, a list of them, or an object that holds each under its date."""
    listed = _first(_fields(value), *_PUZZLE_LISTS)
    value = value if listed is None else listed
    if isinstance(value, dict) and value and all(map(_DATE.match, value)):
        return [
            {"date": date, **(entry if _is_puzzle(entry) else {"groups": entry})}
            for date, entry in value.items()
        ]
    return value if isinstance(value, list) else [value]


def _json_drafts(text: str) -> list[Draft]:
    records = [record for value in json_values(text, parse_float=str) for record in _records(value)]
    if records and not any(map(_is_puzzle, records)):
        raise InputError(UNKNOWN_LAYOUT)
    return [_json_draft(record) for record in records]


def table_rows(text: str, *required: str) -> list[dict[str, str]] | None:
    """The rows under the header that has the `required` columns, or None if there is no such header.

    Column names are folded to bare lower-case letters and digits, so `Group Name` is `groupname`.
    """
    for separator in SEPARATORS:
        # Only the top is tried with each separator, since a wrong one can fail on the cells below.
        top = delimited_rows(text[:_HEADER_WITHIN], separator)
        for start, names in enumerate(top):
            if set(required) <= set(header := [_plain(name) for name in names]):
                return [
                    dict.fromkeys(header, "") | dict(zip(header, row, strict=False))
                    for row in delimited_rows(text, separator)[start + 1 :]
                    if [_plain(cell) for cell in row] != header
                ]
    return None


def _gather(cards: list[DraftGroup]) -> list[DraftGroup]:
    """Join one-card rows into groups by title or, where a title was typed two ways, by level."""
    for labels in ([card_key(card.title) for card in cards], [card.level for card in cards]):
        groups: dict[str, DraftGroup] = {}
        for label, card in zip(labels, cards, strict=True):
            groups.setdefault(label, DraftGroup(card.title, [], card.level)).cards += card.cards
        if all(len(group.cards) == GROUP_SIZE for group in groups.values()):
            break
    return list(groups.values())


def _table_drafts(rows: list[dict[str, str]]) -> list[Draft]:
    games: dict[tuple[str, str], list[DraftGroup]] = {}
    for row in rows:
        if row["word"] or row["groupname"]:  # otherwise a note or a total under the table
            card = DraftGroup(row["groupname"], [row["word"]], _first(row, "grouplevel", "level"))
            games.setdefault((row.get("gameid", ""), _first(row, "puzzledate", "date") or ""), []).append(
                card
            )
    return [Draft(date, _gather(cards)) for (_, date), cards in games.items()]


def _typed_drafts(text: str) -> list[Draft]:
    """A line for each group. Other lines are headings, and may give the date of the puzzle below them."""
    drafts, ended = [Draft()], False
    for line in text.splitlines():
        group, last = typed_group(line), drafts[-1]
        # A gap ends a puzzle only once it is whole, since some people leave one after every line.
        if last.groups and not group and (len(last.groups) >= len(COLOURS) or _DATE.search(line)):
            ended = True
        if ended and (group or line.strip()):
            drafts.append(last := Draft())
            ended = False
        if group:
            last.groups.append(DraftGroup(*group))
        elif date := _DATE.search(line):
            last.date = date[0]
    drafts = [part for draft in drafts if draft.groups for part in _in_fours(draft)]
    if not drafts:
        raise InputError(UNKNOWN_LAYOUT)
    return drafts


def _in_fours(draft: Draft) -> list[Draft]:
    """Several puzzles typed with no gap between them."""
    size = len(COLOURS)
    if len(draft.groups) == size or len(draft.groups) % size:
        return [draft]
    return [Draft("", draft.groups[start : start + size]) for start in range(0, len(draft.groups), size)]


def read_drafts(text: str) -> list[Draft]:
    """Every puzzle that the text lists. Raises `InputError` with a clause that says what is wrong."""
    if re.match(r"\s*(\{|\[\s*[][{])", text):
        return _json_drafts(text)
    rows = table_rows(text, "word", "groupname")
    return _typed_drafts(text) if rows is None else _table_drafts(rows)
