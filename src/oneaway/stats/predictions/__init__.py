"""Scoring predictions against their true values, for `compare`."""
