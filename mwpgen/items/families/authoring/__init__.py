"""Turning one story into an item model."""

from mwpgen.items.families.authoring.modelling import model_from_story

__all__ = ["model_from_story"]
