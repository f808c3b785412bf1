"""First hints: a sentence that points towards a theme and stops short of it."""

from collections import Counter
from functools import lru_cache

import numpy as np

from oneaway.lexicon.cards import Lookup
from oneaway.lexicon.spelling import singulars, words_of
from oneaway.lexicon.store import TRAITS, Lexicon
from oneaway.lexicon.vectors import MEANING, Float32s, unit_rows
from oneaway.search.groups import Indices

# Broad subjects, each with the descriptors that mark it out.
_SUBJECTS = {
    "sport": "sport, baseball, basketball, football, soccer, golf, tennis, boxing, olympics, "
    "nfl team, nba team, nhl team, mlb team, baseball player, quarterback",
    "games and toys": "board game, card game, toy, video game, poker, chess, casino",
    "music": "music, band, singer, musical instrument, song, music genre, composer, dance",
    "film and television": "film, movie, tv show, sitcom, actor, actress, cartoon, theater",
    "books and stories": "novel, author, poet, shakespeare, greek myth, fairy tale, superhero, magazine",
    "eating and drinking": "food, dessert, fruit, vegetable, cheese, drink, cocktail, candy, cooking, meat",
    "the natural world": "animal, bird, fish, insect, tree, flower, plant, dog breed, weather, landform",
    "the body": "body part, anatomy, bone, medicine, exercise, hospital, injury",
    "how people dress and look": "clothing, shoe, hat, fabric, jewelry, makeup, hairstyle, fashion",
    "things around the house": "furniture, kitchen, bathroom, bedroom, cleaning, appliance, container",
    "making and mending things": "tool, hardware, construction, sewing, carpentry, fastener",
    "getting from place to place": "vehicle, car part, car brand, boat, aircraft, road, train, airport",
    "a map": "country, city, us state, river, island, capital, mountain",
    "money and business": "money, finance, bank, currency, business, payment, retailer",
    "computers and phones": "computer, software, app, internet, keyboard, phone, social media",
    "science and numbers": "chemistry, physics, math, unit, element, astronomy, geometry",
    "writing and language": "grammar, punctuation, typography, writing, newspaper, language",
    "law and government": "law, court, politics, government, crime, military, us president",
    "art and design": "art, painting, painter, color, pattern, photography, architecture",
    "feelings": "emotion, mood, anger, sad, happy, fear, love",
    "things that people say": "say, talk, speech, exclamation, criticize, greeting",
    "how things move": "move, run, walk, hurry, jump, throw",
    "what you can hear": "sound, noise, animal sound",
}
_NEAR_ENOUGH, _UNSUPPORTED = 0.42, 0.17
_PARTS_OF_SPEECH = {"verb": "verbs", "adjective": "adjectives", "noun": "nouns"}


@lru_cache(maxsize=2)
def _subject_centres(lexicon: Lexicon) -> tuple[list[str], Indices, Float32s]:
    marks = [
        (subject, tag)
        for subject, descriptors in _SUBJECTS.items()
        for descriptor in descriptors.split(", ")
        for tag in lexicon.descriptor_tags(descriptor).tolist()
        if tag < lexicon.theme_count
    ]
    tags = np.array([tag for _, tag in marks], np.intp)
    return [subject for subject, _ in marks], tags, lexicon.centres(tags)


def subject_nudge(lookup: Lookup, group: Indices, tag: int, theme: str) -> str | None:
    """The broad subject of a theme, unless that is all that the theme says."""
    lexicon = lookup.lexicon
    subjects, marks, centres = _subject_centres(lexicon)
    target = unit_rows(lookup.vectors[group, MEANING].sum(axis=0, keepdims=True))
    # The theme's own centre has just the sense that is meant, where the cards have all of theirs.
    cosines = centres @ (lexicon.centres(np.array([tag])) if tag < lexicon.theme_count else target)[0]
    # Unless the centres leave no doubt, two of the cards must have one of the subject's descriptors.
    tagged = lookup.tagged
    rows = np.isin(tagged.cards, group) & np.isin(tagged.tags, marks)
    subject_of = dict(zip(marks.tolist(), subjects, strict=True))
    votes = Counter(
        s for s, _ in {(subject_of[t], c) for t, c in zip(tagged.tags[rows], tagged.cards[rows], strict=True)}
    )
    cosines[[votes[subject] < 2 for subject in subjects]] -= _UNSUPPORTED
    if cosines.max(initial=0) < _NEAR_ENOUGH:
        return None
    subject, words = subjects[int(cosines.argmax())], words_of(theme.lower())
    named = {form for word in words_of(subject) for form in (word, *singulars(word))}
    if all(not named.isdisjoint([word, *singulars(word)]) for word in words):
        return None
    return f"Think about {subject}."


def meaning_nudge(lookup: Lookup, group: Indices, subject: str | None) -> str:
    shares = {name: lookup.traits[group, TRAITS.index(part)] for part, name in _PARTS_OF_SPEECH.items()}
    shared = [name for name, values in shares.items() if np.count_nonzero(values) == len(group)]
    # Where all four can be both, there is no telling which is meant.
    cards = f"four {shared[0]}" if len(shared) == 1 and shared[0] != "nouns" else "four cards"
    return f"Look for {cards} that can mean much the same.{f' {subject}' if subject else ''}"


def blank_nudge(theme: str) -> str:
    return f"Try putting one word {'after' if theme.startswith('_') else 'before'} each card."
