"""Constrained decoding: a model writes themes freely, but its groups can only be a partition of the cards.

The answer has the form of the worked examples: {"groups": [{"theme": "...", "words": ["...", ...]}, ...]}.
"""

import json
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from oneaway.lm.base import Schema
from oneaway.puzzle.board import GROUP_SIZE

THEME_TOKENS = 12
# A theme's next token is looked for among this many of the likeliest.
_CANDIDATES = 50
# Brackets could spell a control token, and a backslash an escape.
_NOT_IN_A_THEME = frozenset("<>[]{}\\")


def partition_schema(cards: Sequence[str]) -> Schema:
    """As near as a JSON schema comes: it fixes the cards and the sizes, but cannot forbid a repeat."""
    words = _exactly(GROUP_SIZE, {"type": "string", "enum": list(cards)})
    return _record(groups=_exactly(len(cards) // GROUP_SIZE, _record(theme={"type": "string"}, words=words)))


def _exactly(count: int, item: Schema) -> Schema:
    return {"type": "array", "items": item, "minItems": count, "maxItems": count}


def _record(**fields: Schema) -> Schema:
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


@dataclass(frozen=True)
class PartitionDecoder:
    """Greedy, among the tokens that are allowed. The model runs only where there is a choice."""

    # The tokens of the prompt followed by each text, split as the model would meet them.
    encode: Callable[[list[str]], list[list[int]]]
    decode: Callable[[list[int]], str]
    next_logits: Callable[[list[int]], NDArray[np.float32]]

    def write(self, cards: Sequence[str]) -> str:
        left, text = [json.dumps(card, ensure_ascii=False) for card in cards], '{"groups": ['
        while left:
            text += '{"theme": "'
            text += self._theme(text) + '", "words": ['
            is_last = len(left) == GROUP_SIZE
            for ending in [", "] * (GROUP_SIZE - 1) + ["]}]}" if is_last else "]}, "]:
                chosen = 0 if is_last else self._choose([text + card + ending for card in left])
                text += left.pop(chosen) + ending
        return text

    def _theme(self, text: str) -> str:
        [context] = self.encode([text])
        theme: list[int] = []
        for _ in range(THEME_TOKENS):
            for token in np.argsort(-self.next_logits(context + theme))[:_CANDIDATES].tolist():
                piece, quote, _ = self.decode([token]).partition('"')
                if (piece or quote) and piece.isprintable() and _NOT_IN_A_THEME.isdisjoint(piece):
                    break
            else:
                break
            theme.append(token)
            if quote:
                break
        return json.dumps(self.decode(theme).partition('"')[0].strip(), ensure_ascii=False)[1:-1]

    def _choose(self, texts: list[str]) -> int:
        """Which of the texts the model writes: at each token where they part, it follows the likeliest."""
        tokens = self.encode(texts)
        running = list(range(len(texts)))
        while True:
            shared = list(os.path.commonprefix([tokens[n] for n in running]))  # noqa: RUF071
            if ended := [n for n in running if len(tokens[n]) == len(shared)]:
                return ended[0]
            logits = self.next_logits(shared)
            likeliest = max((tokens[n][len(shared)] for n in running), key=logits.__getitem__)
            running = [n for n in running if tokens[n][len(shared)] == likeliest]
