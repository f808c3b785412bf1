"""The transformers backend: a chat model in this process."""

import datetime
import gc
import re
import threading
from collections.abc import Iterator, Sequence
from typing import Any

import torch
from jinja2 import TemplateError
from torch import Tensor

from oneaway.errors import InputError, UnavailableError
from oneaway.lm.base import Chat, Completion, Schema, Verdict, bare_word, messages, starts_thinking
from oneaway.lm.decoding import continuation
from oneaway.lm.loading import load_model
from oneaway.lm.packed import PackedForward, packable_length
from oneaway.lm.partition import PartitionDecoder
from oneaway.lm.plain import PlainForward

# Bounds the memory for logits, and the work lost to an interruption. A board's pairs fit in one step.
_CHATS_PER_STEP = 256
# Llama 3 and others print today's date in their template, which would change the scores every day.
_TODAY = re.compile(r"""strftime_now\(\s*(["'])(.*?)\1\s*\)""")
_FIXED_DATE = datetime.date(2024, 7, 26)


class LocalBackend:
    def __init__(self, model: Any, tokenizer: Any, name: str) -> None:
        if not tokenizer.chat_template:
            raise InputError(f"{name} has no chat template; choose a chat (Instruct) model.")
        self.model, self.tokenizer, self.name = model, tokenizer, name
        self._template = _TODAY.sub(lambda m: repr(_FIXED_DATE.strftime(m[2])), tokenizer.get_chat_template())
        self.packed, self.plain = PackedForward(model), PlainForward(model)
        vocabulary: dict[str, int] = tokenizer.get_vocab()
        words = {number: bare_word(token) for token, number in vocabulary.items()}
        self.yes, self.no = (sorted(n for n, word in words.items() if word == w) for w in ("yes", "no"))
        # Qwen pads its logits past the vocabulary. Those columns are not tokens, and get no probability.
        self._width = max(words) + 1
        self._thinking = {number: token for token, number in vocabulary.items() if starts_thinking(token)}
        self._thought_ends = {
            token: closer
            for token in self._thinking.values()
            if (closer := f"{token[0]}/{token[1:]}") in vocabulary
        }
        self._empty_thought = ""
        self._context = getattr(model.config.get_text_config(), "max_position_embeddings", None) or 10**9
        self._lock = threading.Lock()

    def encode(self, chats: Sequence[Chat]) -> list[list[int]]:
        """Each chat's tokens, up to where the answer starts."""
        return self._tokenize(self._render(chats))

    def _render(self, chats: Sequence[Chat]) -> list[str]:
        try:
            texts = self.tokenizer.apply_chat_template(
                [messages(chat) for chat in chats],
                chat_template=self._template,
                tokenize=False,
                add_generation_prompt=True,
                enable_thinking=False,
            )
        except TemplateError as error:
            raise InputError(f"The chat template of {self.name} fails: {error}.") from None
        return [text + self._skip_thought(text) for text in texts]

    def _tokenize(self, texts: list[str]) -> list[list[int]]:
        sequences: list[list[int]] = self.tokenizer(texts, add_special_tokens=False, verbose=False).input_ids
        if (longest := max(map(len, sequences))) >= self._context:
            raise InputError(
                f"The prompt has {longest} tokens, but {self.name} reads {self._context}; use fewer --shots."
            )
        return sequences

    def _skip_thought(self, prompt: str) -> str:
        """Closes a thought that the template opened, or gives an empty one to a model that opens its own."""
        for opener, closer in self._thought_ends.items():
            if prompt.rstrip().endswith(opener):
                return f"\n{closer}\n\n"
        return self._empty_thought

    def _stop_thinking(self, token: int) -> None:
        opener = self._thinking[token]
        if self._empty_thought or opener not in self._thought_ends:
            raise InputError(
                f"{self.name} starts its reply with {opener} and cannot be made to answer at once; "
                "choose a model that does not reason first."
            )
        self._empty_thought = f"{opener}\n\n{self._thought_ends[opener]}\n\n"

    def _logits(self, sequences: list[list[int]]) -> Tensor:
        packable = max(map(len, sequences)) <= packable_length(self.model.config)
        logits = (self.packed if packable else self.plain).logits(sequences)[:, : self._width].float()
        if not logits.amax(dim=1).isfinite().all():
            raise UnavailableError(f"{self.name} gave logits that are not numbers; try other --bits.")
        return logits

    def _next_logits(self, chats: Sequence[Chat]) -> tuple[list[list[int]], Tensor]:
        """The prompts, and the logits of the first token of the answer itself."""
        while True:
            sequences = self.encode(chats)
            logits = self._logits(sequences)
            thinking = self._thinking.keys() & logits.argmax(dim=1).tolist()
            if not thinking:
                return sequences, logits
            self._stop_thinking(min(thinking))

    def judge(self, chats: Sequence[Chat]) -> Iterator[dict[int, Verdict]]:
        if not self.yes or not self.no:
            raise InputError(f"{self.name} has no single token for yes or for no, so it cannot judge cards.")
        order = sorted(range(len(chats)), key=chats.__getitem__)  # a step's chats then share the most
        for start in range(0, len(chats), _CHATS_PER_STEP):
            step = order[start : start + _CHATS_PER_STEP]
            with self._lock:
                sequences, logits = self._next_logits([chats[index] for index in step])
            total = logits.logsumexp(dim=1)
            yes, no = ((logits[:, word].logsumexp(dim=1) - total).tolist() for word in (self.yes, self.no))
            yield {i: Verdict(yes[row], no[row], len(sequences[row]) + 1) for row, i in enumerate(step)}

    def write(self, chat: Chat, max_tokens: int, schema: Schema | None = None) -> Completion:
        listed = self.model.generation_config.eos_token_id
        stops = {self.tokenizer.eos_token_id, *(listed if isinstance(listed, list) else [listed])} - {None}
        with self._lock:
            [prompt] = self._next_logits([chat])[0] if self._thinking else self.encode([chat])
            max_tokens = min(max_tokens, self._context - len(prompt))
            if len(prompt) + max_tokens <= packable_length(self.model.config):
                written = continuation(self.packed, prompt, stops, max_tokens)
            else:
                written = self.plain.continuation(prompt, stops, max_tokens)
        return Completion(self._decode(written), len(prompt) + len(written))

    def write_partition(self, chat: Chat, cards: Sequence[str], max_tokens: int) -> Completion:
        with self._lock:
            if self._thinking:
                self._next_logits([chat])  # finds out whether the model needs an empty thought
            [prompt] = self._render([chat])
            decoder = PartitionDecoder(
                lambda texts: self._tokenize([prompt + text for text in texts]),
                self._decode,
                lambda tokens: self._logits([tokens])[0].cpu().numpy(),
            )
            text = decoder.write(cards)
        return Completion(text, len(decoder.encode([text])[0]), constrained=True)

    def _decode(self, tokens: list[int]) -> str:
        known = [token for token in tokens if token < self._width]
        return str(self.tokenizer.decode(known, skip_special_tokens=True, clean_up_tokenization_spaces=False))


_loaded: dict[tuple[str, int, str | None], LocalBackend] = {}
_loading = threading.Lock()


def shared_backend(name: str, bits: int, revision: str | None) -> LocalBackend:
    """The backend for this model. Only the latest stays loaded, and the last is freed before it loads."""
    with _loading:
        if (key := (name, bits, revision)) not in _loaded:
            _loaded.clear()
            gc.collect()
            torch.cuda.empty_cache()
            _loaded[key] = LocalBackend(*load_model(name, bits, revision), name)
        return _loaded[key]
