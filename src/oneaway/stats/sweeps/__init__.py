"""`factors`: which settings of a sweep drive its result."""
