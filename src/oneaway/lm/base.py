"""What a backend must do: weigh yes against no, and write an answer."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

# Turns that alternate, from the user's first to the user's last. There is no system turn, since some
# chat templates refuse one and others drop it.
Chat = tuple[str, ...]
Schema = dict[str, Any]  # a JSON schema

# SentencePiece writes a space as ▁; byte-level vocabularies write space, line feed and tab as Ġ, Ċ and ĉ.
_SPACES = "▁ĠĊĉ \t\r\n"
_THINKING = re.compile(r"[<\[◁]\S*(think|thought|reasoning|channel)\S*[>\]▷]", re.IGNORECASE)
_THOUGHT_END = re.compile(r"[<\[◁]/(?:think\w*|thought|reasoning)[>\]▷]", re.IGNORECASE)


def messages(chat: Chat) -> list[dict[str, str]]:
    return [{"role": ("user", "assistant")[turn % 2], "content": text} for turn, text in enumerate(chat)]


def api_root(url: str) -> str:
    return url.strip().rstrip("/").removesuffix("/chat/completions")


def bare_word(token: str) -> str:
    return token.strip(_SPACES).lower()


def starts_thinking(text: str) -> bool:
    """Whether a reply opens with a reasoning model's marker, such as <think>."""
    return bool(_THINKING.match(text.lstrip(_SPACES)))


def after_thought(text: str) -> str:
    """A reply without the thought that it starts with; empty if that never ends."""
    *thoughts, answer = _THOUGHT_END.split(text)
    return "" if not thoughts and starts_thinking(text) else answer


@dataclass(frozen=True)
class Verdict:
    """The log-probabilities that the reply's first token is some form of yes, or of no."""

    log_yes: float
    log_no: float
    tokens: int  # read and written
    estimated: bool = False  # an endpoint listed only one of the two
    seconds: float = 0.0  # its share of the model's time, when it was first computed

    @property
    def log_probability(self) -> float:
        """The log of P(yes) / (P(yes) + P(no))."""
        odds = self.log_yes - self.log_no
        return min(odds, 0) - math.log1p(math.exp(-abs(odds)))

    @property
    def mass(self) -> float:
        return min(1.0, math.exp(self.log_yes) + math.exp(self.log_no))


@dataclass(frozen=True)
class Completion:
    text: str
    tokens: int  # read and written
    seconds: float = 0.0
    constrained: bool = False  # the backend held the model to the form that was asked for


class Backend(Protocol):
    def judge(self, chats: Sequence[Chat]) -> Iterator[dict[int, Verdict]]:
        """Verdicts by the chat's index, yielded as they finish so that a failure loses none."""

    def write(self, chat: Chat, max_tokens: int, schema: Schema | None = None) -> Completion:
        """The greedy reply, held to the schema if the backend can do that. A failed reply raises."""

    def write_partition(self, chat: Chat, cards: Sequence[str], max_tokens: int) -> Completion:
        """The greedy reply, held as closely as the backend can to a partition of the cards, in JSON."""
