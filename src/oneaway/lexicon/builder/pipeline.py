"""The whole build: choose the words, tag them, have the model read them, and write the arrays."""

import random
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from oneaway.files import digest_bytes, output_file
from oneaway.lexicon.builder.assemble import relation_table, tag_arrays, useful_tags, vector_arrays
from oneaway.lexicon.builder.compounds import blank_tags
from oneaway.lexicon.builder.descriptions import read_descriptions, unrecognised
from oneaway.lexicon.builder.lists import read_lists
from oneaway.lexicon.builder.projection import principal_components, project
from oneaway.lexicon.builder.tags import (
    Tag,
    associate_tags,
    descriptor_tags,
    list_tags,
    topic_tags,
    wordnet_tags,
)
from oneaway.lexicon.builder.traits import entry_traits, sounds_and_letters
from oneaway.lexicon.builder.vocabulary import choose_vocabulary
from oneaway.lexicon.builder.wordnet import read_senses
from oneaway.lexicon.states import StateCache, Track
from oneaway.lexicon.store import MAX_KEY_LENGTH, THEME_KINDS, familiar

_ANCHORS = 24_000


class Sources(NamedTuple):
    """The folders that a lexicon is built from."""

    lists: Path
    descriptions: Path
    wordnet: Path


def build_lexicon(sources: Sources, out: Path, states: StateCache, seed: int, track: Track) -> None:
    lists, descriptions = read_lists(sources.lists), read_descriptions(sources.descriptions)
    senses = read_senses(sources.wordnet)
    vocabulary = dict(sorted(choose_vocabulary(senses.values(), lists, unrecognised(descriptions)).items()))
    entries = {key: entry for entry, key in enumerate(vocabulary)}
    states.fill(vocabulary.values(), track)

    taggers: list[Callable[[], list[Tag]]] = [
        lambda: list_tags(lists),
        lambda: descriptor_tags(descriptions),
        lambda: associate_tags(descriptions),
        lambda: topic_tags(lists, descriptions, entries),
        lambda: wordnet_tags(senses),
        lambda: blank_tags(senses.values(), lists, descriptions, vocabulary),
    ]
    tags = useful_tags((tag for tagger in track(taggers, "Tagging") for tag in tagger()), entries)
    traits = entry_traits(vocabulary, senses.values(), tags, descriptions)
    relations, rhymes = sounds_and_letters(list(vocabulary), familiar(traits))
    themes = [tag for tag in tags if tag.kind in THEME_KINDS]
    members = [[entries[key] for key in theme.members] for theme in themes]
    vectors = project(principal_components(states, list(vocabulary.values()), seed), members, seed)
    anchors = random.Random(seed).sample(list(vocabulary.values()), min(_ANCHORS, len(vocabulary)))

    arrays = {
        "keys": np.array(list(vocabulary), dtype=f"S{MAX_KEY_LENGTH}"),
        "traits": traits,
        "relations": relation_table(relations, tags),
        "rhymes": rhymes,
        "anchors": np.frombuffer("\n".join(anchors).encode(), dtype=np.uint8),
        **tag_arrays(tags, entries),
        **vector_arrays(vectors, members),
    }
    digest = digest_bytes((array.tobytes() for array in arrays.values()), 16)
    out.mkdir(parents=True, exist_ok=True)
    for name, array in {**arrays, "digest": np.array([digest])}.items():
        with output_file(out / f"{name}.npy") as file:
            np.save(file, array, allow_pickle=False)
