"""Samples to a matrix: vectorising, weighting, ranking and selection."""
