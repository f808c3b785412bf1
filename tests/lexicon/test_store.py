from string import ascii_lowercase

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from oneaway.lexicon.cards import Lookup
from oneaway.lexicon.store import ANY_LETTER, SHIPPED, UNKNOWN, Lexicon, spans
from oneaway.lexicon.vectors import MEANING, pack_vectors, unpack_vectors

LEXICON = Lexicon()


def test_the_lexicon_is_small_and_holds_no_pickle():
    assert sum(file.stat().st_size for file in SHIPPED.iterdir()) <= 45_000_000
    assert not any(LEXICON.array(file.stem).dtype.hasobject for file in SHIPPED.iterdir())


def test_a_long_key_is_not_taken_for_the_entry_that_it_starts_with():
    longest = max(LEXICON.keys.tolist(), key=len).decode()
    found = LEXICON.find([longest, longest + "x", "", "zzzzzzzzzzzz"])
    assert found[0] != UNKNOWN
    assert found[1:].tolist() == [UNKNOWN] * 3


@given(st.lists(st.tuples(st.text("aest", max_size=3), st.booleans(), st.sampled_from(["", "t", "e" * 20]))))
def test_a_wildcard_matches_what_each_letter_in_its_place_would_find(parts):
    keys = [start + ANY_LETTER * wild + end for start, wild, end in parts]
    expected = [
        (place, entry)
        for place, key in enumerate(keys)
        for entry in LEXICON.find(sorted({key.replace(ANY_LETTER, letter) for letter in ascii_lowercase}))
        if entry != UNKNOWN
    ]
    assert list(zip(*LEXICON.matching(keys), strict=True)) == expected


def test_tags_and_members_agree():
    oak = LEXICON.find(["oak"])
    _, tags, weights = LEXICON.tags(oak)
    assert "kinds of tree" in map(LEXICON.tag_name, tags)
    assert all(oak[0] in LEXICON.members(tag) for tag in tags[:10])
    assert weights.min() > 0 and weights.max() == 1


@given(st.lists(st.tuples(st.integers(0, 50), st.integers(0, 5)), min_size=1))
def test_spans(ranges):
    starts, lengths = np.array(ranges).T
    expected = [(at, n) for n, (start, length) in enumerate(ranges) for at in range(start, start + length)]
    assert list(zip(*spans(starts, starts + lengths), strict=True)) == expected


@given(st.integers(0, 1000), st.floats(0.01, 100))
def test_two_bits_keep_a_vectors_direction(seed, scale):
    vector = (np.random.default_rng(seed).normal(size=(1, 704)) * scale).astype(np.float32)
    stored = unpack_vectors(pack_vectors(vector))
    assert (vector * stored).sum() / np.linalg.norm(vector) / np.linalg.norm(stored) > 0.92


@pytest.mark.parametrize(
    ("card", "known", "near"),
    [
        ("GOLDFINCHES", True, "sparrow"),
        ("THE TRUMPET", True, "trombone"),
        ("RUSTY OLD TRUMPET", False, "trombone"),
        ("JAZZTRUMPET", False, "trombone"),
        ("🎺", True, "trombone"),
    ],
)
def test_a_card_is_known_or_composed_from_its_parts(card, known, near):
    lookup = Lookup(LEXICON, [card, near, "mortgage"])
    cosines = lookup.vectors[1:, MEANING] @ lookup.vectors[0, MEANING]
    assert lookup.known[0] == known
    assert cosines[0] > cosines[1] + 0.2
