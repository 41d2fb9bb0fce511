"""Data sets, recipes, the trainer and evaluation. Needs the `train` extra."""
