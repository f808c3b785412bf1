"""What the language-model solvers say to the model."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from oneaway.errors import InputError
from oneaway.files import digest, read_text
from oneaway.lm.base import Chat
from oneaway.puzzle.board import card_key
from oneaway.solvers.model_options import ChatModelOptions
from oneaway.solvers.options import SeedOptions, option

MAX_PROMPT_LENGTH = 20_000
CARDS = "{cards}"

_LINKS = {
    "default": "",
    "themed": """Words are related if they:
- are synonyms
- are homophones, or sound like words of one kind
- go before or after the same word
- are commonly used in the same setting
- are members of one class
- name things that look alike
- are anagrams""",
    # The knowledge types of Samadarshi et al. (2024), arXiv 2406.11012.
    "taxonomy": """A relation can rest on any of these kinds of knowledge:
- semantic: synonyms, kinds of one thing, or another sense of each word
- associative: a shared property or connotation
- encyclopedic: names and facts from the world, such as people, places, titles and brands
- multiword expressions: each makes a set phrase with the same word
- phonology: how the words sound
- orthography: how they are spelt
- morphology: their prefixes, suffixes and roots
- meaning and form together: a hidden or altered part of each word belongs to one class""",
}
PROMPT_NAMES = tuple(_LINKS)

_JUDGE = "In the game Connections, you sort words into groups that have something in common."
_JUDGE_FORMAT = "Answer each question with yes or no."
# Nothing follows the cards: a token before them is computed once, and a token after them once a question.
_JUDGE_QUESTION = f"Are these words related: {CARDS}"

_WRITER = (
    "In the game Connections, you sort words into groups of four that have something in common. "
    "Every word belongs to exactly one group."
)
# Described, not shown: small models copy a template's placeholders.
_WRITER_FORMAT = (
    'Answer with one JSON object and nothing else. Its "groups" is a list, surest first, '
    'in which each group has a short "theme" and a list of its four "words".'
)
_WRITER_QUESTION = f"Sort these words into groups of four: {CARDS}"


class PromptOptions(SeedOptions, ChatModelOptions):
    prompt: str = option(
        "default",
        f"One of {', '.join(PROMPT_NAMES)}, or a text file of your own.",
        path=True,
        names=PROMPT_NAMES,
    )
    shots: int = option(3, "Worked examples shown before the question.", within=(0, 100))
    examples: str | None = option(
        None, "A puzzle file to draw the shots from, in place of the sample puzzles.", path=True
    )


@dataclass(frozen=True)
class Prompt:
    name: str
    instructions: str  # said once
    question: str  # said for each shot, and last; holds {cards}

    def ask(self, cards: Iterable[str]) -> str:
        return self.question.replace(CARDS, card_list(cards))

    def chat(self, shots: Sequence[tuple[Iterable[str], str]], question: str) -> Chat:
        """The instructions, each shot's cards and answer, and then the question."""
        first, *rest = [*(turn for cards, answer in shots for turn in (self.ask(cards), answer)), question]
        return (_paragraphs(self.instructions, first), *rest)


def prompt_settings(*prompts: Prompt) -> dict[str, str]:
    """What the prompts add to a solver's identity."""
    texts = [text for prompt in prompts for text in (prompt.instructions, prompt.question)]
    return {"prompt": prompts[0].name, "prompt_digest": digest(texts, 16)}


def card_text(card: str) -> str:
    """Lower case takes fewer tokens. A space keeps the likes of <|im_end|> from being control tokens."""
    return re.sub(r"([<\[])(?=\S+[>\]])", r"\1 ", card_key(card))


def card_list(cards: Iterable[str]) -> str:
    return ", ".join(f'"{text}"' if "," in text else text for text in map(card_text, cards))


def judge_prompt(choice: str) -> Prompt:
    return _prompt(choice, _JUDGE, _JUDGE_FORMAT, _JUDGE_QUESTION)


def writer_prompt(choice: str) -> Prompt:
    return _prompt(choice, _WRITER, _WRITER_FORMAT, _WRITER_QUESTION)


def _prompt(choice: str, task: str, answer_format: str, question: str) -> Prompt:
    if choice in _LINKS:
        return Prompt(choice, _paragraphs(task, _LINKS[choice], answer_format), question)
    path = Path(choice).expanduser()
    if not path.exists():
        raise InputError(f"The prompt {choice} is neither a file nor one of {', '.join(PROMPT_NAMES)}.")
    lines = read_text(path).replace("\N{NO-BREAK SPACE}", " ").splitlines()
    text = "\n".join(line.rstrip() for line in lines).strip()
    if not 0 < len(text) <= MAX_PROMPT_LENGTH:
        raise InputError(f"The prompt in {choice} must have from 1 to {MAX_PROMPT_LENGTH:,} characters.")
    text = re.sub(r"\{+ *cards *\}+", CARDS, text, flags=re.IGNORECASE)
    if unknown := re.search(r"\{ *(?!cards\})\w+ *\}", text):
        raise InputError(f"The prompt in {choice} has {unknown[0]}, but only {CARDS} is filled in.")
    if CARDS not in text:
        return Prompt(path.name, _paragraphs(text, answer_format), question)
    instructions = text[: text.index(CARDS)].rpartition("\n\n")[0]
    return Prompt(path.name, instructions.strip(), text[len(instructions) :].strip())


def _paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))
