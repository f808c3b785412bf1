"""Runs every timing benchmark in turn. docs/speed.md is written from its output.

Usage: python benchmarks/timings.py PUZZLES.json TED_FOLDER [OTHER_CHECKOUT]
The last one needs a llama-server: see lm_speed.py.
"""

import subprocess
import sys
from pathlib import Path


def main():
    puzzles, ted, *other = sys.argv[1:]
    for script, *arguments in (
        ["solver_speed.py", puzzles, *other],
        ["play_start.py"],
        ["play_server.py", puzzles, "--seconds", "10"],
        ["play_site.py", puzzles],
        ["stats_speed.py", "--ted", ted],
        ["lab_report.py"],
        ["solver_deep_speed.py", puzzles],
        ["lm_speed.py", puzzles],
    ):
        print(f"\n## {script}", flush=True)
        subprocess.run([sys.executable, Path(__file__).with_name(script), *arguments], check=True)


if __name__ == "__main__":
    main()
