"""The code that numba compiles. Without numba it runs as plain Python, and chooses the same turns."""
