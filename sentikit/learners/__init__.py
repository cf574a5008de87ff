"""Learners: from a training set to a fitted pipeline, with tuning and `auto`."""
