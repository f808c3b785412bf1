"""What an unknown card may be a misspelling of."""

import numpy as np

from oneaway.lexicon.spelling import plain_text, squash
from oneaway.lexicon.store import ANY_LETTER, TRAITS, UNKNOWN, Lexicon, familiar

_SHORTEST = 4  # shorter words are one letter from too many others


def _one_slip_away(key: str) -> list[str]:
    """A letter dropped, two swapped, one changed or one added."""
    cuts = [(key[:at], key[at:]) for at in range(len(key) + 1)]
    return [
        *(left + right[1:] for left, right in cuts if right),
        *(left + right[1] + right[0] + right[2:] for left, right in cuts if len(right) > 1),
        *(left + ANY_LETTER + right[1:] for left, right in cuts if right),
        *(left + ANY_LETTER + right for left, right in cuts),
    ]


def _likeliest(lexicon: Lexicon, key: str) -> str | None:
    if len(key) < _SHORTEST or key.isdigit():
        return None
    _, entries = lexicon.matching(_one_slip_away(key))
    entries = entries[familiar(lexicon.traits[entries])]
    if not len(entries):
        return None
    usage = lexicon.traits[entries][:, [TRAITS.index("frequency"), TRAITS.index("listed")]].sum(axis=1)
    return str(lexicon.keys[entries[np.argmax(usage)]].decode())


def near_spelling(lexicon: Lexicon, card: str) -> str | None:
    """The card with one slip mended, in its own letter case; None if no familiar entry is that near."""
    words = plain_text(card).split()
    keys = [squash(word) for word in words]
    strange = np.flatnonzero(lexicon.find(keys) == UNKNOWN)
    if len(strange) != 1:
        return None
    at = int(strange[0])
    before, after = "".join(keys[:at]), "".join(keys[at + 1 :])
    # A known phrase settles the word better than the word's own frequency does.
    whole = _likeliest(lexicon, "".join(keys))
    if whole and whole.startswith(before) and whole.endswith(after):
        mended: str | None = whole.removeprefix(before).removesuffix(after)
    else:
        mended = _likeliest(lexicon, keys[at])
    if not mended:
        return None
    text = " ".join([*words[:at], mended, *words[at + 1 :]])
    return text.upper() if card.isupper() else text.title() if card.istitle() else text
