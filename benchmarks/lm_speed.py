"""Time one puzzle's 240 three-shot questions: the packed pass, padded `generate` batches and llama-server.

    python benchmarks/lm_speed.py PUZZLES.json --llama-server BINARY --gguf MODEL-bf16.gguf

Build the server for this CPU (`.ci/llama-server --release MODEL` prints both paths). Every contender gets
the same tokens, threads and 16-bit weights, is loaded before its clock starts, and has no prefix cached.
"""

import argparse
import os
import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import combinations
from tempfile import TemporaryDirectory

import httpx
import numpy as np
import psutil
import torch
from transformers import AutoModelForCausalLM

from oneaway.lm.logprobs import read_verdict
from oneaway.lm.packed import PackedForward
from oneaway.lm.prefix_tree import PrefixTree
from oneaway.puzzle.readers import read_puzzles
from oneaway.solvers.pairwise import PairwiseSolver

SERVER_SETTINGS = ["1 -cram 0", "8 -cram 0", "16 -cram 0", "16 -cram 0 -fa off"]


class Clock:
    """Wall and CPU seconds. On one thread, CPU seconds are the fair figure if other programs are running."""

    def __init__(self, pid=None):
        self.process = psutil.Process(pid)

    def _now(self):
        return np.array([time.perf_counter(), sum(self.process.cpu_times()[:2])])

    def __enter__(self):
        self.started = self._now()
        return self

    def __exit__(self, *error):
        self.seconds = self._now() - self.started


def yes_probabilities(logits, backend):
    yes, no = (logits.float()[:, word].logsumexp(dim=1) for word in (backend.yes, backend.no))
    return torch.sigmoid(yes - no).numpy()


def run_packed(backend, chats):
    backend.packed.forget()
    with Clock() as clock:
        verdicts = {index: verdict for step in backend.judge(chats) for index, verdict in step.items()}
    return clock.seconds, np.exp([verdicts[index].log_probability for index in range(len(chats))])


def run_generate(model, backend, sequences, batch_size):
    found = []
    with Clock() as clock:
        for start in range(0, len(sequences), batch_size):
            batch = {"input_ids": sequences[start : start + batch_size]}
            output = model.generate(
                **backend.tokenizer.pad(batch, padding_side="left", return_tensors="pt").to(model.device),
                max_new_tokens=1,
                do_sample=False,
                output_logits=True,
                return_dict_in_generate=True,
            )
            found.extend(yes_probabilities(output.logits[0].cpu(), backend))
    return clock.seconds, np.array(found)


@contextmanager
def llama_server(arguments, slots, flags):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [arguments.llama_server, "-m", arguments.gguf, "--host", "127.0.0.1", "--port", port]
    command += ["-t", arguments.threads, "-np", slots, "-c", 256 * slots, *flags]
    server = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        with httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=3600, trust_env=False) as client:
            while server.poll() is None:
                try:
                    if client.get("/health").is_success:
                        break
                except httpx.TransportError:
                    pass
                time.sleep(0.2)
            yield client, server.pid
    finally:
        server.kill()
        server.wait()


def run_server(arguments, setting, sequences):
    """The kindest use of its cache: the shared prefix is copied to every slot, and prompts come sorted."""
    slots, *flags = setting.split()
    order = sorted(range(len(sequences)), key=sequences.__getitem__)
    shared = os.path.commonprefix(sequences)  # noqa: RUF071
    found, computed = np.zeros(len(sequences)), [len(shared)]

    def ask(index, slot):
        request = {"prompt": sequences[index], "n_predict": 1, "n_probs": 20, "temperature": 0}
        reply = client.post("/completion", json=request | {"cache_prompt": True, "id_slot": slot}).json()
        listed = [(e["token"], e["logprob"]) for e in reply["completion_probabilities"][0]["top_logprobs"]]
        found[index] = np.exp(read_verdict(listed, 0).log_probability)
        computed.append(reply["timings"]["prompt_n"])

    def work(slot, indices):
        for index in indices:
            ask(index, slot)

    def one_pass():
        computed[:] = [len(shared)]
        for slot in range(int(slots)):
            client.post(f"/slots/{slot}", params={"action": "erase"}).raise_for_status()
        with Clock(pid) as clock, ThreadPoolExecutor(int(slots)) as pool:
            client.post(
                "/completion", json={"prompt": shared, "n_predict": 0, "id_slot": 0}
            ).raise_for_status()
            for slot in range(int(slots)):
                action = {"action": "restore" if slot else "save"}
                client.post(f"/slots/{slot}", params=action, json={"filename": "prefix"}).raise_for_status()
            list(pool.map(work, range(int(slots)), np.array_split(order, int(slots))))
        return clock.seconds, found, sum(computed)

    with (
        TemporaryDirectory() as folder,
        llama_server(arguments, int(slots), [*flags, "--slot-save-path", folder]) as (client, pid),
    ):
        return fastest(one_pass, arguments.passes)


