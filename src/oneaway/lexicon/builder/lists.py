"""The model-written word lists: `title: member, member, …`, one a line."""

from dataclasses import dataclass
from pathlib import Path

from oneaway.errors import InputError
from oneaway.lexicon.spelling import plain_text

BLANK = "___"
FAMILIES = ("synonyms", "things", "names", "compounds")


@dataclass(frozen=True)
class WordList:
    family: str  # the first word of its file's name
    title: str
    members: list[str]

    def phrases(self) -> list[str]:
        """The members, or for a fill-in-the-blank list the phrases that they make."""
        if BLANK not in self.title:
            return self.members
        return [plain_text(self.title).replace(BLANK, member) for member in self.members]


def read_lists(folder: Path) -> list[WordList]:
    lists = []
    for path in sorted(folder.glob("*.txt")):
        family = path.stem.split("-")[0]
        if family not in FAMILIES:
            raise InputError(f"The name of {path} must start with one of {', '.join(FAMILIES)}.")
        for number, line in enumerate(path.read_text(encoding="utf-8-sig").splitlines(), 1):
            if not line.strip():
                continue
            title, colon, members = line.strip().partition(": ")
            if not colon:
                raise InputError(f"Line {number} of {path} is not `title: member, member`.")
            unique = dict.fromkeys(plain_text(member) for member in members.split(", "))
            lists.append(WordList(family, title, [member for member in unique if member]))
    if not lists:
        raise InputError(f"{folder} holds no word lists.")
    return lists
