"""A board's cards as the lexicon sees them. An unknown card is composed from its words or parts."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from oneaway.lexicon.descriptions import Description
from oneaway.lexicon.spelling import base_forms, plain_text, singulars, squash, words_of
from oneaway.lexicon.store import TRAITS, UNKNOWN, Lexicon
from oneaway.lexicon.vectors import MEANING, Float32s, normalise, unit_rows
from oneaway.search.groups import Indices

Weighted = list[tuple[str, float]]  # keys, and how much each counts

# Once more is known of an unknown card, it keeps this much of what its separate words say.
COMPOSED_SHARE = 0.3
_DESCRIBED = TRAITS.index("described")
_SMALL_WORDS = frozenset({"a", "an", "and", "the", "of"})


class Tagged(NamedTuple):
    """Cards' tags: a card, a tag and a weight from 0 to 1 per row. A card may have a tag more than once."""

    cards: Indices
    tags: Indices
    weights: Float32s
    entries: Indices  # the entry that gave the tag, or `UNKNOWN`

    @classmethod
    def joined(cls, parts: Sequence["Tagged"]) -> "Tagged":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))


@dataclass(frozen=True)
class Entries:
    """Lexicon entries that stand for cards: a card, an entry and a weight per row."""

    cards: Indices
    entries: Indices
    weights: Float32s

    @classmethod
    def find(cls, lexicon: Lexicon, keys_by_card: Iterable[Weighted]) -> "Entries":
        rows = [(card, key, weight) for card, keys in enumerate(keys_by_card) for key, weight in keys]
        places, entries = lexicon.matching([key for _, key, _ in rows])
        cards = np.array([card for card, _, _ in rows], dtype=np.intp)
        weights = np.array([weight for _, _, weight in rows], dtype=np.float32)
        return cls(cards[places], entries, weights[places])

    def where(self, keep: np.ndarray) -> "Entries":
        return Entries(self.cards[keep], self.entries[keep], self.weights[keep])

    def tagged(self, lexicon: Lexicon) -> Tagged:
        rows, tags, weights = lexicon.tags(self.entries)
        return Tagged(self.cards[rows], tags, weights * self.weights[rows], self.entries[rows])


def forms(key: str, weight: float = 1.0) -> Weighted:
    """The key, and the inflections whose tags it shares."""
    weights = dict.fromkeys(base_forms(key), 0.8) | dict.fromkeys(singulars(key), 0.95)
    return [(key, weight), (key + "s", 0.75 * weight), *((base, weight * w) for base, w in weights.items())]


class Lookup:
    """What is known of each card of a board."""

    def __init__(self, lexicon: Lexicon, cards: Iterable[str]) -> None:
        self.lexicon = lexicon
        self.texts = [plain_text(card) for card in cards]
        self.words = [words_of(text) for text in self.texts]
        self.keys = [squash(text) for text in self.texts]
        wholes = [
            self._known_form(key) or self._without_article(w)
            for key, w in zip(self.keys, self.words, strict=True)
        ]
        self.known = np.array([whole is not None for whole in wholes])
        parts = [
            [(whole, 1.0)] if whole else self._parts(words)
            for whole, words in zip(wholes, self.words, strict=True)
        ]
        tagged = Entries.find(
            lexicon,
            (
                forms(whole) + forms(key)
                if whole
                else [form for part, w in known for form in forms(part, w / 2)]
                for key, whole, known in zip(self.keys, wholes, parts, strict=True)
            ),
        )
        self.tagged = tagged.tagged(lexicon)
        found = Entries.find(lexicon, parts)
        self.entries = lexicon.find(self.keys)
        mix = np.zeros((len(self.keys), len(found.entries)), dtype=np.float32)
        mix[found.cards, np.arange(len(found.entries))] = found.weights
        mix /= mix.sum(axis=1, keepdims=True) + 1e-9
        self.vectors: Float32s = normalise(mix @ lexicon.vectors(found.entries))
        self.traits: Float32s = mix @ lexicon.traits[found.entries] / 255
        # A plural has its singular's description, but a phrase does not have those of its words.
        own = tagged.where(self.known[tagged.cards])
        self.traits[:, _DESCRIBED] = 0
        np.maximum.at(self.traits[:, _DESCRIBED], own.cards, lexicon.traits[own.entries, _DESCRIBED] / 255)
        self._described = self.traits[:, _DESCRIBED] > 0

    def __len__(self) -> int:
        return len(self.keys)

    @property
    def unknown(self) -> list[int]:
        """The cards with no entry. What their words or parts say of them is only a guess."""
        return [card for card, known in enumerate(self.known) if not known]

    @property
    def undescribed(self) -> list[int]:
        """The cards that have no description of their own, which includes the unknown ones."""
        return [card for card in range(len(self)) if not self._described[card]]

    def describe(self, card: int, description: Description) -> None:
        """Give a card a description from elsewhere, as if the lexicon had held it."""
        lexicon = self.lexicon
        found = [(lexicon.descriptor_tags(descriptor), w) for descriptor, w in description.weighted()]
        if not any(len(tags) for tags, _ in found):
            return
        tags = np.concatenate([tags for tags, _ in found])
        weights = np.concatenate([np.full(len(tags), weight, np.float32) for tags, weight in found])
        added = Tagged(np.full(len(tags), card), tags, weights, np.full(len(tags), UNKNOWN))
        self.tagged = Tagged.joined([self.tagged, added])
        if not self.known[card] and len(themes := tags[tags < lexicon.theme_count]):
            centre = unit_rows(lexicon.centres(themes).sum(axis=0, keepdims=True))
            self.vectors[card, MEANING] = unit_rows(centre + COMPOSED_SHARE * self.vectors[card, MEANING])
        self.traits[card, _DESCRIBED] = np.log1p(len(description.descriptors)) / 4
        self.known[card] = self._described[card] = True

    def _first_known(self, keys: list[str]) -> str | None:
        known = np.flatnonzero(self.lexicon.find(keys) != UNKNOWN)
        return keys[known[0]] if len(known) else None

    def _known_form(self, key: str) -> str | None:
        return self._first_known([key, *base_forms(key), key + "s"]) if key else None

    def _without_article(self, words: list[str]) -> str | None:
        return self._known_form("".join(words[1:])) if words[:1] in (["the"], ["a"], ["an"]) else None

    def _parts(self, words: list[str]) -> Weighted:
        """Known keys that make up a card. In English the last one usually says what the thing is."""
        words = [word for word in words if word not in _SMALL_WORDS] or words
        parts = [part for word in words for part in self._pieces(word)]
        return [(part, 1.0 if place == len(parts) else 0.7) for place, part in enumerate(parts, 1)]

    def _pieces(self, word: str) -> list[str]:
        if whole := self._known_form(word):
            return [whole]
        for cut in sorted(range(3, len(word) - 2), key=lambda cut: abs(2 * cut - len(word))):
            if self._first_known([word[:cut]]) and (second := self._known_form(word[cut:])):
                return [word[:cut], second]
        ends = [end for length in range(len(word) - 1, 3, -1) for end in (word[:length], word[-length:])]
        longest = self._first_known(ends)
        return [longest] if longest else []
