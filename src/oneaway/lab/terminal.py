"""What the lab's commands show in a terminal."""

import datetime
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn
from rich.table import Column, Table

from oneaway.lab.cells import Cell
from oneaway.lab.schedule import Tally

_LOG_EVERY_SECONDS = 30


def plain_console(stderr: bool = False) -> Console:
    """A console that prints text as it is, with no markup."""
    console = Console(stderr=stderr, markup=False, highlight=False, emoji=False, soft_wrap=True)
    if not console.is_terminal:  # in a file or a pipe, a table's row stays on one line
        console.width = 1000
    return console


def plain_table(*headings: str) -> Table:
    """A table with no lines. A heading that ends in > aligns its column to the right."""
    columns = [
        Column(heading.rstrip(">"), justify="right", no_wrap=True)
        if heading.endswith(">")
        else Column(heading, overflow="fold")
        for heading in headings
    ]
    return Table(*columns, box=None, pad_edge=False)


@contextmanager
def show_progress(names: Mapping[Cell, str]) -> Iterator[Callable[[Tally, Cell], None]]:
    """Yields a schedule's `on_progress`: a bar in a terminal, and a line now and then in a log."""
    console = plain_console(stderr=True)
    bar = Progress(
        BarColumn(20),
        MofNCompleteColumn(),
        TextColumn("{task.description}", markup=False),
        console=console,
        transient=True,
        refresh_per_second=4,
        disable=not console.is_terminal,
    )
    task = bar.add_task("starting", total=None)
    started = logged = time.monotonic()

    def update(tally: Tally, cell: Cell) -> None:
        nonlocal logged
        now, past = time.monotonic(), tally.finished + tally.failed
        left = datetime.timedelta(
            seconds=round((now - started) / (tally.finished or past) * (tally.to_do - past))
        )
        status = f"{left} left · {names[cell]}"
        bar.update(task, description=status, completed=past, total=tally.to_do)
        if bar.disable and now - logged > _LOG_EVERY_SECONDS:
            console.print(f"{past}/{tally.to_do} · {status}")
            logged = now

    if bar.disable:
        yield update
    else:
        with bar:
            yield update
