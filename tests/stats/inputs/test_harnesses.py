import json
import math
import sys

import pytest
from pytest import approx

from oneaway.stats import StatsError, compare

if sys.version_info >= (3, 14):
    import zipfile
else:
    from backports.zstd import zipfile

TIME = "2026-01-02T03-04-05.678"


def means(result):
    return {model.name: (approx(model.mean), model.n) for model in result.models}


def lm_eval_run(folder, model, right):
    """A run on two tasks in which the first `right` of 8 documents pass the strict filter."""
    folder = folder / model.replace("/", "__")
    folder.mkdir()
    figures = {
        "alias": "x",
        "acc,strict": right / 8,
        "acc_stderr,strict": 0.1,
        "ppl,none": right,
        "ppl_stderr,none": 1,
    }
    results = {
        "results": {"sums": figures, "words": {"bleu,none": 3, "bleu_stderr,none": "N/A"}},
        "higher_is_better": {"sums": {"acc": True, "ppl": False}},
        "n-samples": {"sums": {"original": 999, "effective": 80}},
        "model_name": model,
    }
    (folder / f"results_{TIME}.json").write_text(json.dumps(results))
    for task in ("sums", "words"):
        rows = [
            {
                "doc_id": doc,
                "resps": [],
                "filter": kept,
                "metrics": ["acc"],
                "acc": doc < right or kept == "loose",
            }
            for kept in ("strict", "loose")
            for doc in sorted(range(8), reverse=right > 4)
        ]
        (folder / f"samples_{task}_{TIME}.jsonl").write_text("\n".join(map(json.dumps, rows)))


@pytest.fixture
def lm_eval(tmp_path):
    lm_eval_run(tmp_path, "org/big", 6)
    lm_eval_run(tmp_path, "org/small", 2)
    return lambda pattern: sorted(tmp_path.glob(f"*/{pattern}"))


def test_lm_eval_samples_keep_filters_and_tasks_apart(lm_eval):
    with pytest.raises(StatsError, match="'acc,strict' or 'acc,loose'"):
        compare(lm_eval("samples*"), metric="acc")
    result = compare(lm_eval("*"), metric="strict")
    assert means(result) == {"org/big": (0.75, 16), "org/small": (0.25, 16)}
    assert result.pairs[0].p_value == 2 / 2**8


def test_lm_eval_samples_of_different_tasks_are_not_paired(lm_eval):
    with pytest.raises(StatsError, match="No two models share"):
        compare([lm_eval("samples_sums*")[0], lm_eval("samples_words*")[1]], metric="strict")


def test_two_evaluations_of_one_model_stay_apart_across_tasks(lm_eval):
    for path in lm_eval("*")[:3]:
        path.with_name(path.name.replace("2026", "2027")).write_bytes(path.read_bytes())
    assert [model.n for model in compare(lm_eval("samples*"), metric="strict").models] == [16] * 3


def test_lm_eval_results(lm_eval):
    assert means(compare(lm_eval("results*"), metric="acc")) == {
        "org/big": (0.75, 80),
        "org/small": (0.25, 80),
    }
    assert compare(lm_eval("results*"), metric="sums/ppl,none").pairs[0].winner == "org/small"
    with pytest.raises(StatsError, match="only one score of bleu"):
        compare(lm_eval("results*"), metric="bleu")


def inspect_log(model, grades):
    samples = [
        {"id": f"s{i}", "epoch": epoch, "scores": {"judge": {"value": grade}} if grade != "!" else None}
        for epoch, row in enumerate(grades, 1)
        for i, grade in enumerate(row)
    ]
    return {"status": "success", "eval": {"task": "quiz", "model": model}}, samples


def test_inspect_logs_in_json_and_zstandard(tmp_path):
    header, samples = inspect_log("first", ["CPIN", "CCC!"])
    with zipfile.ZipFile(tmp_path / "a.eval", "w", zipfile.ZIP_ZSTANDARD) as archive:
        archive.writestr("header.json", json.dumps(header))
        for sample in samples:
            archive.writestr(f"samples/{sample['id']}_epoch_{sample['epoch']}.json", json.dumps(sample))
    header, samples = inspect_log("second", ["CI!I"])
    (tmp_path / "b.json").write_text(json.dumps({**header, "samples": samples}))
    assert means(compare(sorted(tmp_path.iterdir()))) == {"first": (2.25 / 4, 4), "second": (1 / 3, 3)}


