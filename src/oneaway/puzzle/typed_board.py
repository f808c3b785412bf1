"""Boards as people type or paste them. A line that is not taken as cards is named in a note."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from oneaway.errors import InputError
from oneaway.puzzle.board import BOARD_SIZES, FULL_BOARD, GROUP_SIZE, Board, Cards, printable
from oneaway.puzzle.game import mistakes_made
from oneaway.puzzle.starting_board import StartingBoard
from oneaway.puzzle.typed_cards import (
    KEPT_COMMA,
    comma_row,
    fields,
    is_grid,
    separator_of,
    split_at_spaces,
    split_cards,
)
from oneaway.puzzle.typed_groups import TypedGroup, typed_group

MAX_BOARD_TEXT = 20_000

_GROUPS = FULL_BOARD // GROUP_SIZE
_MOST_SHOWN = 24
_EMPTY_ROW = re.compile(r"[\s,;|\"]*|(?=.*[-=]{3})[\s|:=-]*|```\w*|sep=.")

# The game's own words, which are copied along with its grid.
_INSTRUCTION = re.compile(r"create (four|4) groups of (four|4)\W*", re.I)
_FOOTER = re.compile(r"^\s*(mistakes (remaining|left)\b|(?=shuffle\s*deselect all))", re.I | re.M)
_FOOTER_WORDS = re.compile(r"shuffle|deselect all|submit|view results|(out )?of \d|[\W\d]", re.I)

_TITLE_WORD = re.compile(r"\b(connections|puzzle|board|game|today|cards?|words?|col(umn)?)s?(\b|\d)", re.I)
_ROW_LABEL = re.compile(r"((row|line)\s*)?\d+|row\s*[a-d]|.*\b(cards|words|board|left|remaining)", re.I)
_TITLE = re.compile(
    r"""^\#+\s | \w:[\s,;]*$ | \b\d{4}-\d\d-\d\d\b | \b\d\d?[./]\d\d?[./]\d{4}\b
    | \b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?\s(\d\d?,?\s)?20\d\d\b
    | ^(the\s)?(nyt|today.s|daily)\s(connections|puzzle|board)\b | ^connections\W+(puzzle|board|game|for)\b
    | \b(connections|puzzle)\W+(no\W+)?\d | ^(col(umn)?|word|card)[\s_]?1\W+(col(umn)?|word|card)[\s_]?2""",
    re.I | re.X,
)
_BYLINE = re.compile(r"(no\.\s?|#)\d+|((edited|constructed) )?by \w+ \w+", re.I)


class _Parts(NamedTuple):
    titles: list[str]
    solved: list[Cards]
    in_play: list[str]  # lines


def parse_board(text: str) -> StartingBoard:
    """The board in `text`, with each card as it was typed."""
    if len(text) > MAX_BOARD_TEXT:
        raise InputError(f"A typed board has at most {MAX_BOARD_TEXT:,} characters, and this has more.")
    if KEPT_COMMA in text:
        raise InputError("The board is not plain text; save it as UTF-8.")
    text = text.lstrip("\ufeff")
    footer = _FOOTER.search(text)
    body, below = (text[: footer.start()], text[footer.end() :]) if footer else (text, "")
    rows = [line.strip() for line in body.strip().splitlines()]
    lines = [line for line in rows if not _EMPTY_ROW.fullmatch(line)]
    if not lines:
        raise InputError("There are no cards in the text.")
    set_apart = [number for number, row in enumerate(rows) if not row] == [1] and rows[0] == lines[0]

    titles, lines = _sure_titles(lines)
    labels, solved, lines = _solved_bands(lines) or _labelled_rows(lines)
    if not solved and (doubtful := _doubtful_titles(lines, set_apart and not titles)):
        titles, lines = titles + lines[:doubtful], lines[doubtful:]
    cards = [card for group in solved for card in group] + _cards(lines)

    left_out = [*titles, *labels, *(line for line in below.splitlines() if _FOOTER_WORDS.sub("", line))]
    notes = left_out_notes(left_out)
    if len(cards) not in BOARD_SIZES:
        may_be_titled = len(lines) > 1 and _count(lines[1:]) == FULL_BOARD
        advice = "If the first line is a title, end it with a colon." if may_be_titled else ""
        raise _miscount(cards, advice, *notes)
    notes += [f"Taken as already solved: {_shown(group)}." for group in solved]
    spaced = bool(lines) and split_at_spaces(lines)
    if spaced:
        notes.append(f"Each word was read as one card: {_shown(cards)}.")
    return StartingBoard(Board(cards), None, tuple(solved), _mistakes(below), tuple(notes), spaced)


def board_from_arguments(arguments: Sequence[str]) -> StartingBoard:
    """The board from a command line, where each argument is one card."""
    cards = [argument.strip() for argument in arguments]
    single_words = not any(" " in card for card in cards)
    if len(cards) not in BOARD_SIZES:
        raise _miscount(cards, "Put quotes round a card of several words." if single_words else "")
    return StartingBoard(Board(cards), split_at_spaces=single_words)


def arguments_as_text(arguments: Sequence[str]) -> str | None:
    """The typed board that a command line holds, unless each argument is one card."""
    if 2 * sum(argument.endswith((",", ";")) for argument in arguments) >= len(arguments):
        return " ".join(arguments)  # a list that the shell cut at its spaces
    if len(arguments) <= GROUP_SIZE and (len(arguments) == 1 or is_grid(arguments)):
        return "\n".join(arguments)
    return None


def holds_typed_answer(text: str) -> bool:
    """Whether the text has a line such as `Fish: bass, pike, sole, carp` for each of four groups."""
    groups = filter(None, map(_labelled, text.splitlines()))
    return sum(not _ROW_LABEL.fullmatch(group.title) for group in groups) >= _GROUPS


def left_out_notes(lines: Sequence[str]) -> list[str]:
    return [f"Left out, as not cards: {_shown(lines)}."] if lines else []


def _miscount(cards: Sequence[str], *advice: str) -> InputError:
    sentences = [
        f"A board has 16, 12, 8 or 4 cards, but this one has {len(cards)}: {_shown(cards)}.",
        "Larger boards cannot be solved." if len(cards) > FULL_BOARD + 1 else "",
        *advice,
    ]
    return InputError(" ".join(filter(None, sentences)))


def _shown(texts: Sequence[str]) -> str:
    cut = [printable(text if len(text) <= 40 else f"{text[:39]}…") for text in texts[:_MOST_SHOWN]]
    return " | ".join(cut) + (" | …" if len(texts) > _MOST_SHOWN else "")


def _mistakes(footer: str) -> int | None:
    """From the number, or the count of dots, after "Mistakes remaining"."""
    found = re.match(r"[:\s]*(?:(\d)\b|([●•⚫][●•⚫\s]*))", footer)
    return found and mistakes_made(int(found[1]) if found[1] else len("".join(found[2].split())))


def _cards(lines: list[str]) -> list[str]:
    """Rows of four with commas may stand among lines of one card each, if the board then adds up."""
    if not lines:
        return []
    cards = split_cards(lines)
    if len(cards) in BOARD_SIZES or separator_of(lines) or is_grid(lines):
        return cards
    spread = [card for line in lines for card in comma_row(line) or [line]]
    return spread if len(spread) in BOARD_SIZES else cards


def _count(lines: list[str]) -> int | None:
    with suppress(InputError):
        return len(_cards(lines))
    return None


def _labelled(line: str) -> TypedGroup | None:
    """The line's title and cards, unless its colon belongs to a card."""
    group = None if re.match(r"[\"\[|]|\d+:\d", line) else typed_group(line)
    return None if group and len(group.cards) > GROUP_SIZE and "," in group.title else group


