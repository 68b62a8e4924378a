"""Scoring generated stories, from a training run or from anyone's file. Needs the `train` extra."""
