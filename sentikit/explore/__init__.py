"""Look at data without comparing models: top terms, clusters, separability."""
