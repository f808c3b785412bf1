"""SmolLM2-135M-Instruct, in this process and behind a real llama-server (see .ci/llama-server)."""

import json
import math
import os
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from itertools import combinations

import httpx
import numpy as np
import pytest

import oneaway
from oneaway.errors import UnavailableError
from oneaway.lm import connection
from oneaway.lm.model import LocalModel, ServedModel
from oneaway.puzzle.board import Board
from oneaway.solvers.ask import AskSolver
from oneaway.solvers.pairwise import PairwiseSolver

pytestmark = pytest.mark.slow
CARDS = ["OAK", "ELM", "MAPLE", "BIRCH", "MONDAY", "TUESDAY", "FRIDAY", "SUNDAY"]


@pytest.fixture(scope="module")
def chats():
    judge = PairwiseSolver().judge(Board(CARDS))
    return judge.chats(list(combinations([0, 2, 5], 2)))


def probabilities(verdicts):
    return [math.exp(verdict.log_probability) for verdict in verdicts]


@contextmanager
def llama_server():
    binary, gguf = map(os.environ.get, ("ONEAWAY_TEST_LLAMA_SERVER", "ONEAWAY_TEST_GGUF"))
    if not binary or not gguf:
        pytest.skip('llama-server is not set up: run eval "$(.ci/llama-server)"')
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [binary, "-m", gguf, "--host", "127.0.0.1", "--port", str(port), "-t", "1", "-np", "1"]
    with subprocess.Popen(
        [*command, "-c", "2048"], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as run:
        try:
            deadline = time.monotonic() + 120
            while True:
                assert run.poll() is None and time.monotonic() < deadline, "llama-server did not start"
                with suppress(httpx.TransportError):
                    if httpx.get(f"http://127.0.0.1:{port}/health", trust_env=False).is_success:
                        break
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}/v1", run
        finally:
            run.kill()


@pytest.fixture(scope="module")
def url():
    with llama_server() as (address, _):
        yield address


def test_packed_probabilities_match_the_plain_pass_in_float32(small_model, chats, one_by_one):
    model = LocalModel(small_model, 32)
    backend = model.backend()
    words = [backend.tokenizer.decode([token]).strip().lower() for token in range(len(backend.tokenizer))]
    plain = one_by_one(backend.model, backend.encode(chats)).softmax(dim=1)
    yes, no = (plain[:, [n for n, word in enumerate(words) if word == w]].sum(dim=1) for w in ("yes", "no"))
    assert probabilities(model.judge(chats)) == pytest.approx((yes / (yes + no)).tolist(), abs=1e-4)


def test_the_server_agrees_with_the_local_model(small_model, chats, url):
    local, remote = LocalModel(small_model, 32).judge(chats), ServedModel(url, None, 4, 120).judge(chats)
    assert probabilities(remote) == pytest.approx(probabilities(local), abs=0.03)
    assert [verdict.tokens for verdict in remote] == [verdict.tokens for verdict in local]
    chat = ("What is the capital of France?",)
    assert "Paris" in ServedModel(url, None, 4, 120).write(chat, 12).text
    assert "Paris" in LocalModel(small_model, 32).write(chat, 12).text


def test_solve_through_the_server(cli, url):
    code, out, _ = cli("solve", *CARDS, "--solver", "pairwise", "--base-url", url, "--json")
    assert code == 0
    first, second = json.loads(out)["groups"]
    assert sorted(first["words"] + second["words"]) == sorted(CARDS)
    assert first["probability"] is None


def test_a_killed_server_loses_no_finished_judgement(chats, monkeypatch):
    monkeypatch.setattr(connection, "RETRIES", 0)
    with llama_server() as (address, process):
        model = ServedModel(address, None, 1, 120)
        backend, finished = model.backend(), []
        ask = backend._verdict

        def ask_then_kill(chat):
            finished.append(ask(chat))
            if len(finished) == 3:
                process.kill()
                process.wait()
            return finished[-1]

        monkeypatch.setattr(backend, "_verdict", ask_then_kill)
        with pytest.raises(UnavailableError, match="Cannot reach"):
            model.judge(chats)
    assert probabilities(ServedModel(address, None, 1, 120).judge(chats[:3])) == probabilities(finished)


@pytest.mark.parametrize("solver", ["pairwise", "hybrid"])
def test_solve_from_python(small_model, solver):
    first, second = oneaway.solve(CARDS, solver, one_away=[CARDS[:4]], model=small_model, shots=1).groups
    assert sorted(first.words + second.words) == sorted(CARDS)
    assert len(set(first.words) & set(CARDS[:4])) in (1, 3)


def test_eval_reports_the_models_measures(cli, small_model):
    common = ["eval", "samples", "--sample", 1, "--no-play", "--json", "--model", small_model, "--shots", 1]
    pairwise = json.loads(cli(*common, "--solver", "pairwise").out)
    assert 0.5 < pairwise["yes_no_mass"]["mean"] <= 1
    assert min(pairwise[name]["mean"] for name in ("pair_auc", "order_gap", "tokens", "seconds")) > 0
    assert pairwise["calibration_error"] is None


def test_only_constrained_decoding_gets_a_partition_out_of_this_model(cli, small_model):
    command = [
        "eval",
        "samples",
        "--sample",
        1,
        "--no-play",
        "--json",
        "--solver",
        "generative",
        "--shots",
        1,
    ]
    for decoding, invalid in (("constrained", 0), ("free", 1)):
        summary = json.loads(cli(*command, "--model", small_model, "--decoding", decoding).out)
        assert summary["invalid"]["mean"] == invalid


def test_the_server_keeps_to_the_schema(url):
    cards = [card.lower() for card in CARDS]
    completion = ServedModel(url, None, 1, 120).write_partition((f"Sort {cards} as JSON.",), cards, 300)
    groups = [group["words"] for group in json.loads(completion.text)["groups"]]
    assert completion.constrained
    assert [len(words) for words in groups] == [4, 4]
    assert set().union(*groups) <= set(cards)


def test_eight_bits_stay_near_sixteen(small_model):
    chats = PairwiseSolver().judge(Board(CARDS)).chats(list(combinations(range(8), 2)))
    eight, sixteen = (probabilities(LocalModel(small_model, bits).judge(chats)) for bits in (8, 16))
    assert 0 < np.abs(np.subtract(eight, sixteen)).mean() < 0.04


@pytest.mark.slow
def test_ask_gets_a_real_servers_descriptions_of_unknown_cards():
    cards = ["oak", "elm", "birch", "maple", "violin", "cello", "flute", "electric nose harp"]
    with llama_server() as (address, _):
        solver = AskSolver(base_url=address)
        reply = solver.describe(["electric nose harp"])
        solution = solver.solve(Board(cards))
    assert list(reply) == ["electricnoseharp"]
    assert sorted(cards[:4]) in [group.words for group in solution.groups]
