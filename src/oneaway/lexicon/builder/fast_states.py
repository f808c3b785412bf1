"""Reading a whole vocabulary, which is worth the set-up cost of 8-bit products."""

import torch

from oneaway.lexicon.states import StateCache
from oneaway.lm.cpu import has_vnni


class BulkStateCache(StateCache):
    def _reading_bits(self) -> int:
        return 8 if has_vnni() and not torch.accelerator.is_available() else self.bits
