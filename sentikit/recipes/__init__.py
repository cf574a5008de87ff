"""Features, a model and settings to a fitted predictor; tuning; auto."""
