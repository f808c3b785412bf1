"""The model-written descriptions: `word: descriptor; descriptor; …`, one a line."""

from collections.abc import Iterable
from pathlib import Path

from oneaway.errors import InputError
from oneaway.files import read_text
from oneaway.lexicon.descriptions import Description


def read_descriptions(folder: Path) -> list[Description]:
    descriptions = []
    for path in sorted(folder.glob("*.txt")):
        for number, line in enumerate(read_text(path).splitlines(), 1):
            if not line.strip():
                continue
            text, colon, parts = line.partition(":")
            if not (colon and text.strip()):
                raise InputError(f"Line {number} of {path} is not `word: descriptor; descriptor`.")
            descriptions.append(Description.from_parts(text, parts.split(";")))
    if not descriptions:
        raise InputError(f"{folder} holds no descriptions.")
    return descriptions


def unrecognised(descriptions: Iterable[Description]) -> set[str]:
    """The words that their writer did not know, or took for junk or a slur."""
    return {each.text for each in descriptions if not each.descriptors}
