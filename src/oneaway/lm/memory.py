"""Coping with too little memory: smaller batches, and models that are partly offloaded."""

import logging
import re
from collections.abc import Callable
from typing import Any

import torch

from oneaway.errors import UnavailableError

log = logging.getLogger(__name__)

_OUT_OF_MEMORY = re.compile(
    r"out of memory|not enough memory|(can't|cannot|could not|failed to) allocate|bad.alloc|alloc_failed",
    re.IGNORECASE,
)


def input_device(model: Any) -> torch.device:
    """Where token ids go. An offloaded model has placeholders for weights, and moves its inputs itself."""
    return torch.device("cpu" if model.device.type == "meta" else model.device)


def is_out_of_memory(error: BaseException) -> bool:
    """CUDA has its own exception; the CPU and MPS allocators raise a plain RuntimeError."""
    return isinstance(error, torch.OutOfMemoryError | MemoryError) or (
        isinstance(error, RuntimeError) and bool(_OUT_OF_MEMORY.search(str(error)))
    )


class BatchLimit:
    """The most tokens in one forward pass. It halves each time that memory runs out, and stays there."""

    def __init__(self, tokens: int) -> None:
        self.tokens = tokens

    def attempt(self, step: Callable[[], None], tokens: int, smallest: int = 1) -> bool:
        """Run a step of so many tokens. False means that the limit has shrunk: plan the step again."""
        try:
            step()
            return True
        except (RuntimeError, MemoryError) as error:
            if not is_out_of_memory(error):
                raise
        if tokens <= smallest:
            raise UnavailableError("The model ran out of memory; try fewer --bits or a smaller --model.")
        self.tokens = max(1, tokens // 2)
        torch.cuda.empty_cache()
        log.warning("Out of memory: going on with batches of %d tokens.", self.tokens)
        return False
