"""What a model made of cards, cached on disk, so that nothing is read twice and a long job can resume."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from threading import Lock
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from oneaway.cache import CacheTable
from oneaway.files import digest
from oneaway.lexicon import prompt
from oneaway.lm.catalog import INT8_VERSION, model_label
from oneaway.lm.model import require_extra
from oneaway.search.groups import Floats

if TYPE_CHECKING:
    from oneaway.lexicon.reader import CardReader

States = NDArray[np.float16]
Track = Callable[[Sequence[Any], str], Iterable[Any]]  # shows progress through a sequence

_BATCH = 400


def untracked(steps: Sequence[Any], description: str) -> Iterable[Any]:
    return steps


class StateCache:
    """The model loads only when something is missing."""

    def __init__(self, model: str, revision: str | None, bits: int = 16) -> None:
        self.model, self.revision, self.bits = model, revision, bits
        precision = [bits, INT8_VERSION] if bits == 8 else bits
        name = digest(
            [model_label(model), revision, precision, prompt.PROMPT, prompt.PROBE, prompt.CARD_DEPTHS], 32
        )
        self._states = CacheTable(f"states/{name}.sqlite", "states", "text", "state")
        self._next_cards = CacheTable(f"states/{name}.sqlite", "next_cards", "question", "logits")
        self.path = self._states.path
        self._reading = Lock()  # the server reads boards from several threads

    @cached_property
    def reader(self) -> "CardReader":
        require_extra("torch", "transformers", "accelerate")
        from oneaway.lexicon.reader import CardReader

        return CardReader(self.model, self._reading_bits(), self.revision)

    def _reading_bits(self) -> int:
        return self.bits

    def fill(self, texts: Iterable[str], track: Track = untracked) -> None:
        """Read the texts that are missing."""
        for batch in track(_batches(self._states.missing(texts)), "Reading words"):
            self._read(batch)

    def _read(self, texts: Sequence[str]) -> dict[str, States]:
        with self._reading:
            states = dict(zip(texts, self.reader.read(texts), strict=True))
        self._states.put({text: state.tobytes() for text, state in states.items()})
        return states

    def get(self, texts: Sequence[str]) -> States:
        """Shaped (texts, views, width)."""
        found = self._states.get(
            texts, lambda blob: np.frombuffer(blob, np.float16).reshape(prompt.VIEWS, -1)
        )
        for batch in _batches(set(texts) - found.keys()):
            found |= self._read(batch)
        return np.stack([found[text] for text in texts])

    def next_cards(self, starts: Sequence[Sequence[str]], texts: Sequence[str]) -> Floats:
        """As `CardReader.next_cards`."""
        question = digest([prompt.LIST_PROMPT, starts, texts], 32)
        if found := self._next_cards.get(
            [question], lambda blob: np.frombuffer(blob).reshape(len(starts), len(texts))
        ):
            return found[question]
        with self._reading:
            logits = self.reader.next_cards(starts, texts).astype(np.float64)
        self._next_cards.put({question: logits.tobytes()})
        return logits


def _batches(texts: set[str]) -> list[list[str]]:
    """Sorted, so that texts which start alike share their first tokens."""
    ordered = sorted(texts)
    return [ordered[start : start + _BATCH] for start in range(0, len(ordered), _BATCH)]
