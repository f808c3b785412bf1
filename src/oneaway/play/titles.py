"""What a group's title states outright: the kind of link, a nudge towards it, and a missing word."""

import re
from collections.abc import Sequence

from oneaway.solvers.solution import Link

_WORDPLAY = (
    r"\b(homophones?|anagrams?|palindromes|rhymes? (with|for|of)|rhyming|spelled|silent “?\"?[a-z]\b)"
    r"|\b(plus|minus|with) (an?|one|the|their|first|last|starting|ending)\b.*\bletters?\b"
    r"|\b(plus|minus) [“\"][a-z]+[”\"]|\bletters? (changed|added|removed|dropped)"
    r"|^(words )?(starting|beginning|ending) (with|in)\b|^words that sounds? like\b"
)
# A title with one of these may be about the cards' spelling or a missing word, whatever else it says.
_MAYBE_WORDPLAY = (
    r"\b(letters?|words?|start(s|ing)?|end(s|ings?)?|begin\w*|plus|minus|sounds?|backwards?|hidden|names?"
    r"|abbreviat\w*|titles?|first|second|last|before|after|when|without|spell\w*|rhym\w*|pronounc\w*|silent"
    r"|\w*(nyms?|fix(es)?|vowels?)|(ana|pan|iso|ambi|lipo)grams?|contain\w*|initials|syllables?|revers\w*|missing|scrambled)\b|[“\"]"
)
_PATTERNS = (
    (Link.WORDPLAY, _WORDPLAY),
    (Link.BLANK, r"__|^words? (that (can )?(go|come) )?(before|after) [“\"]"),
    (Link.MEANING, r"^((synonyms|slang|slang terms) for|words meaning|ways to say)\b"),
    (None, _MAYBE_WORDPLAY),
    (
        Link.CATEGORY,
        r"^(kinds|types|parts|pieces|units|members|components|features|styles) of\b"
        r"|^(things|items|objects)\b|^(seen|found|used|featured) (in|on|at|during)\b"
        r"|\s(parts|equipment|tools|ingredients|accessories|brands|teams|components|characters)$",
    ),
)
# The first that matches a title gives its nudge.
_NUDGES = {
    r"^_+\s*[^\s_][^_]*$|^words? .*before [“\"]": "The same word can go after each of its cards.",
    r"^[^_]+__+\W*$|^words? .*after [“\"]": "The same word can go before each of its cards.",
    r"__": "Its cards all fill the same gap in a phrase.",
    r"\b(homophones?|rhym(es?|ing)|pronounced|silent “?\"?[a-z])\b|^words that sound": "Say the cards aloud.",
    r"\b(anagrams?|scrambled)\b": "Try moving the letters around.",
    r"\b(palindromes|spelled backwards?|backwards?$)": "Try reading the cards another way.",
    r"\bletters? (changed|swapped)|\bchanged letter": "Each card is a letter off from another word.",
    r"\w plus \S|\bletters? added": "Try taking something off each card.",
    r"\bminus \S|\bletters? (removed|dropped)": "Each card is missing something.",
    r"^(words )?(starting|beginning) (with|in)\b": "Look at how the words start.",
    r"^(words )?ending (with|in)\b": "Look at how the words end.",
    r"^(starts|beginnings) of\b|^first words (of|in)\b": "Each card is only the start of something.",
    r"^(ends|endings) of\b|^(second|last) words (of|in)\b": "Each card is only the end of something.",
    r"^containing\b|\bhidden\b": "Look for something hidden inside each card.",
    r"^what [“\"].+[”\"] (might|can|could|may) ": "Its cards are meanings of one word or sign.",
}
_FILLER = {"kind", "type", "thing", "item", "the", "for", "with", "that", "are", "word", "term"}


def link_of_title(title: str) -> Link | None:
    """None unless the wording leaves no doubt: "TEACH" could head synonyms, and "BOATS" a class."""
    return next((link for link, pattern in _PATTERNS if re.search(pattern, title.strip(), re.I)), None)


def is_literal(title: str) -> bool:
    """Whether the title is made of words, none of which speaks of spelling, sound or a missing word."""
    playful = link_of_title(title) in (Link.WORDPLAY, Link.BLANK) or re.search(_MAYBE_WORDPLAY, title, re.I)
    return bool(re.search("[a-z]{3}", title, re.I)) and not playful


def has_plural(title: str) -> bool:
    return bool(re.search(r"\b[a-z]{2,}[^\Wsui]s\b", title, re.I))


def nudge_of_title(title: str) -> str | None:
    """A first hint for a title that names its trick."""
    return next((nudge for pattern, nudge in _NUDGES.items() if re.search(pattern, title, re.I)), None)


def gives_away(sentence: str, title: str) -> bool:
    """Whether the sentence holds every word of the title that matters."""

    def stems(text: str) -> set[str]:
        return {word.removesuffix("s") for word in re.findall(r"[^\W_]{3,}", text.casefold())}

    telling = stems(title) - _FILLER
    return bool(telling) and telling <= stems(sentence)


def filled_blanks(title: str, cards: Sequence[str]) -> tuple[str, ...]:
    """Each card in the title's blank, as "SNOW + ball"; empty for any other kind of title."""
    word = r"[^\W_]+(?:[ '’-][^\W_]+)?"
    if found := re.fullmatch(rf"_{{2,}}[ -]?({word})|words? before [“\"]({word})[”\"]", title, re.I):
        return tuple(f"{card} + {(found[1] or found[2]).lower()}" for card in cards)
    if found := re.fullmatch(rf"({word})[ -]?_{{2,}}|words? after [“\"]({word})[”\"]", title, re.I):
        return tuple(f"{(found[1] or found[2]).lower()} + {card}" for card in cards)
    return ()
