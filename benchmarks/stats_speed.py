"""Time `oneaway compare` against the bare arithmetic, sacreBLEU and scipy, and on oversized tables.

python benchmarks/stats_speed.py [product] [table] [bleu] [f1] [limits] [--ted FOLDER]

Both sides of a ratio take turns in one process, and the best of each one's turns counts. CPU seconds are
given too, as they change less on a busy machine.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from oneaway.stats import compare

RESAMPLES = 9_999
random = np.random.default_rng(0)


def race(title, ours, theirs, name, turns=5, scale=1):
    """`scale` is how many times its timed work the other side would have to do."""
    timings = [[], []]
    for _ in range(turns):
        for side, work in zip(timings, (ours, theirs), strict=True):
            start = time.perf_counter(), time.process_time()
            work()
            side.append((time.perf_counter() - start[0], time.process_time() - start[1]))
    (wall, cpu), (other_wall, other_cpu) = np.min(timings, axis=1) * [[1], [scale]]
    print(
        f"{title}: {wall:.2f} s ({cpu:.2f} CPU); {name}: {other_wall:.2f} s ({other_cpu:.2f} CPU); "
        f"ours takes {wall / other_wall:.3g}x as long ({cpu / other_cpu:.3g}x in CPU)",
        flush=True,
    )


def scores(models, items):
    return random.normal(size=(items, 1)) + random.normal(size=(items, models)) + np.linspace(0, 0.1, models)


def product(_):
    """Flipping every item of every pair takes random signs, one float32 product and a count for each pair."""
    table = pd.DataFrame(scores(50, 14_000)).add_prefix("m")
    values, (first, second) = np.ascontiguousarray(table.to_numpy(np.float32).T), np.triu_indices(50, 1)
    gaps = np.abs(values.sum(axis=1)[first] - values.sum(axis=1)[second])[:, None]

    def signs(items):
        return np.unpackbits(random.integers(256, size=(items, 1250), dtype=np.uint8), axis=1).astype(
            np.float32
        )

    def bare():
        halves = sum(block @ signs(block.shape[1]) for block in np.split(values, 56, axis=1))
        sums = values.sum(axis=1, keepdims=True) - 2 * halves
        return (np.abs(sums[first] - sums[second]) >= gaps).mean(axis=1)

    race("50 models x 14,000 items", lambda: compare(table), bare, "the product, with its signs and counts")
    drawn = signs(14_000)
    race("The same", lambda: compare(table), lambda: values @ drawn, "the product alone")


def table(_):
    tasks = np.sort(random.integers(57, size=14_000))
    for kind, values in (("0/1", (scores(10, 14_000) > 0) * 1.0), ("continuous", scores(10, 14_000))):
        wide = (
            pd.DataFrame(values)
            .add_prefix("m")
            .assign(task=[f"subject {task}" for task in tasks], item=range(14_000))
        )
        long = wide.melt(["task", "item"], var_name="model", value_name="score")
        race(
            f"10 models x 57 tasks, {kind} scores",
            lambda own=long: compare(own, by="task"),
            lambda own=long: compare(own),
            "pooled",
        )


def bleu(options):
    """Eleven systems that each take a random share of their sentences from each of two real ones."""
    from sacrebleu.metrics import BLEU
    from sacrebleu.significance import PairedTest

    if not options.ted:
        print("bleu: give --ted, a folder with compare-mt's ted.{ref,sys1,sys2}.detok.eng")
        return
    truth, one, other = (
        (options.ted / f"ted.{name}.detok.eng").read_text(encoding="utf-8").splitlines()
        for name in ("ref", "sys1", "sys2")
    )
    systems = {
        f"s{at}": np.where(random.random(len(truth)) < at / 10, one, other).tolist() for at in range(11)
    }
    race(
        "BLEU, 10 systems against a baseline",
        lambda: compare({"reference": truth, **systems}, label="reference", metric="bleu", baseline="s0"),
        lambda: PairedTest(
            list(systems.items()), {"BLEU": BLEU(references=[truth])}, None, "ar", RESAMPLES
        )(),
        "sacreBLEU's paired test",
        turns=1,
    )


def f1(_):
    """scipy would take minutes, so it does a hundredth of the resamples."""
    from scipy.stats import permutation_test
    from sklearn.metrics import f1_score

    truth = random.integers(2, size=100_000)
    a, b = (np.where(random.random(len(truth)) < 0.85, truth, 1 - truth) for _ in "ab")

    def gap(x, y):
        return f1_score(truth, x) - f1_score(truth, y)

    race(
        "F1 on 100,000 items",
        lambda: compare({"gold": truth, "a": a, "b": b}, label="gold", metric="f1"),
        lambda: permutation_test((a, b), gap, permutation_type="samples", n_resamples=100, batch=10, rng=0),
        "scipy with scikit-learn",
        turns=2,
        scale=RESAMPLES / 101,
    )


def limits(_):
    """Each is a whole process."""
    from openpyxl import Workbook

    with tempfile.TemporaryDirectory() as name:
        folder, book = Path(name), Workbook()
        pd.DataFrame({"model": range(500), "mean": random.random(500), "se": 0.01}).to_csv(
            folder / "500 summaries.csv", index=False
        )
        pd.DataFrame(random.random((10, 50_000))).add_prefix("m").to_csv(folder / "50,000 columns.csv")
        for row in [["dataset", "a", "b"], *([f"d{at}", *random.random(2)] for at in range(8))]:
            book.active.append(row)
        book.active["XFD1048576"] = "x"
        book.save(folder / "a cell in the far corner.xlsx")
        for path in sorted(folder.iterdir()):
            # A new process starts with its parent's peak memory, so a small one stands between.
            command = [sys.executable, "-c", MEASURE, sys.executable, "-m", "oneaway", "compare", path]
            print(f"{path.stem}: {subprocess.check_output(command, text=True)}", end="", flush=True)


MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
code = subprocess.run(sys.argv[1:], capture_output=True).returncode
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print({0: "answered", 2: "refused"}.get(code, "failed"), f"in {time.perf_counter() - start:.2f} s,",
      f"{used.ru_maxrss / (1e6 if sys.platform == 'darwin' else 1e3):.0f} MB")
"""

if __name__ == "__main__":
    parts = {part.__name__: part for part in (product, table, bleu, f1, limits)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", help=", ".join(parts))
    parser.add_argument("--ted", type=Path)
    arguments = parser.parse_args()
    for chosen in arguments.parts or parts:
        parts[chosen](arguments)
