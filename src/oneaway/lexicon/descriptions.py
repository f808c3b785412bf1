"""A description says what a word is, in all its meanings: `crane: bird; machine; stretch; ~fly`."""

from collections.abc import Iterator
from dataclasses import dataclass

from oneaway.lexicon.spelling import plain_text, squash

ITSELF = "~"  # stands for the word in a compound
_LONGEST_DESCRIPTOR = 40
# A descriptor's weight falls with its place, since the most familiar meaning comes first.
_WEIGHT_STEP, _LEAST_WEIGHT = 0.02, 0.76


@dataclass(frozen=True)
class Description:
    text: str
    descriptors: tuple[str, ...]  # none, where the writer did not know the word
    compounds: tuple[tuple[str, str], ...] = ()  # a first part and a second, of which one is `text`

    @classmethod
    def from_parts(cls, text: str, parts: list[str]) -> "Description":
        text, descriptors, compounds = plain_text(text), {}, []
        for part in (plain_text(part) for part in parts if squash(part.lower())):
            before, itself, after = (piece.strip(" -") for piece in part.partition(ITSELF))
            if itself and not (before and after):
                compounds.append((before or text, after or text))
            elif not itself and squash(part) != squash(text) and len(part) <= _LONGEST_DESCRIPTOR:
                descriptors[squash(part)] = part
        return cls(text, tuple(descriptors.values()), tuple(compounds))

    def weighted(self) -> Iterator[tuple[str, float]]:
        for place, descriptor in enumerate(self.descriptors):
            yield descriptor, max(_LEAST_WEIGHT, 1 - _WEIGHT_STEP * place)
