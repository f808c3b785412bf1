import json
from dataclasses import asdict

import pytest

import oneaway

GUESSES = ["baffle, flummox, perplex, anvil", "baffle, flummox, perplex, stump"]


def test_the_command_and_python_agree(cli):
    arguments = ["review", "--example", 1, *(part for guess in GUESSES for part in ("--guess", guess))]
    assert json.loads(cli(*arguments, "--json").out) == asdict(oneaway.review(example=1, guesses=GUESSES))
    printed = cli(*arguments).out
    assert "1. BAFFLE, FLUMMOX, PERPLEX, ANVIL: one away" in printed
    assert "it has STUMP, not ANVIL" in printed and "LIME + stone" in printed


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "Give one puzzle"),
        (["--example", 1, "--guess", "a, b, c, d"], "a is not among"),
        (["--example", 1, "--guess", GUESSES[0], "--guess", GUESSES[0]], "guessed already"),
    ],
)
def test_bad_input_gets_one_sentence(cli, arguments, cause):
    done = cli("review", *arguments)
    assert (done.code, done.out, done.err.count("\n")) == (2, "", 1)
    assert cause in done.err
