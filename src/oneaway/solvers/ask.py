"""The `ask` solver: `instant`, with a chat model describing the cards that the lexicon lacks."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from oneaway.files import digest
from oneaway.lexicon.cards import Lookup
from oneaway.lexicon.descriptions import Description
from oneaway.lexicon.spelling import plain_text, squash
from oneaway.lm.base import Chat
from oneaway.puzzle.board import Board
from oneaway.solvers.base import Identity
from oneaway.solvers.instant import InstantSolver
from oneaway.solvers.learned.evidence import Evidence
from oneaway.solvers.model_options import EndpointOptions

_REQUEST = (
    "Say what each word or name is, in all its well-known meanings: its classes, synonyms, where it is found "
    "and what it is known for. Give each up to 8 plain descriptors of one to three words, the most familiar "
    "meaning first, or none if you do not know it. Reply with JSON only.\n"
)
_EXAMPLE = {
    "crane": ["bird", "long neck", "origami", "machine", "construction site", "stretch"],
    "bruins": ["nhl team", "boston", "college team", "ucla", "bear"],
    "paper towel": ["kitchen", "roll", "absorbent", "cleaning supply"],
}
_MOST_DESCRIPTORS = 8
_TOKENS_A_CARD = 100
# One `"card": [...]` of the reply. Reading them one by one keeps those before a cut-off or stray text.
_STRING = r'"(?:[^"\\]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*"'
_ANSWER = re.compile(rf"({_STRING})\s*:\s*\[((?:\s*{_STRING}\s*,?)*)")


def _question(texts: Sequence[str]) -> str:
    return _REQUEST + json.dumps(list(texts), ensure_ascii=False)


def _chat(texts: Sequence[str]) -> Chat:
    return _question(list(_EXAMPLE)), json.dumps(_EXAMPLE), _question(texts)


def _schema(texts: Sequence[str]) -> dict[str, Any]:
    descriptors = {"type": "array", "items": {"type": "string"}, "maxItems": _MOST_DESCRIPTORS}
    properties = dict.fromkeys(texts, descriptors)
    return {
        "type": "object",
        "properties": properties,
        "required": list(texts),
        "additionalProperties": False,
    }


def read_reply(reply: str) -> dict[str, Description]:
    """The descriptions in a reply, by the lexicon's key for each card."""
    descriptions = {}
    for card, listed in _ANSWER.findall(reply):
        text, *parts = (json.loads(string, strict=False) for string in (card, *re.findall(_STRING, listed)))
        descriptions[squash(plain_text(text))] = Description.from_parts(text, parts[: 2 * _MOST_DESCRIPTORS])
    return descriptions


class AskSolver(InstantSolver):
    class Options(InstantSolver.Options, EndpointOptions):
        pass

    options: Options

    def __init__(self, **given: Any) -> None:
        super().__init__(**given)
        self.model = self.options.served_model()

    def identity(self) -> Identity:
        identity, prompt = super().identity(), digest([_chat([]), _schema(["card"]), _TOKENS_A_CARD], 16)
        return replace(
            identity,
            settings={
                **identity.settings,
                **self.model.settings(),
                **self.model.writing_settings(),
                "prompt": prompt,
            },
        )

    def describe(self, texts: Sequence[str]) -> dict[str, Description]:
        return read_reply(self.model.write(_chat(texts), _TOKENS_A_CARD * len(texts), _schema(texts)).text)

    def evidence(self, board: Board) -> Evidence:
        lookup = Lookup(self.lexicon, board.cards)
        # The model sees only these cards, and never the rest of the board.
        if lacking := [card for card in lookup.undescribed if lookup.keys[card]]:
            descriptions = self.describe(list(dict.fromkeys(lookup.texts[card] for card in lacking)))
            for card in lacking:
                if lookup.keys[card] in descriptions:
                    lookup.describe(card, descriptions[lookup.keys[card]])
        return Evidence(lookup)
