"""Compiled play. The rulebook reaches the kernels as data (`tables`), and nothing here decides a rule."""
