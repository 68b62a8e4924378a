"""Pupils' responses, and reading them from the files in which people keep them."""

from mwpgen.measurement.responses.data import Option, Responses
from mwpgen.measurement.responses.reading import read_responses

__all__ = ["Option", "Responses", "read_responses"]
