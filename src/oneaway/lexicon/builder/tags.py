"""Tags from WordNet and the word lists: the things that several words can have in common."""

from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field

import wordfreq

from oneaway.lexicon.builder.lists import BLANK, WordList
from oneaway.lexicon.builder.wordnet import Sense
from oneaway.lexicon.descriptions import Description
from oneaway.lexicon.spelling import plain_text, singulars, squash, words_of
from oneaway.lexicon.store import Kind

FAMILY_KINDS = {"synonyms": Kind.SYNONYM, "things": Kind.THING, "names": Kind.NAME}
_UPWARD = ("@", "@i", "#p", "#m", "#s", ";c")  # is a, is an instance of, part/member/substance of, topic
_SIDEWAYS = ("@", "&", "$", "^")  # is a, similar to, verb group, see also
_FUNCTION_WORD_ZIPF = 5.9
_OWN_WORD = 0.6
_MANY_DESCRIPTORS = 8
_TITLE_FRAMES = frozenset(
    {"things", "kinds", "types", "parts", "terms", "words", "ways", "found", "used", "seen", "associated"}
    | {"famous", "classic", "common", "mean", "describe", "named", "names", "jargon", "features", "items"}
)


@dataclass
class Tag:
    kind: Kind
    name: str = ""  # how a player would be told it; empty where that would not help
    members: dict[str, float] = field(default_factory=dict)  # key -> weight, from 0 to 1

    def add(self, text: str, weight: float = 1.0) -> None:
        key = squash(text)
        self.members[key] = max(weight, self.members.get(key, 0))


def list_tags(lists: Iterable[WordList]) -> list[Tag]:
    """A tag for each title. Lists of one family with the same title are one list."""
    tags: dict[tuple[Kind, str], Tag] = {}

    def tag(kind: Kind, name: str) -> Tag:
        return tags.setdefault((kind, name.lower()), Tag(kind, name))

    for word_list in lists:
        if BLANK in word_list.title:
            continue
        kind = FAMILY_KINDS[word_list.family]
        for member in word_list.members:
            tag(kind, word_list.title).add(member)
        phrases = [words for words in map(words_of, word_list.members) if len(words) > 1]
        if kind is not Kind.SYNONYM and len(phrases) >= 3:
            for words in map(words_of, word_list.members):
                for place, word in (("first", words[:1]), ("last", words[-1:])):
                    part = tag(Kind.PART, f"{word_list.title}, {place} word only")
                    part.add("".join(word), 1.0 if len(words) > 1 else 0.8)
    return list(tags.values())


def descriptor_tags(descriptions: Iterable[Description]) -> list[Tag]:
    """A tag for each descriptor that several entries have. The word that it spells has it too, weakly."""
    tags: dict[str, Tag] = {}
    for description in descriptions:
        for descriptor, weight in description.weighted():
            tags.setdefault(squash(descriptor), Tag(Kind.DESCRIPTOR, descriptor)).add(
                description.text, weight
            )
    shared = [tag for tag in tags.values() if len(tag.members) > 2]
    for tag in shared:
        tag.add(tag.name, _OWN_WORD)
    return shared


def associate_tags(descriptions: Iterable[Description]) -> list[Tag]:
    """A tag for each word of many meanings, held by its descriptors: "pop" joins soda, burst and father."""
    tags = []
    for description in descriptions:
        if len(description.descriptors) >= _MANY_DESCRIPTORS:
            tags.append(tag := Tag(Kind.ASSOCIATE, description.text))
            for descriptor in description.descriptors:
                tag.add(descriptor)
    return tags


def topic_tags(
    lists: Iterable[WordList], descriptions: Iterable[Description], known: Container[str]
) -> list[Tag]:
    """Lists and descriptors split a subject finely; a tag for each of their words joins the pieces again."""
    tags: dict[str, Tag] = {}
    for description in descriptions:
        for descriptor, weight in description.weighted():
            words = words_of(descriptor)
            for word, key in _content_words(words, known):
                tag = tags.setdefault(key, Tag(Kind.TOPIC, word))
                tag.add(description.text, weight * (1.0 if word == words[-1] else 0.85))
    for word_list in lists:
        if FAMILY_KINDS.get(word_list.family) in (Kind.THING, Kind.NAME):
            words = [word for word in words_of(plain_text(word_list.title)) if word not in _TITLE_FRAMES]
            for word, key in _content_words(words, known):
                tag = tags.setdefault(key, Tag(Kind.TOPIC, word))
                for member in word_list.members:
                    # The last word of a title tends to say what its members are.
                    tag.add(member, 1.0 if word == words[-1] else 0.85)
                    if word_list.family == "names":
                        tag.add("".join(words_of(member)[-1:]), 0.7)
    return list(tags.values())


def _content_words(words: Iterable[str], known: Container[str]) -> Iterator[tuple[str, str]]:
    """Each word that carries meaning, and its singular."""
    for word in words:
        if wordfreq.zipf_frequency(word, "en") < _FUNCTION_WORD_ZIPF:
            yield word, next((base for base in singulars(word) if base in known), word)


def wordnet_tags(senses: dict[str, Sense]) -> list[Tag]:
    near = {number: Tag(Kind.SENSE, sense.words[0]) for number, sense in senses.items()}
    classes = {
        number: Tag(Kind.CLASS, sense.words[0] if sense.part_of_speech == "n" else "")
        for number, sense in senses.items()
    }
    for number, sense in senses.items():
        words = [plain_text(word) for word in sense.words]
        weighted = [(near[number], 1.0)] + [(near[other], 0.7) for other in sense.linked(*_SIDEWAYS)]
        above = [number]
        for weight in (1.0, 0.85, 0.7):
            above = [other for below in above for other in senses[below].linked(*_UPWARD)]
            weighted += [(classes[other], weight) for other in above]
        for tag, weight in weighted:
            for word in words:
                tag.add(word, weight)
    return [*near.values(), *classes.values()]
