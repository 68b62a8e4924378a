"""Measuring the problems that the shipped model delivers."""
