import json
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
