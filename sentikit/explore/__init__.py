"""`inspect`, `rank`, `separable`, `cluster` and `corpora`: look at data, comparing no models."""
