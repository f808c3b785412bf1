"""A board from the text that the page read in a screenshot."""

# ruff: noqa: RUF009  (`about` makes a dataclass field)

import re
from dataclasses import dataclass
from itertools import product
from typing import TYPE_CHECKING

from oneaway.errors import InputError
from oneaway.play.views.boards import ReadResponse
from oneaway.play.views.context import Context
from oneaway.play.views.messages import about
from oneaway.play.views.position import source_of
from oneaway.puzzle.board import FULL_BOARD, GROUP_SIZE, MAX_CARD_LENGTH, Board, card_key, printable
from oneaway.puzzle.game import mistakes_made
from oneaway.puzzle.starting_board import StartingBoard
from oneaway.puzzle.typed_cards import comma_row

if TYPE_CHECKING:
    from oneaway.lexicon.store import Lexicon

_SURE = 0.85
_KNOWN_BONUS, _MENDED_PENALTY = 0.5, 0.2
_MOST_MENDED = 3
# What a capital is misread as, and the capitals that it may really be.
_LOOKALIKES = {"0": "O", "1": "I", "|": "I", "!": "I", "l": "IL", "5": "S", "8": "B", "$": "S", "€": "C"}


@dataclass(frozen=True)
class ReadText:
    text: str = about("With its line breaks.", max_length=500)
    confidence: float = about("From 0 to 1.")


@dataclass(frozen=True)
class ScreenshotRequest:
    tiles: list[list[ReadText]] = about("One or more readings of each tile.", max_length=FULL_BOARD)
    solved: list[list[ReadText]] = about("The same for each solved row.", [], max_length=GROUP_SIZE)
    dots: int | None = about("How many dots show the mistakes left.", None)


def screenshot(context: Context, request: ScreenshotRequest) -> ReadResponse:
    """Settle what was read in a screenshot against the word list, and name the cards in doubt."""
    if not (request.tiles or request.solved):
        raise InputError("There is no Connections board in that picture.")
    lexicon, notes = context.lexicon, []
    rows = [row for readings in request.solved if (row := _solved_row(readings))]
    if len(rows) < len(request.solved):
        notes.append("A solved row could not be read, so it was left out.")
    cards: list[str] = []
    doubtful = []
    for number, readings in enumerate([card for row in rows for card in row] + request.tiles, 1):
        card, sure = _settle(lexicon, readings)
        if not card or card_key(card) in map(card_key, cards):
            card, sure = f"{card or 'CARD'} ({number})", False
        cards.append(card)
        doubtful += [] if sure else [card]
    if len(request.tiles) + GROUP_SIZE * len(request.solved) < FULL_BOARD:
        notes.append(f"The picture shows only {len(cards)} cards. If it cuts some off, take another.")
    solved = tuple(tuple(cards[GROUP_SIZE * at : GROUP_SIZE * (at + 1)]) for at in range(len(rows)))
    start = StartingBoard(Board(cards), solved=solved, mistakes=mistakes_made(request.dots or 0))
    return ReadResponse(source_of(start), notes, doubtful)


def _solved_row(readings: list[ReadText]) -> list[list[ReadText]]:
    """The readings of each of a row's cards. They follow its title, and may run over two lines."""
    rows = []
    for reading in readings:
        lines = reading.text.strip().splitlines()
        ends = (" ".join(lines[start:]) for start in reversed(range(len(lines))))
        if cards := next(filter(None, map(comma_row, map(printable, ends))), None):
            rows.append([ReadText(card, reading.confidence) for card in cards])
    return [list(card) for card in zip(*rows, strict=True)]


def _settle(lexicon: "Lexicon", readings: list[ReadText]) -> tuple[str, bool]:
    """The likeliest text of a card, and whether it is beyond doubt."""
    scores: dict[str, float] = {}
    for reading in readings:
        text = printable(reading.text.replace("-\n", "-"))[: MAX_CARD_LENGTH // 2]
        for spelling in filter(card_key, _spellings(text)):
            known = _is_known(lexicon, spelling)
            if known or spelling == text.upper():
                score = reading.confidence + _KNOWN_BONUS * known
                score -= _MENDED_PENALTY * (spelling != text.upper())
                scores[spelling] = max(score, scores.get(spelling, 0))
    if not scores:
        return "", False
    best = max(scores, key=scores.__getitem__)
    agreed = len(readings) > 1 and all(printable(one.text).upper() == best for one in readings)
    rivals = any(other != best and score >= _SURE + _KNOWN_BONUS for other, score in scores.items())
    sure = agreed or (scores[best] >= _SURE + _KNOWN_BONUS and not rivals)
    return best, sure and _is_known(lexicon, best)


def _spellings(text: str) -> list[str]:
    """The text in capitals, and with characters that look like capitals replaced by them. Numbers stay."""
    if not 0 < sum(c in _LOOKALIKES for c in text) <= _MOST_MENDED or re.fullmatch(r"[\d$.,!]+", text):
        return [text.upper()]
    choices = (c.upper() + _LOOKALIKES.get(c, "") for c in text)
    return ["".join(letters) for letters in product(*choices)]


def _is_known(lexicon: "Lexicon", card: str) -> bool:
    """Whether it is a number or made of the lexicon's words, with no stray marks."""
    from oneaway.lexicon.cards import Lookup

    if re.search(r"[^\w\s'’.,&!?$%#/:+-]|^[^\w$#'’.]|\w[!$]\w", card):
        return False
    words = [word for word in card.split() if not re.fullmatch(r"[\W\d]+", word)]
    return not words or bool((known := Lookup(lexicon, [card, *words]).known)[0] or known[1:].all())
