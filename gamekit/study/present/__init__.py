"""A study's result: as tables, as text and as a file."""