def fastest(one_pass, passes):
    """A first pass also pays for touching fresh memory."""
    return min((one_pass() for _ in range(passes)), key=lambda result: result[0][0])


def float32_error(arguments, backend, sequences):
    """The largest gap in P(yes) between the packed pass and one prompt at a time, both in float32."""
    model = AutoModelForCausalLM.from_pretrained(arguments.model, dtype=torch.float32)
    packed = yes_probabilities(PackedForward(model).logits(sequences), backend)
    checked = spread(len(sequences), arguments.checked)
    with torch.inference_mode():
        logits = [model(torch.tensor([sequences[index]]), logits_to_keep=1).logits[0] for index in checked]
    return np.abs(packed[checked] - yes_probabilities(torch.cat(logits), backend)).max(), len(checked)


def spread(total, count):
    return np.linspace(0, total - 1, min(count, total)).astype(int)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("puzzles", help="a puzzle file; its last puzzle is used")
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-1.7B-Instruct")
    parser.add_argument("--threads", type=int, default=torch.get_num_threads())
    parser.add_argument(
        "--padded", type=int, default=240, help="prompts timed in padded batches, then scaled"
    )
    parser.add_argument("--passes", type=int, default=2, help="of the packed pass and the server")
    parser.add_argument("--batch-size", type=int, default=8)
    parser.add_argument("--checked", type=int, default=240, help="prompts compared in float32")
    parser.add_argument("--llama-server")
    parser.add_argument("--gguf")
    parser.add_argument("--settings", nargs="+", default=SERVER_SETTINGS, help='each is "SLOTS FLAGS..."')
    arguments = parser.parse_args()
    torch.set_num_threads(arguments.threads)

    solver = PairwiseSolver(model=arguments.model)
    board = read_puzzles(arguments.puzzles).puzzles[-1].board().sorted()
    chats = solver.judge(board).chats(list(combinations(range(len(board)), 2)))
    backend = solver.model.backend()
    sequences = backend.encode(chats)
    print(f"{len(chats)} prompts, {sum(map(len, sequences))} tokens, {len(PrefixTree(sequences))} nodes")
    if arguments.checked:
        error, checked = float32_error(arguments, backend, sequences)
        print(f"float32: packed and plain differ by at most {error:.1e} on {checked} prompts")

    # Leaves the model as it is some boards into a run, with its weights in the CPU's layout.
    for token in range(30):
        backend.packed.hidden_states([[token]])
    ours, expected = fastest(lambda: run_packed(backend, chats), arguments.passes)

    def show(name, seconds, gaps):
        (wall, cpu), (by_wall, by_cpu) = seconds, seconds / ours
        print(
            f"{name:<58}{wall:7.1f} s wall ({by_wall:5.2f}x){cpu:7.1f} s CPU ({by_cpu:5.2f}x)"
            f"   mean gap in P(yes) {np.abs(gaps).mean():.3f}",
            flush=True,
        )

    show("packed", ours, 0)
    for setting in arguments.settings if arguments.llama_server else ():
        seconds, found, computed = run_server(arguments, setting, sequences)
        show(f"llama-server -np {setting} ({computed} tokens)", seconds, found - expected)
    if arguments.padded:
        stock = AutoModelForCausalLM.from_pretrained(arguments.model, dtype=backend.model.dtype)
        stock.to(backend.model.device)
        run_generate(stock, backend, [sequences[0][:4]], 1)  # pages the weights in
        timed = spread(len(sequences), arguments.padded)
        seconds, found = run_generate(stock, backend, [sequences[i] for i in timed], arguments.batch_size)
        scaled = seconds * len(sequences) / len(timed)
        show(f"padded generate, scaled from {len(timed)} prompts", scaled, found - expected[timed])


if __name__ == "__main__":
    main()
