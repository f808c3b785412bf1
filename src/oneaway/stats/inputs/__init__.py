"""From whatever the user has to the canonical table; `reading.read` is the way in."""
