import subprocess
import sys
from pathlib import Path

import pytest

from oneaway.errors import InputError
from oneaway.solvers.registry import BUILT_IN, solver_class, solver_options


def test_spellings_of_one_value_are_equal():
    typed = solver_options("Pairwise ", prompt="THEMED", timeout=5, examples=Path("Mine.json"))
    assert typed == solver_options("pairwise", prompt="themed", timeout=5.0, examples="Mine.json")


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_built_in_solvers_class_gives_its_name(name):
    assert solver_class(name).__name__.lower() == f"{name}solver"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"solver": "magic"}, "no solver 'magic'; choose from instant"),
        ({"bits": 3}, "choose from 4, 8, 16"),
        ({"shots": -1}, "from 0 to 100"),
        ({"shots": "3"}, "a whole number"),
        ({"shots": True}, "a whole number"),
        ({"timeout": float("nan")}, "from 1 to"),
        ({"model": " "}, "is empty"),
        ({"prompt": None}, "must be text"),
        ({"base_url": "localhost:8080"}, "web address"),
        ({"base_url": "http://localhost:port"}, "web address"),
        ({"base_url": "http://me:secret@localhost/v1"}, "OPENAI_API_KEY"),
        ({"group_size": 4, "orders": 6, "budget": 5}, "budget of 5"),
        ({"shotz": 1}, "no option shotz; its options are .*shots"),
        ({"solver": "generative", "search": "local"}, "no option search; that is for instant"),
        ({"beam": 3}, "only with search local"),
        ({"orders": 3}, "only with group_size 4"),
        ({"bits": 4, "base_url": "http://localhost/v1"}, "only without base_url"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(InputError, match=message) as refusal:
        solver_options(**{"solver": "pairwise"} | options)
    assert "secret" not in str(refusal.value)


@pytest.mark.parametrize(
    "flags", [["--solver", "instant", "--model", "nope"], ["--solver=deep", "--shots=3"]]
)
def test_another_solvers_flag_is_refused(cli, flags):
    code, out, err = cli("eval", "samples", *flags)
    assert (code, out) == (2, "")
    assert "has no option" in err and "pairwise" in err


def test_the_default_solver_imports_no_other():
    command = [sys.executable, "-X", "importtime", "-m", "oneaway", "solve", *"abcdefgh", "--json"]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr.split()
    assert not {"oneaway.lm.model", "oneaway.solvers.judge"} & set(imported)
