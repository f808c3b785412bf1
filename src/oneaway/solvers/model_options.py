"""The options that choose a language model."""

from urllib.parse import urlsplit

from oneaway.errors import InputError
from oneaway.lm.model import LanguageModel, LocalModel, ServedModel
from oneaway.solvers.options import SolverOptions, option

DEFAULT_MODEL = "Qwen/Qwen2.5-1.5B-Instruct"


class ModelOptions(SolverOptions):
    model: str | None = option(
        None,
        f"A model's hub name or folder, or its name at --base-url. Chat default: {DEFAULT_MODEL}.",
        path=True,
        or_name=True,
    )


class LocalModelOptions(ModelOptions):
    bits: int = option(
        16, "Bits per weight of a local model.", choices=(4, 8, 16, 32), only_with={"base_url": None}
    )


class EndpointOptions(ModelOptions):
    base_url: str | None = option(None, "An OpenAI-compatible endpoint, such as http://localhost:8080/v1.")
    concurrency: int = option(8, "Requests in flight at --base-url.", within=(1, 256))
    timeout: float = option(120.0, "Seconds to wait for one reply from --base-url.", within=(1, 86_400))

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.base_url is not None:
            _check_url(self.base_url)

    def served_model(self) -> ServedModel:
        if self.base_url is None:
            raise InputError(f"The {self.solver} solver needs --base-url, such as http://localhost:8080/v1.")
        return ServedModel(self.base_url, self.model, self.concurrency, self.timeout)


class ChatModelOptions(EndpointOptions, LocalModelOptions):
    def language_model(self) -> LanguageModel:
        return self.served_model() if self.base_url else LocalModel(self.model or DEFAULT_MODEL, self.bits)


def _check_url(url: str) -> None:
    """Never repeats the URL, which may hold a password."""
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        usable = False
    if not usable or not url.isprintable():
        raise InputError("The option base_url must be a web address such as http://localhost:8080/v1.")
    if parts.username or parts.password or parts.query:
        raise InputError(
            "The option base_url cannot hold a password or query. "
            "Put the key in OPENAI_API_KEY, and the address in OPENAI_BASE_URL too."
        )
