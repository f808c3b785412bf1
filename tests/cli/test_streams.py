import os
import subprocess
import sys
from pathlib import Path

import pytest


def oneaway(*arguments, encoding="utf-8", stdout=subprocess.PIPE):
    command = [sys.executable, "-m", "oneaway", *map(str, arguments)]
    environment = os.environ | {"PYTHONIOENCODING": encoding}
    return subprocess.run(command, env=environment, stdout=stdout, stderr=subprocess.PIPE)


def test_what_a_code_page_lacks_is_spelt_in_ascii():
    done = oneaway("solve", "Crème", "α", "Dvořák", "🌮", encoding="cp1252")
    assert done.returncode == 0
    assert all(card in done.stdout.decode("cp1252") for card in ("Crème", "alpha", "Dvorák", "\\U0001f32e"))


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_a_full_output_is_one_sentence(flags):
    with Path("/dev/full").open("wb") as full:
        done = oneaway("solve", *"abcd", *flags, stdout=full)
    assert (done.returncode, done.stderr) == (1, b"oneaway: No space left on device.\n")


def test_a_closed_pipe_is_quiet_and_loses_no_file(tmp_path):
    reading, writing = os.pipe()
    os.close(reading)
    done = oneaway("eval", "samples", "--sample", 2, "--out", tmp_path / "rows.csv", stdout=writing)
    os.close(writing)
    assert (done.returncode, done.stderr) == (1, b"")
    assert len((tmp_path / "rows.csv").read_text().splitlines()) == 3
