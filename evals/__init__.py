"""Measurements: the scorer, the corpus, training and the benchmarks."""
