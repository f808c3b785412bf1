"""Which words and phrases the lexicon holds. No puzzle has a say, so training meets unknown cards too."""

from collections.abc import Container, Iterable

import wordfreq

from oneaway.lexicon.builder.lists import BLANK, WordList
from oneaway.lexicon.builder.wordnet import Sense
from oneaway.lexicon.spelling import base_forms, plain_text, squash, words_of
from oneaway.lexicon.store import MAX_KEY_LENGTH


def choose_vocabulary(
    senses: Iterable[Sense], lists: list[WordList], dropped: Container[str] = ()
) -> dict[str, str]:
    """Each key, and the spelling of it that the model reads."""
    spellings: dict[str, str] = {}

    def add(texts: Iterable[str], inflections: bool = False) -> None:
        for text in map(plain_text, texts):
            key = squash(text)
            inflected = not inflections and any(base in spellings for base in base_forms(key))
            if 0 < len(key) <= MAX_KEY_LENGTH and not inflected:
                spellings.setdefault(key, text)

    # wordfreq writes every digit of a long number as 0, and has emoji, which cards spell out.
    common = [word for word in wordfreq.top_n_list("en", 100_000) if word.isascii() and "00" not in word]
    in_wordnet = {word.lower() for sense in senses for word in sense.words}
    members = [member for word_list in lists for member in word_list.members]
    add(common[:12_000], inflections=True)
    add(members, inflections=True)
    add(word for member in members for word in words_of(member))
    add(map(str, range(101)))
    add(common[:36_000])
    add(word for word in common if word in in_wordnet)
    add(phrase for word_list in lists if BLANK in word_list.title for phrase in word_list.phrases())
    return {key: text for key, text in spellings.items() if text not in dropped}
