"""Benchmarks of the noise-stability model."""
