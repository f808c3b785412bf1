"""Guesses as people type them, split by matching the board's cards."""

import re
import unicodedata
from itertools import combinations, pairwise

from oneaway.errors import InputError
from oneaway.puzzle.board import GROUP_SIZE, MAX_CARD_LENGTH, Board, Cards, card_key, printable
from oneaway.puzzle.typed_cards import THOUSANDS_COMMA

_MAX_PIECES = 24
_WRAPPING = " \"'“”‘’[]"


def parse_guess(text: str, board: Board) -> Cards:
    """The four cards in `text`, as the board spells them. Cards that it lacks come back as typed."""
    if len(text) > 2 * GROUP_SIZE * MAX_CARD_LENGTH:
        raise InputError("A guess is four cards, and this one is too long for that.")
    text = text.strip()
    # Separators come first, but may belong to a card (HELLO, DOLLY) in a guess that spaces divide.
    separated = rf"(?:[^,;|\t\n]|{THOUSANDS_COMMA})+"
    patterns = [r"[^,;|\t\n]+", separated, r'["“][^"”]+["”]|\S+']
    fits = [fit for pattern in patterns for fit in _fits(text, pattern, board)]
    fewest = min((unmatched for unmatched, _ in fits), default=0)
    best = [cards for unmatched, cards in fits if unmatched == fewest]
    if len(re.findall(separated, text)) > 1 and fewest:
        best = [cards for cards in best if not any(card.endswith((",", ";")) for card in cards)]
    guesses = {frozenset(map(card_key, cards)): cards for cards in best if len(cards) == GROUP_SIZE}
    if len(guesses) == 1:
        return next(iter(guesses.values()))
    shown = printable(text)
    if guesses:
        raise InputError(f'The guess "{shown}" splits more than one way; put semicolons between its cards.')
    count = min(map(len, best), default=len(re.findall(separated, text)))
    if count == 1 and fewest:
        raise InputError(f'"{shown}" is not four cards of the board; put commas between them.')
    raise InputError(f'A guess is four cards, but "{shown}" has {count}.')


def find_card(typed: str, board: Board) -> str | None:
    """One card as the board spells it; None if the board lacks it."""
    return _match(typed.strip(), _spellings(board))


def _match(typed: str, spellings: dict[str, str]) -> str | None:
    bare = (typed, typed.strip('"“”'), typed.strip(_WRAPPING))
    forms = (form(spelling) for spelling in bare for form in (card_key, _unaccented))
    return next((spellings[form] for form in forms if form in spellings), None)


def _fits(text: str, piece: str, board: Board) -> list[tuple[int, Cards]]:
    """Ways to join the pieces into at most five cards, each with its count of unmatched letters.

    Only a card of the board may span several pieces.
    """
    pieces = [match.span() for match in re.finditer(piece, text) if match.group().strip()]
    if not 0 < len(pieces) <= _MAX_PIECES:
        return []
    spellings = _spellings(board)
    spans: dict[tuple[int, int], tuple[int, str]] = {}
    for first, last in combinations(range(len(pieces) + 1), 2):
        typed = text[pieces[first][0] : pieces[last - 1][1]].strip()
        if card := _match(typed, spellings):
            spans[first, last] = 0, card
        elif last == first + 1:
            spans[first, last] = len(re.sub(r"[\s,;|]", "", typed)), typed.strip(_WRAPPING) or typed
    fits = []
    for cuts in (
        cuts for count in range(GROUP_SIZE + 1) for cuts in combinations(range(1, len(pieces)), count)
    ):
        bounds = list(pairwise((0, *cuts, len(pieces))))
        if all(bound in spans for bound in bounds):
            fits.append((sum(spans[b][0] for b in bounds), tuple(spans[b][1] for b in bounds)))
    return fits


def _unaccented(card: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", card_key(card)) if unicodedata.category(c) != "Mn")


def _spellings(board: Board) -> dict[str, str]:
    """Each card under its key, and without its accents, which few keyboards offer."""
    return {form(card): card for form in (_unaccented, card_key) for card in board.cards}
