"""Folds, scores, significance, checks, separability and clustering."""