def write_annotations(path, preferences, reference="base"):
    rows = [
        {
            "instruction": text,
            "generator_1": reference,
            "generator_2": path.stem.upper(),
            "preference": preference,
        }
        for text, preference in preferences.items()
    ]
    path.write_text(json.dumps(rows))
    return path


def test_alpaca_eval_draws_and_gaps(tmp_path):
    a = write_annotations(tmp_path / "a.json", {"x": 2, "y": 0, "z": None, "w": 1.25})
    b = write_annotations(tmp_path / "b.json", {"w": 1, "z": 2, "y": 1, "x": 1.5})
    result = compare([a, b])
    assert means(result) == {"A": (1.75 / 3, 3), "B": (1.5 / 4, 4)}
    assert result.pairs[0].difference == approx(1.25 / 3)
    with pytest.raises(StatsError, match="against different models"):
        compare([a, write_annotations(tmp_path / "c.json", {"x": 1}, reference="other")])


def test_real_alpaca_eval_files(reference):
    result = compare(sorted((reference / "alpaca_eval").glob("*.json")))
    assert means(result)["anonymous-zephyr-7b-g-dpo"] == (0.777582, 5)
    board = next((reference / "alpaca_eval").glob("*.csv"))
    assert len(compare(board, metric="win_rate", baseline="NullModel").models) == 223
    best = compare(board, metric="length_controlled_winrate").models[0]
    assert (best.name, best.n, best.high - best.mean) == ("NullModel", 805, approx(1.96 * 0.1418, rel=1e-3))


def test_real_inspect_logs(reference):
    unscored, *scored = sorted((reference / "inspect").glob("2025*"))
    result = compare([*scored, *(reference / "inspect").glob("log_formats.*")])
    assert list(means(result).values()) == [(0.8, 10), (2 / 3, 3), (0, 1), (0, 1)]
    assert any("cancelled" in note for note in result.notes)
    with pytest.raises(StatsError, match="no scored samples"):
        compare([unscored, *scored])


@pytest.mark.parametrize(
    ("pattern", "metric", "expected"),
    [("*.json", "math_rephrased_full", (0.0004, 5000)), ("*.jsonl", None, (0, 10))],
)
def test_real_lm_eval_files(reference, tmp_path, pattern, metric, expected):
    original = next((reference / "lm_eval").glob(pattern))
    copy = tmp_path / original.name

    copy.write_bytes(original.read_bytes())
    assert list(means(compare([original, copy], metric=metric)).values()) == [expected] * 2


def write_samples(folder, model, values, metric="acc", hashes="h", **results):
    (folder / model).mkdir()
    rows = [
        {"doc_id": at, "doc_hash": f"{hashes}{at}", "metrics": [metric], metric: own}
        for at, own in enumerate(values)
    ]
    (folder / model / f"samples_quiz_{TIME}.jsonl").write_text("\n".join(map(json.dumps, rows)))
    results = {"model_name": model, "results": {"quiz": {f"{metric},none": 1}}, **results}
    (folder / model / f"results_{TIME}.json").write_text(json.dumps(results))


@pytest.mark.parametrize(
    ("metric", "good", "bad", "expected"),
    [
        ("perplexity", [-1.0, -2.0], [-3.0, -4.0], math.exp(1.5)),
        ("word_perplexity", [[-2.0, 1], [-4.0, 3]], [[-9.0, 1], [-9.0, 3]], math.exp(1.5)),
        ("bits_per_byte", [[-2.0, 1], [-4.0, 3]], [[-9.0, 1], [-9.0, 3]], 1.5 / math.log(2)),
        ("inst_level_strict_acc", [[True], [True, True, False]], [[False], [True, False, False]], 0.75),
    ],
)
def test_lm_eval_metrics_that_are_no_plain_mean(tmp_path, metric, good, bad, expected):
    for model, values in (("good", good), ("bad", bad)):
        write_samples(tmp_path, model, values * 5, metric)
    result = compare(tmp_path)
    assert (result.pairs[0].winner, result.models[0].mean) == ("good", approx(expected))


