"""Requests to an OpenAI-compatible server: who gets the key, what is tried again, and what errors say."""

import os
import random
import time
from contextlib import suppress
from typing import Any

import httpx

from oneaway.errors import InputError, UnavailableError
from oneaway.files import parse_json
from oneaway.lm.base import api_root
from oneaway.puzzle.board import printable

OPENAI_URL = "https://api.openai.com/v1"
RETRIES = 6
_FIRST_WAIT, _LONGEST_WAIT, _LONGEST_WAIT_ASKED = 0.5, 8, 60  # seconds
_BUSY = (408, 409, 429)
_FAILED_FINISHES = ("error", "abort", "insufficient_system_resource")


class RequestRefused(InputError):
    """The server turned down what was asked, and may accept it in another form."""

    def __init__(self, message: str, reason: str) -> None:
        super().__init__(message)
        self.reason = reason.lower()


class _TemporaryError(UnavailableError):
    def __init__(self, message: str, wait: float | None = None) -> None:
        super().__init__(message)
        self.wait = wait


def may_get_key(base_url: str) -> bool:
    """The key is for one address: `$OPENAI_BASE_URL`, or else OpenAI's. A study's file can name any other."""
    try:
        given = httpx.URL(api_root(base_url))
        home = httpx.URL(api_root(os.environ.get("OPENAI_BASE_URL", "")) or OPENAI_URL)
    except httpx.InvalidURL:
        return False
    same_server = (given.scheme, given.host, given.port) == (home.scheme, home.host, home.port)
    return same_server and f"{given.path}/".startswith(f"{home.path.rstrip('/')}/") and ".." not in given.path


class Connection:
    """Safe to use from several threads."""

    def __init__(self, base_url: str, timeout: float) -> None:
        self.base_url = base_url
        self._key = os.environ.get("OPENAI_API_KEY", "").strip() if may_get_key(base_url) else ""
        if not (self._key.isascii() and self._key.isprintable()):
            raise InputError("OPENAI_API_KEY has characters that cannot be part of a key.")
        self._client = httpx.Client(
            headers={"Authorization": f"Bearer {self._key}"} if self._key else {},
            timeout=timeout,
            limits=httpx.Limits(max_connections=None, max_keepalive_connections=None),
        )

    def models(self) -> Any:
        return self._request("GET", "models", min(1, RETRIES), timeout=10)

    def complete(self, request: dict[str, Any]) -> Any:
        return self._request("POST", "chat/completions", RETRIES, json=request)

    def _request(self, method: str, path: str, retries: int, **settings: Any) -> Any:
        """The reply's JSON, or None if it is not JSON."""
        for attempt in range(retries):
            try:
                return self._request_once(method, path, **settings)
            except _TemporaryError as error:
                backoff = min(_FIRST_WAIT * 2**attempt, _LONGEST_WAIT) * random.uniform(0.75, 1)
                time.sleep(backoff if error.wait is None else error.wait)
        return self._request_once(method, path, **settings)

    def _request_once(self, method: str, path: str, **settings: Any) -> Any:
        try:
            response = self._client.request(method, f"{self.base_url}/{path}", **settings)
        except httpx.InvalidURL:
            raise InputError(f"{self.base_url} is not a web address.") from None
        except httpx.TimeoutException:
            raise _TemporaryError(
                f"{self.base_url} did not answer in time; try a longer --timeout."
            ) from None
        except httpx.HTTPError:
            raise _TemporaryError(f"Cannot reach {self.base_url}; run again when the server is up.") from None
        reply = None
        with suppress(InputError):
            reply = parse_json(response.text)
        error = _error_in(reply)
        if not response.is_success:
            raise self._explained(response, response.status_code, error or reply or response.text)
        if error:  # a gateway has sent its 200 by the time that the model fails
            code = error.get("code") if isinstance(error, dict) else None
            raise self._explained(response, code if isinstance(code, int) and code >= 400 else None, error)
        return reply

    def _explained(self, response: httpx.Response, status: int | None, error: Any) -> Exception:
        url = self.base_url
        said = str(error.get("message", error) if isinstance(error, dict) else error)
        said = printable(said.replace(self._key, "…") if self._key else said)[:300].rstrip(".")
        if status == 402 or "insufficient_quota" in str(error):
            return UnavailableError(f"The credit at {url} is used up: {said}.")
        if status == 401 and self._key:
            return InputError(f"{url} did not accept the key in OPENAI_API_KEY.")
        if status == 401 or (status == 403 and not self._key):
            also = "" if may_get_key(url) else f", and set OPENAI_BASE_URL={url} so that it is sent there"
            return InputError(f"{url} wants a key ({status}: {said}). Put it in OPENAI_API_KEY{also}.")
        if status == 429:
            said += " (a rate limit; try a lower --concurrency)"
        elif status == 404 and not url.endswith("/v1"):
            said += " (most servers' addresses end in /v1)"
        elif response.has_redirect_location:
            said = f"it has moved to {printable(response.headers['location'])}"
        message = f"{url} answered {status or 'with an error'}: {said}."
        if status in (400, 413, 422, 501) or (status == 500 and "response_format" in said):
            return RequestRefused(message, said)
        if status is None or status in _BUSY or status >= 500:
            return _TemporaryError(message, _wait_asked(response.headers))
        return InputError(message)


def _error_in(reply: Any) -> Any:
    """The error that a reply reports, at its top or in its choice."""
    if not isinstance(reply, dict):
        return None
    with suppress(LookupError, TypeError, AttributeError):
        choice = reply["choices"][0]
        if choice.get("error") or choice.get("finish_reason") in _FAILED_FINISHES:
            return choice.get("error") or reply.get("error") or "the model failed partway through its reply"
    return reply.get("error")


def _wait_asked(headers: httpx.Headers) -> float | None:
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        with suppress(KeyError, ValueError):
            if (seconds := float(headers[name]) * unit) >= 0:
                return min(seconds, _LONGEST_WAIT_ASKED)
    return None
