"""Playing games, here or on workers."""
