"""WordNet's senses, read from its `data.*` files (format: wndb(5))."""

import re
from dataclasses import dataclass
from pathlib import Path

from oneaway.errors import InputError

PARTS_OF_SPEECH = {"noun": "n", "verb": "v", "adj": "a", "adv": "r"}


@dataclass(frozen=True)
class Sense:
    part_of_speech: str
    words: list[str]
    links: list[tuple[str, str]]  # (pointer symbol, id of the other sense)

    def linked(self, *symbols: str) -> list[str]:
        return [other for symbol, other in self.links if symbol in symbols]


def read_senses(folder: Path) -> dict[str, Sense]:
    if not (folder / "data.noun").is_file():
        raise InputError(f"{folder} does not hold WordNet's data.noun.")
    senses = {}
    for name, part in PARTS_OF_SPEECH.items():
        for line in (folder / f"data.{name}").read_text(encoding="utf-8").splitlines():
            if line.startswith(" "):  # the licence
                continue
            head = line.partition(" | ")[0]
            offset, _, _, word_count, *rest = head.split()
            end = 2 * int(word_count, 16)
            words = [re.sub(r"\(\w+\)$", "", word).replace("_", " ") for word in rest[:end:2]]
            pointers = range(end + 1, end + 1 + 4 * int(rest[end]), 4)
            links = [(rest[at], rest[at + 2].replace("s", "a") + rest[at + 1]) for at in pointers]
            senses[part + offset] = Sense(part, words, links)
    return senses
