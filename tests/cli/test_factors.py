import json

import pytest


@pytest.fixture
def runs(tmp_path):
    rows = [f"{size};{prompt};16;0,{size}{i}" for size in (1, 3, 8) for i, prompt in enumerate("abba")]
    (tmp_path / "runs.csv").write_text("\n".join(["My grid", "size;prompt;bits;accuracy", *rows]))
    return tmp_path / "runs.csv"


def test_the_verdict_comes_first_and_a_plot_is_written(cli, runs, tmp_path):
    code, out, err = cli("factors", runs, "--target", "accuracy", "--plot", tmp_path / "factors.png")
    assert (code, err) == (0, "")
    assert out.split("\n\n")[1].startswith("size explains 99.86% of the variance in accuracy")
    assert (tmp_path / "factors.png").read_bytes().startswith(b"\x89PNG")


def test_json_of_chosen_columns(cli, runs):
    found = json.loads(cli("factors", runs, "--target", "accuracy", "--columns", "size,bits", "--json").out)
    assert ([term["name"] for term in found["terms"]], found["constant"], found["n"]) == (
        ["size"],
        ["bits"],
        12,
    )


def test_an_unknown_target_lists_the_columns(cli, runs):
    code, _, err = cli("factors", runs, "--target", "f1")
    assert (code, err) == (
        2,
        "oneaway: There is no column called 'f1'; choose from size, prompt, bits and accuracy.\n",
    )
