"""Time one puzzle's 240 three-shot questions: the packed pass at 8 and 16 bits, and llama-server.

    settings=$(.ci/llama-server --release HuggingFaceTB/SmolLM2-1.7B-Instruct) && eval "$settings"
    python benchmarks/lm_speed.py PUZZLES.json

Each contender gets the same tokens and threads, and is timed on its first pass after loading, with no
prefix cached. The server runs both bfloat16 and Q8_0 weights.
"""

import argparse
import os
import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import httpx
import numpy as np
import psutil
import torch

from oneaway.lm.loading import load_model
from oneaway.lm.local import LocalBackend
from oneaway.lm.logprobs import read_verdict
from oneaway.puzzle.readers import read_puzzles
from oneaway.solvers.pairwise import PairwiseSolver

# The fastest of those tried, which had 1, 8 or 16 slots, with and without flash attention.
SERVER_SETTING = "16 -cram 0 -fa off"


class Timing(NamedTuple):
    loading: float
    wall: float
    cpu: float  # on one thread, the fair figure if other programs are running
    tokens: int
    yes: np.ndarray


def clocks(pid=None):
    return np.array([time.perf_counter(), sum(psutil.Process(pid).cpu_times()[:2])])


def run_packed(model, bits, chats):
    started = time.perf_counter()
    backend = LocalBackend(*load_model(model, bits), model)
    loaded = clocks()
    verdicts = {index: verdict for step in backend.judge(chats) for index, verdict in step.items()}
    seconds = clocks() - loaded
    yes = np.exp([verdicts[index].log_probability for index in range(len(chats))])
    return Timing(loaded[0] - started, *seconds, backend.packed.tokens_computed, yes), backend.encode(chats)


@contextmanager
def llama_server(*arguments):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [os.environ["ONEAWAY_TEST_LLAMA_SERVER"], "--host", "127.0.0.1", "--port", port, *arguments]
    server = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        with httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=3600, trust_env=False) as client:
            while server.poll() is None:
                with suppress(httpx.TransportError):
                    if client.get("/health").is_success:
                        break
                time.sleep(0.1)
            yield client, server.pid
    finally:
        server.kill()
        server.wait()


def run_server(gguf, setting, threads, sequences):
    """The kindest use of its cache: the shared prefix is copied to every slot, and prompts come sorted."""
    slots, *flags = setting.split()
    slots, order = int(slots), sorted(range(len(sequences)), key=sequences.__getitem__)
    shared = os.path.commonprefix(sequences)  # noqa: RUF071
    yes, computed = np.zeros(len(sequences)), [len(shared)]

    def work(slot, indices):
        for index in indices:
            request = {"prompt": sequences[index], "n_predict": 1, "n_probs": 20, "temperature": 0}
            reply = client.post("/completion", json=request | {"cache_prompt": True, "id_slot": slot}).json()
            listed = [
                (e["token"], e["logprob"]) for e in reply["completion_probabilities"][0]["top_logprobs"]
            ]
            yes[index] = np.exp(read_verdict(listed, 0).log_probability)
            computed.append(reply["timings"]["prompt_n"])

    started = time.perf_counter()
    flags += ["-m", gguf, "-t", threads, "-np", slots, "-c", 256 * slots]
    with TemporaryDirectory() as folder, llama_server(*flags, "--slot-save-path", folder) as (client, pid):
        loaded = clocks(pid)
        client.post("/completion", json={"prompt": shared, "n_predict": 0, "id_slot": 0}).raise_for_status()
        for slot in range(slots):
            action = {"action": "restore" if slot else "save"}
            client.post(f"/slots/{slot}", params=action, json={"filename": "prefix"}).raise_for_status()
        with ThreadPoolExecutor(slots) as pool:
            list(pool.map(work, range(slots), np.array_split(order, slots)))
        return Timing(loaded[0] - started, *(clocks(pid) - loaded), sum(computed), yes)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("puzzles", type=Path, help="a puzzle file; its last puzzle is used")
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-1.7B-Instruct")
    parser.add_argument("--threads", type=int, default=torch.get_num_threads())
    parser.add_argument("--settings", nargs="+", default=[SERVER_SETTING], help='each is "SLOTS FLAGS..."')
    arguments = parser.parse_args()
    torch.set_num_threads(arguments.threads)

    board = read_puzzles(arguments.puzzles).puzzles[-1].board().sorted()
    chats = PairwiseSolver(model=arguments.model).judge(board).chats(list(combinations(range(len(board)), 2)))
    eight, sequences = run_packed(arguments.model, 8, chats)
    sixteen, _ = run_packed(arguments.model, 16, chats)
    print(f"{len(chats)} prompts of {sum(map(len, sequences))} tokens in all, on {arguments.threads} threads")

    def show(name, timing):
        gap = np.abs(timing.yes - sixteen.yes).mean()
        print(
            f"{name:<44}{timing.wall:6.1f} s ({timing.wall / eight.wall:.2f}x)"
            f"{timing.cpu:6.1f} s CPU ({timing.cpu / eight.cpu:.2f}x){timing.loading:6.1f} s to load"
            f"{timing.tokens:6} tokens computed   P(yes) {gap:.3f} from 16 bits",
            flush=True,
        )

    show("packed, 8 bits", eight)
    show("packed, 16 bits", sixteen)
    if not (gguf := os.environ.get("ONEAWAY_TEST_GGUF")):
        return print("llama-server is not set up; see --help.")
    for setting in arguments.settings:
        for weights in ("bf16", "q8_0"):
            file = gguf.replace("bf16.gguf", f"{weights}.gguf")
            show(
                f"llama-server {weights}, -np {setting}",
                run_server(file, setting, arguments.threads, sequences),
            )


if __name__ == "__main__":
    main()
