"""What the commands for players print alike."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import typer

from oneaway.play.explanation import evidence_lines
from oneaway.play.wording import Section, listed, percent
from oneaway.puzzle.board import printable
from oneaway.solvers.solution import Group


def show_json(result: Any) -> None:
    print(json.dumps(asdict(result)))


def show_report(sections: Sequence[Section]) -> None:
    for section in sections:
        typer.secho(section.heading, bold=True)
        for line in section.lines:
            print(f"   {line}")


def show_groups(groups: Sequence[Group]) -> None:
    rows = [listed(group.words) for group in groups]
    for group, row in zip(groups, rows, strict=True):
        chance = "" if group.probability is None else f"{percent(group.probability):>4}  "
        gap = " " * (max(map(len, rows)) - len(row) + 2)
        remark = " ".join(filter(None, (printable(group.theme or ""), group.colour and f"({group.colour}?)")))
        typer.echo(chance + typer.style(row, bold=True) + (remark and gap + typer.style(remark, dim=True)))
        for line in evidence_lines(group.reasons, group.also_fit):
            typer.secho(" " * (len(chance) + 2) + line, dim=True)
