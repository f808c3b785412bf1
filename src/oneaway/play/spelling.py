"""Warnings that a board may not be what the player meant: unknown cards, and cards cut in two."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from oneaway.lexicon.spelling import plain_text, squash
from oneaway.lexicon.store import UNKNOWN, Lexicon
from oneaway.play.wording import listed


@dataclass(frozen=True)
class Spelling:
    unknown: list[str]
    near_spellings: dict[str, str]
    text: str


def check_spelling(
    cards: Sequence[str], unknown: Collection[str], near_spellings: Mapping[str, str]
) -> Spelling | None:
    """What to say of the unknown cards among `cards`, if there are any."""
    strange = [card for card in cards if card in unknown]
    if not strange:
        return None
    if 2 * len(strange) > len(cards):
        text = (
            f"{len(strange)} of these {len(cards)} cards are not in the solver's word list, which is "
            f"English, so its groups are mostly guesswork: {listed(strange)}."
        )
        return Spelling(strange, {}, text)
    taken = set(map(plain_text, cards))
    near = {
        card: spelt
        for card in strange
        if (spelt := near_spellings.get(card)) and plain_text(spelt) not in taken
    }
    named = [f"{card} (did you mean {near[card]}?)" if card in near else card for card in strange]
    return Spelling(strange, near, f"Not in the solver's word list: {listed(named)}.")


def maybe_one_card(lexicon: Lexicon, cards: Sequence[str]) -> list[str]:
    """Neighbours, such as ICE and CREAM, that the lexicon also knows as one entry."""
    pairs = [f"{first} {second}" for first, second in pairwise(cards) if min(len(first), len(second)) > 1]
    entries = lexicon.find([squash(plain_text(pair)) for pair in pairs])
    return [pair for pair, entry in zip(pairs, entries, strict=True) if entry != UNKNOWN]
