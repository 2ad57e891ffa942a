"""The compiled code. It imports nothing from the plain model: the rules reach it as tables (see `formats`)."""
