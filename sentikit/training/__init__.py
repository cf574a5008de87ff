"""Features, a model and settings to a fitted pipeline; tuning; auto."""
