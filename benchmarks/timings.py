"""Runs every timing benchmark in turn. docs/speed.md is written from its output.

Usage: python benchmarks/timings.py PUZZLES.json
"""

import subprocess
import sys
from pathlib import Path


def main():
    puzzles = sys.argv[1]
    for script, *arguments in (
        ["solver_speed.py", puzzles],
        ["play_start.py"],
        ["play_server.py", puzzles, "--seconds", "10"],
        ["play_site.py", puzzles],
        ["stats_speed.py"],
        ["lab_report.py"],
    ):
        print(f"\n## {script}", flush=True)
        subprocess.run([sys.executable, Path(__file__).with_name(script), *arguments], check=True)


if __name__ == "__main__":
    main()
