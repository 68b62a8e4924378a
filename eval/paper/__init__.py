"""The experiments of Wang, Lan and Baraniuk (2021)."""
