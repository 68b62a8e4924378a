"""Measuring the checker: `python -m eval.checker`."""
