"""The backend for OpenAI-compatible servers: vLLM, llama.cpp, Ollama and hosted APIs."""

import logging
import re
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, replace
from typing import Any

from oneaway.errors import InputError, UnavailableError
from oneaway.files import digest
from oneaway.lm.base import Chat, Completion, Schema, Verdict, after_thought, messages, starts_thinking
from oneaway.lm.connection import Connection, RequestRefused
from oneaway.lm.logprobs import NeitherListed, first_token_list, read_verdict
from oneaway.lm.partition import partition_schema
from oneaway.puzzle.board import printable

log = logging.getLogger(__name__)

_LIST_LENGTHS = (20, 10, 5, 3, 2, 1)
# Each is sent alone, since a server that takes one may refuse the other. The first is for OpenAI and
# Ollama, and the second for llama.cpp and vLLM.
_THINKING_SWITCHES: tuple[dict[str, Any], ...] = (
    {},
    {"reasoning_effort": "none"},
    {"chat_template_kwargs": {"enable_thinking": False}},
)
_THINKING_TOKENS = 16_384
# Text is longer than this. A reply that reached its limit with less spent its tokens on unseen thought.
_CHARACTERS_PER_TOKEN = 1.5
_STRAY_RETRIES = 2
_LIMIT_REACHED = re.compile(r"output limit|higher max_")
_ABOUT_SIZE = re.compile(r"token|context|too (long|large)")


@dataclass(frozen=True)
class _Dialect:
    """How this server wants to be asked, as learnt from its refusals."""

    length_field: str = "max_tokens"
    greedy: bool = True
    top_logprobs: int = _LIST_LENGTHS[0]

    def fields(self, max_tokens: int, logprobs: bool) -> dict[str, Any]:
        fields: dict[str, Any] = {self.length_field: max_tokens}
        if self.greedy:
            fields["temperature"] = 0
        if logprobs:
            fields |= {"logprobs": True, "top_logprobs": self.top_logprobs}
        return fields

    def after_refusal(self, reason: str) -> "_Dialect | None":
        """Another way to ask, if the refusal suggests one."""
        if "max_completion_tokens" in reason and self.length_field == "max_tokens":
            return replace(self, length_field="max_completion_tokens")
        if "temperature" in reason and self.greedy:
            return replace(self, greedy=False)
        if "logprobs" in reason and self.top_logprobs > 1:
            return replace(self, top_logprobs=max(n for n in _LIST_LENGTHS if n < self.top_logprobs))
        return None


@dataclass(frozen=True)
class _Reply:
    text: str = ""
    finish_reason: object = "length"
    thought: bool = True  # the server says, or shows, that the model thought first
    logprobs: Any = None
    tokens: int = 0

    @classmethod
    def from_json(cls, reply: Any) -> "_Reply":
        choice, usage = reply["choices"][0], reply.get("usage") or {}
        message = choice.get("message") or {}
        content = message.get("content") or ""
        parts = [{"type": "text", "text": content}] if isinstance(content, str) else content
        text = "".join(part["text"] for part in parts if part["type"] == "text")
        thought = (
            message.get("reasoning_content")
            or message.get("reasoning")
            or (usage.get("completion_tokens_details") or {}).get("reasoning_tokens")
            or any(part["type"] in ("thinking", "reasoning") for part in parts)
            or starts_thinking(text)
        )
        tokens = int(usage.get("total_tokens") or 0)
        return cls(text, choice.get("finish_reason"), bool(thought), choice.get("logprobs"), tokens)

    def is_thinking(self) -> bool:
        """Whether a reply of one token is the start of a thought."""
        if self.thought or not (self.text or self.logprobs):
            return True
        return starts_thinking(first_token_list(self.logprobs)[0][0])


