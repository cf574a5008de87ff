"""`evaluate`: splits, predictions, scores, significance, checks, and the report of them."""
