import datetime
from collections import Counter
from pathlib import Path

import pytest

from oneaway.errors import InputError
from oneaway.lab.gridfile import read_grid

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_lists_multiply_and_options_that_a_solver_ignores_do_not(write_grid, scripted):
    grid = read_grid(
        write_grid(
            """
            from = 2030-01-02
            to = "3 January 2030"
            [[runs]]
            solver = "pairwise"
            Shots = [0, 3]
            bits = [4, 8, 16]
            group-size = 2
            [[runs]]
            solver = "instant"
            shots = [0, 1, 3]
            """
        )
    )
    assert Counter(cell.options.solver for cell in grid.cells) == {"pairwise": 6, "instant": 1}
    assert grid.notes == ["In [[runs]] number 2, shots is ignored: none of its cells uses that option."]
    assert (grid.selection.first, grid.selection.last) == (
        datetime.date(2030, 1, 2),
        datetime.date(2030, 1, 3),
    )


def test_one_table_can_list_solvers_and_searches_with_different_options(write_grid, scripted):
    text = '[[runs]]\nsolver = ["instant", "pairwise"]\nshots = [0, 3]\n'
    grid = read_grid(write_grid(text + '[[runs]]\nsearch = ["exact", "local"]\nbeam = [1, 2]'))
    assert Counter(cell.options.solver for cell in grid.cells) == {"pairwise": 2, "instant": 3}
    assert not grid.notes


def test_paths_are_taken_from_the_grid_file(write_grid, scripted, tmp_path, monkeypatch):
    (tmp_path / "mine").mkdir()
    path = write_grid('[[runs]]\nsolver = "pairwise"\nmodel = ["mine", "org/theirs"]\nprompt = "ask.txt"')
    monkeypatch.chdir(tmp_path / "mine")
    options = [cell.options for cell in read_grid(path).cells]
    assert [o.model for o in options] == [str(tmp_path / "mine"), "org/theirs"]
    assert options[0].prompt == str(tmp_path / "ask.txt")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[[runs]]\nshotz = 3", "no key shotz; did you mean shots"),
        ("sampel = 3\n[[runs]]", "no key sampel; did you mean sample"),
        ('[[runs]]\nmodel = ["org/a", "org/b"]', "model; name a solver"),
        ("[[run]]", "did you mean runs"),
        ("[[runs]]\nsample = 3", "belongs at the top"),
        ("shots = 3\n[[runs]]", "belongs under"),
        ("[runs]\nshots = 3", "two brackets"),
        ("[[runs]]\nshots = []", "is empty"),
        ("[[runs]]\nsolver = 'hybrid'\nshots = [[1]]", "whole number"),
        ('[[runs]]\n[[runs]]\nsolver = "pairwise"\nbits = [4, 5]', "bits.* 5"),
        ('[[runs]]\nplay = "no"', "true or false"),
        ('sample = "ten"\n[[runs]]', "whole number"),
        ("sample = 0\n[[runs]]", "at least one"),
        ("a = " + "[" * 9999, "nested too deeply"),
        ("[[runs]]\nsolver = instant", "not valid TOML.*line 3"),
        (f"[[runs]]\nshots = {[*range(100)]}\nbeam = {[*range(1, 200)]}", "19,900 cells"),
    ],
)
def test_a_mistake_anywhere_is_named(write_grid, text, message):
    with pytest.raises(InputError, match=message):
        read_grid(write_grid(text))


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("labelle", {"pairwise": 168, "generative": 84}),
        ("labelle-extended", {"pairwise": 405, "generative": 135}),
        ("quick", {"instant": 1, "pairwise": 4, "generative": 1}),
    ],
)
def test_the_examples(name, cells, monkeypatch):
    monkeypatch.setattr("oneaway.lm.catalog._ask_hub", lambda model: None)
    assert Counter(cell.options.solver for cell in read_grid(EXAMPLES / f"{name}.toml").cells) == cells
