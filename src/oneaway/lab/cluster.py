"""Jobs on a Ray cluster. Workers return results; only this process, the driver, writes the store."""

import logging
import math
import os
import socket
from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any
from urllib.parse import urlsplit

from oneaway.errors import InputError, UnavailableError, stop_if_interrupted
from oneaway.lab.cells import Failure, ModelKey
from oneaway.lab.schedule import Job, Schedule
from oneaway.lab.worker import Worker

# How often an attempt is repeated after its worker dies.
RETRIES = 2
_CONNECT_SECONDS = 10


@dataclass(frozen=True)
class Layout:
    """How many workers there are, and what Ray reserves for each."""

    workers: int
    cpus: float
    gpus: float


def lay_out(nodes: list[dict[str, float]], loads_models: bool, workers: int | None = None) -> Layout:
    """Share out the nodes' resources.

    Unless `workers` says otherwise, a local model gets a GPU, or a whole node where there are no GPUs
    (one copy in memory), and any other solver gets a CPU.
    """
    usable = [node for node in nodes if node.get("CPU")]
    if not usable:
        raise UnavailableError("The Ray cluster has no node with a CPU to offer.")
    if with_gpus := [node for node in usable if loads_models and node.get("GPU")]:
        usable = with_gpus
    unit = "GPU" if with_gpus else "CPU"
    if workers is None:
        workers = len(usable) if loads_models and not with_gpus else int(sum(node[unit] for node in usable))

    def share(resource: str, slots: list[int]) -> float:
        amount = min(node[resource] / count for node, count in zip(usable, slots, strict=True) if count)
        # Ray takes whole numbers above 1, and four decimal places below.
        return math.floor(amount) if amount >= 1 else math.floor(amount * 1000) / 1000

    slots = [0] * len(usable)
    for _ in range(workers):
        slots[max(range(len(usable)), key=lambda n: usable[n][unit] / (slots[n] + 1))] += 1
    return Layout(workers, share("CPU", slots), share("GPU", slots) if with_gpus else 0)


def _check_reachable(address: str) -> None:
    """Ray would retry a wrong address for minutes."""
    try:
        parts = urlsplit(address if "://" in address else f"//{address}")
        host, port = parts.hostname, parts.port
    except ValueError:
        host = port = None
    if not host or not port:
        raise InputError(f"A Ray address is local, auto, HOST:PORT or ray://HOST:PORT, not {address}.")
    try:
        socket.create_connection((host, port), _CONNECT_SECONDS).close()
    except OSError as error:
        raise UnavailableError(f"No Ray cluster answers at {address} ({error}).") from None


def _connect(address: str) -> Any:
    if address not in ("local", "auto"):
        _check_reachable(address)
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    try:
        import ray
    except ImportError:
        raise UnavailableError("--ray needs Ray: install oneaway with its [ray] extra.") from None
    own_cluster: dict[str, Any] = {"include_dashboard": False} if address == "local" else {}
    try:
        ray.init(address, logging_level=logging.ERROR, **own_cluster)
    except (ConnectionError, RuntimeError, ValueError) as error:
        raise UnavailableError(f"Cannot join Ray at {address}: {Failure.from_error(error).reason}") from None
    return ray


class _RemoteWorker(Worker):
    def ready(self) -> None:
        """Returns once Ray has found room for this worker."""


@dataclass(eq=False)
class _Slot:
    """A worker, the model that it holds, and the attempts that it has not returned yet."""

    actor: Any
    model: ModelKey | None = None
    pending: dict[Any, Job] = field(default_factory=dict)


class _Pool:
    """Keeps the workers busy, and replaces those that die.

    Ray could restart them itself, but their jobs would then wait for ever on a node that never returns.
    Here a job goes only to a worker that is running.
    """

    def __init__(self, ray: Any, schedule: Schedule, seed: int, layout: Layout) -> None:
        self._ray, self._schedule, self._seed = ray, schedule, seed
        self._actors = ray.remote(num_cpus=layout.cpus, num_gpus=layout.gpus)(_RemoteWorker)
        self._slots: list[_Slot] = []
        self._starting: dict[Any, Any] = {}
        self._deaths: Counter[Job] = Counter()
        for _ in range(layout.workers):
            self._start()

    def _start(self) -> None:
        actor = self._actors.remote()
        self._starting[actor.ready.remote()] = actor

    def _hand_out(self, slot: _Slot) -> None:
        if job := self._schedule.take(slot.model, [other.model for other in self._slots]):
            slot.model = job.cells[0].model
            for cell in job.cells:
                slot.pending[slot.actor.attempt.remote(cell, job.puzzle, self._seed)] = replace(
                    job, cells=(cell,)
                )

    def _admit(self, reply: Any) -> None:
        actor = self._starting.pop(reply)
        try:
            self._ray.get(reply)
            self._slots.append(_Slot(actor))
        except self._ray.exceptions.RayError as error:
            if not self._slots and not self._starting:
                cause = Failure.from_error(error).reason
                raise UnavailableError(f"No Ray worker starts; is oneaway on every node? {cause}") from None

    def _collect(self, slot: _Slot, reply: Any) -> None:
        job = slot.pending.pop(reply)
        try:
            outcome = self._ray.get(reply)
        except self._ray.exceptions.RayError as error:  # a living worker returns its failures
            outcome = Failure.from_error(error)
            self._deaths[job] += 1
            if not slot.pending:
                self._slots.remove(slot)
                self._start()
            if self._deaths[job] <= RETRIES:
                return self._schedule.put_back(job)
        self._schedule.record(job.cells[0], job.key, outcome)

    def drain(self) -> None:
        while True:
            stop_if_interrupted()
            for slot in self._slots:
                if not slot.pending:
                    self._hand_out(slot)
            awaited = {reply: slot for slot in self._slots for reply in slot.pending}
            if not awaited and not self._schedule.waiting:
                return
            (reply,), _ = self._ray.wait([*awaited, *self._starting])
            if reply in awaited:
                self._collect(awaited[reply], reply)
            else:
                self._admit(reply)


def run_on_cluster(schedule: Schedule, seed: int, address: str, workers: int | None = None) -> None:
    ray = _connect(address)
    try:
        nodes = [node["Resources"] for node in ray.nodes() if node["Alive"]]
        layout = lay_out(nodes, any(cell.loads_model for cell in schedule.waiting), workers)
        _Pool(ray, schedule, seed, layout).drain()
    finally:
        ray.shutdown()
