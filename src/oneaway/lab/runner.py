"""The runner that `eval` and `grid` share."""

from oneaway.errors import stop_if_interrupted
from oneaway.lab.cluster import run_on_cluster
from oneaway.lab.schedule import Schedule
from oneaway.lab.worker import Worker


def _run_here(schedule: Schedule, seed: int) -> None:
    worker, loaded = Worker(), None
    while job := schedule.take(loaded):
        for cell in job.cells:
            outcome = worker.attempt(cell, job.puzzle, seed)
            stop_if_interrupted()  # the outcome of an interrupted attempt means nothing
            schedule.record(cell, job.key, outcome)
            loaded = cell.model


def run(schedule: Schedule, seed: int, ray_address: str | None = None, workers: int | None = None) -> None:
    """Do everything that the schedule holds, here or on a Ray cluster."""
    try:
        if ray_address is None:
            _run_here(schedule, seed)
        elif schedule.waiting:
            run_on_cluster(schedule, seed, ray_address, workers)
    except KeyboardInterrupt:
        schedule.withdraw()
        raise
