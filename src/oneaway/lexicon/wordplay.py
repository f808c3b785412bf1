"""Wordplay as transformations: the other words that each card hides, sounds like or nearly spells."""

from collections.abc import Callable
from dataclasses import dataclass
from string import ascii_lowercase

import numpy as np

from oneaway.lexicon.cards import Entries, Lookup, Weighted, forms
from oneaway.lexicon.spelling import singulars
from oneaway.lexicon.store import ANY_LETTER, TRAITS, Lexicon, familiar

_LISTED = TRAITS.index("listed")
# Longer cards have no one-letter neighbours to speak of, and enumerating them is the costly part.
_LONGEST_EDITED = 10


def _by_length(keys: list[str], sure_at: int) -> Weighted:
    """Short words turn up by chance, so they count for less."""
    return [(key, min(1.0, (len(key) + 1) / (sure_at + 1))) for key in keys]


def _starts(lexicon: Lexicon, key: str, words: list[str]) -> Weighted:
    return _by_length([key[:length] for length in range(3, len(key))], 4)


def _ends(lexicon: Lexicon, key: str, words: list[str]) -> Weighted:
    ends = [key[-length:] for length in range(3, len(key))]
    return _by_length(ends + [base for end in ends for base in singulars(end)], 4)


def _inside(lexicon: Lexicon, key: str, words: list[str]) -> Weighted:
    cuts = [
        (start, stop) for start in range(len(key)) for stop in range(start + 3, min(len(key), start + 8) + 1)
    ]
    return _by_length([key[start:stop] for start, stop in cuts if stop - start < len(key)], 5)


def _first_word(lexicon: Lexicon, key: str, words: list[str]) -> Weighted:
    return forms(words[0]) if len(words) > 1 else []


def _last_word(lexicon: Lexicon, key: str, words: list[str]) -> Weighted:
    return forms(words[-1]) if len(words) > 1 else []


def _others(lexicon: Lexicon, entries: np.ndarray, key: str) -> list[str]:
    return [other for other in map(bytes.decode, lexicon.keys[entries].tolist()) if other != key]


def _with_singulars(keys: list[str]) -> Weighted:
    return [(form, 1.0) for key in keys for form in (key, *singulars(key))]


def _homophones(lexicon: Lexicon, key: str, words: list[str]) -> Weighted:
    return _with_singulars(_others(lexicon, lexicon.related(f"sounds like {key}"), key))


def _anagrams(lexicon: Lexicon, key: str, words: list[str]) -> Weighted:
    return _with_singulars(_others(lexicon, lexicon.related(f"letters {''.join(sorted(key))}"), key))


def _letter_dropped(lexicon: Lexicon, key: str, words: list[str]) -> Weighted:
    shorter = {key[:at] + key[at + 1 :]: 1.0 if at in (0, len(key) - 1) else 0.8 for at in range(len(key))}
    return [(other, w) for other, w in shorter.items() if len(other) >= 3 and other + "s" != key]


def _letter_added(lexicon: Lexicon, key: str, words: list[str]) -> Weighted:
    if not 2 <= len(key) <= _LONGEST_EDITED:
        return []
    within = [(key[:at] + ANY_LETTER + key[at:], 0.8 if at else 1.0) for at in range(len(key))]
    return within + [(key + letter, 1.0) for letter in ascii_lowercase if letter != "s"]


def _letter_changed(lexicon: Lexicon, key: str, words: list[str]) -> Weighted:
    places = range(len(key)) if 3 <= len(key) <= _LONGEST_EDITED else ()
    weight = min(1.0, (len(key) + 1) / 6)
    return [(key[:at] + ANY_LETTER + key[at + 1 :], 0.8 * weight if at else weight) for at in places]


def _completions(lexicon: Lexicon, key: str, words: list[str]) -> Weighted:
    if len(key) < 3:
        return []
    entries = lexicon.starting_with(key)
    longer = _others(lexicon, entries[lexicon.traits[entries, _LISTED] > 0], key)
    weight = min(1.0, 1.2 - 0.1 * np.log1p(len(longer)))
    return [(other, weight) for other in longer if len(other) > len(key) + 1]


@dataclass(frozen=True)
class Wordplay:
    wording: str  # the theme, given what the transformed words have in common
    transform: Callable[[Lexicon, str, list[str]], Weighted]
    nudge: str  # a first hint


WORDPLAY = (
    Wordplay("starting with {}", _starts, "Look at how the words start."),
    Wordplay("ending in {}", _ends, "Look at how the words end."),
    Wordplay("hiding {}", _inside, "Look for something hidden inside the words."),
    Wordplay("starting with {}", _first_word, "Look at the first word of each card."),
    Wordplay("ending in {}", _last_word, "Look at the last word of each card."),
    Wordplay("sound like {}", _homophones, "Say the cards aloud."),
    Wordplay("anagrams of {}", _anagrams, "Try moving the letters around."),
    Wordplay("{}, plus a letter", _letter_dropped, "Try taking a letter away."),
    Wordplay("{}, minus a letter", _letter_added, "Try adding a letter."),
    Wordplay("{}, with a letter changed", _letter_changed, "Try changing a letter."),
    Wordplay("starts of {}", _completions, "Some cards may be the start of something longer."),
)


def transformed(lookup: Lookup, wordplay: Wordplay) -> Entries:
    """The familiar words that this wordplay makes of each card."""
    lexicon = lookup.lexicon
    cards = zip(lookup.keys, lookup.words, strict=True)
    found = Entries.find(lexicon, (wordplay.transform(lexicon, key, words) for key, words in cards))
    changed = found.entries != lookup.entries[found.cards]
    return found.where(changed & familiar(lexicon.traits[found.entries]))
