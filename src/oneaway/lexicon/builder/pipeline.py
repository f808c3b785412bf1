"""The whole build: choose the words, tag them, have the model read them, and write the arrays."""

import hashlib
import random
from collections.abc import Callable
from pathlib import Path

import numpy as np

from oneaway.lexicon.builder.assemble import list_members, tag_arrays, useful_tags, vector_arrays
from oneaway.lexicon.builder.compounds import blank_tags
from oneaway.lexicon.builder.lists import read_lists
from oneaway.lexicon.builder.projection import principal_components, project
from oneaway.lexicon.builder.tags import Tag, gloss_tags, list_tags, topic_tags, wordnet_tags
from oneaway.lexicon.builder.traits import entry_traits, sounds_and_letters
from oneaway.lexicon.builder.vocabulary import choose_vocabulary
from oneaway.lexicon.builder.wordnet import read_senses
from oneaway.lexicon.states import StateCache, Track
from oneaway.lexicon.store import MAX_KEY_LENGTH, familiar

_ANCHORS = 24_000


def build_lexicon(
    lists_folder: Path, wordnet: Path, out: Path, states: StateCache, seed: int, track: Track
) -> None:
    lists, senses = read_lists(lists_folder), read_senses(wordnet)
    vocabulary = dict(sorted(choose_vocabulary(senses.values(), lists).items()))
    entries = {key: entry for entry, key in enumerate(vocabulary)}
    states.fill(vocabulary.values(), track)

    taggers: list[Callable[[], list[Tag]]] = [
        lambda: list_tags(lists),
        lambda: topic_tags(lists, entries),
        lambda: wordnet_tags(senses),
        lambda: gloss_tags(senses.values(), lists, entries),
        lambda: blank_tags(senses.values(), lists, vocabulary),
    ]
    tags = useful_tags((tag for tagger in track(taggers, "Tagging") for tag in tagger()), entries)
    traits = entry_traits(vocabulary, senses.values(), tags)
    relations, rhymes = sounds_and_letters(list(vocabulary), familiar(traits))
    members = list_members(tags, entries)
    components = principal_components(states, list(vocabulary.values()), seed)
    vectors = project(components, list(members.values()), seed)
    anchors = random.Random(seed).sample(list(vocabulary.values()), min(_ANCHORS, len(vocabulary)))

    arrays = {
        "keys": np.array(list(vocabulary), dtype=f"S{MAX_KEY_LENGTH}"),
        "traits": traits,
        "relations": relations,
        "rhymes": rhymes,
        "anchors": np.frombuffer("\n".join(anchors).encode(), dtype=np.uint8),
        **tag_arrays(tags, entries),
        **vector_arrays(vectors, members),
    }
    digest = hashlib.sha256(b"".join(array.tobytes() for array in arrays.values())).hexdigest()[:16]
    out.mkdir(parents=True, exist_ok=True)
    for name, array in {**arrays, "digest": np.array([digest])}.items():
        np.save(out / f"{name}.npy", array, allow_pickle=False)
