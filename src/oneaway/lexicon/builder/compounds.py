"""Fill-in-the-blank tags: which words go before and after which."""

import math
from collections.abc import Iterable, Iterator

import pocketsphinx
import wordfreq

from oneaway.lexicon.builder.lists import BLANK, WordList
from oneaway.lexicon.builder.tags import Tag
from oneaway.lexicon.builder.wordnet import Sense
from oneaway.lexicon.descriptions import Description
from oneaway.lexicon.spelling import plain_text, squash, words_of
from oneaway.lexicon.store import Kind

Compound = tuple[str, str, float]  # first part, second part, how sure it is a set phrase


def _listed(lists: Iterable[WordList]) -> Iterator[Compound]:
    for word_list in lists:
        before, blank, after = (part.strip() for part in plain_text(word_list.title).partition(BLANK))
        for member in word_list.members:
            if not blank:
                yield from _open(member, 0.8)
                if before.startswith("kinds of ") and " " not in member:
                    yield member, before.removeprefix("kinds of "), 0.6
            elif not (before and after):
                yield (before, member, 1.0) if before else (member, after, 1.0)


def _open(phrase: str, weight: float) -> Iterator[Compound]:
    words = words_of(phrase)
    if 2 <= len(words) <= 3:
        for cut in range(1, len(words)):
            yield " ".join(words[:cut]), " ".join(words[cut:]), weight


def _closed(words: Iterable[str]) -> Iterator[Compound]:
    for word in filter(str.isalpha, words):
        for cut in range(3, len(word) - 2):
            if min(wordfreq.zipf_frequency(part, "en") for part in (word[:cut], word[cut:])) >= 3.5:
                yield word[:cut], word[cut:], 0.6 if min(cut, len(word) - cut) > 3 else 0.45


def _frequent_pairs() -> Iterator[Compound]:
    """Word pairs that CMU Sphinx's language model finds far likelier than chance."""
    model = pocketsphinx.NGramModel.readfile(pocketsphinx.get_model_path("en-us/en-us.lm.bin"))
    to_log10 = math.log10(1.0001)  # Sphinx keeps logarithms in base 1.0001
    alone = {
        word: model.prob([word]) * to_log10 for word in wordfreq.top_n_list("en", 9000) if word.isalpha()
    }
    words = [word for word, chance in alone.items() if -7 < chance < -2.5]
    for rank, first in enumerate(words):
        # The model cannot list its pairs, so each is asked for; two rare words are seldom one.
        for second in words[: None if rank < 2500 else 2500]:
            chance = model.prob([second, first]) * to_log10
            lift, joint = chance - alone[second], chance + alone[first]
            if lift > 1.0 and joint > -7.6:
                yield first, second, min(0.7, 0.12 * lift + 0.12 * (joint + 8))


def blank_tags(
    senses: Iterable[Sense],
    lists: Iterable[WordList],
    descriptions: Iterable[Description],
    vocabulary: dict[str, str],
) -> list[Tag]:
    in_wordnet = sorted({plain_text(word) for sense in senses for word in sense.words})
    sources = (
        _listed(lists),
        ((first, second, 0.9) for each in descriptions for first, second in each.compounds),
        (compound for phrase in in_wordnet for compound in _open(phrase, 0.65)),
        _closed(sorted({*in_wordnet, *vocabulary.values()})),
        _frequent_pairs(),
    )
    tags: dict[str, Tag] = {}
    for source in sources:
        for first, second, weight in source:
            for name, member, other in (
                (f"{BLANK} {second.upper()}", first, second),
                (f"{first.upper()} {BLANK}", second, first),
            ):
                if weight >= 0.9 or wordfreq.zipf_frequency(other, "en") >= 3.3:
                    tags.setdefault(squash(name.lower().replace(BLANK, "0")), Tag(Kind.BLANK, name)).add(
                        member, weight
                    )
    return list(tags.values())
