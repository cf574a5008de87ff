"""A trained Model: predicting, explaining, and its file."""