def _solved_bands(lines: list[str]) -> _Parts | None:
    """The game shows each solved group as a title above its four cards."""
    # Copied from a page, the four may come a line each, with their commas.
    joined = re.sub(r"(?m)^(.+,)\n(.+,)\n(.+,)\n(.*[^,\n])$", r"\1 \2 \3 \4", "\n".join(lines))
    parts = _Parts([], [], joined.splitlines())
    titles, solved, rest = parts
    while len(rest) > 1 and not comma_row(rest[0]) and not _labelled(rest[1]) and (row := comma_row(rest[1])):
        titles.append(rest[0])
        solved.append(tuple(row))
        del rest[:2]
    one_title_above_a_grid = len(solved) == 1 and all(map(comma_row, rest))
    adds_up = _count(rest) == FULL_BOARD - GROUP_SIZE * len(solved)
    return parts if solved and adds_up and not one_title_above_a_grid else None


def _labelled_rows(lines: list[str]) -> _Parts:
    """Takes the label off `Cards: …` and `Fish: …`. Beside cards in play, a titled group is a solved one."""
    parts = _Parts([], [], [])
    groups = [_labelled(line) for line in lines]
    half_played = any(not group or _ROW_LABEL.fullmatch(group.title) for group in groups)
    for line, group in zip(lines, groups, strict=True):
        label, _, after = line.partition(": ")
        if group:
            parts.titles.append(group.title)
            if half_played and len(group.cards) == GROUP_SIZE and not _ROW_LABEL.fullmatch(group.title):
                parts.solved.append(tuple(group.cards))
            else:
                parts.in_play.append(", ".join(f'"{card}"' if "," in card else card for card in group.cards))
        elif (_ROW_LABEL.fullmatch(label) or _TITLE_WORD.search(label)) and is_grid([after]):
            parts.titles.append(label)
            parts.in_play.append(after)
        else:
            parts.in_play.append(line)
    return parts


