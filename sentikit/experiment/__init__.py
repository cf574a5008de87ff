"""Compare models: splits, predictions, scores, significance and checks."""
