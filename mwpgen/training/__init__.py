"""Training a story writer by the method of Wang, Lan and Baraniuk (2021). Needs the `train` extra.

Start from `config.load_config` and `run.train`.
"""
