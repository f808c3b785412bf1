"""Rebuilds the lexicon from its sources. Needs the `[lexicon]` extra."""
