"""Commands for developers, which run.py calls."""
