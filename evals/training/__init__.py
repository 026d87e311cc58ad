"""Trains the local reader: `python -m evals.training`. Only this package needs torch."""
