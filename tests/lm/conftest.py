import json
import math
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

SMALL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture(autouse=True)
def no_real_key(monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)


@pytest.fixture(scope="session")
def small_model():
    return SMALL_MODEL


@pytest.fixture(scope="session")
def tiny_model():
    """Makes a two-layer model of any architecture, with random weights large enough to matter."""
    import torch
    from transformers import AutoConfig, AutoModelForCausalLM

    def make(architecture, **changes):
        sizes = {
            "vocab_size": 32,
            "hidden_size": 64,
            "intermediate_size": 64,
            "num_hidden_layers": 2,
            "num_attention_heads": 4,
            "num_key_value_heads": 2,
            "head_dim": 16,
            "initializer_range": 0.2,
            "pad_token_id": 0,
            "bos_token_id": 0,
            "eos_token_id": 0,
        }
        if architecture == "qwen3_moe":
            sizes |= {"num_experts": 4, "num_experts_per_tok": 2, "moe_intermediate_size": 16}
        torch.manual_seed(0)
        return AutoModelForCausalLM.from_config(AutoConfig.for_model(architecture, **sizes | changes)).eval()

    return make


@pytest.fixture(scope="session")
def one_by_one():
    """The reference: the ordinary forward pass on each sequence alone."""
    import torch

    @torch.inference_mode()
    def logits(model, sequences):
        return torch.stack([model(torch.tensor([tokens])).logits[0, -1] for tokens in sequences])

    return logits


class ScriptedServer(ThreadingHTTPServer):
    """An OpenAI-style server on loopback, for replies that a healthy real one never sends.

    `script(request)` gives a reply, a (status, message) refusal, or None to drop the connection.
    """

    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.models = [{"id": "scripted"}]
        self.requests, self.keys = [], []
        self.script = lambda request: self.listing(yes=0.6, no=0.2)

    @staticmethod
    def reply(text="yes", logprobs=None, finish_reason="stop", **message):
        choice = {
            "message": {"content": text, **message},
            "logprobs": logprobs,
            "finish_reason": finish_reason,
        }
        return {"choices": [choice], "usage": {"total_tokens": 10}}

    @classmethod
    def listing(cls, *entries, **probabilities):
        """A one-token reply that lists these (token, probability) pairs; a negative figure is a logprob."""
        entries = [*entries, *probabilities.items()]
        top = [{"token": token, "logprob": p if p < 0 else math.log(p)} for token, p in entries]
        return cls.reply(top[0]["token"], {"content": [{**top[0], "top_logprobs": top}]})

    def handle_error(self, request, client_address):
        """A client that has timed out is no error of the server's."""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.keys.append(self.headers["Authorization"])
        self._send({"data": self.server.models} if self.server.models else (503, "Loading model"))

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        self.server.keys.append(self.headers["Authorization"])
        if (reply := self.server.script(request)) is not None:
            self._send(reply)

    def _send(self, reply):
        status, body = (
            (reply[0], {"error": {"message": reply[1]}}) if isinstance(reply, tuple) else (200, reply)
        )
        content = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(content)))
        self.send_header("Retry-After-Ms", "1")
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server():
    with ScriptedServer() as running:
        threading.Thread(target=running.serve_forever, args=[0.01], daemon=True).start()
        yield running
        running.shutdown()
