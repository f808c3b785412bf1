"""A language model as solvers see it: named by its settings, cached, and loaded only on a cache miss."""

import json
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from functools import cached_property
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from oneaway.cache import CacheTable
from oneaway.errors import InputError, UnavailableError
from oneaway.files import digest
from oneaway.lm.base import Backend, Chat, Completion, Schema, Verdict, api_root
from oneaway.lm.catalog import bits_settings, model_label, model_revision

if TYPE_CHECKING:
    from oneaway.lm.endpoint import EndpointBackend

Settings = dict[str, str | int | float | None]


def require_extra(*modules: str, extra: str = "lm") -> None:
    for module in modules:
        if find_spec(module) is None:
            raise UnavailableError(
                f'This needs {module}: run `pip install ".[{extra}]"` in the oneaway checkout.'
            )


class LanguageModel(ABC):
    def __init__(self) -> None:
        self._cache = CacheTable("judgements/replies-1.sqlite", "replies")

    @abstractmethod
    def settings(self) -> Settings:
        """Everything about the model that can change a reply."""

    def writing_settings(self) -> Settings:
        """What else can change a written reply."""
        return {}

    @abstractmethod
    def backend(self) -> Backend: ...

    def judge(self, chats: Sequence[Chat]) -> list[Verdict]:
        model = digest(self.settings(), 32)
        keys = [digest([model, chat], 32) for chat in chats]
        known = self._cache.get(keys, lambda text: Verdict(**json.loads(text)))
        if missing := [(key, chat) for key, chat in zip(keys, chats, strict=True) if key not in known]:
            backend, since = self.backend(), time.perf_counter()
            for verdicts in backend.judge([chat for _, chat in missing]):
                now = time.perf_counter()
                each, since = (now - since) / len(verdicts), now
                fresh = {missing[i][0]: replace(verdict, seconds=each) for i, verdict in verdicts.items()}
                self._cache.put({key: json.dumps(asdict(verdict)) for key, verdict in fresh.items()})
                known |= fresh
        return [known[key] for key in keys]

    def write(self, chat: Chat, max_tokens: int, schema: Schema | None = None) -> Completion:
        """The greedy reply, held to the JSON schema at an endpoint that takes one."""
        request = [chat, max_tokens, *filter(None, [schema])]
        return self._written(request, lambda backend: backend.write(chat, max_tokens, schema))

    def write_partition(self, chat: Chat, cards: Sequence[str], max_tokens: int) -> Completion:
        """The greedy reply, held to a partition of the cards."""
        request = [chat, max_tokens, "partition", cards]
        return self._written(request, lambda backend: backend.write_partition(chat, cards, max_tokens))

    def _written(self, request: list[Any], write: Callable[[Backend], Completion]) -> Completion:
        key = digest([digest(self.settings() | self.writing_settings(), 32), *request], 32)
        if known := self._cache.get([key], lambda text: Completion(**json.loads(text))):
            return known[key]
        backend, since = self.backend(), time.perf_counter()
        completion = replace(write(backend), seconds=time.perf_counter() - since)
        self._cache.put({key: json.dumps(asdict(completion))})
        return completion


class LocalModel(LanguageModel):
    """A hub name or a folder, run by transformers."""

    def __init__(self, name: str, bits: int) -> None:
        super().__init__()
        self.name, self.bits = name, bits
        self._revision: str | None = None

    def settings(self) -> Settings:
        require_extra("huggingface_hub")
        self._revision = self._revision or model_revision(self.name)
        return {"model": model_label(self.name), "revision": self._revision, **bits_settings(self.bits)}

    def backend(self) -> Backend:
        require_extra("torch", "transformers", "accelerate", *["bitsandbytes"] * (self.bits == 4))
        from oneaway.lm.local import shared_backend

        return shared_backend(self.name, self.bits, self._revision or model_revision(self.name))


class ServedModel(LanguageModel):
    """A model at an OpenAI-compatible endpoint."""

    def __init__(self, base_url: str, name: str | None, concurrency: int, timeout: float) -> None:
        super().__init__()
        self.base_url, self.name = api_root(base_url), name
        self.concurrency, self.timeout = concurrency, timeout
        self._listing_key = digest([self.base_url, name], 32)
        self._confirmed: tuple[str, str | None] | None = None

    @cached_property
    def _endpoint(self) -> "EndpointBackend":
        from oneaway.lm.endpoint import EndpointBackend

        return EndpointBackend(self.base_url, self.name, self.concurrency, self.timeout)

    def _identify(self) -> tuple[str, str | None]:
        try:
            served = self._endpoint.identify()
        except InputError:
            if self.name is None:
                raise
            served = self.name, None  # not every server lists its models
        self._cache.put({self._listing_key: json.dumps(served)})
        self._confirmed = served
        return served

    @cached_property
    def _served(self) -> tuple[str, str | None]:
        """The model's name and revision. While the server is down, those that it gave last time."""
        try:
            return self._identify()
        except UnavailableError:
            for name, revision in self._cache.get([self._listing_key], json.loads).values():
                return name, revision
            raise

    def settings(self) -> Settings:
        return {"model": self._served[0], "revision": self._served[1], "base_url": self.base_url}

    def writing_settings(self) -> Settings:
        # Version 1 took a server's failures for answers, so nothing that it kept can be trusted.
        return {"writing_version": 2}

    def backend(self) -> Backend:
        if self._served != (self._confirmed or self._identify()):
            raise UnavailableError(f"{self.base_url} has come back with another model; run again.")
        self._endpoint.model = self._served[0]
        return self._endpoint
