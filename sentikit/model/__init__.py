"""A fitted Model: predicting, explaining, and its file."""