class EndpointBackend:
    def __init__(self, base_url: str, model: str | None, concurrency: int, timeout: float) -> None:
        self.base_url, self.model, self.concurrency = base_url, model, concurrency
        self._connection = Connection(base_url, timeout)
        # What has worked so far, which the next request starts from.
        self._dialect, self._switch, self._room = _Dialect(), 0, 0
        self._refused_schema = False
        self._warned = False

    def identify(self) -> tuple[str, str | None]:
        """The model's name, and a digest of what the server says about it.

        llama-server answers to any name, so only the digest shows that it has loaded other weights.
        """
        served = self._served_models()
        matching = [model for model in served if model["id"] == self.model] or served
        if len(matching) == 1:
            facts = [matching[0].get(fact) for fact in ("id", "root")]
            meta = matching[0].get("meta")
            facts += [meta.get(fact) for fact in ("n_params", "size")] if isinstance(meta, dict) else []
            return self.model or matching[0]["id"], digest(facts, 16)
        if self.model is None:
            names = printable(", ".join(model["id"] for model in served[:5])) or "it lists none"
            raise InputError(f"Choose one of the models at {self.base_url} with --model ({names}).")
        return self.model, None

    def _served_models(self) -> list[dict[str, Any]]:
        listing = self._connection.models()
        try:
            return [dict(model, id=str(model["id"])) for model in listing["data"]]
        except (ValueError, KeyError, TypeError):
            raise InputError(f"{self.base_url} does not answer as an OpenAI-compatible API.") from None

    def judge(self, chats: Sequence[Chat]) -> Iterator[dict[int, Verdict]]:
        # The first question goes alone: it settles the dialect, and fills the server's prompt cache.
        yield {0: self._verdict(chats[0])}
        stopped = threading.Event()

        def ask(index: int) -> dict[int, Verdict]:
            try:
                return {} if stopped.is_set() else {index: self._verdict(chats[index])}
            except BaseException:
                stopped.set()
                raise

        pool, failure = ThreadPoolExecutor(self.concurrency), None
        try:
            for finished in as_completed([pool.submit(ask, index) for index in range(1, len(chats))]):
                if error := finished.exception():
                    failure = failure or error
                elif verdicts := finished.result():
                    yield verdicts
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
        if failure:
            raise failure

    def _verdict(self, chat: Chat, retries: int = _STRAY_RETRIES) -> Verdict:
        reply = self._first_token(chat)
        try:
            verdict = read_verdict(first_token_list(reply.logprobs), reply.tokens)
        except NeitherListed:  # hosted models send a stray list now and then
            if retries:
                return self._verdict(chat, retries - 1)
            raise
        if verdict.estimated and not self._warned:
            self._warned = True
            log.warning("The endpoint lists only one of yes and no in some replies; the other is estimated.")
        return verdict

    def _first_token(self, chat: Chat) -> _Reply:
        """A one-token reply that is no thought, trying each way to turn thinking off if need be."""
        failures: list[InputError] = []
        for switch in range(self._switch, len(_THINKING_SWITCHES)):
            try:
                reply = self._ask(chat, 1, _THINKING_SWITCHES[switch], logprobs=True)
            except RequestRefused as refusal:
                failures.append(refusal)
                continue
            if not reply.is_thinking():
                self._switch = switch
                return reply
            failures.append(
                InputError(
                    f"{self._name} starts by thinking and cannot be made to answer at once; "
                    "turn reasoning off in the server, or use --solver generative."
                )
            )
        raise failures[0]

    def write_partition(self, chat: Chat, cards: Sequence[str], max_tokens: int) -> Completion:
        return self.write(chat, max_tokens, partition_schema(cards))

    def write(self, chat: Chat, max_tokens: int, schema: Schema | None = None) -> Completion:
        if schema is None or self._refused_schema:
            return self._write(chat, max_tokens, {})
        form = {"type": "json_schema", "json_schema": {"name": "answer", "strict": True, "schema": schema}}
        try:
            return replace(self._write(chat, max_tokens, {"response_format": form}), constrained=True)
        except RequestRefused as refusal:
            completion = self._write(chat, max_tokens, {})  # fails too if the schema was not the cause
            self._refused_schema = True
            log.warning("%s The model now writes without a JSON schema.", refusal)
            return completion

    def _write(self, chat: Chat, max_tokens: int, fields: dict[str, Any]) -> Completion:
        """If thinking uses up the limit, search for one that is larger and that the server accepts."""
        limit, too_few, too_many, tokens = max(max_tokens, self._room), 0, 0, 0
        while True:
            try:
                reply = self._ask(chat, limit, fields)
            except RequestRefused as refusal:
                if limit <= max_tokens or not _ABOUT_SIZE.search(refusal.reason):
                    raise
                too_many = limit
            else:
                tokens += reply.tokens
                shown = len(after_thought(reply.text))
                # A model that rambles past the limit has given its answer, however bad.
                if reply.finish_reason != "length" or shown >= _CHARACTERS_PER_TOKEN * max_tokens:
                    self._room = limit if limit > max_tokens else 0
                    return self._completion(reply, tokens)
                too_few = limit
            limit = max(max_tokens, (too_few + too_many) // 2) if too_many else _THINKING_TOKENS
            if limit < 1.05 * too_few:
                raise UnavailableError(
                    f"{self._name} used all {too_few:,} tokens before it finished its answer; "
                    "lower its reasoning effort in the server, or give it a longer context."
                )

    def _completion(self, reply: _Reply, tokens: int) -> Completion:
        if reply.finish_reason == "content_filter":
            raise UnavailableError(f"The content filter at {self.base_url} blocked the reply.")
        if not after_thought(reply.text).strip():
            raise UnavailableError(f"{self.base_url} sent a reply with no answer in it; run again.")
        return Completion(reply.text, tokens)

    def _ask(self, chat: Chat, max_tokens: int, fields: dict[str, Any], logprobs: bool = False) -> _Reply:
        dialect, request = self._dialect, {"model": self.model, "messages": messages(chat), **fields}
        while True:
            try:
                reply = self._connection.complete(request | dialect.fields(max_tokens, logprobs))
                break
            except RequestRefused as refusal:
                if _LIMIT_REACHED.search(refusal.reason):  # OpenAI's way to say that thought took every token
                    return _Reply()
                if not (adapted := dialect.after_refusal(refusal.reason)):
                    raise
                dialect = adapted
        self._dialect = dialect
        try:
            return _Reply.from_json(reply)
        except (ValueError, LookupError, TypeError, AttributeError, OverflowError):
            raise UnavailableError(f"{self.base_url} sent a reply that is not a chat completion.") from None

    @property
    def _name(self) -> str:
        return printable(self.model or "The model")
