"""Splitting typed lines into cards: a card per line, a grid, or a separated list."""

import csv
import re
from collections.abc import Sequence

from oneaway.errors import InputError
from oneaway.puzzle.board import BOARD_SIZES, FULL_BOARD, GROUP_SIZE, printable

# Likeliest first: a card may hold a comma, but hardly a tab.
_SEPARATORS = "\t;|,"
THOUSANDS_COMMA = r"(?<=\d),(?=\d{3}\b)"

KEPT_COMMA = "\0"  # stands in for a comma that is part of a card
_LIST_MARKER = re.compile(r"([-*•]|\d{1,2}[.)])\s+")


def is_grid(lines: Sequence[str]) -> bool:
    """Whether the lines are rows of cards, rather than one card each."""
    rows = sum(len(re.split(r"[\s,;|]+", line.strip())) >= GROUP_SIZE for line in lines)
    return 2 * rows >= len(lines)


def separator_of(lines: list[str]) -> str | None:
    """The mark that separates the cards in at least half of the lines."""
    for separator in _SEPARATORS:
        separated = sum(len(fields(_without_number_commas(line), separator)) > 1 for line in lines)
        if 2 * separated >= len(lines):
            return separator
    return None


def _without_number_commas(line: str) -> str:
    """20,000 is one card, but 100,200,300,400 is a row."""
    is_row = re.fullmatch(r"\d+(,(?!000)\d+){3,}", line)
    return line if is_row else re.sub(THOUSANDS_COMMA, "", line)


def fields(line: str, separator: str) -> list[str]:
    quote = None if line.count('"') % 2 else '"'  # a lone quote is part of a card
    row = next(csv.reader([line], delimiter=separator, skipinitialspace=True, quotechar=quote))
    return [field.strip() for field in row if field.strip()]


def split_cards(lines: list[str]) -> list[str]:
    """The cards in these lines, however many there are."""
    if len(lines) > 1 and all(map(_LIST_MARKER.match, lines)):
        lines = [_LIST_MARKER.sub("", line, count=1) for line in lines]
    if lines[0].startswith("[") and lines[-1].endswith("]"):  # a list copied from code
        quoted = re.findall(r"\"([^\"]*)\"|'([^']*)'", " ".join(lines))
        if quoted:
            return [double or single for double, single in quoted]
        lines = [" ".join(lines)[1:-1]]
    separator = separator_of(lines)
    if separator == ",":
        return _comma_separated(lines)
    if separator:
        return [card for line in lines for card in fields(line, separator)]
    if is_grid(lines):
        return _space_separated(lines)
    return _one_per_line(lines)


def split_at_spaces(lines: list[str]) -> bool:
    """Whether single spaces are all that `split_cards` has to go by."""
    marked = separator_of(lines) or re.search(r'\S\s{2,}\S|["“]', " ".join(lines))
    return is_grid(lines) and not marked


def comma_row(line: str) -> list[str] | None:
    """The cards of a line that is four of them with commas between."""
    cards = _comma_separated([line])
    return cards if len(cards) == GROUP_SIZE else None


def _one_per_line(lines: list[str]) -> list[str]:
    cards = [card for line in lines if (card := line.strip(_SEPARATORS + " "))]
    all_quoted = all(card[0] == '"' for card in cards if not card.isdigit())
    # A spreadsheet quotes every card, or only those that hold a separator or a quote.
    return [
        card[1:-1].replace('""', '"')
        if card[0] == card[-1] == '"' and (all_quoted or re.search(r'[,;"]', card[1:-1]))
        else card
        for card in cards
    ]


def _comma_separated(lines: list[str]) -> list[str]:
    def split(kept: str) -> list[str]:
        rows = (fields(re.sub(kept, KEPT_COMMA, line), ",") for line in lines)
        return [card.replace(KEPT_COMMA, ",") for row in rows for card in row]

    with_numbers, without = split(THOUSANDS_COMMA), split(r"(?<=\d),(?=000\b)")
    spaced = sum(line.count(", ") for line in lines) > len(with_numbers) // 2
    if spaced or (len(without) not in BOARD_SIZES and len(with_numbers) in BOARD_SIZES):
        return with_numbers
    return without


def _space_separated(lines: list[str]) -> list[str]:
    """Rows of four, split at wide gaps or else at every space outside quotes."""
    if len(lines) == 1:
        wide, narrow = re.split(r"\s{2,}", lines[0]), _words(lines[0])
        cards = wide if len(wide) in BOARD_SIZES else narrow
        if len(cards) > FULL_BOARD:
            raise _ambiguous(lines[0], len(cards), FULL_BOARD)
        return cards
    rows = [wide if len(wide := re.split(r"\s{2,}", line)) == GROUP_SIZE else _words(line) for line in lines]
    for line, row in zip(lines, rows, strict=True):
        if len(row) > GROUP_SIZE and [len(other) for other in rows] != [8, 8]:
            raise _ambiguous(line, len(row), GROUP_SIZE)
    return [card for row in rows for card in row]


def _words(line: str) -> list[str]:
    return [
        quoted or word.rstrip(",") or word for quoted, word in re.findall(r'["“]([^"”]+)["”]|(\S+)', line)
    ]


def _ambiguous(line: str, words: int, cards: int) -> InputError:
    shown = printable(line if len(line) <= 60 else f"{line[:59]}…")
    return InputError(
        f'The line "{shown}" has {words} words for {cards} cards. Put commas between the cards, and give '
        f"at most {FULL_BOARD}."
    )
