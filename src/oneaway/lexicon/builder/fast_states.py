"""Reading a whole vocabulary, which is worth the set-up cost of 8-bit products."""

from functools import cached_property

import wordfreq

from oneaway.lexicon.builder.int8 import use_int8
from oneaway.lexicon.reader import CardReader
from oneaway.lexicon.states import StateCache
from oneaway.lm.cpu import has_native_bfloat16


class BulkStateCache(StateCache):
    @cached_property
    def reader(self) -> CardReader:
        reader = CardReader(self.model, self.bits, self.revision)
        if reader.model.device.type == "cpu" and has_native_bfloat16():
            # The prompt's first token has huge activations, so the prompt is read and cached at 16 bits.
            reader.read(["a", "b"])
            use_int8(reader.model.base_model, lambda: reader.read(wordfreq.top_n_list("en", 30_000)[::200]))
        return reader