def test_lm_eval_declares_the_direction_and_what_else_differs(tmp_path):
    for model, score, shots in (("good", 0.1, 5), ("bad", 0.4, 0)):
        write_samples(
            tmp_path,
            model,
            [score] * 8,
            "skew",
            higher_is_better={"quiz": {"skew": False}},
            **{"n-shot": {"quiz": shots}},
        )
    result = compare(tmp_path)
    assert result.pairs[0].winner == "good"
    assert "shots (0 for bad and 5 for good)" in result.verdict


def test_lm_eval_samples_of_other_documents_are_not_paired(tmp_path):
    for model in "ab":
        write_samples(tmp_path, model, [0, 1] * 4, hashes=model)
    with pytest.raises(StatsError, match="different documents"):
        compare(tmp_path)
    assert compare(tmp_path, unpaired=True).pairs[0].p_value == 1


def test_the_table_that_lm_eval_prints(tmp_path):
    printed = """hf (pretrained=x), limit: None
|  Tasks   |Version|     Filter     |n-shot|  Metric   |   |Value|   |Stderr|
|----------|------:|----------------|-----:|-----------|---|----:|---|-----:|
|gsm8k     |      3|flexible-extract|     5|exact_match|↑  | 0.50|±  |  0.01|
|          |       |strict-match    |     5|exact_match|↑  | {}|±  |  0.01|
|mmlu      |      2|none            |      |acc        |↑  | 0.60|±  |  0.01|
| - law    |      1|none            |     0|acc        |↑  | {}|±  |  0.02|
| - physics|      1|none            |     0|acc        |↑  | 0.70|±  |  0.02|
"""
    for name, score in (("a", 0.4), ("b", 0.3)):
        (tmp_path / f"{name}.txt").write_text(printed.format(score, score), encoding="utf-8")
    assert compare(tmp_path, metric="strict").pairs[0].difference == approx(0.1)
    assert [compare(tmp_path, metric=own).models[0].mean for own in ("acc", "mmlu")] == approx([0.55, 0.6])
    assert list(compare(tmp_path, by="task").by) == ["gsm8k", "law", "physics"]


def test_inspect_reduces_epochs_as_the_log_says(tmp_path):
    for model, grades, best in (("varied", ["CI", "IC"], [1, 1]), ("steady", ["CI", "CI"], [1, 0])):
        header, samples = inspect_log(model, grades)
        header["eval"]["config"] = {"epochs_reducer": ["max"]}
        reduced = [{"sample_id": f"s{at}", "value": own} for at, own in enumerate(best)]
        reductions = [{"scorer": "judge", "reducer": "max", "samples": reduced}]
        (tmp_path / f"{model}.json").write_text(
            json.dumps({**header, "samples": samples, "reductions": reductions})
        )
    assert means(compare(tmp_path)) == {"varied": (1, 2), "steady": (0.5, 2)}


def test_trec_eval(tmp_path):
    for name, score in (("bm25", 0.2), ("dense", 0.3)):
        lines = [
            f"{measure:<22}\t{query}\t{score}"
            for query in (*range(301, 309), "all")
            for measure in ("map", "P_10")
        ]
        (tmp_path / name).write_text("\n".join([*lines, "runid\tall\tx"]))
    pair = compare(tmp_path, metric="map").pairs[0]
    assert (pair.winner, pair.n) == ("dense", 8)


def test_inspect_tasks_on_one_data_set_are_rivals(tmp_path):
    for task, grades in (("plain", "CIII"), ("cot", "CCCI")):
        header, samples = inspect_log("gpt", [grades])
        header["eval"] |= {"task": task, "dataset": {"name": "sums"}}
        (tmp_path / f"{task}.json").write_text(json.dumps({**header, "samples": samples}))
    assert means(compare(tmp_path)) == {"gpt (cot)": (0.75, 4), "gpt (plain)": (0.25, 4)}


def test_an_infinite_sample_is_named(tmp_path):
    write_samples(tmp_path, "sound", [0.1, 0.2, 0.3])
    write_samples(tmp_path, "broken", [0.2, math.inf, 0.4])
    with pytest.raises(StatsError, match="broken has an infinite score"):
        compare(tmp_path)
