import io
import json

import pytest

SUMMARIES = ["--summary", "DPO=78.72±1.26", "--summary", "LRML=79.27+/-1.24"]
SCORES = "item,low,mid,high\n" + "".join(f"{i},0.1{i},0.5{9 - i},0.9{i}\n" for i in range(10))


@pytest.fixture
def scores(tmp_path):
    (tmp_path / "scores.csv").write_text(SCORES)
    return tmp_path / "scores.csv"


def strict(text):
    return json.loads(text, parse_constant=pytest.fail)


def test_two_numbers_from_a_paper(cli):
    code, out, err = cli("compare", *SUMMARIES, "--n", 805)
    assert (code, err) == (0, "")
    assert out.split("\n\n")[1].startswith("No significant difference between LRML and DPO")
    assert "p = 0.756" in out
    assert "0.0155 very small" in out


def test_json_of_summaries_has_nulls(cli):
    found = strict(cli("compare", *SUMMARIES, "--json").out)
    assert (found["mean_ranks"], found["friedman"]) == (None, None)
    expected = {"a": "DPO", "b": "LRML", "test": "z", "significant": False, "cohens_d": None}
    assert expected.items() <= found["pairs"][0].items()


def test_json_of_a_table(cli, scores):
    found = strict(cli("compare", scores, "--json", "--lower-is-better", "--test", "Conover").out)
    assert found["mean_ranks"] == {"low": 1, "mid": 2, "high": 3}
    assert found["friedman"]["statistic"] == pytest.approx(20)
    assert found["friedman"]["iman_davenport"] is None
    assert (found["pairs"][0]["difference"], found["pairs"][0]["winner"]) == (pytest.approx(-0.4), "low")


def test_models_baseline_and_alpha(cli, scores):
    options = ["--models", "high,low", "--baseline", "high", "--alpha", 0.001, "--json"]
    (pair,) = strict(cli("compare", scores, *options).out)["pairs"]
    assert (pair["a"], pair["b"], pair["p_adjusted"], pair["significant"]) == (
        "low",
        "high",
        2 / 2**10,
        False,
    )


def test_standard_input(cli, scores, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(SCORES.encode())))
    assert cli("compare", "-").out == cli("compare", scores).out


@pytest.mark.parametrize(("form", "mark"), [("markdown", "| high "), ("latex", r"\begin{tabular}")])
def test_formats_and_a_plot(cli, scores, tmp_path, form, mark):
    code, out, _ = cli("compare", scores, "--format", form, "--plot", tmp_path / "ranks.svg")
    assert code == 0
    assert out.split("\n\n")[1].startswith("high is better than each of the other 2 models.")
    assert mark in out
    assert "Mean rank" in (tmp_path / "ranks.svg").read_text()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["missing.csv"], "Cannot read missing.csv: no such file"),
        (["--plot", "ranks.gif"], ".png, .svg or .pdf"),
        (["--plot", "no/such/folder/ranks.png"], "Cannot write"),
        (["--json", "--format", "latex"], "either --json or --format"),
        (["--baseline", "best"], "choose from low, mid and high"),
    ],
)
def test_bad_input_exits_2_with_one_line(cli, scores, options, message):
    code, out, err = cli("compare", scores, *options)
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert message in err


def test_messages_and_notes_name_flags(cli, tmp_path):
    (tmp_path / "t.csv").write_text(
        "model,item,data split,acc\n"
        + "".join(f"{m},{i},{s},0.{i}\n" for m in "ab" for i in "12" for s in ("train", "test"))
    )
    assert "--where 'data split=test'" in cli("compare", tmp_path / "t.csv").err
    assert "(--test t)" in " ".join(
        cli("compare", tmp_path / "t.csv", "--where", "data split=test").out.split()
    )


def test_a_plot_never_replaces_an_input(cli, tmp_path):
    (tmp_path / "scores.svg").write_text(SCORES)
    assert cli("compare", tmp_path / "scores.svg", "--plot", tmp_path / "scores.svg").code == 2
    assert (tmp_path / "scores.svg").read_text() == SCORES