def _sure_titles(lines: list[str]) -> tuple[list[str], list[str]]:
    """The lines at the top that are no cards, even if the board would add up with them; and the rest."""
    count = next((n for n, line in enumerate(lines[:-1], 1) if _INSTRUCTION.fullmatch(line)), 0)
    while count < len(lines) - 1 and _is_title(lines[count], lines[count + 1 :]):
        count += 1
    return lines[:count], lines[count:]


def _is_title(line: str, rest: list[str]) -> bool:
    if _labelled(line) and not _TITLE.search(line):
        return False
    if _TITLE.search(line) and not any(map(_TITLE.search, rest[2:])):  # else the cards are dates, say
        return not is_grid([line]) or len(rest) >= GROUP_SIZE or bool(_TITLE_WORD.search(line))
    if not (separator := separator_of(rest)):
        capitals = all(map(str.isupper, _lettered(rest[3:] or rest)))
        return bool(_TITLE_WORD.search(line) or _BYLINE.fullmatch(line)) and capitals and not line.isupper()
    alone = len(fields(line, separator)) == 1 and not line.endswith(separator)
    return alone and (_case_differs(line, rest) or all(map(_labelled, rest)))


def _doubtful_titles(lines: list[str], set_apart: bool) -> int:
    """How many lines at the top are titles, given that the board does not add up with them."""
    if _count(lines) in BOARD_SIZES:
        return 0
    for count in range(1, min(len(lines), 6)):
        top, rest = lines[:count], lines[count:]
        size = _count(rest)
        if size in BOARD_SIZES and all(_case_differs(line, rest) for line in top):
            return count
        if size == FULL_BOARD and ((set_apart and count == 1) or all(_stands_out(t, rest) for t in top)):
            return count
    return 0


def _stands_out(line: str, rest: list[str]) -> bool:
    """Whether the line looks unlike the cards below it. One that looks like them is a miscount."""
    if "connections" in line.lower() or _BYLINE.fullmatch(line) or _TITLE.search(line):
        return True
    if is_grid(rest):
        return not is_grid([line])
    return _case_differs(line, rest) or len(line.split()) > max(3, *(len(card.split()) for card in rest))


def _lettered(lines: list[str]) -> list[str]:
    return [line for line in lines if line.lower() != line.upper()]


def _case_differs(line: str, rest: list[str]) -> bool:
    styles = (str.isupper, str.islower, str.istitle)
    return bool(_lettered([line])) and any(all(map(is_, _lettered(rest))) and not is_(line) for is_ in styles)
